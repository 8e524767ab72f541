#include "mapper/building/rejected/row_file.hpp"

#include <algorithm>

#include "io/encoding.hpp"
#include "io/json/json_lines.hpp"
#include "io/tables/spool.hpp"
#include "io/text/text.hpp"

namespace xmlmap::building {
namespace {

bool is_nested(const Input& input) { return input.medium == Medium::records || input.shapes.size() > 1; }

/// True if build would read ordinary CSV for this table.
bool reads_plain_csv(const TableLayout& layout) {
  const TextFormat& text = layout.text;
  const bool has_plain_lines = text.delimiter.value_or(",") == "," && text.quote == '"' && text.header.value_or(true) &&
                               is_utf8(text.encoding.value_or("UTF-8")) && text.comments.empty() &&
                               text.initiator.empty() && text.terminator.empty();
  const bool has_plain_values = text.decimal.value_or(".") == "." && text.thousands.empty() &&
                                text.date_format.empty() && !text.null_text && text.nulls;
  return has_plain_lines && has_plain_values && std::ranges::none_of(layout.columns, [](const ColumnLayout& column) {
           return column.fixed || !column.format.empty() || column.when || column.holds != ColumnLayout::Holds::field;
         });
}

class TextRows final : public RowFile {
 public:
  TextRows(TableSource::TextDescription description, std::unique_ptr<ByteSink> stream)
      : line_end_(std::move(description.line_end)), stream_(std::move(stream)) {
    if (!description.encoding.empty()) encoder_.emplace(description.encoding);
    append(description.head);
  }

  void add(const InputRows::Row& row) override { append(row.text.value_or("") + line_end_); }
  void finish() override {
    if (encoder_) encoder_->finish(unwritten_);
    stream_->write(unwritten_.view());
    stream_->finish();
  }

 private:
  void append(std::string_view text) {
    constexpr std::size_t enough_to_write = 64 << 10;
    if (!encoder_) {
      unwritten_.append(text);
    } else if (encoder_->encode(text, unwritten_) < text.size()) {
      throw Error(ErrorCode::data, {}, "a rejected row cannot be written in the mapping's encoding: " + in_quotes(text),
                  "state the encoding that the input has");
    }
    if (unwritten_.size() < enough_to_write) return;
    stream_->write(unwritten_.view());
    unwritten_.clear();
  }

  std::string line_end_;
  std::unique_ptr<ByteSink> stream_;
  std::optional<Encoder> encoder_;
  ByteBuffer unwritten_;
};

/// Lets a sink write to a stream that gets more text afterwards.
class UnfinishedStream final : public ByteSink {
 public:
  explicit UnfinishedStream(ByteSink& stream) : stream_(stream) {}
  void write(std::string_view bytes) override { stream_.write(bytes); }

 private:
  ByteSink& stream_;
};

/// Every value is written as text, since some do not fit their types.
class ValueRows final : public RowFile {
 public:
  ValueRows(const Input& input, std::unique_ptr<ByteSink> stream, const RunOptions& options)
      : stream_(std::move(stream)),
        temp_dir_(options.temp_dir),
        is_nested_(is_nested(input)),
        is_csv_(extension_for(input) == ".csv") {
    for (std::size_t table = 0; table < input.shapes.size(); ++table) {
      const TableLayout& read = input.shapes[table].layout;
      TableLayout& layout = layouts_.emplace_back(TableLayout{.name = read.name});
      std::vector<std::size_t>& columns = columns_.emplace_back();
      for (std::size_t column = 0; column < read.columns.size(); ++column) {
        if (!input.source->has_column(table, column)) continue;
        if (is_nested_ && column == read.row_number) layout.row_number = columns.size();
        if (is_nested_ && column == read.enclosing_row) layout.enclosing_row = columns.size();
        layout.columns.push_back({.name = read.columns[column].name, .generated = read.columns[column].generated});
        columns.push_back(column);
      }
      layout.parent = parent_within(input, table);
      batch_.tables.push_back({.width = columns.size()});
    }
    open_sink();
  }

