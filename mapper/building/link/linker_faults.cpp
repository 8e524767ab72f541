// What the linker does with a row that cannot take its place, and how it says why.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "mapper/building/link/linker.hpp"
#include "mapper/building/link/row_packer.hpp"

namespace xmlmap::building {

/// Passes the fate of the row's parent on to the row. If that is no record, the row gets none either.
void Linker::follow(const Target& parent, const LinkStep& step, const StepValues& values) {
  if (parent.is_ambiguous()) [[unlikely]] {
    doubt_parent(step, values);
  }
  if (parent.is_record() || is_left_out()) return;
  if (parent.state() == Target::State::missing) {
    if (routes_[row_.route].purpose == Route::Purpose::write) lose_parent(step, values);
    return;
  }
  const bool is_filtered = parent.state() == Target::State::filtered;
  if (!is_filtered && routes_[row_.route].purpose == Route::Purpose::write) {
    ++bad_rows_.taken_along;
    if (RejectedRows* const rejected = bad_rows_.rejected_rows()) rejected->add(row_.origin);
  }
  row_.state = is_filtered ? RowState::filtered : RowState::dropped;
}

/// The row stays in one of its possible parents as a bad row, so that a `$whole` there goes with it.
void Linker::doubt_parent(const LinkStep& step, const StepValues& values) {
  if (row_.state != RowState::live || routes_[row_.route].purpose != Route::Purpose::write) return;
  BadRow row = child_fault(step, values);
  row.reason = fmt::format("it could belong to several rows of {}, which have the same key", step.level->scope->name);
  row.hint = "remove one of them, or add a column to $key";
  own_fault_.clear();
  append_bad_row(own_fault_, row);
  fault_ = own_fault_.view();
  row_.state = RowState::bad;
}

/// A bad row that lacks only the reason why `step` found no parent for it.
BadRow Linker::child_fault(const LinkStep& step, const StepValues& values) const {
  const Route& route = routes_[row_.route];
  BadRow row{.table = route.level->scope->name};
  if (route.purpose == Route::Purpose::write) row.data = shown_record(*route.level, values_[route.lead].cells);
  if (step.kind == LinkStep::Kind::parent_line) return row;
  row.column = names_of(plan_.mapping, step.key);
  row.data = shown_cells(values.cells.data(), step.key.size()) + ',' + row.data;
  return row;
}

/// The key column whose outer blanks, in the row or in its parent, keep the two apart. Keys cannot be listed, so this
/// tries the likely spellings, and only for the first orphans.
const Field* Linker::field_to_trim(const LinkStep& step, const StepValues& values) {
  constexpr std::size_t most_searches = 1000;
  constexpr std::size_t most_blanks = 40;
  if (step.kind != LinkStep::Kind::find || ++trim_searches_ > most_searches) return nullptr;
  std::vector<Cell> key(plan_.mapping.fields.size());
  RawReader reader(values.cells.data());
  for (const FieldId id : step.key) key[id] = reader.cell();
  Arena arena;
  const auto is_found = [&](FieldId id, const std::string& spelling) {
    const Cell own = std::exchange(key[id], arena.copy(spelling));
    std::string identity;
    append_identity(identity, plan_.mapping, step.key, key.data());
    key[id] = own;
    const auto space = space_of(*step.level, KeyUse::key);
    return directory_
        .look_up(space, arena.copy(identity).text(), targets_[step.scope].path(), KeyDirectory::Intent::read)
        .value;
  };
  for (const FieldId id : step.key) {
    if (plan_.mapping.fields[id].type.kind != TypeKind::text || key[id].is_null()) continue;
    const std::string bare(trimmed(key[id]).text());
    for (std::string blanks; blanks.size() <= most_blanks; blanks += ' ') {
      if (is_found(id, bare + blanks) || is_found(id, blanks + bare)) return &plan_.mapping.fields[id];
    }
  }
  return nullptr;
}

void Linker::lose_parent(const LinkStep& step, const StepValues& values) {
  // A `$keep-parent` row may lie in another one, which has no element either.
  if (row_.state == RowState::blank) row_.state = RowState::dropped;
  if (is_left_out()) return;
  const std::string& parent = step.level->scope->name;
  const bool was_bad =
      std::exchange(row_.state, any_input_is_cut_ ? RowState::filtered : RowState::dropped) == RowState::bad;
  if (any_input_is_cut_) return;
  if (was_bad) return reject(read_bad_row(fault_.data()));

  BadRow row = child_fault(step, values);
  if (step.kind != LinkStep::Kind::parent_line) {
    const std::string key = shown_cells(values.cells.data(), step.key.size());
    row.reason = fmt::format("no row of {} has the key {}", parent, in_quotes(key));
    row.hint = "add that row, or correct the key";
    if (const Field* const padded = field_to_trim(step, values)) {
      row.reason += ", though one differs only in the blanks around it";
      row.hint = "add $trim: true at " + padded->place.text();
    }
  } else if (row_.parent_ordinal == 0 && lines_[step.level->id].ordinal < unreadable_ordinal_ &&
             (!is_open(lines_[step.level->id]) || is_in_doubt(lines_[step.level->id]))) {
    row.reason =
        fmt::format("it may belong to line {}, which cannot be read", bad_rows_.place_of(unreadable_origin_).line);
    row.hint = "correct that line";
  } else if (row_.parent_ordinal == 0 && !is_open(lines_[step.level->id])) {
    row.reason = fmt::format("no {} line that it could belong to comes before it", parent);
    row.hint = "add that line, or move this one";
  } else {
    row.reason = fmt::format("the document lacks the {} that it belongs to", parent);
    row.hint = "add --table " + parent;
  }
  reject(row);
}

/// The row has the key of a group, but differs in another column from its first row, whose packed key is `first`.
void Linker::reject_stray_value(const LinkStep& step, const StepValues& values, std::string_view first) {
  has_stray_value_ = true;
  if (row_.state != RowState::live) return;
  std::vector<Cell> cells(plan_.constants.size());
  RawReader reader(values.cells.data());
  for (const Slot slot : step.level->stored) cells[slot] = reader.cell();
  std::string key(step.identity_in(values.key));
  const auto stray = std::ranges::find_if(step.agreeing, [&](FieldId id) {
    append_key(key, plan_.mapping.fields[id].type, cells[id]);
    return !first.starts_with(key);
  });
  const Field& field = plan_.mapping.fields[*stray];
  own_fault_.clear();
  append_bad_row(own_fault_, {.table = routes_[row_.route].level->scope->name,
                              .column = field.name,
                              .reason = fmt::format("{} is not what the first row with this {} has",
                                                    cells[*stray].is_null() ? "null" : in_quotes(cells[*stray].text()),
                                                    names_of(plan_.mapping, step.key)),
                              .hint = "correct it, or add it to the group's $key, or give it $first-row: true at " +
                                      field.place.text(),
                              .data = shown_record(*step.level, values.cells)});
  fault_ = own_fault_.view();
  row_.state = RowState::bad;
}

/// `step` makes the record of a bad row.
void Linker::doubt_groups(const LinkStep& step) {
  const Route& route = routes_[row_.route];
  std::vector<Cell> values;
  for (std::size_t index = 0; index < route.lead; ++index) {
    const Level& level = *route.steps[index].level;
    if (route.steps[index].kind != LinkStep::Kind::group || level.kind == Level::Kind::part) continue;
    values.resize(plan_.constants.size());
    unpack_record(level, values_[index].cells, values);
    if (level.scope->whole) bad_rows_.doubtful_groups.add(plan_, level, targets_[step.scope].path(), values.data());
  }
}

void Linker::reject(const BadRow& row) { bad_rows_.add(row_.origin, row); }

void Linker::reject_own(const LinkStep& step, const StepValues& values, std::string reason, std::string hint) {
  if (std::exchange(row_.state, RowState::bad) == RowState::bad) return;
  reject({{},
          step.level->scope->name,
          names_of(plan_.mapping, step.key),
          std::move(reason),
          std::move(hint),
          shown_record(*step.level, values.cells)});
}

}  // namespace xmlmap::building
