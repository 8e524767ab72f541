#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/files/descriptor.hpp"
#include "io/files/output.hpp"
#include "io/tables/rules.hpp"
#include "io/text/text.hpp"
#include "io/workbook/conventions.hpp"
#include "io/workbook/sheet_writer.hpp"
#include "io/workbook/workbook.hpp"
#include "model/support/nearest.hpp"
#include "model/support/utf8.hpp"

namespace xmlmap {
namespace {

constexpr const char* larger_formats = "write to a folder or a database instead";

bool fits_a_cell(std::string_view text) {
  constexpr std::size_t longest_escape = 7;
  if (text.size() * longest_escape <= most_cell_characters) return true;
  // libxlsxwriter counts the escapes too.
  std::string escaped;
  escape_sheet_text(text, escaped);
  std::size_t units = 0;
  for (const char c : escaped) {
    const auto byte = static_cast<unsigned char>(c);
    units += byte >= 0xF0 ? 2 : starts_character(c) ? 1 : 0;
  }
  return units <= most_cell_characters;
}

/// A name that the table's `sheet` finds again.
std::string sheet_name_for(const TableLayout& layout) {
  if (layout.sheet.empty() || sheet_place_of(layout.sheet)) return sheet_name_of(layout.name);
  std::string name = layout.sheet;
  std::erase(name, '*');
  std::ranges::replace(name, '?', '_');
  return name.empty() ? sheet_name_of(layout.name) : name;
}

/// The table of each sheet. A sheet with none is there to bring a later one to the number that its table picks.
std::vector<std::optional<std::size_t>> sheet_order(std::span<const TableLayout> layouts, const std::string& workbook) {
  std::vector<std::optional<std::size_t>> order;
  for (std::size_t table = 0; table < layouts.size(); ++table) {
    for (const TableLayout& other : layouts.first(table)) {
      const bool has_same_number = sheet_place_of(other.sheet) && other.sheet == layouts[table].sheet;
      if (!has_same_number && lower_case(sheet_name_for(other)) != lower_case(sheet_name_for(layouts[table]))) continue;
      throw Error(ErrorCode::mapping, {workbook},
                  fmt::format("{} and {} would be on one sheet", other.name, layouts[table].name),
                  "give each a sheet of its own, or pick one with --table");
    }
    const std::optional<std::size_t> place = sheet_place_of(layouts[table].sheet);
    if (!place) continue;
    order.resize(std::max(order.size(), *place + 1));
    order[*place] = table;
  }
  for (std::size_t table = 0; table < layouts.size(); ++table) {
    if (sheet_place_of(layouts[table].sheet)) continue;
    const auto free = std::ranges::find(order, std::optional<std::size_t>());
    (free == order.end() ? order.emplace_back() : *free) = table;
  }
  return order;
}

class WorkbookSink final : public TableSink {
 public:
  WorkbookSink(const Destination& destination, std::vector<TableLayout> layouts)
      : name_(destination.location),
        layouts_(std::move(layouts)),
        rows_(layouts_.size(), 1),
        files_(destination.temp_dir, destination.cancel),
        writer_(files_.stage(name_), name_, destination.temp_dir) {
    make_room_for_descriptors(layouts_.size());
    sheets_.resize(layouts_.size());
    const std::vector<std::optional<std::size_t>> order = sheet_order(layouts_, name_);
    for (std::size_t place = 0; place < order.size(); ++place) {
      if (order[place]) {
        sheets_[*order[place]] = place;
        add_table(layouts_[*order[place]]);
      } else {
        writer_.add_sheet(fmt::format("empty {}", place + 1), SheetWriter::Use::table);
      }
    }
    if (destination.mapping) {
      refuse_other_mapping(*destination.mapping, mapping_at_destination(name_));
      add_mapping(*destination.mapping);
    }
  }

