#include "mapper/matching/plan/filter.hpp"

#include <algorithm>

#include "model/load/mapping_xpath.hpp"
#include "model/load/path.hpp"
#include "model/support/strings.hpp"
#include "model/xpath/values/mapping_numbers.hpp"

namespace xmlmap::flattening {
namespace {

/// Reads the predicates that are this simple, and gives up on all others:
///
///     predicates := [ clause (and clause)* ]+ ([ NUMBER ])?
///     clause     := not( either ) | either
///     either     := test (or test)*
///     test       := path | path COMPARISON constant | contains(step, constant) | starts-with(step, constant)
class FilterReader {
 public:
  FilterReader(const Mapping& mapping, const Place& place) : mapping_(mapping), place_(place) {}

  [[nodiscard]] std::optional<Filter> read(std::string_view predicates) const {
    Filter filter;
    for (const Syntax& predicate : parse_xpath_as_written(step_with(predicates)).parts) {
      if (filter.position) return std::nullopt;
      if (predicate.kind == Kind::number && (filter.position = whole_number<std::size_t>(predicate.text))) continue;
      for (const Syntax& clause : operands_of(predicate, Kind::all_of)) {
        if (!read_clause(clause, filter.clauses.emplace_back())) return std::nullopt;
      }
    }
    return filter;
  }

 private:
  using Syntax = xpath::Syntax;
  using Kind = Syntax::Kind;

  static std::span<const Syntax> operands_of(const Syntax& syntax, Kind kind) {
    return syntax.kind == kind ? std::span(syntax.parts) : std::span(&syntax, 1);
  }

  bool read_clause(const Syntax& syntax, Clause& clause) const {
    clause.is_negated = syntax.calls("not");
    return std::ranges::all_of(operands_of(clause.is_negated ? syntax.parts[0] : syntax, Kind::any_of),
                               [&](const Syntax& test) { return read_test(test, clause.tests.emplace_back()); });
  }

  bool read_test(const Syntax& syntax, NodeTest& test) const {
    if (syntax.calls("contains")) return read_search(syntax, test, NodeTest::Kind::contains);
    if (syntax.calls("starts-with")) return read_search(syntax, test, NodeTest::Kind::starts_with);
    if (syntax.kind != Kind::comparison) return read_path(syntax, test);
    test.kind = NodeTest::Kind::comparison;
    test.comparison = syntax.operation;
    if (!read_path(syntax.parts[0], test) || !read_constant(syntax.parts[1], test)) return false;
    if (test.comparison != xpath::Operator::equal && test.comparison != xpath::Operator::not_equal)
      test.number = xpath::mapping_number(test.text);
    return true;
  }

  /// A function sees only the first node, and an empty text if there is none.
  bool read_search(const Syntax& call, NodeTest& test, NodeTest::Kind kind) const {
    test.kind = kind;
    if (call.parts.size() != 2 || !read_path(call.parts[0], test) || !read_constant(call.parts[1], test)) return false;
    if (test.path.size() == 1 && test.path[0].is_element()) test.path[0].position = 1;
    return test.path.size() <= 1 && !test.text.empty() && !test.number;
  }

  bool read_path(const Syntax& syntax, NodeTest& test) const {
    if (syntax.kind == Kind::context_item) return true;
    const std::string path = path_as_written(operands_of(syntax, Kind::path));
    // The prefixes xs and fn need no binding in XPath, but do in a path.
    if (path.empty() || path.find("xs:") != path.npos || path.find("fn:") != path.npos) return false;
    test.path = parse_path(path, mapping_, place_);
    return true;
  }

  bool read_constant(const Syntax& syntax, NodeTest& test) const {
    const bool is_negative = syntax.kind == Kind::sign && syntax.operation == xpath::Operator::minus;
    if (const Syntax& digits = is_negative ? syntax.parts[0] : syntax; digits.kind == Kind::number) {
      test.number = xpath::mapping_number(test.text = (is_negative ? "-" : "") + digits.text);
    } else if (syntax.kind == Kind::string) {
      test.text = syntax.text;
    } else if (const auto given = mapping_.parameters.find(syntax.name.local);
               syntax.kind == Kind::variable && given != mapping_.parameters.end() && given->second) {
      test.text = *given->second;
    } else {
      return false;
    }
    return true;
  }

  const Mapping& mapping_;
  const Place& place_;
};

}  // namespace

bool NodeTest::passes(std::string_view value) const {
  switch (kind) {
    case Kind::exists:
      return true;
    case Kind::comparison:
      if (number) return xpath::compare_numbers(xpath::mapping_number(value), comparison, *number);
      return (value == text) == (comparison == xpath::Operator::equal);
    case Kind::contains:
      return value.find(text) != std::string_view::npos;
    case Kind::starts_with:
      return value.starts_with(text);
  }
  return false;
}

bool Clause::is_decided_by_start_tag() const {
  return std::ranges::all_of(
      tests, [](const NodeTest& test) { return !test.path.empty() && test.path[0].kind == Step::Kind::attribute; });
}

std::optional<Filter> filter_of(const Node& node, const Mapping& mapping) {
  if (!node.step.xpath.empty()) return FilterReader(mapping, node.place).read(node.step.xpath);
  Filter filter{.position = node.step.position};
  for (const ValuePredicate& predicate : node.step.values) {
    NodeTest test{.kind = NodeTest::Kind::comparison, .text = predicate.value};
    for (const NameTest& name : predicate.elements) test.path.push_back({Step::Kind::child, {name}});
    if (predicate.attribute) test.path.push_back({Step::Kind::attribute, {*predicate.attribute}});
    filter.clauses.push_back({{std::move(test)}});
  }
  return filter;
}

}  // namespace xmlmap::flattening
