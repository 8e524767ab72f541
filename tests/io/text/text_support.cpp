#include "tests/io/text/text_support.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "model/load/load.hpp"

namespace xmlmap::test {
namespace {

bool is_multi_record(const std::vector<TableLayout>& layouts) { return layouts[0].record.has_value(); }

void collect_text_rows(const std::vector<TableLayout>& layouts, const RowBatch& batch, TextRead& read) {
  std::vector<std::size_t> next(layouts.size());
  const auto order = is_multi_record(layouts) ? batch.order : std::vector<std::uint32_t>(batch.tables[0].size());
  for (const std::size_t table : order) {
    TextRow& row = read.rows.emplace_back(TextRow{table});
    if (layouts.size() > 1) read.shown += layouts[table].name + " ";
    for (const Cell cell : batch.tables[table].row(next[table])) {
      read.shown.append(row.cells.empty() ? "" : "|").append(cell.is_null() ? "~" : cell.text());
      row.cells.push_back(cell.is_null() ? std::nullopt : std::optional<std::string>(cell.text()));
    }
    read.shown += '\n';
    read.lines.push_back(batch.tables[table].lines[next[table]++]);
  }
  for (const RowBatch::Flaw& flaw : batch.flaws) read.bad.push_back(flaw.bad);
}

void fill_text_batch(RowBatch& batch, const std::vector<TextRow>& rows, const std::vector<std::size_t>& picked) {
  batch.clear();
  for (const std::size_t index : picked) {
    const TextRow& row = rows[index];
    TableRows& table = batch.tables[row.table];
    for (const auto& cell : row.cells) table.cells.push_back(cell ? batch.arena.copy(*cell) : Cell());
    table.lines.push_back(index + 1);
    batch.order.push_back(row.table);
  }
}

}  // namespace

std::vector<TableLayout> text_layouts(const std::string& yaml) {
  const Mapping mapping = parse_mapping(yaml);
  std::vector<TableId> tables(mapping.tables.size());
  std::iota(tables.begin(), tables.end(), 0);
  const Medium medium = mapping.has_record_codes() ? Medium::records : Medium::files;
  std::vector<TableLayout> layouts;
  for (TableShape& shape : table_shapes(mapping, tables, Direction::build, medium)) layouts.push_back(shape.layout);
  return layouts;
}

std::vector<TableLayout> text_table(std::string_view columns, const std::string& more) {
  std::string tree = "tree:\n  d/r:\n    $loop: r\n";
  while (!columns.empty()) {
    const std::string column(columns.substr(0, columns.find(", ")));
    tree += "    " + column.substr(0, column.find(' ')) + ": " + column + "\n";
    columns.remove_prefix(std::min(column.size() + 2, columns.size()));
  }
  return text_layouts(tree + more);
}

TextRead read_text(const std::vector<TableLayout>& layouts, std::string_view text, const TextOptions& options) {
  auto stream = std::make_unique<MemorySource>(text);
  const auto source = is_multi_record(layouts) ? text_records_source(std::move(stream), "in.txt", layouts, options)
                                               : text_table_source(std::move(stream), "in.txt", layouts[0], options);
  TextRead read;
  for (RowBatch batch; source->next(batch);) collect_text_rows(layouts, batch, read);
  read.notes = source->notes();
  return read;
}

TextWritten write_text(const std::vector<TableLayout>& layouts, const std::vector<TextRow>& rows,
                       std::size_t batch_rows) {
  TextWritten written;
  std::vector<std::unique_ptr<ByteSink>> streams;
  streams.push_back(std::make_unique<StringSink>(written.text));
  const auto sink = is_multi_record(layouts) ? text_records_sink(layouts, std::move(streams[0]))
                                             : text_tables_sink(layouts, std::move(streams));
  RowBatch batch;
  batch.source = "in.xml";
  for (const TableLayout& layout : layouts) batch.tables.push_back({.width = layout.columns.size()});
  for (std::size_t first = 0; first < rows.size(); first += batch_rows) {
    std::vector<std::size_t> picked(std::min(batch_rows, rows.size() - first));
    std::iota(picked.begin(), picked.end(), first);
    do {
      for (const RowBatch::Flaw& flaw : batch.flaws) {
        written.bad.push_back(flaw.bad);
        std::erase(picked, flaw.bad.place.line - 1);
      }
      fill_text_batch(batch, rows, picked);
      sink->encode(batch);
    } while (!batch.flaws.empty());
    sink->write(batch);
  }
  sink->commit();
  return written;
}

std::string rewrite_text(const std::vector<TableLayout>& layouts, std::string_view text) {
  const TextRead read = read_text(layouts, text);
  if (!read.bad.empty()) throw std::logic_error("reading: " + read.bad[0].reason);
  const TextWritten written = write_text(layouts, read.rows, 2);
  if (!written.bad.empty()) throw std::logic_error("writing: " + written.bad[0].reason);
  return written.text;
}

}  // namespace xmlmap::test
