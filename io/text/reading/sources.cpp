#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "io/encoding.hpp"
#include "io/text/nesting.hpp"
#include "io/text/reading/find_dialect.hpp"
#include "io/text/reading/ordinary_rows.hpp"
#include "io/text/reading/row_reader.hpp"
#include "io/text/reading/text_input.hpp"
#include "io/text/text.hpp"

namespace xmlmap {
namespace {

/// A batch's first buffer has its text, and the second is the splitter's. Where a row's meaning depends on the rows
/// before it, `read` decodes too.
class TextSource final : public TableSource {
 public:
  TextSource(std::unique_ptr<TextInput> input, FileFormat format, std::vector<std::string> notes,
             std::vector<std::string> headings = {})
      : input_(std::move(input)),
        format_(std::move(format)),
        nesting_(format_, Nesting::Repeats::left_out),
        ordinary_(nesting_.is_needed() ? std::nullopt : OrdinaryRows::of(format_)),
        notes_(std::move(notes)),
        headings_(std::move(headings)) {}

  bool read(RowBatch& batch) override {
    batch.clear();
    batch.source = input_->name();
    batch.bytes.resize(2);
    batch.tables.resize(format_.types.size());
    for (const RecordType& type : format_.types) batch.tables[type.table].width = type.layout.columns.size();
    batch.first_line = input_->next(format_, batch.bytes[0]);
    if (batch.bytes[0].empty()) {
      nesting_.finish(batch.source);
      return false;
    }
    if (nesting_.is_needed()) {
      for_each_record(batch, [&](RowReader& rows, const TextRecord& record) { add_in_context(rows, record); });
    }
    return true;
  }

  void decode(RowBatch& batch) const override {
    if (nesting_.is_needed()) return;
    for_each_record(batch, [](RowReader& rows, const TextRecord& record) {
      if (record.type == nullptr) return rows.add_unknown(record);
      rows.add(*record.type, record);
    });
    if (!headings_.empty()) flag_repeated_headers(batch);
  }

  [[nodiscard]] bool has_column(std::size_t table, std::size_t column) const override {
    const RecordType& type = format_.types[table];
    return type.field_counts == column || std::ranges::any_of(type.slots, [&](const Slot& slot) {
             return slot.index == column && (slot.kind == Slot::Kind::column || slot.kind == Slot::Kind::rest);
           });
  }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes = notes_;
    const std::string& name = input_->name();
    if (empty_rows_ > 0) notes.push_back(fmt::format("{}: skipped {}", name, counted(empty_rows_, "empty row")));
    if (long_lines_ > 0) {
      notes.push_back(
          fmt::format("{}: passed over values after the last column in {}", name, counted(long_lines_, "line")));
    }
    if (lines_after_last_ > 0) {
      notes.push_back(
          fmt::format("{}: passed over {} after the last record", name, counted(lines_after_last_, "line")));
    }
    return notes;
  }

  [[nodiscard]] std::optional<TextDescription> text_description() const override {
    const TextFormat& text = format_.text;
    TextDescription description{.extension = input_->usual_delimiter() == '\t' ? ".tsv" : ".csv",
                                .head = input_->passed_over(),
                                .line_end = text.record_length ? "" : "\n",
                                .encoding = is_utf8(text.encoding.value_or("UTF-8")) ? "" : text.encoding.value_or("")};
    if (description.head.ends_with("\r\n") || text.newline == "\r\n") description.line_end = "\r\n";
    if (!description.head.empty() && !description.head.ends_with('\n') && !description.head.ends_with('\r')) {
      description.head += description.line_end;
    }
    return description;
  }

  [[nodiscard]] std::vector<std::pair<std::uint64_t, std::string>> row_texts(const RowBatch& batch) const override {
    std::vector<std::pair<std::uint64_t, std::string>> texts;
    TextRecord record;
    ByteBuffer marks;
    Arena arena;
    RecordScanner scanner(format_, batch.bytes[0].view(), batch.first_line, record, marks, arena);
    while (scanner.next()) texts.emplace_back(record.line, record.text);
    return texts;
  }

