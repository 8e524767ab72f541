#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <utility>

#include "io/encoding.hpp"
#include "io/text/nesting.hpp"
#include "io/text/text.hpp"
#include "io/text/writing/csv_encoder.hpp"
#include "io/text/writing/line_folder.hpp"
#include "io/text/writing/row_writer.hpp"

namespace xmlmap {
namespace {

FileFormat format_for_writing(std::vector<TableLayout> layouts, const TextOptions& options) {
  FileFormat format(std::move(layouts), {.delimiter = {options.usual_delimiter}});
  if (format.text.encoding && is_utf8(*format.text.encoding)) format.text.encoding.reset();
  return format;
}

/// A stream in the file's encoding. `RowWriter` has checked the values against that.
class EncodedStream {
 public:
  EncodedStream(std::unique_ptr<ByteSink> stream, const TextFormat& text) : stream_(std::move(stream)) {
    if (text.encoding) encoder_.emplace(*text.encoding);
    if (text.byte_order_mark && !text.encoding) opening_ = utf8_byte_order_mark;
  }

  /// Holds `text` back until the first write, so that a run that fails at once prints nothing.
  void open_with(std::string_view text) { opening_ += text; }

  void write(std::string_view text) {
    if (text.empty()) return;
    send(std::exchange(opening_, {}));
    send(text);
  }

  void finish() {
    send(opening_);
    encoded_.clear();
    if (encoder_) encoder_->finish(encoded_);
    if (!encoded_.empty()) stream_->write(encoded_.view());
    stream_->finish();
  }

 private:
  void send(std::string_view text) {
    if (text.empty()) return;
    if (!encoder_) return stream_->write(text);
    encoded_.clear();
    if (const std::size_t taken = encoder_->encode(text, encoded_); taken < text.size()) {
      throw Error(ErrorCode::mapping, {}, "text.encoding lacks the first character of " + in_quotes(text.substr(taken)),
                  "change the delimiter or code, or the encoding");
    }
    stream_->write(encoded_.view());
  }

  std::unique_ptr<ByteSink> stream_;
  std::optional<Encoder> encoder_;
  std::string opening_;
  ByteBuffer encoded_;
};

void add_write_flaw(RowBatch& batch, std::size_t table, std::size_t row, const RowFault& fault) {
  const TableRows& rows = batch.tables[table];
  std::vector<std::string_view> values;
  for (const Cell cell : rows.row(row)) values.push_back(cell.text());
  std::string data;
  append_csv_row(data, values);
  data.pop_back();
  batch.flaws.push_back(
      {table, row, {{batch.source, rows.lines[row]}, fault.table, fault.column, fault.reason, fault.hint, data}});
}

/// The line of headings. Those of a fixed-width table are cut to fit.
std::string header_line(const FileFormat& format, const TextOptions& options) {
  TableLayout layout = format.types[0].layout;
  Arena arena;
  std::vector<Cell> headings;
  for (ColumnLayout& column : layout.columns) {
    const std::size_t size = column.fixed ? format.ruler.reach(column.name, column.fixed->width).bytes : SIZE_MAX;
    headings.push_back(arena.copy(column.name.substr(0, size)));
    if (column.fixed) column.fixed = {.width = column.fixed->width, .align = column.fixed->align};
    column = {.name = column.name, .fixed = column.fixed};
  }
  const FileFormat as_text = format_for_writing({std::move(layout)}, options);
  ByteBuffer line;
  RowWriter writer(as_text, arena, line);
  if (!writer.write(as_text.types[0], headings.data())) {
    throw Error(ErrorCode::mapping, {},
                fmt::format("the header of {}: {}", writer.fault().table, writer.fault().reason), "rename the column");
  }
  end_line(as_text, as_text.types[0], {.size = line.size()}, line);
  return std::string(line.view());
}

/// True if `encode_csv` gives what `RowWriter` would.
bool is_ordinary_csv(const FileFormat& format) {
  const RecordType& type = format.types[0];
  const TextFormat& text = format.text;
  const auto is_column = [](const Slot& slot) { return slot.kind == Slot::Kind::column && !slot.when; };
  return !type.fixed && !type.slots.empty() && type.dialect.quote && type.dialect.delimiter.size() == 1 &&
         text.quoting == TextFormat::Quoting::needed && !text.null_text && !text.encoding && text.comments.empty() &&
         std::ranges::all_of(type.slots, is_column);
}

class TextTablesSink final : public TableSink {
 public:
  TextTablesSink(std::vector<TableLayout> layouts, std::vector<std::unique_ptr<ByteSink>> streams,
                 const TextOptions& options) {
    for (std::size_t table = 0; table < layouts.size(); ++table) {
      const FileFormat& format = formats_.emplace_back(format_for_writing({in_own_file(layouts[table])}, options));
      EncodedStream& stream = streams_.emplace_back(std::move(streams[table]), format.text);
      if (has_header(format.types[0].layout) && format.widest > 0) stream.open_with(header_line(format, options));
      is_ordinary_.push_back(is_ordinary_csv(format));
    }
  }

