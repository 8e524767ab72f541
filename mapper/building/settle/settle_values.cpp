#include "mapper/building/settle/settle_values.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mapper/building/store/existing_payload.hpp"

namespace xmlmap::building {

FrameValues::FrameValues(const Plan& plan, const Routes& routes, BadRows& bad_rows)
    : plan_(plan),
      bad_rows_(bad_rows),
      values_(plan.constants.size()),
      found_(plan.constants.size()),
      late_(plan.levels.size()) {
  if (plan.options.append) conflicts_.emplace(plan, routes);
  for (const Level& level : plan.levels) {
    if (!level.computes_late) continue;
    LateWork& work = late_[level.id];
    for (const Computation& computation : plan.mapping.tables[*level.scope->table].build.compute) {
      work.origins.push_back(plan.origin_of(computation.field));
    }
    work.rules = ValueRules(plan, level, work.origins);
    if (!runner_) runner_.emplace(*plan.programs);
  }
}

void FrameValues::unpack(const Level& level, std::string_view cells, std::vector<Cell>& values) {
  const char* at = cells.data();
  for (const Slot slot : level.stored) values[slot] = unpack_cell(at).cell;
}

void FrameValues::unpack_all(std::span<const Frame> frames) {
  arena_.clear();
  for (const Frame& frame : frames.back().level->computes_late ? frames : frames.last(1)) {
    unpack(*frame.level, frame.payload.view(), values_);
  }
}

void FrameValues::repack(Frame& frame) {
  repacked_.clear();
  pack_cells(repacked_, values_.data(), frame.level->stored);
  if (frame.is(Record::existing)) {
    const ExistingPayload existing(*frame.level, frame.payload.view());
    repacked_.append(existing.found);
    repacked_.append(existing.outline);
  }
  std::swap(frame.payload, repacked_);
}

void FrameValues::compute_from_outer_rows(std::span<Frame> frames) {
  // Only the rows inside this one need the result before it is complete.
  if (!frames.back().level->item->holds_levels) return;
  unpack_all(frames);
  compute(frames.back(), RowPrograms::Known::outer_rows);
  repack(frames.back());
}

void FrameValues::amend(std::span<Frame> frames, Record amendment) {
  Frame& frame = frames.back();
  if (!frame.amendment.empty()) {
    throw Error(ErrorCode::data, bad_rows_.place_of(amendment.head().origin), "the rows belong to several documents",
                "append those of one document at a time");
  }
  frame.amendment.append(amendment.bytes());
  frame.head.origin = amendment.head().origin;
  unpack(*frame.level, amendment.payload(), values_);
  for (const Frame& open : frames) unpack(*open.level, ExistingPayload(*open.level, open.payload.view()).found, found_);
  const std::optional<BadRow> fault = conflicts_->complete_row({*frame.level, values_, found_}, amendment.payload());
  if (fault) return reject(frame, *fault);
  repack(frame);
  if (frame.level->computes_late) compute_from_outer_rows(frames);
}

void FrameValues::complete(std::span<Frame> frames) {
  Frame& frame = frames.back();
  const Level& level = *frame.level;
  const bool is_amended = !frame.amendment.empty();
  if (level.totals.empty() && !level.computes_late && !is_amended) return;
  unpack_all(frames);
  if (frame.is(Record::existing)) unpack(level, ExistingPayload(level, frame.payload.view()).found, found_);
  set_totals(frame);
  if (level.computes_late && (is_amended || !frame.is(Record::existing))) compute(frame, RowPrograms::Known::totals);
  if (is_amended && frame.is_open()) compare_with_document(frame);
  repack(frame);
}

void FrameValues::set_totals(const Frame& frame) {
  for (const Level::Total& total : frame.level->totals) {
    const Decimal& added = frame.added[total.measure];
    if (total.for_expressions && frame.is(Record::existing) && frame.amendment.empty() && !added.is_zero()) {
      const std::string& table = frame.level->scope->name;
      throw Error(ErrorCode::data, frame.level->scope->place,
                  fmt::format("the new rows change a total that a row of {} in the document was computed from", table),
                  fmt::format("give that row of {} too, with --on-conflict update", table));
    }
    Decimal value = frame.is(Record::existing) ? sum(added, found_[total.slot], frame) : added;
    if (total.type.places) value = checked(value.rounded(*total.type.places), frame);
    values_[total.slot] = value.write(arena_);
  }
}

void FrameValues::compute(Frame& frame, RowPrograms::Known known) {
  const Level& level = *frame.level;
  const TableId table = *level.scope->table;
  inputs_.clear();
  for (const FieldId id : plan_.programs->inputs(table)) {
    const Field& input = plan_.mapping.fields[id];
    const bool is_own = input.role != Field::Role::total && &plan_.mapping.scopes[input.scope] == level.scope;
    inputs_.push_back(values_[is_own ? plan_.input_slot(id) : id]);
  }
  runner_->run(table, inputs_, 1, arena_, result_, known);
  if (!result_.flaws.empty()) return reject(frame, result_.flaws.front().bad);
  if (result_.rows.empty()) {
    frame.fate = Frame::Fate::filtered;
    return;
  }
  const std::vector<Computation>& computations = plan_.mapping.tables[table].build.compute;
  const LateWork& work = late_[level.id];
  for (std::size_t i = 0; i < computations.size(); ++i) {
    values_[computations[i].field] = values_[work.origins[i]] = result_.computed[i];
  }
  work.rules.fill(values_.data());
  if (known != RowPrograms::Known::totals) return;
  std::optional<BadRow> fault = work.rules.check(values_.data());
  if (!fault) fault = find_unwritable(plan_, level, level.stored, values_.data());
  if (fault) reject(frame, *fault);
}

void FrameValues::compare_with_document(Frame& frame) {
  const std::string_view outline = ExistingPayload(*frame.level, frame.payload.view()).outline;
  const Conflicts::Outcome outcome = conflicts_->resolve({*frame.level, values_, found_, outline});
  if (outcome.fault) return reject(frame, *outcome.fault);
  if (outcome.differs) frame.head.flags |= Record::differs;
}

void FrameValues::add_up(const Frame& frame, Frame& parent) {
  const Level& level = *frame.level;
  const bool is_new = !frame.is(Record::existing);
  for (std::size_t index = 0; index < plan_.measures.size(); ++index) {
    const Measure& measure = plan_.measures[index];
    Decimal& total = parent.added[index];
    if (level.item->holds_levels) total = checked(total.plus(frame.added[index]), frame);
    if (level.kind != Level::Kind::loop || level.scope != &plan_.mapping.scopes[measure.loop]) continue;
    if (!measure.field) {
      if (is_new) total = checked(total.plus(Decimal(1)), frame);
      continue;
    }
    unpack(level, frame.payload.view(), values_);
    total = sum(total, values_[*measure.field], frame);
    if (is_new) continue;
    unpack(level, ExistingPayload(level, frame.payload.view()).found, found_);
    total = sum(total.negated(), found_[*measure.field], frame).negated();
  }
}

Decimal FrameValues::sum(const Decimal& total, Cell more, const Frame& frame) const {
  return more.is_null() ? total : checked(total.plus(checked(Decimal::parse(more.text()), frame)), frame);
}

Decimal FrameValues::checked(const std::optional<Decimal>& total, const Frame& frame) const {
  if (total) return *total;
  throw Error(ErrorCode::data, bad_rows_.place_of(frame.head.origin), "a sum has more than 38 digits",
              "check the values");
}

void FrameValues::reject(Frame& frame, const BadRow& row) {
  frame.fate = Frame::Fate::rejected;
  bad_rows_.add(frame.head.origin, row);
}

}  // namespace xmlmap::building