  void add(const InputRows::Row& row) override {
    if (row.text) {
      // JSON that could not be taken apart stays as it is, after the other rows.
      unreadable_.tail().append(*row.text + '\n');
      return unreadable_.settle();
    }
    const std::size_t table = row.table.value_or(0);
    for (const std::size_t column : columns_[table]) {
      const std::optional<std::string>& value = row.values[column];
      batch_.tables[table].cells.push_back(value ? batch_.arena.copy(*value) : Cell());
    }
    batch_.tables[table].lines.push_back(0);
    batch_.order.push_back(table);
    constexpr std::size_t enough_to_write = 1'000;
    if (batch_.order.size() == enough_to_write) write_batch();
  }

  void finish() override {
    write_batch();
    sink_->commit();
    ByteBuffer buffer;
    for (std::size_t block = 0; block < unreadable_.blocks(); ++block) stream_->write(unreadable_.block(block, buffer));
    stream_->finish();
  }

 private:
  void open_sink() {
    std::vector<std::unique_ptr<ByteSink>> streams;
    streams.push_back(std::make_unique<UnfinishedStream>(*stream_));
    sink_ = is_nested_ ? nested_json_sink(layouts_, std::move(streams), temp_dir_)
            : is_csv_  ? text_tables_sink(layouts_, std::move(streams))
                       : json_lines_sink(layouts_, std::move(streams));
  }

  void write_batch() {
    sink_->encode(batch_);
    if (!batch_.flaws.empty())
      throw Error(ErrorCode::data, {}, "cannot write a rejected row: " + batch_.flaws.front().bad.reason);
    sink_->write(batch_);
    batch_.clear();
  }

  std::unique_ptr<ByteSink> stream_;
  std::filesystem::path temp_dir_;
  bool is_nested_;
  bool is_csv_;
  std::vector<TableLayout> layouts_;
  std::vector<std::vector<std::size_t>> columns_;  ///< by table: those that the input has
  std::unique_ptr<TableSink> sink_;
  RowBatch batch_;
  SpillFile file_{temp_dir_};
  Spool unreadable_{file_, 64 << 10};
};

}  // namespace

std::optional<std::size_t> parent_within(const Input& input, std::size_t table) {
  const std::optional<std::size_t> parent = input.shapes[table].layout.parent;
  const auto found = std::ranges::find(input.places, parent.value_or(SIZE_MAX));
  return found == input.places.end() ? std::nullopt : std::optional<std::size_t>(found - input.places.begin());
}

std::string RowFile::extension_for(const Input& input) {
  if (const auto description = input.source->text_description()) return description->extension;
  return !is_nested(input) && reads_plain_csv(input.shapes.front().layout) ? ".csv" : ".jsonl";
}

bool RowFile::are_alike(const Input& one, const Input& other) {
  const auto first = one.source->text_description();
  const auto second = other.source->text_description();
  if (one.medium != other.medium || one.shapes.size() != other.shapes.size() || first.has_value() != second.has_value())
    return false;
  if (first && second) return first->extension == second->extension && first->head == second->head;
  for (std::size_t table = 0; table < one.shapes.size(); ++table) {
    for (std::size_t column = 0; column < one.shapes[table].fields.size(); ++column) {
      if (one.source->has_column(table, column) != other.source->has_column(table, column)) return false;
    }
  }
  return true;
}

std::unique_ptr<RowFile> RowFile::open(const Input& input, std::unique_ptr<ByteSink> stream,
                                       const RunOptions& options) {
  if (auto description = input.source->text_description()) {
    return std::make_unique<TextRows>(std::move(*description), std::move(stream));
  }
  return std::make_unique<ValueRows>(input, std::move(stream), options);
}

}  // namespace xmlmap::building
