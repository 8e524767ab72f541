#include "studio/server/files/first_lines.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/database/catalog.hpp"
#include "io/text/reading/header.hpp"
#include "io/text/reading/splitter.hpp"
#include "io/workbook/conventions.hpp"
#include "io/workbook/sheet_reader.hpp"

namespace xmlmap::studio {
namespace {

constexpr std::size_t most_rows = 2 * header_search_lines;

Lines lines_in(std::string_view padded, const TextFormat& text, const Dialect& dialect) {
  ByteBuffer marks;
  Arena arena;
  const Splitter splitter(padded, dialect.marked_bytes(), marks, arena);
  Lines lines;
  for (std::size_t at = 0; at < padded.size();) {
    std::vector<TextField> fields;
    const bool is_comment = starts_with_any(padded.substr(at), text.comments);
    at = splitter.next_line(is_comment ? splitter.line_end(at) : splitter.split(at, dialect, fields).end);
    if (std::ranges::all_of(fields, &TextField::is_nothing)) continue;
    Line& line = lines.emplace_back();
    for (const TextField& field : fields) line.emplace_back(field.text);
  }
  return lines;
}

Lines top_of_sheet(WorkbookPackage& package, const WorkbookPackage::Sheet& sheet) {
  struct Enough {};
  Lines lines;
  Arena arena;
  const auto text_of = [&](const SheetCell& cell) {
    if (cell.head.kind == SheetCell::Kind::text) return cell.text;
    return value_of(cell, {}, package.counts_from_1904(), arena).cell.text();
  };
  try {
    read_sheet(package, sheet, {}, [&](std::size_t /*row*/, std::span<const Cell> cells) {
      Line& line = lines.emplace_back();
      for (const Cell cell : cells) line.emplace_back(cell.is_null() ? "" : text_of(SheetCell::unpacked(cell)));
      if (lines.size() == most_rows) throw Enough();
    });
  } catch (const Enough&) {
    // A sheet has no other way to stop.
  }
  return lines;
}

}  // namespace

Lines split_head(const TextInput& input, const TextFormat& text, const std::string& delimiter) {
  return lines_in(input.head(), text, {delimiter, text.quote});
}

Lines split_text(std::string_view lines, const TextFormat& text, const std::string& delimiter) {
  Arena arena;
  return lines_in(arena.copy(lines).text(), text, {delimiter, text.quote});
}

Lines unsplit_head(const TextInput& input, const TextFormat& text) {
  return lines_in(input.head(), text, {no_delimiter, std::nullopt});
}

std::vector<Lines> first_rows(TableSource& source, std::size_t tables) {
  std::vector<Lines> all(tables);
  RowBatch batch;
  if (!source.next(batch)) return all;
  for (std::size_t table = 0; table < tables; ++table) {
    for (std::size_t row = 0; row < std::min(batch.tables[table].size(), most_rows); ++row) {
      Line& line = all[table].emplace_back();
      for (const Cell cell : batch.tables[table].row(row)) line.emplace_back(cell.text());
    }
  }
  return all;
}

std::vector<Sheet> sheets_of_workbook(const std::string& file) {
  WorkbookPackage package(file, {});
  std::vector<Sheet> sheets;
  for (const WorkbookPackage::Sheet& sheet : package.sheets()) {
    if (!sheet.is_hidden && sheet.name != mapping_sheet) sheets.push_back({sheet.name, top_of_sheet(package, sheet)});
  }
  return sheets;
}

std::vector<Sheet> tables_of_database(const std::string& file) {
  const std::unique_ptr<Connection> connection = connect(file);
  std::vector<Sheet> tables;
  for (const std::string& name : Catalog(*connection).names()) {
    if (name == mapping_table) continue;
    Lines lines =
        connection->fetch(fmt::format("select * from {} limit {}", connection->dialect().quote(name), most_rows));
    const TableColumns columns(*connection, name, {});
    lines.emplace(lines.begin());
    for (const DeclaredColumn& column : columns.all) lines.front().push_back(column.name);
    tables.push_back({name, std::move(lines)});
  }
  return tables;
}

}  // namespace xmlmap::studio
