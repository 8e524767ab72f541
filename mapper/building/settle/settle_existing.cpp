// What `FrameValues` does for the elements of a document that is appended to. Whatever depends on new rows is worked
// out anew from all the rows, old and new, or else the run is refused.
#include <fmt/core.h>

#include <algorithm>

#include "mapper/building/settle/settle_values.hpp"
#include "mapper/building/store/existing_payload.hpp"

namespace xmlmap::building {

void FrameValues::amend(std::span<Frame> frames, Record amendment) {
  Frame& frame = frames.back();
  if (!frame.amendment.empty()) {
    throw Error(ErrorCode::data, (lines_ != nullptr ? lines_ : bad_rows_)->place_of(amendment.head().origin),
                "the rows belong to several documents", "append those of one document at a time");
  }
  frame.amendment.append(amendment.bytes());
  frame.head.origin = frame.cause = amendment.head().origin;
  if (take_amendment(frames) && frame.is_evaluated) begin_work(frame);
}

/// Sets the values to those of the row that matches the element. False if that makes it bad.
bool FrameValues::take_amendment(std::span<Frame> frames) {
  Frame& frame = frames.back();
  const std::string_view row = Record(frame.amendment.data()).payload();
  const char* at = row.data();
  for (const Slot slot : frame.level->stored) {
    const Cell given = unpack_cell(at).cell;
    if (!plan_.is_worked_out(slot)) values_[slot] = given;
  }
  for (const Frame& open : frames) {
    if (open.level->kind == Level::Kind::part) continue;
    unpack_record(*open.level, ExistingPayload(*open.level, open.payload.view()).found, found_);
  }
  std::optional<BadRow> fault = conflicts_->complete_row({*frame.level, values_, found_}, row);
  if (fault) reject(frame, std::move(*fault));
  return frame.is_open();
}

void FrameValues::renew(std::span<Frame> frames) {
  Frame& frame = frames.back();
  const Level& level = *frame.level;
  const bool is_amended = !frame.amendment.empty();
  if (level.kind == Level::Kind::part || (!frame.is_evaluated && !is_amended)) return;
  if (!frame.is_evaluated && !take_amendment(frames)) return;
  const ExistingPayload existing(level, frame.payload.view());
  unpack_record(level, existing.found, found_);
  if (frame.is_evaluated) {
    check_renewable(frame);
    apply(frame, evaluator_.total());
    if (frame.is_open() && is_amended) run_table(frame);
  }
  if (frame.is_open() && is_amended) {
    Conflicts::Outcome outcome = conflicts_->resolve({level, values_, found_, existing.outline});
    if (outcome.fault) reject(frame, std::move(*outcome.fault));
    if (outcome.differs) frame.head.flags |= Record::differs;
  }
  const bool has_input = is_amended && plan_.options.on_conflict == OnConflict::update;
  if (frame.is_open() && frame.is_evaluated) {
    // An `$assert` is about new rows, and holds nothing against an element that is only numbered anew.
    apply(frame, evaluator_.run_scope(has_input ? known_ : without(known_, Needs::input), frame.cause == 0));
  }
  if (frame.is_open()) check_conditions(frames, existing.outline);
  if (!frame.is_open()) return;

  // What the document states there is not read. The splicer replaces whatever differs from what was found.
  for (const Slot slot : level.stored) {
    if (!plan_.is_worked_out(slot)) continue;
    const Needs needs = plan_.mapping.fields[slot].needs;
    const bool is_renewed = !has_any(needs, Needs::input) || (has_input && !has_any(needs, Needs::totals));
    found_[slot] = !is_renewed ? values_[slot] : values_[slot].is_null() ? Cell::empty() : Cell();
  }
  for (const Item* item : conflicts_->conditional_items(level)) {
    const Slot slot = *item->node->condition;
    found_[slot] = values_[slot] = conflicts_->found_condition(*item, existing.outline);
  }
  repack(frame);
  pack_cells(frame.completed, found_.data(), level.stored);
  frame.completed.append(existing.outline);
}

/// Rejects the row that would make an element with a `$when` come or go.
void FrameValues::check_conditions(std::span<Frame> frames, std::string_view outline) {
  Frame& frame = frames.back();
  if (outline.empty()) return;
  const bool updates = plan_.options.on_conflict == OnConflict::update;
  const auto is_amended = [](const Frame& outer) { return !outer.amendment.empty(); };
  const bool reads_update =
      frame.is(Record::has_copies) && std::ranges::any_of(frames.first(frames.size() - 1), is_amended);
  const bool is_updated = updates && (frame.is(Record::differs) || reads_update);
  Needs changed = Needs::outer_totals | Needs::joined_rows;
  if (frame.cause != 0) changed |= Needs::totals;
  if (is_renumbered(frame)) changed |= Needs::numbers;
  for (const Item* item : conflicts_->conditional_items(*frame.level)) {
    const Field& condition = plan_.mapping.fields[*item->node->condition];
    const bool is_known = !has_any(condition.needs, Needs::input) || (updates && !frame.amendment.empty());
    if (!is_known || (!is_updated && !has_any(condition.needs, changed))) continue;
    const bool is_wanted = values_[*item->node->condition].text() == "true";
    if (is_wanted == (conflicts_->found_condition(*item, outline).text() == "true")) continue;
    return reject(frame, {.table = frame.level->scope->name,
                          .reason = fmt::format("append cannot {} {}, which has a $when", is_wanted ? "add" : "remove",
                                                item->node->step.text()),
                          .hint = "build the document anew"});
  }
}

void FrameValues::pass_over(Frame& frame) {
  if (!frame.is_evaluated || !levels_[frame.level->id].plan->counts()) return;
  if (evaluator_.total() == Verdict::bad || evaluator_.run_scope(without(known_, Needs::input), true) == Verdict::bad) {
    throw fault_in_document(frame, evaluator_.fault());
  }
}

Error FrameValues::fault_in_document(const Frame& frame, const BadRow& fault) {
  return {ErrorCode::data, frame.level->scope->place,
          fmt::format("an element of {} in the document cannot be worked out: {}: {}", fault.table, fault.column,
                      fault.reason),
          "correct the document, or " + fault.hint};
}

bool FrameValues::is_renumbered(const Frame& frame) const {
  if (!frame.is_evaluated || !levels_[frame.level->id].shows_numbers) return false;
  for (const Level* level = frame.level; level != nullptr; level = level->parent) {
    if (levels_[level->owner->id].new_rows > 0) return true;
  }
  return false;
}

void FrameValues::check_renewable(const Frame& frame) const {
  const Level& level = *frame.level;
  const ScopePlan& scope = *levels_[level.id].plan;
  const std::span<const FieldId> reads =
      level.scope->table ? plan_.programs.inputs(*level.scope->table) : std::span<const FieldId>();
  const bool is_amended = !frame.amendment.empty();
  const bool is_shifted = is_renumbered(frame);
  bool has_new_totals = false;
  bool changes_columns = is_shifted && has_any(scope.table_needs, Needs::numbers);
  const auto refuse = [&](const Field& field) {
    throw Error(ErrorCode::data, field.place,
                fmt::format("append cannot work out {} anew, since it needs columns that the document does not hold",
                            field.name),
                "compute it from columns of the tree, or build the document anew");
  };
  for (const std::size_t index : scope.owned) {
    const FieldId total = plan_.groups->aggregates[index].result;
    const bool is_new = evaluator_.top().accumulators[index].has_new_rows;
    const bool is_read = std::ranges::count(reads, total) > 0;
    const Field& field = plan_.mapping.fields[total];
    if (has_any(field.needs, Needs::input) && (is_new || (is_read && is_amended))) refuse(field);
    has_new_totals |= is_new;
    changes_columns |= is_new && is_read;
  }
  for (const Slot slot : level.stored) {
    const Needs needs = plan_.is_worked_out(slot) ? plan_.mapping.fields[slot].needs : Needs::nothing;
    const bool changes =
        (has_new_totals && has_any(needs, Needs::totals)) || (is_shifted && has_any(needs, Needs::numbers));
    if (changes && has_any(needs, Needs::input)) refuse(plan_.mapping.fields[slot]);
  }
  if (!changes_columns || (is_amended && plan_.options.on_conflict != OnConflict::keep)) return;
  const std::string& table = level.scope->name;
  throw Error(
      ErrorCode::data, level.scope->place,
      fmt::format("the new rows change a {} that a row of {} in the document was computed from",
                  has_new_totals ? "total" : "number", table),
      fmt::format("give that row of {} too, with --on-conflict update, or move the expression to a $compute", table));
}

/// The document has the elements of this summary, and they count as they are. Throws if they would have to change.
bool FrameValues::keeps_old_summary(const Frame& parent, const Level& summary) const {
  const std::vector<SummaryPlan>& summaries = plan_.groups->summaries;
  const auto index = std::ranges::find(summaries, summary.scope_id, &SummaryPlan::scope) - summaries.begin();
  if (!summaries_parent_->summaries[index].has_new_rows || parent.must_wait) return true;
  throw Error(
      ErrorCode::data, summaries[index].summarize->place,
      fmt::format("the new rows change the summary {} in an element that the document has", summary.scope->name),
      "append only whole new parents, or build the document anew");
}

}  // namespace xmlmap::building