 private:
  template <class Add>
  void for_each_record(RowBatch& batch, Add add) const {
    const std::string_view text = batch.bytes[0].view();
    check_utf8(text, batch.source, batch.first_line);
    TextRecord record;
    RecordScanner scanner(format_, text, batch.first_line, record, batch.bytes[1], batch.arena);
    RowReader rows(format_, batch);
    for (;;) {
      if (ordinary_) ordinary_->read(scanner, batch);
      if (!scanner.next()) break;
      if (record.row.fault == Splitter::Fault::unclosed_quote) {
        throw Error(ErrorCode::malformed, {batch.source, record.line + record.row.inner_lines},
                    "a quote opens here and is never closed",
                    "close it; if quotes are plain text here, state text.quote: none");
      }
      add(rows, record);
    }
    empty_rows_ += scanner.empty_rows();
    long_lines_ += rows.long_lines();
  }

  /// Files that were joined end to end have their headers among the rows, where columns of text would take them.
  void flag_repeated_headers(RowBatch& batch) const {
    const TableRows& rows = batch.tables.front();
    const auto is_heading = [](Cell cell, const std::string& heading) {
      const std::string_view text = cell.text();
      return text.substr(text.starts_with(utf8_byte_order_mark) ? utf8_byte_order_mark.size() : 0) == heading;
    };
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (!std::ranges::equal(rows.row(row), headings_, is_heading)) continue;
      const auto later = std::ranges::lower_bound(batch.flaws, row, {}, &RowBatch::Flaw::row);
      if (later != batch.flaws.end() && later->row == row) continue;
      batch.flaws.insert(later, {0,
                                 row,
                                 {.place = {batch.source, rows.lines[row]},
                                  .table = format_.types.front().layout.name,
                                  .reason = "this line is the header again",
                                  .hint = "if files were joined, name each of them instead"}});
    }
  }

  void add_in_context(RowReader& rows, const TextRecord& record) {
    if (record.type == nullptr) {
      if (last_ == nullptr) return rows.add_unknown(record);
      ++lines_after_last_;
      return;
    }
    const RecordType& type = nesting_.meant_by(*record.type);
    if (last_ != nullptr) {
      return rows.add(type, record,
                      RowFault{type.layout.name, "", "it comes after the last record, " + last_->code_text(),
                               "if two files were joined, give them one at a time"});
    }
    rows.add(type, record, nesting_.add(type.table, input_->name(), record.line));
    if (type.layout.rules.last) last_ = &type;
  }

  std::unique_ptr<TextInput> input_;
  FileFormat format_;
  Nesting nesting_;
  std::optional<OrdinaryRows> ordinary_;
  std::vector<std::string> notes_;
  std::vector<std::string> headings_;  ///< for each column, as the file spells it; none unless it has several
  const RecordType* last_ = nullptr;
  std::size_t lines_after_last_ = 0;
  mutable std::atomic<std::size_t> empty_rows_ = 0;
  mutable std::atomic<std::size_t> long_lines_ = 0;
};

/// Reads the rows under `header`, whose positions are those of the columns of `layout`.
std::unique_ptr<TableSource> source_under_header(std::unique_ptr<TextInput> input, TableLayout layout,
                                                 const FoundHeader& header) {
  FileFormat format({std::move(layout)}, header.dialect);
  RecordType& type = format.types[0];
  std::vector<Slot> slots(header.match.headings.size());
  for (Slot& slot : type.slots) {
    if (const std::optional<std::size_t> position = header.match.positions[slot.index])
      slots[*position] = std::move(slot);
  }
  type.slots = std::move(slots);
  format.widest = type.size = type.slots.size();

  std::vector<std::string> notes;
  if (header.lines_above > 0) {
    notes.push_back(
        fmt::format("{}: passed over {} above the header", input->name(), counted(header.lines_above, "line")));
  }
  if (auto note = header.match.note(input->name())) notes.push_back(std::move(*note));
  if (header.dialect.skips_spaces) {
    notes.push_back(input->name() + ": left out the spaces after each delimiter, since the header has them too");
  }
  if (header.dialect.quotes_all) {
    notes.push_back(input->name() +
                    R"(: read "" as null, since every field is quoted; text.null-text: "" keeps it empty)");
  }
  std::vector<std::string> headings;
  for (const auto position : header.match.positions)
    headings.push_back(position ? header.match.headings[*position] : "");
  if (header.match.found < 2) headings.clear();
  input->start(header.end);
  return std::make_unique<TextSource>(std::move(input), std::move(format), std::move(notes), std::move(headings));
}

