#include "mapper/flattening/groups/group_pass.hpp"

#include <algorithm>

namespace xmlmap::flattening {

using Verdict = GroupEvaluator::Verdict;

void GroupPass::run(RowBlock& block) {
  if (!is_final_) {
    if (!collected_) collected_ = std::make_shared<JoinedRows>(plan_.programs.table_joins());
    evaluator_.collect_into(collected_.get());
    block.joined_rows = collected_;
  }
  evaluator_.join_with(block.joined_rows.get());
  prepare(block);
  const auto count = static_cast<std::uint32_t>(relatives_.size());
  for (std::uint32_t row = 0; row < count; ++row) {
    OpenRow outside;
    if (block.rows[row].parent == Row::none) visit(row, outside);
  }
  for (const RowBlock::Link& link : block.links) {
    if (link.goes_on) continue;
    ++link.shared->passes;
    suspended_.erase(link.shared.get());
  }
  if (collected_ && suspended_.empty()) std::exchange(collected_, nullptr)->finish();
}

/// Has the finisher do, on a copy, all the work that needs no results of this pass, and links the rows into a tree.
/// Rows come in the order of their start tags, in which those of loops that overlap are not nested.
void GroupPass::prepare(RowBlock& block) {
  block_ = rehearsed_ = &block;
  if (must_rehearse_ || block.has_marks || !block.faults.empty()) {
    rehearsed_ = &copy_;
    copy_.clear();
    copy_.rows.append(block.rows);
    copy_.cells.append(block.cells);
    copy_.inherited = block.inherited;
    copy_.has_marks = block.has_marks;
    copy_.links = block.links;
    copy_.faults = block.faults;
    copy_.joined_rows = block.joined_rows;
    rehearser_.rehearse(copy_, without(known_, Needs::numbers | Needs::totals));
    if (is_final_ && outputs_.has_rejects) Finisher::share_fates(copy_);
  }
  relatives_.assign(block.rows.size(), {});
  for (std::uint32_t row = block.rows.size(); row-- > 0;) {
    const std::uint32_t parent = block.rows[row].parent;
    if (parent != Row::none) relatives_[row].next_sibling = std::exchange(relatives_[parent].first_child, row);
  }
  for (const RowBlock::Link& link : block.links) relatives_[link.row].link = &link;
  for (const RowBlock::Fault& fault : block.faults) relatives_[fault.row].has_fault = true;
}

void GroupPass::visit_children(std::uint32_t row, OpenRow& open) {
  for (row = relatives_[row].first_child; row != Row::none; row = relatives_[row].next_sibling) visit(row, open);
}

void GroupPass::visit(std::uint32_t row, OpenRow& parent) {
  const Row& own = rehearsed_->rows[row];
  if (own.fate == Fate::absent || own.is_blank) return;
  if (own.level->scope == nullptr) return visit_children(row, parent);
  LevelWork& work = levels_[own.level->index];
  if (work.plan == nullptr) return;
  if (work.is_leaf) return visit_leaf(row, work, parent);

  const RowBlock::Link* const link = relatives_[row].link;
  SharedRow* const shared = link != nullptr ? link->shared.get() : nullptr;
  OpenRow unshared;
  OpenRow& open = shared != nullptr ? suspended_[shared] : unshared;
  begin(row, work, shared, open, parent);
  visit_children(row, open);
  if (link != nullptr && link->goes_on) {
    open.frame = evaluator_.suspend();
  } else {
    end(row, work, shared, open, parent);
  }
}

void GroupPass::visit_leaf(std::uint32_t row, LevelWork& work, const OpenRow& parent) {
  if (relatives_[row].link != nullptr && relatives_[row].link->goes_on) return;
  const bool is_live = parent.is_live && rehearsed_->rows[row].fate == Fate::live && !is_past_limit(row, work);
  load(row, work);
  evaluator_.add_leaf(*work.plan, rehearsed_->rows[row].line, outcome_of(row, is_live));
  work.kept += is_live ? 1 : 0;
  if (outputs_.has_rejects) block_->rows[row].is_counted = is_live && is_final_;
}

bool GroupPass::is_past_limit(std::uint32_t row, const LevelWork& work) const {
  if (!outputs_.limit) return false;
  const Row& own = rehearsed_->rows[row];
  return outputs_.levels[own.level->index].counts_toward_limit && work.kept >= *outputs_.limit &&
         rehearsed_->row_around(own.parent, own.level) == Row::none;
}

GroupEvaluator::Outcome GroupPass::outcome_of(std::uint32_t row, bool is_live) const {
  using enum GroupEvaluator::Outcome;
  return is_live ? written : relatives_[row].has_fault ? unreadable : left_out;
}

void GroupPass::load(std::uint32_t row, const LevelWork& work) {
  const Cell* const cells = rehearsed_->cells_of(row);
  Cell* const values = evaluator_.values().data();
  for (const auto [field, slot] : work.loads) values[field] = cells[slot];
}

void GroupPass::store(std::uint32_t row, const std::vector<Placed>& results, SharedRow* shared) {
  for (const auto [field, slot] : results) {
    const Cell value = evaluator_.values()[field];
    block_->cells_of(row)[slot] = block_->arena.copy(value);
    if (shared != nullptr) shared->cells[slot] = shared->arena.copy(value);
  }
}

void GroupPass::begin(std::uint32_t row, LevelWork& work, SharedRow* shared, OpenRow& open, const OpenRow& parent) {
  const bool is_new = open.frame == nullptr;
  if (is_new) {
    evaluator_.open(work.plan->id, rehearsed_->rows[row].line);
  } else {
    evaluator_.resume(std::move(open.frame));
  }
  load(row, work);
  open.is_live &= parent.is_live && rehearsed_->rows[row].fate == Fate::live && !(is_new && is_past_limit(row, work));
  if (is_new && (open.is_live || work.plan->id == document_scope) && !work.numbers.empty()) {
    evaluator_.number();
    store(row, work.numbers, shared);
  }
  // The rows inside may use what it computes from its numbers. If that fails, it does so again at the end.
  const bool has_rows_inside = relatives_[row].first_child != Row::none;
  if (open.is_live && work.runs_table && has_rows_inside && has_any(work.plan->table_needs, Needs::numbers)) {
    static_cast<void>(evaluator_.run_table(without(known_, Needs::totals)));
  }
}

void GroupPass::end(std::uint32_t row, LevelWork& work, SharedRow* shared, OpenRow& open, OpenRow& parent) {
  // Of a row that reaches beyond the part being read, this part has only some rows. Its checks are made beforehand.
  if (shared != nullptr && shared->outcome) return evaluator_.close(GroupEvaluator::Outcome::left_out);
  if (open.is_live && !work.plan->owned_summaries.empty()) add_summary_rows(row, open);
  if (open.has_bad_row && outputs_.has_rejects && block_->rows[row].level->scope->whole) {
    open.is_live = false;
    if (shared != nullptr && is_final_) shared->is_spoilt = true;
  }
  parent.has_bad_row |= open.has_bad_row;
  complete(row, work, shared, open, parent);
  evaluator_.close(outcome_of(row, open.is_live));
  work.kept += open.is_live ? 1 : 0;
  block_->rows[row].is_counted = open.is_live && is_final_ && outputs_.has_rejects && work.plan->counts();
}

/// `row` is `Row::none` if the results go nowhere.
void GroupPass::complete(std::uint32_t row, const LevelWork& work, SharedRow* shared, OpenRow& open, OpenRow& parent) {
  const bool keeps_results = is_final_ && row != Row::none;
  Verdict verdict = evaluator_.total();
  if (keeps_results) store(row, work.totals, shared);
  if (!open.is_live) return;
  // The finisher runs the table's work again, and reports its faults.
  bool is_reported_later = false;
  if (verdict == Verdict::kept && work.runs_table) {
    verdict = evaluator_.run_table(known_);
    is_reported_later = verdict == Verdict::bad;
  }
  if (verdict == Verdict::kept) {
    const bool is_cut_short =
        outputs_.limit && !plan_.mapping.scopes[work.plan->id].table && !plan_.mapping.enclosing_loop(work.plan->id);
    verdict = evaluator_.run_scope(known_, is_cut_short);
  }
  open.is_live = verdict == Verdict::kept;
  if (verdict != Verdict::bad) return;
  parent.has_bad_row = true;
  if (is_reported_later || !keeps_results) return;
  BadRow& bad = evaluator_.fault();
  bad.place.line = block_->rows[row].line;
  if (shared != nullptr) {
    shared->fault = std::move(bad);
  } else {
    block_->faults.push_back({.row = row, .bad = std::move(bad)});
  }
}

void GroupPass::add_summary_rows(std::uint32_t parent, OpenRow& open) {
  while (evaluator_.open_summary_row()) {
    const RowLevel& level = outputs_.plan.level_of(evaluator_.top().plan->id);
    const LevelWork& work = levels_[level.index];
    evaluator_.number();
    const std::uint32_t row = is_final_ ? block_->rows.size() : Row::none;
    if (is_final_) {
      block_->rows.push() = {.level = &level,
                             .line = evaluator_.top().line,
                             .number = ++last_numbers_[level.index],
                             .parent = parent,
                             .first_cell = block_->cells.size()};
      std::fill_n(block_->cells.extend(level.width), level.width, Cell());
      store(row, work.numbers, nullptr);
    }
    OpenRow own;
    complete(row, work, nullptr, own, open);
    evaluator_.close(own.is_live ? GroupEvaluator::Outcome::written : GroupEvaluator::Outcome::left_out);
  }
}

}  // namespace xmlmap::flattening