  void encode(RowBatch& batch) const override {
    batch.bytes.resize(formats_.size());
    for (std::size_t table = 0; table < formats_.size(); ++table) {
      batch.bytes[table].clear();
      const TableRows& rows = batch.tables[table];
      if (rows.size() == 0) continue;
      // The first value of a file with no header must not pass for a byte-order mark.
      const bool is_ordinary = is_ordinary_[table] && !rows.cells[0].text().starts_with(utf8_byte_order_mark);
      if (!is_ordinary || !encode_ordinary(formats_[table], rows, batch.arena, batch.bytes[table])) {
        encode_row_by_row(table, batch);
      }
    }
    std::ranges::stable_sort(batch.flaws, {}, [](const RowBatch::Flaw& flaw) { return flaw.bad.place.line; });
  }

  void write(RowBatch& batch) override {
    for (std::size_t table = 0; table < streams_.size(); ++table) streams_[table].write(batch.bytes[table].view());
  }

  void commit() override {
    for (EncodedStream& stream : streams_) stream.finish();
  }

 private:
  /// False, with nothing written, if a value would not read back.
  static bool encode_ordinary(const FileFormat& format, const TableRows& rows, Arena& arena, ByteBuffer& out) {
    const RecordType& type = format.types[0];
    thread_local std::vector<Cell> respelt;
    respelt.clear();
    for (std::size_t column = 0; column < rows.width; ++column) {
      const ValueWriter& writer = type.writers[column];
      if (writer.is_plain()) continue;
      if (respelt.empty()) respelt = rows.cells;
      for (std::size_t at = column; at < respelt.size(); at += rows.width) {
        if (!writer.keeps(respelt[at])) return false;
        respelt[at] = writer.write(respelt[at], arena);
      }
    }
    encode_csv(respelt.empty() ? rows.cells : respelt, rows.width, type.dialect.delimiter[0], *type.dialect.quote,
               format.text.newline, out);
    return true;
  }

  void encode_row_by_row(std::size_t table, RowBatch& batch) const {
    const FileFormat& format = formats_[table];
    const TableRows& rows = batch.tables[table];
    ByteBuffer& out = batch.bytes[table];
    RowWriter writer(format, batch.arena, out);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (const std::optional<RowText> text = writer.write(format.types[0], rows.row(row).data())) {
        end_line(format, format.types[0], *text, out);
      } else {
        add_write_flaw(batch, table, row, writer.fault());
      }
    }
  }

  std::vector<FileFormat> formats_;
  std::vector<bool> is_ordinary_;
  std::deque<EncodedStream> streams_;
};

/// Calls `visit(table, row)` for each row, in file order.
template <class Visit>
void for_each_in_order(const RowBatch& batch, Visit visit) {
  std::vector<std::size_t> next(batch.tables.size());
  for (const std::uint32_t table : batch.order) visit(table, next[table]++);
}

/// A batch's first buffer has the text of its rows. Where lines are folded, its second has a `RowText` for each.
class TextRecordsSink final : public TableSink {
 public:
  TextRecordsSink(std::vector<TableLayout> layouts, std::unique_ptr<ByteSink> stream, const TextOptions& options)
      : format_(format_for_writing(std::move(layouts), options)),
        stream_(std::move(stream), format_.text),
        nesting_(format_, Nesting::Repeats::counted) {
    if (LineFolder::is_needed(format_)) folder_.emplace(format_);
  }

