#include "io/arrow/arrow.hpp"
#include "io/arrow/batch_stream.hpp"
#include "io/arrow/struct_reader.hpp"
#include "io/tables/rules.hpp"

namespace xmlmap {
namespace {

class ArrowSource final : public TableSource {
 public:
  ArrowSource(std::unique_ptr<BatchStream> stream, TableLayout layout)
      : stream_(std::move(stream)), reader_(stream_->schema(), std::move(layout), stream_->name()) {}

  [[nodiscard]] bool pads_cells() const override { return true; }

  bool read(RowBatch& batch) override {
    reader_.cell_reader().start(batch, stream_->name());
    const std::optional<BatchStream::Slice> slice = stream_->next();
    if (slice) batch.first_line = slice->first_row;
    return slice.has_value();
  }

  void decode(RowBatch& batch) const override {
    const BatchStream::Slice slice = stream_->take(batch.first_line);
    for (std::int64_t row = 0; row < slice.rows; ++row) {
      reader_.add_row(batch, *slice.batch->get(), slice.first + row, slice.first_row + row);
    }
  }

  [[nodiscard]] bool has_column(std::size_t /*table*/, std::size_t column) const override {
    return reader_.has_column(column);
  }
  [[nodiscard]] std::vector<std::string> notes() const override {
    const std::optional<std::string>& note = reader_.note();
    return note ? std::vector{*note} : std::vector<std::string>();
  }

 private:
  std::unique_ptr<BatchStream> stream_;
  StructReader reader_;
};

}  // namespace

std::unique_ptr<TableSource> arrow_source(ArrowOwner<ArrowArrayStream> stream, std::string name, TableLayout layout) {
  return std::make_unique<ArrowSource>(std::make_unique<BatchStream>(std::move(stream), std::move(name)),
                                       std::move(layout));
}

FoundTable find_arrow_table(ArrowOwner<ArrowArrayStream> stream, std::string name,
                            std::span<const std::string> wanted) {
  auto batches = std::make_unique<BatchStream>(std::move(stream), std::move(name));
  std::vector<std::string> flat;
  std::size_t position = 0;
  for (std::string& heading : arrow_field_names(batches->schema())) {
    if (FieldReader::of(*batches->schema().children[position++], TypeKind::text)) flat.push_back(std::move(heading));
  }
  const TableLayout layout = text_layout(flat, text_columns(wanted), {batches->name()});
  return {layout, std::make_unique<ArrowSource>(std::move(batches), layout)};
}

}  // namespace xmlmap
