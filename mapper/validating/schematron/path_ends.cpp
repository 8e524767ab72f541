#include "mapper/validating/schematron/path_ends.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "model/support/strings.hpp"

namespace xmlmap::validating::schematron {
namespace {

using xpath::Axis;
using xpath::NodeKind;
using xpath::Syntax;
using Ends = std::vector<PathEnd>;

constexpr std::size_t most_ends = 64;

bool calls_one_of(const Syntax& syntax, std::initializer_list<std::string_view> functions) {
  return std::ranges::any_of(functions, [&](std::string_view function) { return syntax.calls(function); });
}

bool is_literal(const Syntax& syntax) {
  return syntax.kind == Syntax::Kind::string || syntax.kind == Syntax::Kind::number;
}

bool is_plain_step(const Syntax& step) {
  return step.kind == Syntax::Kind::step && (step.axis == Axis::child || step.axis == Axis::attribute) &&
         step.test.type.empty() && step.test.kind != NodeKind::document &&
         (step.test.kind == NodeKind::attribute) == (step.axis == Axis::attribute);
}

void make_inexact(Ends& ends) {
  for (PathEnd& end : ends) end.is_exact = false;
}

void follow_step(const Syntax& step, Ends& ends) {
  const bool is_double_slash = step.axis == Axis::descendant_or_self && step.test == xpath::NodeTest();
  if (is_plain_step(step)) {
    for (PathEnd& end : ends) end.steps.push_back(step.test);
  } else if (!is_double_slash || ends.size() > 1 || !ends.front().steps.empty()) {
    ends.assign(1, {.is_exact = false});
  } else {
    ends.front().starts_at_document = false;
  }
  if (!step.parts.empty()) make_inexact(ends);
}

/// Turns the ends of the context nodes into those of the result. False if that may be anything but nodes of the same
/// document.
bool follow(const Syntax& syntax, Ends& ends) {
  if (syntax.kind == Syntax::Kind::root) {
    ends.assign(1, {.starts_at_document = true});
  } else if (syntax.kind == Syntax::Kind::step) {
    follow_step(syntax, ends);
  } else if (syntax.kind == Syntax::Kind::path) {
    return std::ranges::all_of(syntax.parts, [&](const Syntax& part) { return follow(part, ends); });
  } else if (syntax.kind == Syntax::Kind::filter) {
    if (!follow(syntax.parts.front(), ends)) return false;
    make_inexact(ends);
  } else if (syntax.kind == Syntax::Kind::union_of) {
    Ends all;
    for (const Syntax& part : syntax.parts) {
      Ends of_part = ends;
      if (!follow(part, of_part) || all.size() + of_part.size() > most_ends) return false;
      std::ranges::move(of_part, std::back_inserter(all));
    }
    ends = std::move(all);
  } else {
    return false;
  }
  return true;
}

/// With none of these ends in the document, `nodes` is empty.
std::optional<Ends> ends_of_nodes(const Syntax& nodes) {
  Ends ends(1);
  const auto is_named = [](const PathEnd& end) { return !end.steps.empty() && end.steps.back().local; };
  if (!follow(nodes, ends) || !std::ranges::all_of(ends, is_named)) return std::nullopt;
  return ends;
}

std::optional<bool> compares_zero_with(const Syntax& comparison) {
  const Syntax& bound = comparison.parts[1];
  const auto number = bound.kind == Syntax::Kind::number ? whole_number(bound.text) : std::nullopt;
  if (!number) return std::nullopt;
  using enum xpath::Operator;
  const xpath::Operator operation = comparison.operation;
  if (operation == less_or_equal || operation == greater) return operation == less_or_equal;
  return (operation == equal || operation == greater_or_equal) == (*number == 0);
}

std::optional<Ends> ends_of_comparison(const Syntax& comparison, bool truth) {
  const Syntax& left = comparison.parts[0];
  if (left.calls("count") && left.parts.size() == 1) {
    return compares_zero_with(comparison) == truth ? ends_of_nodes(left.parts[0]) : std::nullopt;
  }
  return !truth && is_literal(comparison.parts[1]) ? ends_of_nodes(left) : std::nullopt;
}

bool uses_only_name(const Syntax& syntax) {
  if (is_literal(syntax)) return true;
  if (calls_one_of(syntax, {"name", "local-name", "namespace-uri"})) {
    return syntax.parts.empty() || syntax.parts[0].kind == Syntax::Kind::context_item;
  }
  const bool is_pure = calls_one_of(syntax, {"not", "ends-with", "starts-with", "contains", "matches"}) ||
                       syntax.kind == Syntax::Kind::comparison || syntax.kind == Syntax::Kind::value_comparison ||
                       syntax.kind == Syntax::Kind::any_of || syntax.kind == Syntax::Kind::all_of;
  return is_pure && std::ranges::all_of(syntax.parts, uses_only_name);
}

/// True for a call that takes the context item, or something else of the document, without being given it.
bool reads_document_by_itself(const Syntax& call) {
  if (call.name.uri != xpath::function_namespace) return true;
  return (call.parts.empty() && !calls_one_of(call, {"true", "false"})) ||
         calls_one_of(call, {"key", "id", "idref", "lang"});
}

/// Adds the steps of each path in `syntax` that starts at the context; an empty list for all that is less plain.
void add_tested_nodes(const Syntax& syntax, std::vector<std::vector<std::string>>& paths) {
  if (syntax.kind == Syntax::Kind::path || syntax.kind == Syntax::Kind::step) {
    std::vector<std::string>& steps = paths.emplace_back();
    for (const Syntax& step : syntax.kind == Syntax::Kind::path ? std::span(syntax.parts) : std::span(&syntax, 1)) {
      const bool is_text = step.test.kind == NodeKind::text;
      if (!is_plain_step(step) || !step.parts.empty() || (!step.test.local && !is_text)) return steps.clear();
      if (!is_text) steps.push_back((step.axis == Axis::attribute ? "@" : "") + *step.test.local);
    }
    if (steps.empty()) steps.emplace_back(".");
  } else if (syntax.kind == Syntax::Kind::context_item ||
             (syntax.parts.empty() && calls_one_of(syntax, {"normalize-space", "string", "string-length", "number"}))) {
    paths.push_back({"."});
  } else if (syntax.kind == Syntax::Kind::root || syntax.kind == Syntax::Kind::filter ||
             syntax.kind == Syntax::Kind::variable) {
    paths.emplace_back();
  } else {
    for (const Syntax& part : syntax.parts) add_tested_nodes(part, paths);
  }
}

bool is_constant_in(const Syntax& syntax, const std::function<bool(const xpath::ExpandedName&)>& is_fixed,
                    bool has_own_focus) {
  if (syntax.kind == Syntax::Kind::variable) return is_fixed(syntax.name);
  if (syntax.kind == Syntax::Kind::call && reads_document_by_itself(syntax)) return false;
  const bool uses_focus = syntax.kind == Syntax::Kind::root || syntax.kind == Syntax::Kind::step ||
                          syntax.kind == Syntax::Kind::context_item;
  if (uses_focus && !has_own_focus) return false;
  const bool moves_focus = syntax.kind == Syntax::Kind::path || syntax.kind == Syntax::Kind::filter;
  return std::ranges::all_of(syntax.parts, [&](const Syntax& part) {
    return is_constant_in(part, is_fixed, has_own_focus || (moves_focus && &part != syntax.parts.data()));
  });
}

}  // namespace

bool PathEnd::fits(xpath::Node node) const {
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    const NodeKind kind = node.kind();
    if (step->kind ? kind != *step->kind : kind == NodeKind::attribute || kind == NodeKind::document) return false;
    if (step->local && *step->local != node.name().local()) return false;
    if (step->uri && *step->uri != node.name().uri) return false;
    node.index = node.document->parent(node.index);
  }
  return !starts_at_document || node.index == 0;
}