  void encode(RowBatch& batch) const override {
    batch.bytes.resize(2);
    for (ByteBuffer& buffer : batch.bytes) buffer.clear();
    ByteBuffer& out = batch.bytes[0];
    RowWriter writer(format_, batch.arena, out);
    for_each_in_order(batch, [&](std::size_t table, std::size_t row) {
      const RecordType& type = format_.types[table];
      const std::optional<RowText> text = writer.write(type, batch.tables[table].row(row).data());
      if (!text) return add_write_flaw(batch, table, row, writer.fault());
      if (!folder_) return end_line(format_, type, *text, out);
      batch.bytes[1].append({reinterpret_cast<const char*>(&*text), sizeof *text});
    });
  }

  void write(RowBatch& batch) override {
    source_ = batch.source;
    if (nesting_.is_needed()) check_occurs(batch);
    unfolded_lines_ += folder_ ? 0 : batch.order.size();
    stream_.write(folder_ ? fold(batch) : batch.bytes[0].view());
  }

  void commit() override {
    nesting_.finish(source_);
    lines_.clear();
    if (folder_) folder_->flush(lines_);
    const TextFormat& text = format_.text;
    for (std::size_t count = folder_ ? folder_->lines() : unfolded_lines_; count % text.blocking_factor != 0; ++count) {
      lines_.append(std::string(text.record_length.value_or(format_.widest), text.filler[0]));
      if (!text.record_length) lines_.append(text.newline);
    }
    stream_.write(lines_.view());
    stream_.finish();
  }

 private:
  void check_occurs(const RowBatch& batch) {
    for_each_in_order(batch, [&](std::size_t table, std::size_t row) {
      const std::uint64_t line = batch.tables[table].lines[row];
      if (const std::optional<RowFault> fault = nesting_.add(table, source_, line)) {
        throw Error(ErrorCode::data, {source_, line}, fault->reason, "remove it, or change the table's occurs");
      }
    });
  }

  std::string_view fold(const RowBatch& batch) {
    lines_.clear();
    const char* text = batch.bytes[0].view().data();
    const char* next_parts = batch.bytes[1].view().data();
    for_each_in_order(batch, [&](std::size_t table, std::size_t row) {
      RowText parts;
      std::memcpy(&parts, std::exchange(next_parts, next_parts + sizeof parts), sizeof parts);
      const RecordType& type = format_.types[table];
      const TableRows& rows = batch.tables[table];
      if (!folder_->add(type, rows.row(row).data(), {std::exchange(text, text + parts.size), parts.size}, parts,
                        lines_)) {
        throw Error(ErrorCode::data, {source_, rows.lines[row]},
                    type.layout.name + ": the line of its parent has no place for it",
                    "it must come before the parent's other children, and meet the repeat's condition");
      }
    });
    return lines_.view();
  }

  FileFormat format_;
  EncodedStream stream_;
  Nesting nesting_;
  std::optional<LineFolder> folder_;
  ByteBuffer lines_;
  std::size_t unfolded_lines_ = 0;
  std::string source_;
};

}  // namespace

std::unique_ptr<TableSink> text_tables_sink(std::vector<TableLayout> layouts,
                                            std::vector<std::unique_ptr<ByteSink>> streams,
                                            const TextOptions& options) {
  return std::make_unique<TextTablesSink>(std::move(layouts), std::move(streams), options);
}

std::unique_ptr<TableSink> text_records_sink(std::vector<TableLayout> layouts, std::unique_ptr<ByteSink> stream,
                                             const TextOptions& options) {
  return std::make_unique<TextRecordsSink>(std::move(layouts), std::move(stream), options);
}

}  // namespace xmlmap
