#include "io/database/waiting/waiting_rows.hpp"

#include <algorithm>

#include "io/database/stored_form.hpp"

namespace xmlmap {
namespace {

void learn_moment(ColumnFacts& facts, Cell cell, TypeKind kind, Arena& arena) {
  const bool offset = has_offset(cell.text());
  (offset ? facts.has_offset : facts.lacks_offset) = true;
  if (facts.is_respelt || kind == TypeKind::date) return;
  facts.is_respelt = stored_form(cell, {.type = {kind}, .zoned = offset, .holds_utc = offset}, arena) != cell;
}

void learn_decimal(ColumnFacts& facts, Cell cell, const Type& type, Arena& arena) {
  facts.is_respelt = facts.is_respelt || double_loses_digits(cell, type, arena);
  if (facts.exceeds_double || cell.size() <= double_digits) return;
  facts.exceeds_double = double_loses_digits(cell, {.kind = TypeKind::decimal, .places = 0}, arena);
}

}  // namespace

WaitingRows::WaitingRows(const TableLayout& layout, SpillFile& file, std::size_t block_bytes)
    : layout_(layout), rows_(file, block_bytes, layout.columns.size()), facts_(layout.columns.size()) {}

void WaitingRows::add(const std::string& source, const TableRows& rows, Arena& scratch) {
  for (std::size_t column = 0; column < facts_.size(); ++column) learn(column, rows, scratch);
  for (std::size_t row = 0; row < rows.size() && layout_.row_number && !repeats_row_numbers_; ++row) {
    const Cell number = rows.row(row)[*layout_.row_number];
    repeats_row_numbers_ = !number.is_null() && number.text() == last_row_number_;
    last_row_number_ = number.text();
  }
  rows_.add(source, rows);
}

void WaitingRows::learn(std::size_t column, const TableRows& rows, Arena& scratch) {
  ColumnFacts& facts = facts_[column];
  const Type& type = layout_.columns[column].type;
  for (std::size_t index = column; index < rows.cells.size(); index += rows.width) {
    const Cell cell = rows.cells[index];
    facts.longest = std::max(facts.longest, cell.size());
    if (cell.is_null()) {
      facts.has_null = true;
    } else if (type.is_temporal()) {
      learn_moment(facts, cell, type.kind, scratch);
    } else if (type.kind == TypeKind::decimal) {
      learn_decimal(facts, cell, type, scratch);
    }
  }
}

void WaitingRows::note_input(std::uint64_t input, std::uint64_t row) {
  if (inputs_.empty() || inputs_.back().input != input) inputs_.push_back({.input = input, .row = row});
}

std::uint64_t WaitingRows::input_of(std::uint64_t row) const {
  const auto after = std::ranges::upper_bound(inputs_, row, {}, &InputStart::row);
  return after == inputs_.begin() ? 0 : std::prev(after)->input;
}

Stretch WaitingRows::rows_of(Stretch inputs) const {
  const auto first_row = [&](std::uint64_t input) {
    const auto start = std::ranges::lower_bound(inputs_, input, {}, &InputStart::input);
    return start == inputs_.end() ? rows_.size() : start->row;
  };
  return {first_row(inputs.begin), first_row(inputs.end)};
}

void WaitingRows::set_fate(std::uint64_t row, RowFate fate) {
  fates_.resize(rows_.size(), RowFate::kept);
  fates_[row] = fate;
}

std::uint64_t WaitingRows::count(Stretch rows, RowFate fate) const {
  if (fates_.empty()) return fate == RowFate::kept ? rows.size() : 0;
  return std::ranges::count(std::span(fates_).subspan(rows.begin, rows.size()), fate);
}

Place WaitingRows::place_of(std::uint64_t row) const { return Finder(*this).place(row); }

const TableRows& WaitingRows::Finder::block(std::uint64_t row, std::uint64_t& first) {
  TableRows& rows = batch_.tables.front();
  if (row < first_ || row - first_ >= rows.size()) {
    const std::size_t index = spool_.block_of(row);
    batch_.source = spool_.read(index, buffer_, rows, true);
    first_ = spool_.first_row_of(index);
  }
  first = first_;
  return rows;
}

std::span<const Cell> WaitingRows::Finder::cells(std::uint64_t row) {
  std::uint64_t first = 0;
  const TableRows& rows = block(row, first);
  return rows.row(row - first);
}

Place WaitingRows::Finder::place(std::uint64_t row) {
  static_cast<void>(cells(row));
  return batch_.place_of(0, row - first_);
}

const TableRows* WaitingRows::Reader::next() {
  numbers_.clear();
  while (rest_.size() > 0) {
    const TableRows& block = finder_.block(rest_.begin, first_);
    const Stretch wanted{rest_.begin, std::min(rest_.end, first_ + block.size())};
    rest_.begin = wanted.end;
    if (waiting_.count(wanted, RowFate::kept) == block.size()) return &block;
    picked_.width = block.width;
    picked_.cells.clear();
    picked_.lines.clear();
    for (std::uint64_t row = wanted.begin; row < wanted.end; ++row) {
      if (waiting_.fate(row) != RowFate::kept) continue;
      std::ranges::copy(block.row(row - first_), std::back_inserter(picked_.cells));
      picked_.lines.push_back(block.lines[row - first_]);
      numbers_.push_back(row);
    }
    if (!numbers_.empty()) return &picked_;
  }
  return nullptr;
}

}  // namespace xmlmap
