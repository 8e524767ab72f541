#include "mapper/building/settle/settle_values.hpp"

#include <algorithm>

#include "mapper/building/link/row_packer.hpp"
#include "mapper/building/store/existing_payload.hpp"

namespace xmlmap::building {

FrameValues::FrameValues(const Plan& plan, const Routes& routes, BadRows* bad_rows)
    : plan_(plan),
      bad_rows_(bad_rows),
      evaluator_(*plan.groups, plan.constants.size() - 2 * plan.mapping.fields.size()),
      values_(evaluator_.values()),
      found_(plan.constants.size()),
      levels_(plan.levels.size()) {
  if (plan.options.append) conflicts_.emplace(plan, routes);
  for (const Level& level : plan.levels) {
    if (level.kind == Level::Kind::part) continue;
    LevelWork& work = levels_[level.id];
    const ScopePlan& scope = *(work.plan = &plan.groups->scopes[level.scope_id]);
    work.fills_slots = level.computes_late || level.is_summary;
    work.shows_numbers = has_any(scope.table_needs, Needs::numbers);
    for (const Slot slot : level.stored) {
      work.fills_slots |= plan.is_worked_out(slot);
      work.shows_numbers |= plan.is_worked_out(slot) && has_any(plan.mapping.fields[slot].needs, Needs::numbers);
    }
    work.is_plain = scope.is_involved && !level.owner->item->holds_levels && !work.fills_slots && !scope.has_work &&
                    scope.numberings.empty() && !level.rooted;
    if (!level.computes_late && !level.is_summary) continue;
    std::vector<FieldId> fields = level.is_summary ? level.scope->fields : std::vector<FieldId>();
    for (const Computation& computation : plan.mapping.tables[*level.scope->table].build.compute) {
      fields.push_back(plan.mapping.origin_of(computation.field));
    }
    work.rules = ValueRules(plan, level, fields);
  }
}

void FrameValues::collect_into(JoinedRows& rows, const BadRows& lines) {
  evaluator_.collect_into(&rows);
  lines_ = &lines;
  known_ = without(known_, Needs::joined_rows);
}

void FrameValues::add_plain(const Level& level, std::string_view payload) {
  unpack_record(level, payload, values_);
  evaluator_.add_leaf(*levels_[level.id].plan, 0, GroupEvaluator::Outcome::written);
}

void FrameValues::open(Frame& frame) {
  const Level& level = *frame.level;
  const ScopePlan* const scope = levels_[level.id].plan;
  frame.completed.clear();
  frame.is_evaluated = scope != nullptr && scope->is_involved && !frame.is(Record::blank) && frame.is_open();
  if (!frame.is_evaluated) return;
  const Origin origin = frame.head.origin;
  evaluator_.open(scope->id, lines_ != nullptr ? lines_->place_of(origin).line : origin);
  const bool is_existing = frame.is(Record::existing);
  unpack_record(level, is_existing ? ExistingPayload(level, frame.payload.view()).found : frame.payload.view(),
                values_);
  for (const Numbering& numbering : is_existing ? std::span(scope->numberings) : std::span<const Numbering>()) {
    values_[numbering.result] = {};
  }
  evaluator_.number();
  if (!is_existing) begin_work(frame);
}

/// Only the rows inside this one need its table's work before it is complete.
void FrameValues::begin_work(Frame& frame) {
  if (!frame.level->computes_late || !frame.level->owner->item->holds_levels) return;
  apply(frame, evaluator_.run_table(without(known_, Needs::totals)));
  levels_[frame.level->id].rules.fill(values_.data());
}

void FrameValues::apply(Frame& frame, Verdict verdict) {
  if (verdict == Verdict::bad) reject(frame, std::move(evaluator_.fault()));
  if (verdict == Verdict::filtered) frame.fate = Frame::Fate::filtered;
}

void FrameValues::run_table(Frame& frame) {
  if (frame.level->computes_late) apply(frame, evaluator_.run_table(known_));
  const ValueRules& rules = levels_[frame.level->id].rules;
  if (!frame.is_open() || rules.empty()) return;
  rules.fill(values_.data());
  std::optional<BadRow> fault = known_ == Needs::everything ? rules.check(values_.data()) : std::nullopt;
  if (fault) reject(frame, std::move(*fault));
}

bool FrameValues::next_summary_row(Frame& parent, Frame& row) {
  if (!parent.is_evaluated || levels_[parent.level->id].plan->owned_summaries.empty()) return false;
  summaries_parent_ = &evaluator_.top();
  while (parent.is_open() && evaluator_.open_summary_row()) {
    const ScopeId scope = evaluator_.top().plan->id;
    row.level = plan_.scope_levels[scope];
    row.head = {.origin = lines_ != nullptr ? 0 : evaluator_.top().line};
    row.cause = row.head.origin != 0 ? row.head.origin : parent.cause;
    row.fate = Frame::Fate::open;
    row.is_evaluated = true;
    if (row.level != nullptr && parent.is(Record::existing) && keeps_old_summary(parent, *row.level)) {
      evaluator_.close(GroupEvaluator::Outcome::left_out);
      continue;
    }
    evaluator_.number();
    if (row.level != nullptr) {
      complete({&row, 1});
    } else {
      apply(row, evaluator_.total());
      if (row.is_open()) apply(row, evaluator_.run_table(known_));
      if (row.is_open()) apply(row, evaluator_.run_scope(known_));
    }
    evaluator_.close(row.is_open() ? GroupEvaluator::Outcome::written : GroupEvaluator::Outcome::left_out);
    if (row.fate == Frame::Fate::rejected) parent.fate = Frame::Fate::taken_along;
    if (row.is_open() && row.level != nullptr) return true;
  }
  return false;
}

void FrameValues::complete(std::span<Frame> frames) {
  Frame& frame = frames.back();
  if (frame.is(Record::existing)) return renew(frames);
  if (!frame.is_evaluated) return;
  apply(frame, evaluator_.total());
  if (frame.is_open()) run_table(frame);
  if (frame.is_open()) apply(frame, evaluator_.run_scope(known_));
  if (frame.is_open() && levels_[frame.level->id].fills_slots) repack(frame);
}

void FrameValues::repack(Frame& frame) {
  const Level& level = *frame.level;
  frame.completed.clear();
  if (pack_cells(frame.completed, values_.data(), level.stored)) return;
  std::optional<BadRow> fault = find_unwritable(plan_, level, level.stored, values_.data());
  if (fault) reject(frame, std::move(*fault));
}

void FrameValues::close(const Frame& frame, bool counts) {
  using enum GroupEvaluator::Outcome;
  if (!frame.is_evaluated) return;
  const bool is_new = !frame.is(Record::existing);
  const bool is_updated =
      frame.is(Record::differs) && frame.is_open() && plan_.options.on_conflict == OnConflict::update;
  evaluator_.close(!counts ? left_out : is_new || is_updated ? written : unchanged);
  if (!conflicts_ || !counts || !is_new) return;
  const auto runs_through = [](const Numbering& numbering) {
    return numbering.kind == Numbering::Kind::in_document || numbering.kind == Numbering::Kind::in_run;
  };
  LevelWork& work = levels_[frame.level->owner->id];
  if (std::ranges::any_of(work.plan->numberings, runs_through)) ++work.new_rows;
}

void FrameValues::reject(Frame& frame, BadRow row) {
  if (frame.is(Record::existing) && frame.cause == 0) throw fault_in_document(frame, row);
  frame.fate = Frame::Fate::rejected;
  if (bad_rows_ == nullptr) return;
  if (row.data.empty() && frame.level != nullptr) {
    ByteBuffer cells;
    pack_cells(cells, values_.data(), frame.level->stored);
    if (!cells.empty()) row.data = shown_record(*frame.level, cells.view());
  }
  bad_rows_->add(frame.cause, row);
}

}  // namespace xmlmap::building
