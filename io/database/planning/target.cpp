#include "io/database/planning/target.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/cancel.hpp"
#include "io/database/stored_form.hpp"
#include "io/tables/cell_reader.hpp"
#include "model/support/strings.hpp"
#include "model/value/base64.hpp"
#include "model/value/number.hpp"

namespace xmlmap {

std::vector<StoredColumn> LoadTarget::stored_columns() const {
  std::vector<StoredColumn> all;
  for (const TargetColumn& column : columns) {
    if (!column.name.empty() && !column.is_missing) all.emplace_back(column.stored).name = column.name;
  }
  for (const TargetColumn& column : columns) {
    if (!column.written.empty()) all.push_back({.name = column.written});
  }
  return all;
}

std::vector<std::string> LoadTarget::stored_names() const {
  std::vector<std::string> names;
  for (StoredColumn& column : stored_columns()) names.push_back(std::move(column.name));
  return names;
}

std::vector<std::string> LoadTarget::names_of(std::span<const std::size_t> some) const {
  std::vector<std::string> names;
  for (const std::size_t column : some) names.push_back(columns[column].name);
  return names;
}

void LoadTarget::describe(Connection& connection) {
  const std::string names = quoted_names(connection.dialect(), stored_names());
  const std::unique_ptr<Cursor> cursor = connection.query(fmt::format("SELECT {} FROM {} LIMIT 0", names, table), {});
  auto described = cursor->columns().begin();
  for (TargetColumn& column : columns) {
    if (!column.name.empty() && !column.is_missing) column.stored = *described++;
    column.stored.holds_bytes &= layout.columns[&column - columns.data()].type.kind == TypeKind::binary;
  }
}

void LoadTarget::aim_at(const LoadTarget& deleted) {
  name = deleted.name;
  table = deleted.table;
  is_new = deleted.is_new;
  for (std::size_t part = 0; part < deleted.layout.primary_key.size(); ++part) {
    TargetColumn& column = columns[rules.deletes->key[part]] = deleted.columns[deleted.layout.primary_key[part]];
    column.refuses_null = true;
  }
}

bool LoadTarget::is_indexed_by(std::span<const std::size_t> some) const {
  return some.size() <= existing_key.size() &&
         std::ranges::is_permutation(names_of(some), std::span(existing_key).first(some.size()));
}

ColumnEncoder::ColumnEncoder(const Type& type, const TargetColumn& column) : type_(type), column_(column) {
  const StoredColumn& stored = column.stored;
  if (column.shift > 0) {
    step_ = Step::shift;
  } else if (stored.holds_bytes) {
    step_ = Step::to_bytes;
  } else if (type.kind == TypeKind::boolean && !stored.type.is_verbatim()) {
    step_ = Step::boolean_to_digit;
  } else if (type.kind == TypeKind::decimal && stored.type.kind == TypeKind::integer) {
    step_ = Step::trim_places;
  } else if (stored.decimal_mark != '.') {
    step_ = Step::change_mark;
  } else if (respells(stored, type) && stored.decimals != StoredColumn::Decimals::as_doubles) {
    step_ = Step::respell;
  } else if (respells(stored, type) && column.keeps_spelling()) {
    step_ = Step::check_double;
  }
}

Cell ColumnEncoder::encode(Cell cell, Cell& written, Arena& arena) const {
  switch (step_) {
    case Step::none:
      break;
    case Step::shift:
      return arena.copy(std::to_string(whole_number<std::uint64_t>(cell.text()).value_or(0) + column_.shift));
    case Step::boolean_to_digit:
      return arena.copy(cell.text() == "true" ? "1" : "0");
    case Step::trim_places:
      return Cell::padded(without_trailing_places(cell.text()));
    case Step::change_mark:
      return with_decimal_mark(cell, '.', column_.stored.decimal_mark, arena);
    case Step::to_bytes: {
      char* const bytes = arena.reserve(cell.size());
      return arena.keep(decode_base64(cell.text(), bytes) - bytes);
    }
    case Step::check_double:
      if (double_loses_digits(cell, type_, arena)) written = cell;
      break;
    case Step::respell: {
      const Cell form = stored_form(cell, column_.stored, arena);
      if (form != cell) written = cell;
      return Cell::padded(form.text().substr(0, form.size() - (column_.stored.zoned ? 1 : 0)));
    }
  }
  return cell;
}

TargetFeed::TargetFeed(const LoadTarget& target, const std::atomic<bool>* cancel)
    : cancel_(cancel), reader_(target.rows, target.stretch) {
  rows_.width = target.stored_columns().size();
  std::size_t next_written = target.columns.size() - std::ranges::count(target.columns, "", &TargetColumn::name);
  for (std::size_t from = 0; from < target.columns.size(); ++from) {
    const TargetColumn& column = target.columns[from];
    if (column.name.empty()) continue;
    columns_.push_back({.from = from, .encoder = {target.layout.columns[from].type, column}});
    if (!column.written.empty()) columns_.back().written = next_written++;
  }
  is_plain_ = columns_.size() == target.columns.size() && columns_.size() == rows_.width &&
              std::ranges::all_of(columns_, &ColumnEncoder::is_plain, &Column::encoder);
}

const TableRows* TargetFeed::next() {
  stop_if_cancelled(cancel_);
  originals_ = reader_.next();
  if (originals_ == nullptr || is_plain_) return originals_;
  arena_.clear();
  rows_.lines = originals_->lines;
  rows_.cells.assign(rows_.size() * rows_.width, Cell());
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    const Column& column = columns_[index];
    const bool is_plain = column.encoder.is_plain();
    Cell unkept;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const Cell cell = originals_->row(row)[column.from];
      Cell* const out = &rows_.cells[row * rows_.width];
      out[index] = is_plain || cell.is_null()
                       ? cell
                       : column.encoder.encode(cell, column.written ? out[*column.written] : unkept, arena_);
    }
  }
  return &rows_;
}

}  // namespace xmlmap
