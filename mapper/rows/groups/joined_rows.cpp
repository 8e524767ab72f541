#include "mapper/rows/groups/joined_rows.hpp"

#include "io/packing.hpp"

namespace xmlmap {

JoinedRows::JoinedRows(std::span<const TableJoin> joins) : joins_(joins), batches_(joins.size()) {
  for (const TableJoin& join : joins) indexes_.emplace_back(join.join->rows->columns.size());
}

void JoinedRows::pack(std::size_t index, const Cell* values, Cell document_id, std::uint64_t line, ByteBuffer& packed) {
  const Join::Rows& rows = *joins_[index].join->rows;
  cells_.clear();
  for (const FieldId field : rows.keys) cells_.push_back(values[field]);
  cells_.push_back(document_id);
  arena_.clear();
  // A text that is no number equals none of our numbers.
  std::optional<std::size_t> misfit;
  const Cell key = joins_[index].keys.make(cells_, arena_, misfit);
  if (key.is_null()) return;
  append_raw(packed, static_cast<std::uint32_t>(index));
  append_raw(packed, static_cast<std::uint32_t>(line));
  append_cell(packed, key);
  for (const FieldId field : rows.columns) append_cell(packed, values[field]);
}

void JoinedRows::add(std::string_view packed) {
  for (RawReader reader(packed.data()); reader.at() != packed.data() + packed.size();) {
    const auto index = reader.raw<std::uint32_t>();
    const auto line = reader.raw<std::uint32_t>();
    const Cell key = reader.cell();
    cells_.resize(joins_[index].join->rows->columns.size());
    for (Cell& cell : cells_) cell = reader.cell();
    batches_[index].add(key, cells_, line);
  }
}

void JoinedRows::finish() {
  for (std::size_t index = 0; index < joins_.size(); ++index) {
    indexes_[index].add(batches_[index]);
    indexes_[index].finish(joins_[index].join->match);
  }
  batches_.clear();
}

}  // namespace xmlmap
