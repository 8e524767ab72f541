// What the automaton refuses: a wrong root, what --strict finds unmapped, and what the schema does not allow.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "mapper/matching/automaton.hpp"
#include "mapper/matching/report/unmatched.hpp"
#include "mapper/matching/xpath/xpath.hpp"
#include "model/limit_errors.hpp"

namespace xmlmap::flattening {

void Automaton::refuse_root(const Tag& tag, const XmlPosition& position) const {
  std::string expected;
  std::string hint = "is this the mapping for this file? xmlmap infer writes one";
  for (const PlanNode* root : plan_.document().children) {
    expected += (expected.empty() ? "" : " or ") + root->step.text();
    for (const NameTest& name : root->step.names) {
      if (name.local == tag.local) hint = namespace_cure(plan_.mapping(), name, tag.uri);
    }
  }
  throw Error(ErrorCode::malformed, {source_, position.line()},
              fmt::format("the root element is {}{}, but the tree starts with {}", tag.local,
                          tag.uri.empty() ? "" : " in the namespace " + tag.uri, expected),
              hint);
}

void Automaton::end_piece() {
  if (is_holding_ && xpath_->tree().unfinished_bytes() > checks_.options.limits.value_bytes) {
    throw too_long(checks_.options.limits, {source_, xpath_->tree().open_line()});
  }
  captures_.own_text();
  for (std::size_t index = 0; index < captures_.size(); ++index) {
    const Capture& capture = captures_[index];
    if (capture.pieces.size() + capture.markup.markup().size() > checks_.options.limits.value_bytes) {
      throw too_long(checks_.options.limits, {source_, capture.line});
    }
  }
}

void Automaton::check_mapped(const Element& element) {
  if (captures_.take_whole_element(frames_.back().first_capture)) return;
  const Handle row = rows_.innermost();
  const auto report = [&](const std::string& what) {
    rows_.fault(row, "", {what + " is not in the mapping", "add it, as xmlmap infer --extend does"},
                element.position.line());
  };
  const auto own = std::span(matches_).subspan(frames_.back().first_match);
  // What lies on the way to a //name counts as mapped, unless it is inside a row that the way does not lead to.
  const auto maps_it = [&](const Match& match) { return match.node->kind != PlanNode::Kind::carrier; };
  if (std::ranges::none_of(own, maps_it)) {
    if (std::ranges::count(own, row, &Match::row) == 0) report(fmt::format("<{}>", element.tag.qualified));
    return;
  }
  for (const auto& [name, value] : element.attributes) {
    const auto is_mapped_by = [&, &name = name](const Match& match) {
      const auto tests_it = [&](const ValuePredicate& test) {
        return test.elements.empty() && test.attribute && states_.matches(*test.attribute, *name, "");
      };
      return std::ranges::count(states_.of_attribute(*name, element.state).edges, match.node, &Edge::from) > 0 ||
             std::ranges::any_of(match.node->step.values, tests_it);
    };
    const bool is_bookkeeping = name->uri == xsi_namespace && name->local != "type";
    if (!is_bookkeeping && std::ranges::none_of(own, is_mapped_by)) {
      report(fmt::format("the attribute {} of <{}>", name->qualified, element.tag.qualified));
    }
  }
}

/// A wrong value or a missing node makes a bad row. After any other fault, no row of the document can be trusted.
void Automaton::take_faults(const Tag& tag) {
  using Kind = validating::Fault::Kind;
  for (const validating::Fault& fault : std::exchange(checker_->faults, {})) {
    if (fault.kind != Kind::value && fault.kind != Kind::missing) {
      throw Error(ErrorCode::malformed, {source_, fault.line}, "not valid: " + fault.brief(),
                  "have the document corrected, or read it without --validate");
    }
    // A start tag may show that its parent lacks a child before it.
    Handle row = fault.path == validating::path_of(tag) ? rows_.innermost() : frames_.back().first_handle - 1;
    while (!rows_.has_row(row)) --row;
    rows_.fault(row, "", {"not valid: " + fault.brief(), fault.cure}, fault.line);
  }
}

}  // namespace xmlmap::flattening
