#include "io/database/planning/waiting_rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "io/database/stored_form.hpp"
#include "model/value/convert.hpp"

namespace xmlmap {
namespace {

struct KeyHash {
  std::uint64_t hash = 0;
  std::uint64_t row = 0;
};
constexpr std::size_t key_hash_groups = 256;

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
    : layout_(layout), rows_(file, block_bytes, layout.columns.size()), facts_(layout.columns.size()) {
  if (layout.primary_key.empty() || std::ranges::count(layout.primary_key, layout.row_number) > 0) return;
  for (std::size_t group = 0; group < key_hash_groups; ++group) key_hashes_.emplace_back(file, 2048);
}

void WaitingRows::add(const std::string& source, const TableRows& rows, Arena& scratch) {
  for (std::size_t column = 0; column < facts_.size(); ++column) learn(column, rows, scratch);
  std::string key;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (layout_.row_number && !repeats_row_numbers_) {
      const Cell number = rows.row(row)[*layout_.row_number];
      repeats_row_numbers_ = !number.is_null() && number.text() == last_row_number_;
      last_row_number_ = number.text();
    }
    if (key_hashes_.empty()) continue;
    key_of(rows.row(row), key);
    const KeyHash entry{std::hash<std::string>{}(key), rows_.size() + row};
    Spool& group = key_hashes_[entry.hash % key_hash_groups];
    group.tail().append({reinterpret_cast<const char*>(&entry), sizeof entry});
    group.settle();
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

void WaitingRows::key_of(std::span<const Cell> row, std::string& key) const {
  key.clear();
  for (const std::size_t column : layout_.primary_key) append_key(key, layout_.columns[column].type, row[column]);
}

void WaitingRows::check_keys() const {
  std::vector<KeyHash> hashes;
  ByteBuffer buffer;
  for (const Spool& group : key_hashes_) {
    hashes.clear();
    for (std::size_t index = 0; index < group.blocks(); ++index) {
      const std::string_view block = group.block(index, buffer);
      hashes.resize(hashes.size() + block.size() / sizeof(KeyHash));
      block.copy(reinterpret_cast<char*>(hashes.data() + hashes.size()) - block.size(), block.size());
    }
    std::ranges::sort(hashes, {}, [](const KeyHash& entry) { return std::pair(entry.hash, entry.row); });
    for (auto first = hashes.begin(); first != hashes.end(); ++first) {
      for (auto second = first + 1; second != hashes.end() && second->hash == first->hash; ++second) {
        refuse_if_equal(first->row, second->row);
      }
    }
  }
}

void WaitingRows::refuse_if_equal(std::uint64_t first, std::uint64_t second) const {
  Arena arena;
  const RowSpool::Row earlier = rows_.find(first, arena);
  std::string earlier_key;
  std::string later_key;
  key_of(earlier.cells, earlier_key);
  key_of(rows_.find(second, arena).cells, later_key);
  if (earlier_key != later_key) return;
  throw error_at(second, layout_.primary_key, fmt::format("stands at {} too", earlier.place.text()),
                 "add a column to the $key, or take it out to have rows numbered; "
                 "if a later file corrects an earlier one, load each with --append --on-conflict update");
}

Place WaitingRows::place_of(std::uint64_t row) const {
  Arena arena;
  return rows_.find(row, arena).place;
}

Error WaitingRows::error_at(std::uint64_t row, std::span<const std::size_t> key, const std::string& cause,
                            std::string hint) const {
  Arena arena;
  const RowSpool::Row found = rows_.find(row, arena);
  std::vector<std::string> parts;
  for (const std::size_t column : key) {
    const Cell cell = found.cells[column];
    parts.push_back(layout_.columns[column].name + " = " + (cell.is_null() ? "null" : in_quotes(cell.text())));
  }
  return {ErrorCode::data, found.place, fmt::format("{}: the key {} {}", layout_.name, fmt::join(parts, ", "), cause),
          std::move(hint)};
}

}  // namespace xmlmap
