#include "io/json/encoder.hpp"
#include "io/json/json_lines.hpp"

namespace xmlmap {
namespace {

JsonMember::Value json_value_of(const Type& type) {
  // JSON has no number for INF and NaN.
  if (type.kind == TypeKind::floating) return JsonMember::Value::number_or_string;
  return type.is_number() || type.kind == TypeKind::boolean ? JsonMember::Value::bare : JsonMember::Value::string;
}

class JsonLinesSink final : public TableSink {
 public:
  JsonLinesSink(const std::vector<TableLayout>& layouts, std::vector<std::unique_ptr<ByteSink>> streams)
      : streams_(std::move(streams)) {
    for (const TableLayout& layout : layouts) {
      std::vector<JsonMember>& members = members_.emplace_back();
      for (std::size_t column = 0; column < layout.columns.size(); ++column) {
        if (layout.columns[column].name == "_") continue;
        ByteBuffer opening;
        opening.append(members.empty() ? '{' : ',');
        append_json_string(openings_.copy(layout.columns[column].name), opening);
        opening.append(':');
        members.push_back({column, openings_.copy(opening.view()), json_value_of(layout.columns[column].type)});
      }
    }
  }

  void encode(RowBatch& batch) const override {
    batch.bytes.resize(streams_.size());
    for (std::size_t table = 0; table < streams_.size(); ++table) {
      batch.bytes[table].clear();
      if (!members_[table].empty()) {
        encode_json_lines(batch.tables[table], members_[table], batch.bytes[table]);
      } else {
        for (std::size_t row = 0; row < batch.tables[table].size(); ++row) batch.bytes[table].append("{}\n");
      }
    }
  }

  void write(RowBatch& batch) override {
    for (std::size_t table = 0; table < streams_.size(); ++table) streams_[table]->write(batch.bytes[table].view());
  }

  void commit() override {
    for (const auto& stream : streams_) stream->finish();
  }

 private:
  std::vector<std::unique_ptr<ByteSink>> streams_;
  Arena openings_;
  std::vector<std::vector<JsonMember>> members_;
};

}  // namespace

std::unique_ptr<TableSink> json_lines_sink(const std::vector<TableLayout>& layouts,
                                           std::vector<std::unique_ptr<ByteSink>> streams) {
  return std::make_unique<JsonLinesSink>(layouts, std::move(streams));
}

}  // namespace xmlmap
