// What the automaton does with the findings of rules, which come when the document has ended.

#include <map>
#include <utility>

#include "mapper/matching/automaton.hpp"
#include "mapper/validating/broken_rules.hpp"
#include "mapper/validating/warning_log.hpp"

namespace xmlmap::flattening {
namespace {

/// A condition is no row to the user, and nor is one whose predicate turned out to be false, or any inside that.
std::uint32_t visible_row(const RowBlock& block, std::uint32_t row) {
  for (std::uint32_t outer = row; block.rows[outer].parent != Row::none; outer = block.rows[outer].parent) {
    const bool is_hidden = block.rows[outer].fate == Fate::absent;
    if (is_hidden || (outer == row && block.rows[row].level->scope == nullptr)) row = block.rows[outer].parent;
  }
  return row;
}

}  // namespace

/// A document that rules check is read into one block, so all of its rows are still at hand.
void Automaton::take_broken_rules() {
  RowBlock& block = rows_.block();
  std::map<std::uint32_t, validating::BrokenRules> broken;
  std::map<std::uint32_t, std::uint64_t> lines;
  for (const validating::Fault& fault : std::exchange(checker_->faults, {})) {
    if (!fault.is_error()) {
      checks_.warnings->add(fault, {source_, fault.line});
      continue;
    }
    const std::uint32_t row = visible_row(block, fault.owner);
    broken[row].add(fault);
    lines.try_emplace(row, fault.line);
  }
  for (auto& [row, bad] : block.faults) {
    if (const auto also = broken.extract(row)) bad.reason += "; " + also.mapped().text();
  }
  for (const auto& [row, rules] : broken) {
    const bool is_document = block.rows[row].parent == Row::none;
    block.faults.push_back({row,
                            {.place = {source_, lines[row]},
                             .table = is_document ? "" : block.rows[row].level->table,
                             .reason = "not valid: " + rules.text(),
                             .hint = "have the document corrected"}});
  }
}

}  // namespace xmlmap::flattening
