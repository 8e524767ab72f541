#include "mapper/controls/open_lines.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace xmlmap {
namespace {

[[noreturn]] void fail_with(const BadRow& bad, Place place) {
  throw Error(ErrorCode::data, std::move(place), fmt::format("{}: {}: {}", bad.table, bad.column, bad.reason),
              bad.hint);
}

/// What is left of a text once a file has held it: a field cannot tell it from its padding, nor null from nothing.
std::string_view without_padding(std::string_view text, const ColumnLayout& column) {
  if (!column.fixed) return text;
  const std::string padding = {' ', column.fixed->pad};
  return column.fixed->align == FixedWidth::Align::left
             ? text.substr(0, text.find_last_not_of(padding) + 1)
             : text.substr(std::min(text.find_first_not_of(padding), text.size()));
}

/// `stated` is read as `type`, so that the text 0000000042 agrees with the number 42.
bool agree(Cell stated, Cell expected, const Type& type, const ColumnLayout& column, Arena& arena) {
  if (type.is_verbatim()) return without_padding(stated.text(), column) == without_padding(expected.text(), column);
  const Type wide = {type.kind == TypeKind::integer ? TypeKind::decimal : type.kind};
  if (!ValueReader(wide).read(stated, arena)) return false;
  std::string stated_key;
  std::string expected_key;
  append_key(stated_key, wide, stated);
  append_key(expected_key, wide, expected);
  return stated_key == expected_key;
}

std::string shown(Cell value, const Type& type) {
  return value.is_null() ? "nothing" : type.is_verbatim() ? in_quotes(value.text()) : std::string(value.text());
}

}  // namespace

OpenLines::OpenLines(const ControlRecords& controls, std::vector<TableLayout>& layouts, const RunOptions& options)
    : file_(controls.file),
      programs_(file_, Direction::flatten, options),
      plan_(file_, Direction::flatten, programs_, std::vector<bool>(file_.scopes.size(), true), document_scope,
            options),
      evaluator_(plan_),
      runner_(programs_),
      types_(layouts.size()),
      controls_of_(file_.scopes.size()) {
  const auto table_of = [&](ScopeId scope) -> std::optional<std::size_t> {
    const auto found = std::ranges::find(layouts, file_.scopes[scope].name, &TableLayout::name);
    return scope == document_scope || found == layouts.end() ? std::nullopt
                                                             : std::optional<std::size_t>(found - layouts.begin());
  };
  for (ScopeId scope = 1; scope < file_.scopes.size(); ++scope) {
    const std::optional<std::size_t> table = table_of(scope);
    if (!table) continue;
    RecordType& type = types_[*table];
    type.scope = scope;
    type.is_leaf = std::ranges::count(file_.scopes, scope, &Scope::parent) == 0 &&
                   std::ranges::count(controls.records, scope, &ControlRecord::subject) == 0;
    for (std::size_t column = 0; column < layouts[*table].columns.size(); ++column) {
      const Type& wanted = file_.fields[file_.scopes[scope].fields[column]].type;
      if (layouts[*table].columns[column].type != wanted) type.retyped.emplace_back(column, ValueReader(wanted));
    }
  }
  for (const ControlRecord& record : controls.records) {
    if (record.kind == ControlRecord::Kind::stated) {
      const auto own = std::ranges::find(layouts, record.layout.name, &TableLayout::name);
      if (own != layouts.end()) types_[own - layouts.begin()].control = &record;
      continue;
    }
    const bool is_header = record.kind == ControlRecord::Kind::header;
    const std::optional<std::size_t> parent =
        table_of(is_header ? file_.scopes[record.subject].parent : record.subject);
    controls_of_[record.subject].push_back(layouts.size());
    layouts.emplace_back(record.layout).parent = parent;
    types_.push_back({.control = &record});
  }
  rows_.emplace_back();
  depth_ = 1;
  evaluator_.open(document_scope, 0);
  evaluator_.number();
}

bool OpenLines::needs_totals(std::size_t table) const {
  return has_any(programs_.needs(types_[table].control->work), Needs::totals);
}

bool OpenLines::is_open(ScopeId scope) const {
  for (std::size_t depth = depth_; depth-- > 0;) {
    if (rows_[depth].scope == scope) return true;
  }
  return false;
}

void OpenLines::mark_unsure() {
  for (std::size_t depth = 0; depth < depth_; ++depth) rows_[depth].is_unsure = true;
}

