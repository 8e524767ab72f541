// What the automaton refuses: a wrong root, and what the schema does not allow.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "mapper/matching/automaton.hpp"
#include "mapper/matching/report/unmatched.hpp"
#include "mapper/matching/xpath/xpath.hpp"
#include "model/support/limit_errors.hpp"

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
  if (is_holding_ && xpath_->builder().unfinished_bytes() > checks_.options.limits.value_bytes) {
    throw too_long(checks_.options.limits, {source_, xpath_->open_line()});
  }
  captures_.own_text();
  losses_.flush();
  for (std::size_t index = 0; index < captures_.size(); ++index) {
    const Capture& capture = captures_[index];
    if (capture.pieces.size() + capture.markup.markup().size() > checks_.options.limits.value_bytes) {
      throw too_long(checks_.options.limits, {source_, capture.line});
    }
  }
}

/// A wrong value or a missing node makes a bad row. After any other fault, no row of the document can be trusted.
void Automaton::take_faults(const Tag& tag) {
  using Kind = validating::Fault::Kind;
  for (const validating::Fault& fault : std::exchange(checker_->faults, {})) {
    if (fault.kind == Kind::rule) {
      checker_->faults.push_back(fault);  // for `take_broken_rules`, once all rows have ended
      continue;
    }
    if (fault.kind != Kind::value && fault.kind != Kind::missing && fault.kind != Kind::assertion) {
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