Ends ends_of_pattern(const Syntax& pattern) {
  Ends ends(1);
  if (follow(pattern, ends)) return ends;
  // It starts with key(), id() or a variable, and only its last step says something.
  ends.assign(1, {.is_exact = false});
  if (pattern.kind == Syntax::Kind::path && is_plain_step(pattern.parts.back()))
    follow_step(pattern.parts.back(), ends);
  return ends;
}

std::optional<Ends> ends_that_matter(const Syntax& test, bool truth) {
  if (test.parts.size() == 1 && test.calls("not")) return ends_that_matter(test.parts[0], !truth);
  if (test.parts.size() == 1 && test.calls(truth ? "empty" : "exists")) return ends_of_nodes(test.parts[0]);
  if (test.kind == Syntax::Kind::comparison) return ends_of_comparison(test, truth);
  if (test.kind != Syntax::Kind::any_of && test.kind != Syntax::Kind::all_of) {
    return truth ? std::nullopt : ends_of_nodes(test);
  }
  // Only the first operand may settle it alone, since one before it could fail.
  if ((test.kind == Syntax::Kind::any_of) == truth) return ends_that_matter(test.parts.front(), truth);
  Ends all;
  for (const Syntax& part : test.parts) {
    std::optional<Ends> ends = ends_that_matter(part, truth);
    if (!ends) return std::nullopt;
    std::ranges::move(*ends, std::back_inserter(all));
  }
  return all;
}

std::optional<Syntax> name_condition_of(const Syntax& pattern) {
  const Syntax& last = pattern.kind == Syntax::Kind::path ? pattern.parts.back() : pattern;
  if (!is_plain_step(last) || last.test.local) return std::nullopt;
  for (const Syntax& predicate : last.parts) {
    const bool has_several = predicate.kind == Syntax::Kind::all_of;
    for (const Syntax& condition : has_several ? std::span(predicate.parts) : std::span(&predicate, 1)) {
      if (!is_literal(condition) && uses_only_name(condition)) return condition;
    }
  }
  return std::nullopt;
}

std::vector<std::string> only_node_of(const Syntax& test) {
  std::vector<std::vector<std::string>> paths;
  add_tested_nodes(test, paths);
  const bool is_one = !paths.empty() && std::ranges::count(paths, paths.front()) == std::ssize(paths);
  return is_one ? std::move(paths.front()) : std::vector<std::string>();
}

bool is_constant(const Syntax& value, const std::function<bool(const xpath::ExpandedName&)>& is_fixed) {
  return is_constant_in(value, is_fixed, false);
}

}  // namespace xmlmap::validating::schematron
