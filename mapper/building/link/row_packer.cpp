#include "mapper/building/link/row_packer.hpp"

#include <algorithm>
#include <charconv>

#include "mapper/building/bad_rows.hpp"

namespace xmlmap::building {
namespace {

/// Numbers sort before null, and the negative ones first.
void append_position(ByteBuffer& out, Cell position) {
  std::int64_t number = 0;
  std::from_chars(position.data(), position.data() + position.size(), number);
  if (position.is_null()) return out.append('\xFF');
  if (number <= 0) out.append('\0');
  append_ordered(out, static_cast<std::uint64_t>(number) + (number > 0 ? 0 : std::uint64_t{1} << 63));
}

}  // namespace

void append_identity(std::string& key, const Mapping& mapping, std::span<const FieldId> fields, const Cell* values) {
  for (const FieldId field : fields) append_key(key, mapping.fields[field].type, values[field]);
}

void append_group_identities(std::string& key, const Plan& plan, const Level& level, const Cell* values) {
  for (const Level* outer = level.parent; outer != nullptr && !outer->rooted && outer->kind != Level::Kind::loop;
       outer = outer->parent)
    append_identity(key, plan.mapping, identity_of(plan, *outer), values);
}

std::string names_of(const Mapping& mapping, std::span<const FieldId> fields) {
  std::string names;
  for (const FieldId field : fields) names += (names.empty() ? "" : ",") + mapping.fields[field].name;
  return names;
}

std::string shown_record(const Level& level, std::string_view cells) {
  const auto is_column = [&](Slot slot) { return std::ranges::count(level.scope->fields, slot) > 0; };
  return shown_cells(cells.data(), std::ranges::find_if_not(level.stored, is_column) - level.stored.begin());
}

RowPacker::RowPacker(const Plan& plan, std::span<const Feed> feeds, Origin base)
    : plan_(plan), base_(base), wants_hints_(base != 0) {
  for (const Feed& feed : feeds) {
    TableWork& table = tables_.emplace_back(TableWork{.feed = &feed});
    table.is_simple = !plan.has_work(feed.table) && feed.route->rules.empty() && feed.nested_route == nullptr &&
                      !feed.route->level->scope->keep_parent;
    table.values.resize(plan.constants.size());
    table.previous_lead.resize(
        std::max(feed.route->lead_slots.size(), feed.nested_route ? feed.nested_route->lead_slots.size() : 0));
    for (const Computation& computation : plan.mapping.tables[feed.table].build.compute) {
      table.origins.push_back(plan.mapping.origin_of(computation.field));
    }
    if (plan.has_work(feed.table) && !runner_) runner_.emplace(plan.programs);
  }
}

bool RowPacker::needs_parts(const Plan& plan) { return plan.programs.fan_out() > 8; }

Origin RowPacker::pack(RowBatch& batch, ByteBuffer& out, const std::function<void(std::string_view)>& take_part) {
  batch_ = &batch;
  out_ = &out;
  out.clear();
  next_flaw_ = 0;
  origin_ = base_;
  previous_route_ = nullptr;
  for (TableWork& table : tables_) table.next_row = table.end_of_run = 0;
  const std::size_t part_bytes = take_part ? 256 << 10 : SIZE_MAX;
  const auto pack_one = [&](std::size_t table) {
    pack_next(table);
    if (out.size() < part_bytes) return;
    take_part(out.view());
    out.clear();
  };
  for (const std::uint32_t table : batch.order) pack_one(table);
  for (std::size_t table = 0; table < tables_.size(); ++table) {
    while (tables_[table].next_row < batch.tables[table].size()) pack_one(table);
  }
  const Origin last_row = origin_;
  pack_strays(UINT64_MAX);
  return std::max(last_row, origin_);
}

void RowPacker::load(TableWork& table, std::span<const Cell> row) {
  for (const Feed::Load& load : table.feed->loads) table.values[load.field] = row[load.column];
}

void RowPacker::run_program(TableWork& table, const TableRows& rows) {
  const std::span<const FieldId> inputs = plan_.programs.inputs(table.feed->table);
  table.inputs.clear();
  table.computed.clear();
  // The lead of the row before may lie in what was just cleared.
  previous_route_ = nullptr;
  table.first_run = table.next_row;
  table.end_of_run = std::min(rows.size(), table.first_run + rows_in_a_run_);
  for (std::size_t row = table.first_run; row < table.end_of_run; ++row) {
    for (const FieldId origin : table.origins) table.values[origin] = {};
    load(table, rows.row(row));
    table.feed->route->rules.fill(table.values.data());
    for (const FieldId input : inputs) table.inputs.push_back(table.values[input]);
  }
  runner_->run(table.feed->table, table.inputs, table.end_of_run - table.first_run, table.computed, table.result,
               Needs::input);
  table.next_result = 0;
  table.next_flaw = 0;
}

void RowPacker::pack_strays(std::uint64_t up_to_line) {
  for (; next_flaw_ < batch_->flaws.size(); ++next_flaw_) {
    const RowBatch::Flaw& flaw = batch_->flaws[next_flaw_];
    if (flaw.row != RowBatch::Flaw::no_row || flaw.bad.place.line > up_to_line) return;
    ByteBuffer reason;
    append_bad_row(reason, flaw.bad);
    origin_ = base_ + flaw.bad.place.line;
    const auto size = static_cast<std::uint32_t>(sizeof(PackedRowHead) + reason.size());
    append_raw(*out_, PackedRowHead{.origin = origin_, .size = size, .state = RowState::no_row});
    out_->append(reason.view());
  }
}

void RowPacker::pack_next(std::size_t table_index) {
  TableWork& table = tables_[table_index];
  const TableRows& rows = batch_->tables[table_index];
  if (!table.is_simple && table.next_row == table.end_of_run && plan_.has_work(table.feed->table))
    run_program(table, rows);
  const std::size_t row = table.next_row++;
  fault_.reset();
  if (next_flaw_ < batch_->flaws.size()) {
    pack_strays(rows.lines[row]);
    for (; next_flaw_ < batch_->flaws.size(); ++next_flaw_) {
      const RowBatch::Flaw& flaw = batch_->flaws[next_flaw_];
      if (flaw.table != table_index || flaw.row != row) break;
      if (!fault_) fault_ = flaw.bad;
    }
  }
  origin_ = base_ + rows.lines[row];
  load(table, rows.row(row));
  if (table.is_simple) return pack_row(table, *table.feed->route, RowState::live);

  const RowState state = is_blank(table) ? RowState::blank : RowState::live;
  if (state == RowState::live && plan_.has_work(table.feed->table)) return pack_results(table, row - table.first_run);
  pack_checked(table, state);
}

bool RowPacker::is_blank(const TableWork& table) const {
  const Scope& loop = *table.feed->route->level->scope;
  return loop.keep_parent && std::ranges::all_of(table.feed->loads, [&](const Feed::Load& load) {
           const Field& field = plan_.mapping.fields[load.field];
           const bool is_own = &plan_.mapping.scopes[field.scope] == &loop && field.role != Field::Role::row_number;
           return !is_own || table.values[load.field].is_null();
         });
}

void RowPacker::pack_results(TableWork& table, std::size_t row) {
  const RowPrograms::Result& result = table.result;
  const std::vector<Computation>& compute = plan_.mapping.tables[table.feed->table].build.compute;
  if (table.feed->route->level->computes_late) {
    const std::span<const FieldId> inputs = plan_.programs.inputs(table.feed->table);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      table.values[plan_.input_slot(inputs[i])] = table.inputs[row * inputs.size() + i];
    }
  }
  for (; table.next_flaw < result.flaws.size() && result.flaws[table.next_flaw].row <= row; ++table.next_flaw) {
    if (!fault_ && result.flaws[table.next_flaw].row == row) fault_ = result.flaws[table.next_flaw].bad;
  }
  const bool was_bad = fault_.has_value();
  bool packed = false;
  for (; table.next_result < result.rows.size() && result.rows[table.next_result] <= row; ++table.next_result) {
    if (result.rows[table.next_result] < row || (was_bad && packed)) continue;
    for (std::size_t i = 0; i < compute.size(); ++i) {
      const Cell value = result.computed[table.next_result * compute.size() + i];
      table.values[compute[i].field] = table.values[table.origins[i]] = value;
    }
    if (std::exchange(packed, true)) fault_.reset();
    pack_checked(table, RowState::live);
  }
  if (packed) return;
  // A row that is left out has no computed values, so its key is the one that it came with.
  for (const FieldId origin : table.origins) table.values[origin] = {};
  load(table, batch_->tables[&table - tables_.data()].row(table.first_run + row));
  pack_checked(table, RowState::filtered);
}