std::unique_ptr<TableSource> source_by_position(std::unique_ptr<TextInput> input, std::vector<TableLayout> layouts,
                                                const TextOptions& options) {
  FileFormat format = find_format(*input, std::move(layouts), options.usual_delimiter);
  std::vector<std::string> notes;
  if (input->head().empty()) notes.push_back(input->name() + ": the file is empty");
  std::size_t start = 0;
  if (!format.has_codes && has_header(format.types[0].layout)) {
    TextRecord headings;
    ByteBuffer marks;
    Arena arena;
    RecordScanner scanner(format, input->head(), 1, headings, marks, arena);
    if (scanner.next()) start = scanner.offset();
  }
  input->start(start);
  return std::make_unique<TextSource>(std::move(input), std::move(format), std::move(notes));
}

}  // namespace

std::unique_ptr<TableSource> text_table_source(std::unique_ptr<ByteSource> stream, std::string name, TableLayout layout,
                                               const TextOptions& options) {
  layout = in_own_file(std::move(layout));
  auto input = std::make_unique<TextInput>(std::move(stream), std::move(name), layout.text, options);
  if (is_fixed_width(layout) || !has_header(layout)) {
    return source_by_position(std::move(input), {std::move(layout)}, options);
  }
  const FoundHeader header = find_header(*input, layout, options.usual_delimiter);
  return source_under_header(std::move(input), std::move(layout), header);
}

std::unique_ptr<TableSource> text_records_source(std::unique_ptr<ByteSource> stream, std::string name,
                                                 std::vector<TableLayout> layouts, const TextOptions& options) {
  for (const TableLayout& layout : layouts) {
    if (layout.record != "") continue;
    throw Error(ErrorCode::mapping, {name}, fmt::format("the lines of {} have no code to be told by", layout.name),
                "record: {} is for flatten alone; give the table a code");
  }
  auto input = std::make_unique<TextInput>(std::move(stream), std::move(name), layouts.at(0).text, options);
  return source_by_position(std::move(input), std::move(layouts), options);
}

FoundTable find_text_table(std::unique_ptr<ByteSource> stream, std::string name, const TextFormat& text,
                           std::span<const std::string> wanted, const TextOptions& options) {
  if (text.header == false) {
    throw Error(ErrorCode::mapping, {name}, "a file whose columns the mapping does not list needs a header",
                "add a line of column names, and state text.header: true for it");
  }
  TableLayout layout{.name = name, .text = text};
  for (const std::string& column : wanted) layout.columns.push_back({.name = column});
  auto input = std::make_unique<TextInput>(std::move(stream), std::move(name), text, options);
  FoundHeader header = find_header(*input, layout, options.usual_delimiter);

  layout.columns.clear();
  for (std::string heading : header.match.headings) {
    heading.erase(heading.find_last_not_of(' ') + 1).erase(0, heading.find_first_not_of(' '));
    layout.columns.push_back({.name = heading.empty() ? "_" : heading});
  }
  for (std::size_t i = 0; i < wanted.size(); ++i) layout.columns[*header.match.positions[i]].name = wanted[i];
  header.match.positions.clear();
  for (std::size_t i = 0; i < layout.columns.size(); ++i) header.match.positions.emplace_back(i);
  FoundTable found{layout, source_under_header(std::move(input), layout, header)};
  found.layout.text.delimiter = header.dialect.delimiter;
  return found;
}

}  // namespace xmlmap
