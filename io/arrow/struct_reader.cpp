#include "io/arrow/struct_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/arrow/batch_stream.hpp"
#include "io/arrow/column_form.hpp"
#include "io/database/stored_form.hpp"
#include "io/encoding.hpp"
#include "io/text/reading/header.hpp"

namespace xmlmap {
namespace {

/// The spelling counts only while it spells the value, which may have been changed since.
Cell as_written(Cell value, Cell spelling, const StoredColumn& stored, Arena& arena) {
  const ValueReader reader({stored.type.kind});
  Cell plain = value;
  if (!depends_on_values({stored.type.kind}) || !reader.read(spelling, arena) || spelling.is_null() ||
      !reader.read(plain, arena)) {
    return value;
  }
  return stored_form(spelling, stored, arena) == stored_form(plain, stored, arena) ? spelling : value;
}

}  // namespace

StructReader::StructReader(const ArrowSchema& fields, TableLayout layout, const std::string& place,
                           std::span<const std::size_t> others)
    : reader_(std::move(layout)) {
  const std::vector<ColumnLayout>& columns = reader_.layout().columns;
  HeaderMatch match = match_header(columns, arrow_field_names(fields));
  match.check({place});
  feeds_.resize(columns.size());
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const std::optional<std::size_t> position = match.positions[column];
    if (!position) continue;
    feeds_[column].value = field_at(fields, *position, columns[column].type.kind, place);
    const auto spelling = std::ranges::find(match.headings, match.headings[*position] + std::string(spelling_suffix));
    if (spelling == match.headings.end()) continue;
    match.positions.emplace_back(spelling - match.headings.begin());
    feeds_[column].spelling = field_at(fields, spelling - match.headings.begin(), TypeKind::text, place);
  }
  match.positions.insert(match.positions.end(), others.begin(), others.end());
  note_ = match.note(place);
}

StructReader::Field StructReader::field_at(const ArrowSchema& fields, std::size_t position, TypeKind wanted,
                                           const std::string& place) {
  if (std::optional<FieldReader> reader = FieldReader::of(*fields.children[position], wanted))
    return {position, *reader};
  Misfit refusal = FieldReader::refusal(*fields.children[position], wanted);
  throw Error(ErrorCode::data, {place},
              fmt::format("the column {} {}", arrow_field_names(fields)[position], refusal.reason),
              std::move(refusal.hint));
}

void StructReader::add_row(RowBatch& batch, const ArrowArray& structs, std::int64_t index, std::uint64_t line) const {
  TableRows& rows = batch.tables.front();
  rows.lines.push_back(line);
  rows.cells.resize(rows.cells.size() + rows.width);
  for (std::size_t column = 0; column < rows.width; ++column) decode_cell(batch, structs, index, column);
}

void StructReader::decode_cell(RowBatch& batch, const ArrowArray& structs, std::int64_t index,
                               std::size_t column) const {
  const std::size_t row = batch.tables.front().size() - 1;
  const Feed& feed = feeds_[column];
  if (!feed.value) return;
  const StoredColumn& stored = feed.value->reader.stored();
  Cell cell = feed.value->read(structs, index, batch.arena);
  if (stored.type.is_verbatim() && find_invalid_utf8(cell.text())) {
    return reader_.flag(batch, row, column, {"the value is not UTF-8", "decode the column first"}, {});
  }
  if (feed.value->reader.may_be_rounded(cell)) {
    return reader_.flag(batch, row, column,
                        {.reason = fmt::format("{} is a float, too large to have kept its last digits", cell.text()),
                         .hint = "read the column as integers or strings; in pandas, with the dtype Int64 or string"},
                        cell.text());
  }
  if (feed.spelling && !cell.is_null()) {
    cell = as_written(cell, feed.spelling->read(structs, index, batch.arena), stored, batch.arena);
  }
  batch.tables.front().cells[row * feeds_.size() + column] = cell;
  reader_.read(batch, row, column, CellReader::Writer::program);
}

}  // namespace xmlmap