void OpenLines::open(std::size_t table, std::span<const Cell> cells, const std::string& source, std::uint64_t line) {
  const RecordType& type = types_[table];
  if (type.control != nullptr) hold(table, cells, {.source = source, .line = line});
  const ScopePlan& plan = plan_.scopes[*type.scope];
  if (type.is_leaf && !plan.is_involved) return;

  Arena* arena = &leaf_arena_;
  if (!type.is_leaf) {
    Row& row = depth_ == rows_.size() ? rows_.emplace_back() : rows_[depth_];
    ++depth_;
    row.scope = *type.scope;
    row.place.source = source;
    row.place.line = line;
    row.is_unsure = false;
    row.held.clear();
    arena = &row.arena;
  }
  arena->clear();
  evaluator_.open(*type.scope, line);
  const std::vector<FieldId>& fields = file_.scopes[*type.scope].fields;
  const std::span<Cell> values = evaluator_.values();
  for (std::size_t column = 0; column < cells.size(); ++column) {
    values[fields[column]] = type.is_leaf ? cells[column] : arena->copy(cells[column]);
  }
  for (const auto& [column, reader] : type.retyped) {
    if (!reader.read(values[fields[column]], *arena)) values[fields[column]] = {};
  }
  if (!plan.numberings.empty()) evaluator_.number();
  if (!type.is_leaf) return;
  total_at(source, line, top().is_unsure);
  evaluator_.close(GroupEvaluator::Outcome::written);
}

void OpenLines::hold(std::size_t table, std::span<const Cell> cells, Place place) {
  Row& row = top();
  // A second one is a fault of its own, and must not make this list grow.
  if (std::ranges::count(row.held, table, &HeldRecord::table) > 0) return;
  HeldRecord& held = row.held.emplace_back(HeldRecord{.table = table, .place = std::move(place)});
  for (const Cell cell : cells) held.cells.push_back(row.arena.copy(cell));
}

void OpenLines::total() { total_at(top().place.source, top().place.line, top().is_unsure); }

void OpenLines::total_at(const std::string& source, std::uint64_t line, bool is_unsure) {
  using enum GroupEvaluator::Verdict;
  const bool is_right = evaluator_.total() == kept && evaluator_.run_scope(Needs::everything) == kept;
  if (!is_right && !is_unsure) fail_with(evaluator_.fault(), {.source = source, .line = line});
}

std::span<const Cell> OpenLines::compute(std::size_t table) {
  const ControlRecord& record = *types_[table].control;
  const std::span<Cell> values = evaluator_.values();
  inputs_.clear();
  for (const FieldId field : programs_.inputs(record.work)) inputs_.push_back(values[field]);
  runner_.run(record.work, inputs_, 1, top().arena, result_);
  if (!result_.flaws.empty()) fail_with(result_.flaws.front().bad, top().place.line > 0 ? top().place : record.place);
  const std::vector<Computation>& computations = file_.tables[record.work].flatten.compute;
  for (std::size_t index = 0; index < computations.size(); ++index)
    values[computations[index].field] = result_.computed[index];
  computed_.assign(record.layout.columns.size(), Cell());
  for (const ControlRecord::Column& column : record.columns) computed_[column.index] = values[column.field];
  return computed_;
}

void OpenLines::compare(const HeldRecord& held) {
  const ControlRecord& record = *types_[held.table].control;
  const std::span<const Cell> computed = compute(held.table);
  for (const ControlRecord::Column& column : record.columns) {
    const Cell stated = held.cells[column.index];
    const Cell expected = computed[column.index];
    const Type& type = file_.fields[column.field].type;
    const ColumnLayout& layout = record.layout.columns[column.index];
    const bool is_waived = !column.is_compared || (expected.is_null() && record.kind == ControlRecord::Kind::stated);
    if (is_waived || agree(stated, expected, type, layout, top().arena)) continue;
    throw Error(ErrorCode::data, held.place,
                fmt::format("{}.{}: the record states {}, but its lines give {}", record.layout.name, layout.name,
                            shown(stated, layout.type), shown(expected, type)),
                fmt::format("a line was changed, added or lost; correct it or this record, whose rule is at {}",
                            record.place.text()));
  }
}

void OpenLines::close() {
  if (!top().is_unsure) {
    for (const HeldRecord& held : top().held) compare(held);
  }
  evaluator_.close(GroupEvaluator::Outcome::written);
  --depth_;
}

}  // namespace xmlmap