  void encode(RowBatch& batch) const override {
    for (std::size_t table = 0; table < layouts_.size(); ++table) {
      const TableRows& rows = batch.tables[table];
      for (std::size_t row = 0; row < rows.size(); ++row) {
        const std::span<const Cell> cells = rows.row(row);
        const auto long_one = std::ranges::find_if_not(cells, fits_a_cell, &Cell::text);
        if (long_one == cells.end()) continue;
        batch.flaws.push_back(
            {table, row,
             BadRow{{batch.source, rows.lines[row]},
                    layouts_[table].name,
                    layouts_[table].columns[long_one - cells.begin()].name,
                    fmt::format("the value is longer than the {} characters that a cell holds", most_cell_characters),
                    larger_formats,
                    std::string(long_one->text())}});
      }
    }
    std::ranges::stable_sort(batch.flaws, {}, [](const RowBatch::Flaw& flaw) { return flaw.bad.place.line; });
  }

  void write(RowBatch& batch) override {
    for (std::size_t table = 0; table < layouts_.size(); ++table) {
      const TableRows& rows = batch.tables[table];
      for (std::size_t row = 0; row < rows.size(); ++row) {
        if (rows_[table] == most_sheet_rows) {
          throw Error(ErrorCode::limit, {batch.source, rows.lines[row]},
                      fmt::format("{}: a sheet holds {} rows below its header, and this is one more",
                                  layouts_[table].name, most_sheet_rows - 1),
                      larger_formats);
        }
        write_row(table, rows.row(row));
      }
    }
  }

  void prepare_commit() override {
    if (!std::exchange(is_prepared_, true)) writer_.close();
  }
  void commit() override {
    prepare_commit();
    files_.publish();
  }

 private:
  void add_table(const TableLayout& layout) {
    if (layout.columns.size() > most_sheet_columns) {
      throw Error(ErrorCode::limit, {name_},
                  fmt::format("the table {} has {} columns, and a sheet holds {}", layout.name, layout.columns.size(),
                              most_sheet_columns),
                  larger_formats);
    }
    SheetWriter::Position at{.sheet = writer_.add_sheet(sheet_name_for(layout), SheetWriter::Use::table)};
    for (const ColumnLayout& column : layout.columns) {
      if (column.name == "_") continue;
      writer_.write_heading(at, column.name, column.type, spelling_of(column, layout.text).pattern);
      ++at.column;
    }
  }

  void write_row(std::size_t table, std::span<const Cell> cells) {
    SheetWriter::Position at{.sheet = sheets_[table], .row = rows_[table]++};
    for (std::size_t index = 0; index < cells.size(); ++index) {
      const ColumnLayout& column = layouts_[table].columns[index];
      if (column.name == "_") continue;
      if (!cells[index].is_null()) writer_.write(at, cells[index], column.type);
      ++at.column;
    }
  }

  void add_mapping(std::string_view yaml) {
    constexpr std::size_t piece_bytes = 4'000;
    SheetWriter::Position at{.sheet = writer_.add_sheet(std::string(mapping_sheet), SheetWriter::Use::hidden)};
    Arena arena;
    while (!yaml.empty()) {
      const std::string_view piece = whole_characters(yaml.substr(0, yaml.find('\n')), piece_bytes);
      if (!piece.empty()) writer_.write(at, arena.copy(piece), {});
      yaml.remove_prefix(piece.size());
      ++at.column;
      if (!yaml.starts_with('\n')) continue;
      yaml.remove_prefix(1);
      at = {at.sheet, at.row + 1};
    }
  }

  std::string name_;
  std::vector<TableLayout> layouts_;
  std::vector<std::size_t> rows_;    ///< in each sheet so far, with the header
  std::vector<std::size_t> sheets_;  ///< by table
  OutputFiles files_;
  SheetWriter writer_;
  bool is_prepared_ = false;
};

}  // namespace

std::unique_ptr<TableSink> workbook_sink(const Destination& destination, std::vector<TableLayout> layouts) {
  return std::make_unique<WorkbookSink>(destination, std::move(layouts));
}

}  // namespace xmlmap
