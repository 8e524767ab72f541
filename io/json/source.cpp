#include "io/json/decoder.hpp"
#include "io/json/json_lines.hpp"
#include "io/tables/rules.hpp"

namespace xmlmap {
namespace {

class JsonLinesSource final : public TableSource {
 public:
  JsonLinesSource(LineBlocks blocks, TableLayout layout)
      : blocks_(std::move(blocks)),
        reader_(std::move(layout)),
        keys_(reader_.layout(), first_json_keys(blocks_), blocks_.name()) {
    while (has_column_.size() < reader_.layout().columns.size())
      has_column_.push_back(keys_.may_have(has_column_.size()));
  }

  bool read(RowBatch& batch) override {
    reader_.start(batch, blocks_.name());
    batch.bytes.resize(1);
    batch.first_line = blocks_.next(batch.bytes.front());
    return !batch.bytes.front().empty();
  }

  void decode(RowBatch& batch) const override {
    JsonDecoder decoder(reader_, keys_, batch);
    std::string_view rest = batch.bytes.front().view();
    for (std::uint64_t number = batch.first_line; !rest.empty(); ++number) {
      if (const std::string_view line = take_line(rest); !is_blank_line(line)) decoder.add(line, number);
    }
  }

  [[nodiscard]] bool has_column(std::size_t /*table*/, std::size_t column) const override {
    return has_column_[column];
  }
  [[nodiscard]] std::vector<std::string> notes() const override { return keys_.notes(blocks_.name()); }

  [[nodiscard]] std::optional<TextDescription> text_description() const override {
    return TextDescription{.extension = ".jsonl"};
  }
  [[nodiscard]] std::vector<std::pair<std::uint64_t, std::string>> row_texts(const RowBatch& batch) const override {
    std::vector<std::pair<std::uint64_t, std::string>> texts;
    std::string_view rest = batch.bytes.front().view();
    for (std::uint64_t number = batch.first_line; !rest.empty(); ++number) {
      const std::string_view line = take_line(rest);
      if (!is_blank_line(line)) texts.emplace_back(number, line.substr(0, line.find_last_not_of('\r') + 1));
    }
    return texts;
  }

 private:
  LineBlocks blocks_;
  CellReader reader_;
  mutable JsonKeys keys_;
  std::vector<bool> has_column_;
};

}  // namespace

std::unique_ptr<TableSource> json_lines_source(std::unique_ptr<ByteSource> stream, std::string name, TableLayout layout,
                                               const Limits& limits) {
  return std::make_unique<JsonLinesSource>(LineBlocks(std::move(stream), std::move(name), limits), std::move(layout));
}

FoundTable find_json_table(std::unique_ptr<ByteSource> stream, std::string name, std::span<const std::string> wanted,
                           const Limits& limits) {
  LineBlocks blocks(std::move(stream), std::move(name), limits);
  const std::vector<std::string> keys = first_json_keys(blocks);
  const TableLayout layout = text_layout(keys.empty() ? std::vector(wanted.begin(), wanted.end()) : keys,
                                         text_columns(wanted), {blocks.name(), 1});
  return {layout, std::make_unique<JsonLinesSource>(std::move(blocks), layout)};
}

}  // namespace xmlmap
