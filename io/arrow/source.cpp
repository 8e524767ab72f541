#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "io/arrow/arrow.hpp"
#include "io/arrow/column_form.hpp"
#include "io/arrow/field_reader.hpp"
#include "io/database/stored_form.hpp"
#include "io/encoding.hpp"
#include "io/tables/cell_reader.hpp"
#include "io/tables/rules.hpp"
#include "io/text/header.hpp"

namespace xmlmap {
namespace {

/// A stream of record batches, with its schema.
class BatchStream {
 public:
  BatchStream(ArrowOwner<ArrowArrayStream> stream, std::string name)
      : stream_(std::move(stream)), name_(std::move(name)) {
    check(stream_->get_schema(stream_.get(), schema_.get()));
    if (std::string_view(schema_->format) != "+s") {
      throw Error(ErrorCode::usage, {name_}, "is one column, not a table", "pass a table or a data frame");
    }
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const ArrowSchema& field(std::size_t index) const { return *schema_->children[index]; }
  [[nodiscard]] std::vector<std::string> headings() const {
    std::vector<std::string> names;
    for (const ArrowSchema* child : std::span(schema_->children, schema_->n_children)) {
      names.emplace_back(child->name == nullptr ? "" : child->name);
    }
    return names;
  }

  /// Null at the end.
  [[nodiscard]] std::shared_ptr<ArrowOwner<ArrowArray>> next() {
    ArrowOwner<ArrowArray> batch;
    check(stream_->get_next(stream_.get(), batch.get()));
    return batch->release == nullptr ? nullptr : std::make_shared<ArrowOwner<ArrowArray>>(std::move(batch));
  }

 private:
  void check(int status) {
    if (status == 0) return;
    const char* const words = stream_->get_last_error(stream_.get());
    throw Error(ErrorCode::io, {name_}, fmt::format("cannot read: {}", words ? words : std::strerror(status)));
  }

  ArrowOwner<ArrowArrayStream> stream_;
  ArrowOwner<ArrowSchema> schema_;
  std::string name_;
};

class ArrowSource final : public TableSource {
 public:
  ArrowSource(BatchStream stream, TableLayout layout) : stream_(std::move(stream)), reader_(std::move(layout)) {
    const std::vector<ColumnLayout>& columns = reader_.layout().columns;
    HeaderMatch match = match_header(columns, stream_.headings());
    match.check({stream_.name()});
    feeds_.resize(columns.size());
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const std::optional<std::size_t> position = match.positions[column];
      if (!position) continue;
      feeds_[column].value = field_at(*position, columns[column].type.kind);
      const auto spelling = std::ranges::find(match.headings, match.headings[*position] + std::string(spelling_suffix));
      if (spelling == match.headings.end()) continue;
      match.positions.emplace_back(spelling - match.headings.begin());
      feeds_[column].spelling = field_at(spelling - match.headings.begin(), TypeKind::text);
    }
    if (std::optional<std::string> note = match.note(stream_.name())) notes_.push_back(std::move(*note));
  }

  [[nodiscard]] bool pads_cells() const override { return true; }

  bool read(RowBatch& batch) override {
    constexpr std::int64_t most_rows = 2048;
    reader_.start(batch, stream_.name());
    while (rest_.rows == 0) {
      if (has_ended_) return false;
      rest_ = {stream_.next()};
      has_ended_ = rest_.batch == nullptr;
      if (!has_ended_) rest_ = {rest_.batch, (*rest_.batch)->offset, (*rest_.batch)->length};
    }
    const std::int64_t rows = std::min(rest_.rows, most_rows);
    const std::scoped_lock lock(mutex_);
    batch.first_line = next_row_;
    slices_[next_row_] = {rest_.batch, rest_.first, rows};
    next_row_ += rows;
    rest_.first += rows;
    rest_.rows -= rows;
    return true;
  }

