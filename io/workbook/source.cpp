#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "io/files/names.hpp"
#include "io/tables/cell_reader.hpp"
#include "io/tables/rules.hpp"
#include "io/text/reading/header.hpp"
#include "io/workbook/conventions.hpp"
#include "io/workbook/sheet_choice.hpp"
#include "io/workbook/sheet_reader.hpp"
#include "io/workbook/workbook.hpp"

namespace xmlmap {
namespace {

std::vector<std::string> texts_of(std::span<const Cell> cells) {
  std::vector<std::string> texts;
  for (const Cell cell : cells) texts.emplace_back(cell.is_null() ? "" : SheetCell::unpacked(cell).text);
  return texts;
}

/// The rows of a sheet below its header, with the cells of a table's columns still packed.
class SheetRows {
 public:
  enum class Columns { these, all };

  /// Throws if no row names the columns of `table`.
  SheetRows(WorkbookPackage& package, const WorkbookPackage::Sheet& sheet, TableLayout table, Columns columns,
            const InputOptions& options)
      : name(package.name_of(sheet)), layout(std::move(table)), columns_(columns), file_(options.temp_dir) {
    merged = read_sheet(package, sheet, options.limits, [this](std::size_t row, std::span<const Cell> cells) {
      spool ? add(row, cells) : try_header(row, cells);
    });
    if (!spool) header.check({name, header_row_});
    std::erase_if(merged, [&](const MergedCells& cells) { return cells.first.row <= header_row_; });
    std::ranges::sort(merged, {}, [](const MergedCells& cells) { return cells.first.row; });
  }

  [[nodiscard]] std::vector<std::string> notes() const {
    std::vector<std::string> notes;
    const auto count = [&](std::size_t rows, const char* which) {
      if (rows > 0) notes.push_back(fmt::format("{}: passed over {} {}", name, counted(rows, "row"), which));
    };
    count(header_row_ - 1, "above the header");
    count(last_row_ - header_row_ - spool->size(), "with no value");
    if (auto note = header.note(name)) notes.push_back(std::move(*note));
    std::vector<std::string> letters;
    for (const std::size_t column : unheaded_) letters.push_back(column_letters(column));
    if (!letters.empty()) notes.push_back(fmt::format("{}: passed over {}, with no heading", name, some_of(letters)));
    return notes;
  }

  std::string name;
  TableLayout layout;
  HeaderMatch header = match_header(layout.columns, {});
  std::vector<MergedCells> merged;  ///< by their first row
  std::optional<RowSpool> spool;    ///< set once the header is found

 private:
  void try_header(std::size_t row, std::span<const Cell> cells) {
    if (row > header_search_lines) header.check({name, header_row_});
    HeaderMatch match = match_header(layout.columns, texts_of(cells));
    // The nearest miss is kept for the message.
    if (!match.is_header() && header_row_ != 0 && match.found <= header.found) return;
    header = std::move(match);
    last_row_ = header_row_ = row;
    if (!header.is_header()) return;
    header.check({name, row});
    if (columns_ == Columns::all) {
      layout = text_layout(header.headings, layout.columns, {name, row});
      header = match_header(layout.columns, header.headings);
    }
    row_.width = layout.columns.size();
    spool.emplace(file_, 128 << 10, row_.width);
  }

  void add(std::size_t row, std::span<const Cell> cells) {
    bool has_value = false;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (cells[column].is_null()) continue;
      const bool has_heading = column < header.headings.size() && !header.headings[column].empty();
      has_value = has_value || has_heading;
      if (!has_heading) unheaded_.insert(column);
    }
    if (!has_value) return;
    row_.cells.clear();
    for (const auto& position : header.positions) {
      row_.cells.push_back(position && *position < cells.size() ? cells[*position] : Cell());
    }
    row_.lines = {last_row_ = row};
    spool->add({}, row_);
  }

  Columns columns_;
  SpillFile file_;
  std::size_t header_row_ = 0;
  std::size_t last_row_ = 0;
  std::set<std::size_t> unheaded_;
  TableRows row_;
};

class SheetSource final : public TableSource {
 public:
  SheetSource(std::unique_ptr<SheetRows> rows, bool counts_from_1904)
      : rows_(std::move(rows)),
        counts_from_1904_(counts_from_1904),
        reader_(rows_->layout),
        blocks_(rows_->spool.value()),
        spans_(rows_->layout.columns.size()) {}

  bool read(RowBatch& batch) override {
    TableRows& rows = reader_.start(batch, rows_->name);
    const TableRows* const block = blocks_.next();
    if (block == nullptr) return false;
    rows.lines = block->lines;
    for (std::size_t row = 0; row < block->size(); ++row) {
      open_spans(block->lines[row], block->row(row));
      for (std::size_t column = 0; column < block->width; ++column) {
        const Cell cell = block->row(row)[column];
        const Span& span = spans_[column];
        const bool is_covered = cell.is_null() && block->lines[row] <= span.last_row;
        rows.cells.push_back(is_covered ? batch.arena.copy(span.value) : batch.arena.copy(cell));
      }
    }
    return true;
  }

