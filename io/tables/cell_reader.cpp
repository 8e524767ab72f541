#include "io/tables/cell_reader.hpp"

#include <algorithm>
#include <utility>

#include "io/text/text.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {

CellReader::CellReader(TableLayout layout) : layout_(std::move(layout)) {
  for (const ColumnLayout& column : layout_.columns) {
    stated_.emplace_back(column.type, spelling_of(column, layout_.text));
    plain_.emplace_back(column.type, Spelling{.as_typed_by_people = true});
  }
}

TableRows& CellReader::start(RowBatch& batch, const std::string& source) const {
  batch.clear();
  batch.source = source;
  batch.tables.resize(1);
  batch.tables.front().width = layout_.columns.size();
  return batch.tables.front();
}

void CellReader::read_otherwise(RowBatch& batch, std::size_t row, std::size_t column, Writer writer) const {
  TableRows& rows = batch.tables.front();
  Cell& cell = rows.cells[row * rows.width + column];
  const Cell found = cell;
  const Type& type = layout_.columns[column].type;
  if (found.text() == layout_.text.null_text) {
    cell = {};
    return;
  }
  if (type.is_temporal()) {
    if ((writer == Writer::program ? stated_ : plain_)[column].read(cell, batch.arena)) return;
  } else if (writer == Writer::program && type.is_number()) {
    cell = without_exponent(cell, batch.arena);
    if (type.kind == TypeKind::integer) cell = Cell::padded(without_trailing_places(cell.text()));
    if (plain_[column].read(cell, batch.arena)) return;
  } else if (cell.size() > spreadsheet_digits && plain_[column].read(cell, batch.arena)) {
    return;  // a number that was too long for a spreadsheet, and went there as text
  }
  cell = {};
  const ValueReader& reader = writer == Writer::program && !type.is_temporal() ? plain_[column] : stated_[column];
  Misfit misfit = reader.misfit(found.text());
  // The settings that such a hint names are for what people type.
  if (writer == Writer::program && type.is_number()) misfit.hint.clear();
  flag(batch, row, column, std::move(misfit), found.text());
}

void CellReader::flag(RowBatch& batch, std::size_t row, std::size_t column, Misfit misfit,
                      std::string_view data) const {
  if (!data.empty()) batch.unread.push_back({.row = row, .column = column, .text = std::string(data)});
  if (!batch.flaws.empty() && batch.flaws.back().row == row) return;
  batch.flaws.push_back({0, row,
                         BadRow{{batch.source, batch.tables.front().lines[row]},
                                layout_.name,
                                column == whole_row ? "" : layout_.columns[column].name,
                                std::move(misfit.reason),
                                std::move(misfit.hint),
                                std::string(data)}});
}

Cell without_exponent(Cell number, Arena& arena) {
  constexpr int largest_exponent = 400;
  const std::string_view text = number.text();
  const std::size_t letter = text.find_first_of("eE");
  if (letter == std::string_view::npos) return number;
  const std::string_view power = text.substr(letter + (text.substr(letter + 1).starts_with('+') ? 2 : 1));
  const std::optional<int> exponent = whole_number<int>(power);
  if (!exponent || *exponent < -largest_exponent || *exponent > largest_exponent) return number;

  const std::size_t first = text.starts_with('-') ? 1 : 0;
  std::string digits(text.substr(first, letter - first));
  const std::size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) return number;
  const std::ptrdiff_t whole = static_cast<std::ptrdiff_t>(point) + *exponent;
  if (whole <= 0) {
    digits.insert(0, "0." + std::string(-whole, '0'));
  } else if (whole < std::ssize(digits)) {
    digits.insert(whole, 1, '.');
  } else {
    digits.resize(whole, '0');
  }
  return arena.copy(digits.insert(0, first, '-'));
}

std::string_view without_trailing_places(std::string_view text) {
  if (text.find('.') == std::string_view::npos) return text;
  text = text.substr(0, text.find_last_not_of('0') + 1);
  return text.ends_with('.') ? text.substr(0, text.size() - 1) : text;
}

}  // namespace xmlmap