void RowPacker::pack_checked(TableWork& table, RowState state) {
  const Feed& feed = *table.feed;
  const bool is_nested =
      feed.nested_route != nullptr && !table.values[*feed.route->level->scope->enclosing_row].is_null();
  const Route& route = is_nested ? *feed.nested_route : *feed.route;
  route.rules.fill(table.values.data());
  if (!fault_ && state == RowState::live && route.purpose == Route::Purpose::write) {
    fault_ = route.rules.check(table.values.data());
  }
  pack_row(table, route, state);
}

bool RowPacker::repeats_lead(TableWork& table, const Route& route) const {
  bool repeats = previous_route_ == &route;
  Cell* previous = table.previous_lead.data();
  for (const Slot slot : route.lead_slots) {
    const Cell value = table.values[slot];
    repeats = repeats && value.is_null() == previous->is_null() && same_padded(value.text(), previous->text());
    *previous++ = value;
  }
  return repeats;
}

void RowPacker::pack_row(TableWork& table, const Route& route, RowState state) {
  const std::size_t start = out_->size();
  const bool has_lead = !repeats_lead(table, route);
  append_room_for<PackedRowHead>(*out_);
  const bool was_bad = fault_.has_value();
  hint_ = 0;
  for (const LinkStep& step : std::span(route.steps).subspan(has_lead ? 0 : route.lead)) {
    if (step.has_values()) pack_step(table, route, step);
  }
  if (fault_ && (was_bad || state != RowState::filtered)) {
    state = RowState::bad;
    append_bad_row(*out_, *fault_);
  }
  previous_route_ = state == RowState::live ? &route : nullptr;
  if (out_->size() - start > UINT32_MAX) throw Error(ErrorCode::limit, {batch_->source}, "a row is larger than 4 GB");
  char* const head = out_->data() + start;
  write_at(head, offsetof(PackedRowHead, origin), origin_);
  write_at<std::uint32_t>(head, offsetof(PackedRowHead, size), out_->size() - start);
  write_at(head, offsetof(PackedRowHead, hint), hint_);
  write_at(head, offsetof(PackedRowHead, route), route.id);
  write_at(head, offsetof(PackedRowHead, state), state);
  write_at(head, offsetof(PackedRowHead, has_lead), has_lead);
  if (const Item& item = *route.level->item; item.kind == Step::Kind::sequence && !item.children.empty()) {
    const Item& first = *item.children.front();
    const bool starts_row = !first.node->opens_scope && first.kind != Step::Kind::any &&
                            (first.always || is_cued(first, [&](Slot slot) { return table.values[slot]; }));
    write_at(head, offsetof(PackedRowHead, may_join_previous), !starts_row);
  }
}

