#include "mapper/building/rejected/input_rows.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "io/packing.hpp"
#include "io/tables/cell_reader.hpp"
#include "io/text/text.hpp"

// A block has the text of a batch with its first line, if the source is text. Then come its rows, each with its line
// and table, if there can be several; without the text, each also has its values, and then its own text or null.

namespace xmlmap::building {

std::string InputRows::Row::data(const Input& input) const {
  if (text) return *text;
  const std::size_t index = table.value_or(0);
  std::vector<std::string_view> fields;
  for (std::size_t column = 0; column < values.size(); ++column) {
    const bool is_made_up = input.medium == Medium::records && input.shapes[index].layout.columns[column].generated;
    const std::optional<std::string>& value = values[column];
    if (input.source->has_column(index, column) && !is_made_up) fields.push_back(value ? *value : std::string_view());
  }
  std::string line;
  append_csv_row(line, fields);
  line.pop_back();
  return line;
}

InputRows::InputRows(std::span<const Input> inputs, const RunOptions& options)
    : inputs_(inputs), room_(options.memory / 16), file_(options.temp_dir) {
  for (const Input& input : inputs) is_text_.push_back(input.source->text_description().has_value());
}

void InputRows::pack_text(std::size_t input, const RowBatch& batch, ByteBuffer& out) const {
  out.clear();
  if (!is_text_[input]) return;
  append_raw(out, batch.first_line);
  append_sized(out, batch.bytes.front().view());
}

void InputRows::pack_values(std::size_t input, const RowBatch& batch, ByteBuffer& out) const {
  if (is_text_[input] && inputs_[input].medium != Medium::records) return;
  Arena arena;
  std::map<std::tuple<std::size_t, std::size_t, std::size_t>, Cell> unread;
  for (const auto& [table, row, column, text] : batch.unread) unread[{table, row, column}] = arena.copy(text);
  const auto as_found = [&](std::size_t table, std::size_t row, std::size_t column, Cell cell) {
    const auto found = unread.find({table, row, column});
    return found == unread.end() ? cell : found->second;
  };
  std::vector<std::size_t> next_rows(batch.tables.size());
  const auto pack_next = [&](std::uint32_t table) {
    const TableRows& rows = batch.tables[table];
    const std::size_t row = next_rows[table]++;
    append_raw(out, rows.lines[row]);
    append_raw(out, table);
    if (is_text_[input]) return;
    for (std::size_t column = 0; column < rows.width; ++column)
      append_cell(out, as_found(table, row, column, rows.row(row)[column]));
    append_cell(out, as_found(table, row, CellReader::whole_row, {}));
  };
  for (const std::uint32_t table : batch.order) pack_next(table);
  for (std::uint32_t table = 0; table < batch.tables.size(); ++table) {
    while (next_rows[table] < batch.tables[table].size()) pack_next(table);
  }
}

void InputRows::add(std::size_t input, Origin base, Origin last, std::string_view packed) {
  if (last == base) return;
  KeptBatch& block = blocks_.emplace_back(KeptBatch{.input = input, .base = base, .last = last});
  if (packed.size() > room_) {
    block.extent = file_.append(packed);
    return;
  }
  block.bytes = packed;
  room_ -= packed.size();
}

const std::vector<InputRows::Row>& InputRows::rows_of(const KeptBatch& block) {
  const std::size_t index = &block - blocks_.data();
  if (std::exchange(unpacked_, index) == index) return rows_;
  const Input& input = inputs_[block.input];
  ByteBuffer bytes;
  block.extent ? static_cast<void>(file_.read(*block.extent, bytes)) : bytes.append(block.bytes);
  const std::string_view packed = block.extent ? std::string_view(bytes.data(), block.extent->size) : bytes.view();
  RawReader reader(packed.data());
  rows_.clear();
  if (is_text_[block.input]) {
    RowBatch batch{.first_line = reader.raw<std::uint64_t>()};
    batch.bytes.emplace_back().append(reader.sized());
    for (auto& [line, text] : input.source->row_texts(batch))
      rows_.push_back({.origin = block.base + line, .text = std::move(text)});
  }
  const auto next_text = [&] {
    const Cell cell = reader.cell();
    return cell.is_null() ? std::nullopt : std::optional(std::string(cell.text()));
  };
  while (reader.at() != packed.data() + packed.size()) {
    const Origin origin = block.base + reader.raw<std::uint64_t>();
    const auto table = reader.raw<std::uint32_t>();
    if (is_text_[block.input]) {
      // Rows that repeat within a line come after the line's own.
      const auto row = std::ranges::lower_bound(rows_, origin, {}, &Row::origin);
      if (row != rows_.end() && row->origin == origin && !row->table) row->table = table;
      continue;
    }
    Row& row = rows_.emplace_back(Row{.origin = origin, .table = table});
    while (row.values.size() < input.shapes[table].fields.size()) row.values.push_back(next_text());
    row.text = next_text();
  }
  // Tables that are folded into one another, and a caller's own source, may give lines in any order.
  if (!std::ranges::is_sorted(rows_, {}, &Row::origin)) std::ranges::stable_sort(rows_, {}, &Row::origin);
  return rows_;
}

std::optional<std::string> InputRows::data_of(Origin origin) {
  const auto block = std::ranges::lower_bound(blocks_, origin, {}, &KeptBatch::last);
  if (block == blocks_.end()) return std::nullopt;
  const std::vector<Row>& rows = rows_of(*block);
  const auto row = std::ranges::lower_bound(rows, origin, {}, &Row::origin);
  if (row == rows.end() || row->origin != origin) return std::nullopt;
  return row->data(inputs_[block->input]);
}

}  // namespace xmlmap::building
