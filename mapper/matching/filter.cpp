#include "mapper/matching/filter.hpp"

#include <libxml/xpathInternals.h>

#include <algorithm>
#include <charconv>

#include "model/libxml.hpp"
#include "model/load/path.hpp"
#include "model/xpath_tokens.hpp"

namespace xmlmap::flattening {
namespace {

/// As libxml2 reads it, so that a predicate means the same whoever decides it.
double xpath_number(std::string_view text) { return xmlXPathStringEvalNumber(as_xml(std::string(text))); }

/// Reads the predicates that are this simple, and gives up on all others:
///
///     predicates := ([ clause (and clause)* ] | [ either ])+ ([ NUMBER ])?
///     clause     := not( either ) | ( either ) | test
///     either     := test (or test)*
///     test       := path | path COMPARISON constant | contains(step, constant) | starts-with(step, constant)
class FilterReader {
 public:
  FilterReader(const Node& node, const Mapping& mapping)
      : tokens_(xpath_tokens(node.step.xpath)), mapping_(mapping), place_(node.place) {
    tokens_.emplace_back();
    next_ = tokens_.data();
  }

  std::optional<Filter> read() {
    Filter filter;
    while (!filter.position && take("[")) {
      if (!(next_->kind == Kind::number ? read_position(filter) : read_predicate(filter)) || !take("]")) return {};
    }
    return next_ == &tokens_.back() ? std::optional(std::move(filter)) : std::nullopt;
  }

 private:
  using Kind = XPathToken::Kind;

  bool take(std::string_view text, Kind kind = Kind::punctuation) {
    if (next_->kind != kind || next_->text != text) return false;
    ++next_;
    return true;
  }

  bool read_position(Filter& filter) {
    const std::string_view digits = next_++->text;
    return std::from_chars(digits.begin(), digits.end(), filter.position.emplace()).ptr == digits.end();
  }

  bool read_predicate(Filter& filter) {
    const XPathToken* const start = next_;
    if (Clause either; read_either(either) && next_->is("]")) {
      filter.clauses.push_back(std::move(either));
      return true;
    }
    next_ = start;
    do {
      if (!read_clause(filter.clauses.emplace_back())) return false;
    } while (take("and", Kind::operation));
    return true;
  }

  bool read_clause(Clause& clause) {
    clause.is_negated = take("not", Kind::function);
    return take("(") ? read_either(clause) && take(")") : read_test(clause.tests.emplace_back());
  }

  bool read_either(Clause& clause) {
    do {
      if (!read_test(clause.tests.emplace_back())) return false;
    } while (take("or", Kind::operation));
    return true;
  }

  bool read_test(NodeTest& test) {
    using enum NodeTest::Kind;
    if (take("contains", Kind::function)) return read_search(test, contains);
    if (take("starts-with", Kind::function)) return read_search(test, starts_with);
    if (!read_path(test)) return false;
    constexpr std::pair<std::string_view, NodeTest::Kind> comparisons[] = {
        {"=", equal}, {"!=", unequal}, {"<", less}, {"<=", at_most}, {">", more}, {">=", at_least}};
    for (const auto& [sign, kind] : comparisons) {
      if (!take(sign, Kind::operation)) continue;
      test.kind = kind;
      if (!read_constant(test)) return false;
      if (kind != equal && kind != unequal) test.number = xpath_number(test.text);
      break;
    }
    return true;
  }

  /// A function sees only the first node, and an empty text if there is none.
  bool read_search(NodeTest& test, NodeTest::Kind kind) {
    test.kind = kind;
    if (!take("(") || !read_path(test) || !take(",") || !read_constant(test) || !take(")")) return false;
    if (test.path.size() == 1 && test.path[0].is_element()) test.path[0].position = 1;
    return test.path.size() <= 1 && !test.text.empty() && !test.number;
  }

  bool read_path(NodeTest& test) {
    if (take(".")) return true;
    std::string path;
    for (bool goes_on = true; goes_on;) {
      const bool is_attribute = take("@", Kind::axis);
      if (next_->kind != Kind::name_test || next_->text.ends_with('*')) return false;
      path.append(is_attribute ? "/@" : "/").append(next_++->text);
      goes_on = !is_attribute && take("/");
    }
    test.path = parse_path(path, mapping_, place_);
    return true;
  }

  bool read_constant(NodeTest& test) {
    const bool is_negative = take("-", Kind::operation);
    const XPathToken& token = *next_;
    if (token.kind == Kind::number) {
      test.number = xpath_number(test.text = (is_negative ? "-" : "") + std::string(token.text));
    } else if (token.kind == Kind::literal && !is_negative) {
      test.text = token.text.substr(1, token.text.size() - 2);
    } else if (const auto given = mapping_.parameters.find(token.text);
               token.kind == Kind::variable && !is_negative && given != mapping_.parameters.end() && given->second) {
      test.text = *given->second;
    } else {
      return false;
    }
    ++next_;
    return true;
  }

  std::vector<XPathToken> tokens_;  ///< and an empty one for the end
  const XPathToken* next_ = nullptr;
  const Mapping& mapping_;
  const Place& place_;
};

}  // namespace

bool NodeTest::passes(std::string_view value) const {
  switch (kind) {
    case Kind::exists:
      return true;
    case Kind::equal:
    case Kind::unequal:
      return (number ? xpath_number(value) == *number : value == text) == (kind == Kind::equal);
    case Kind::less:
      return xpath_number(value) < *number;
    case Kind::at_most:
      return xpath_number(value) <= *number;
    case Kind::more:
      return xpath_number(value) > *number;
    case Kind::at_least:
      return xpath_number(value) >= *number;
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
  if (!node.step.xpath.empty()) {
    start_libxml();
    return FilterReader(node, mapping).read();
  }
  Filter filter{.position = node.step.position};
  for (const ValuePredicate& predicate : node.step.values) {
    NodeTest test{.kind = NodeTest::Kind::equal, .text = predicate.value};
    for (const NameTest& name : predicate.elements) test.path.push_back({Step::Kind::child, {name}});
    if (predicate.attribute) test.path.push_back({Step::Kind::attribute, {*predicate.attribute}});
    filter.clauses.push_back({{std::move(test)}});
  }
  return filter;
}

}  // namespace xmlmap::flattening