[[gnu::always_inline]] inline void RowPacker::pack_step(const TableWork& table, const Route& route,
                                                        const LinkStep& step) {
  const Cell* const values = table.values.data();
  using Head = StepValues::Head;
  const Level& level = *step.level;
  const std::size_t start = out_->size();
  append_room_for<Head>(*out_);
  if (!step.key.empty()) pack_key(step, values);
  const std::size_t position_start = out_->size();
  const bool makes_record =
      step.kind == LinkStep::Kind::row || step.kind == LinkStep::Kind::group || step.kind == LinkStep::Kind::own_part;
  if (makes_record && level.position) {
    const bool is_known = level.kind != Level::Kind::part || step.kind == LinkStep::Kind::own_part;
    append_position(*out_, is_known ? values[*level.position] : Cell());
  }
  const std::size_t cells_start = out_->size();
  if (step.kind == LinkStep::Kind::own_part) {
    const auto cell_at = [&](Slot slot) { return values[slot].is_null() ? plan_.constants[slot].cell : values[slot]; };
    write_at(out_->data() + start, offsetof(Head, is_void), !level.item->always && !is_cued(*level.item, cell_at));
  } else if (!makes_record) {
    pack_cells(*out_, values, step.key);
  } else if (!level.stored.empty() && !pack_cells(*out_, values, level.stored) && !fault_) {
    fault_ = find_unwritable(plan_, *route.level, level.stored, values);
  }
  const bool may_amend =
      level.rooted || (step.kind == LinkStep::Kind::row && !step.key.empty()) || !step.agreeing.empty();
  if (plan_.options.append && makes_record && may_amend) pack_amendment(table, level);
  char* const head = out_->data() + start;
  write_at<std::uint32_t>(head, offsetof(Head, key_size), position_start - start - sizeof(Head));
  write_at<std::uint32_t>(head, offsetof(Head, cells_size), out_->size() - cells_start);
  write_at<std::uint16_t>(head, offsetof(Head, position_size), cells_start - position_start);
}

/// The rest of an `AmendmentPayload`.
void RowPacker::pack_amendment(const TableWork& table, const Level& level) {
  const TableRows& rows = batch_->tables[&table - tables_.data()];
  for (const FieldId field : level.scope->fields) {
    const auto is_omitted = [&](const Feed::Load& load) {
      return load.field == field &&
             std::ranges::binary_search(rows.omitted, (table.next_row - 1) * rows.width + load.column);
    };
    const bool is_given =
        table.feed->has[field] && (rows.omitted.empty() || std::ranges::none_of(table.feed->loads, is_omitted));
    out_->append(static_cast<char>(is_given));
  }
  key_.clear();
  append_group_identities(key_, plan_, level, table.values.data());
  append_sized(*out_, key_);
}

void RowPacker::pack_key(const LinkStep& step, const Cell* values) {
  key_.clear();
  append_identity(key_, plan_.mapping, step.key, values);
  out_->append(key_);
  if (step.scope == 0 && wants_hints_) hint_ = KeyDirectory::hash(space_of(*step.level, KeyUse::key), key_, "");
  if (step.agreeing.empty()) return;
  const auto size = static_cast<std::uint32_t>(key_.size());
  append_identity(key_, plan_.mapping, step.agreeing, values);
  out_->append(std::string_view(key_).substr(size));
  append_raw(*out_, size);
}

}  // namespace xmlmap::building