  void decode(RowBatch& batch) const override {
    TableRows& rows = batch.tables.front();
    for (std::size_t index = 0; index < rows.cells.size(); ++index) {
      if (!rows.cells[index].is_null()) convert(batch, index / rows.width, index % rows.width, rows.cells[index]);
    }
  }

  [[nodiscard]] bool has_column(std::size_t /*table*/, std::size_t column) const override {
    return rows_->header.positions[column].has_value();
  }
  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes = rows_->notes();
    if (!other_sheets.empty()) notes.push_back(other_sheets);
    return notes;
  }

  std::string other_sheets;  ///< a note about the workbook

 private:
  /// Merged cells show one value beside several rows, but only the first has it.
  struct Span {
    std::size_t last_row = 0;
    std::string value;
  };

  void open_spans(std::size_t row, std::span<const Cell> cells) {
    const auto& positions = rows_->header.positions;
    for (; next_merged_ < rows_->merged.size() && rows_->merged[next_merged_].first.row <= row; ++next_merged_) {
      const MergedCells& merged = rows_->merged[next_merged_];
      const std::size_t column = std::ranges::find(positions, std::optional(merged.first.column)) - positions.begin();
      if (merged.first.row < row || column == positions.size() || cells[column].is_null()) continue;
      spans_[column] = {merged.last.row, std::string(cells[column].text())};
    }
  }

  void convert(RowBatch& batch, std::size_t row, std::size_t column, Cell& cell) const {
    const SheetCell found = SheetCell::unpacked(cell);
    if (found.head.kind == SheetCell::Kind::text) {
      cell = Cell::padded(found.text);
      return reader_.read(batch, row, column, CellReader::Writer::person);
    }
    SheetValue value = value_of(found, reader_.layout().columns[column].type, counts_from_1904_, batch.arena);
    cell = value.cell;
    if (value.misfit) return reader_.flag(batch, row, column, std::move(*value.misfit), found.text);
    const std::size_t flaws = batch.flaws.size();
    reader_.read(batch, row, column, CellReader::Writer::program);
    if (batch.flaws.size() > flaws && found.head.kind == SheetCell::Kind::number) {
      batch.flaws.back().bad.hint =
          "a cell's format says whether it is a number, a date or a time; check that and the value";
    }
  }

  std::unique_ptr<SheetRows> rows_;
  bool counts_from_1904_;
  CellReader reader_;
  RowSpool::Reader blocks_;
  std::vector<Span> spans_;
  std::size_t next_merged_ = 0;
};

}  // namespace

std::vector<OpenTables> workbook_sources(const std::string& path, std::span<const TableLayout> layouts,
                                         const InputOptions& options) {
  WorkbookPackage package(path, options);
  const std::vector<const WorkbookPackage::Sheet*> sheets = sheets_for(package, layouts);
  std::vector<std::string> unused = visible_names(package);
  std::vector<OpenTables> opened;
  SheetSource* last = nullptr;
  for (std::size_t table = 0; table < layouts.size(); ++table) {
    if (sheets[table] == nullptr) continue;
    const WorkbookPackage::Sheet& sheet = *sheets[table];
    std::erase(unused, sheet.name);
    auto source = std::make_unique<SheetSource>(
        std::make_unique<SheetRows>(package, sheet, layouts[table], SheetRows::Columns::these, options),
        package.counts_from_1904());
    last = source.get();
    opened.push_back({{table}, std::move(source)});
  }
  if (!unused.empty())
    last->other_sheets = fmt::format("{}: passed over the sheets {}", package.name(), some_of(unused));
  return opened;
}

FoundTable find_workbook_table(const std::string& path, std::span<const std::string> wanted,
                               const InputOptions& options) {
  WorkbookPackage package(path, options);
  std::exception_ptr first_failure;
  for (const std::string& name : visible_names(package)) {
    try {
      auto rows =
          std::make_unique<SheetRows>(package, sheet_named(package, name), TableLayout{name, text_columns(wanted)},
                                      SheetRows::Columns::all, options);
      TableLayout layout = rows->layout;
      return {std::move(layout), std::make_unique<SheetSource>(std::move(rows), package.counts_from_1904())};
    } catch (const Error& error) {
      if (error.code() != ErrorCode::data) throw;
      if (!first_failure) first_failure = std::current_exception();
    }
  }
  if (first_failure) std::rethrow_exception(first_failure);
  throw Error(ErrorCode::data, {package.name()}, "has no sheet");
}

std::optional<StoredMapping> workbook_mapping(const std::string& path) {
  WorkbookPackage package(path, {});
  const auto sheet = std::ranges::find(package.sheets(), mapping_sheet, &WorkbookPackage::Sheet::name);
  if (sheet == package.sheets().end()) return std::nullopt;
  StoredMapping mapping{package.name_of(*sheet)};
  std::size_t lines = 0;
  read_sheet(package, *sheet, {}, [&](std::size_t row, std::span<const Cell> cells) {
    mapping.yaml.append(row - 1 - std::exchange(lines, row), '\n');
    for (const std::string& piece : texts_of(cells)) mapping.yaml += piece;
    mapping.yaml += '\n';
  });
  return mapping;
}

}  // namespace xmlmap