  void decode(RowBatch& batch) const override {
    const Slice slice = take_slice(batch.first_line);
    TableRows& rows = batch.tables.front();
    rows.cells.resize(slice.rows * rows.width);
    for (std::int64_t row = 0; row < slice.rows; ++row) {
      rows.lines.push_back(batch.first_line + row);
      for (std::size_t column = 0; column < rows.width; ++column) decode_cell(batch, slice, row, column);
    }
  }

  [[nodiscard]] bool has_column(std::size_t /*table*/, std::size_t column) const override {
    return feeds_[column].value.has_value();
  }
  [[nodiscard]] std::vector<std::string> notes() const override { return notes_; }

 private:
  struct Slice {
    std::shared_ptr<ArrowOwner<ArrowArray>> batch;
    std::int64_t first = 0;
    std::int64_t rows = 0;
  };
  struct Field {
    std::size_t position = 0;
    FieldReader reader;

    Cell read(const Slice& slice, std::int64_t row, Arena& arena) const {
      return reader.read(*(*slice.batch)->children[position], slice.first + row, arena);
    }
  };
  struct Feed {
    std::optional<Field> value;
    std::optional<Field> spelling;
  };

  Field field_at(std::size_t position, TypeKind wanted) const {
    if (std::optional<FieldReader> reader = FieldReader::of(stream_.field(position), wanted))
      return {position, *reader};
    Misfit refusal = FieldReader::refusal(stream_.field(position), wanted);
    throw Error(ErrorCode::data, {stream_.name()},
                fmt::format("the column {} {}", stream_.headings()[position], refusal.reason), std::move(refusal.hint));
  }

  Slice take_slice(std::uint64_t first_row) const {
    const std::scoped_lock lock(mutex_);
    return std::move(slices_.extract(first_row).mapped());
  }

  void decode_cell(RowBatch& batch, const Slice& slice, std::int64_t row, std::size_t column) const {
    const Feed& feed = feeds_[column];
    if (!feed.value) return;
    const StoredColumn& stored = feed.value->reader.stored();
    Cell cell = feed.value->read(slice, row, batch.arena);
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
      cell = as_written(cell, feed.spelling->read(slice, row, batch.arena), stored, batch.arena);
    }
    batch.tables.front().cells[row * feeds_.size() + column] = cell;
    reader_.read(batch, row, column, CellReader::Writer::program);
  }

  /// The spelling counts only while it spells the value, which may have been changed since.
  static Cell as_written(Cell value, Cell spelling, const StoredColumn& stored, Arena& arena) {
    const ValueReader reader({stored.type.kind});
    Cell plain = value;
    if (!depends_on_values({stored.type.kind}) || !reader.read(spelling, arena) || spelling.is_null() ||
        !reader.read(plain, arena)) {
      return value;
    }
    return stored_form(spelling, stored, arena) == stored_form(plain, stored, arena) ? spelling : value;
  }

  BatchStream stream_;
  CellReader reader_;
  std::vector<Feed> feeds_;
  std::vector<std::string> notes_;
  Slice rest_;
  bool has_ended_ = false;
  std::uint64_t next_row_ = 1;
  mutable std::mutex mutex_;
  mutable std::map<std::uint64_t, Slice> slices_;  ///< read and not yet decoded, by their first row
};

}  // namespace

std::unique_ptr<TableSource> arrow_source(ArrowOwner<ArrowArrayStream> stream, std::string name, TableLayout layout) {
  return std::make_unique<ArrowSource>(BatchStream(std::move(stream), std::move(name)), std::move(layout));
}

FoundTable find_arrow_table(ArrowOwner<ArrowArrayStream> stream, std::string name,
                            std::span<const std::string> wanted) {
  BatchStream batches(std::move(stream), std::move(name));
  std::vector<std::string> flat;
  std::size_t position = 0;
  for (std::string& heading : batches.headings()) {
    if (FieldReader::of(batches.field(position++), TypeKind::text)) flat.push_back(std::move(heading));
  }
  const TableLayout layout = text_layout(flat, text_columns(wanted), {batches.name()});
  return {layout, std::make_unique<ArrowSource>(std::move(batches), layout)};
}

}  // namespace xmlmap
