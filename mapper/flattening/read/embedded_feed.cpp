#include "mapper/flattening/read/embedded_feed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/tables/open.hpp"
#include "io/xml/separated_documents.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::flattening {
namespace {

/// The named columns of a table, in that order.
class PickedColumns final : public TableSource {
 public:
  PickedColumns(FoundTable found, std::span<const std::string> wanted, const std::string& location)
      : source_(std::move(found.source)) {
    std::vector<std::string> names;
    for (const ColumnLayout& column : found.layout.columns) names.push_back(lower_case(column.name));
    for (const std::string& name : wanted) {
      picked_.push_back(std::ranges::find(names, lower_case(name)) - names.begin());
      if (picked_.back() == names.size()) {
        throw Error(ErrorCode::data, {location}, fmt::format("there is no column {}", name), suggestion(name, names));
      }
    }
  }

  bool read(RowBatch& batch) override { return source_->read(batch); }

  void decode(RowBatch& batch) const override {
    source_->decode(batch);
    TableRows& rows = batch.tables.front();
    std::vector<Cell> row(picked_.size());
    for (std::size_t index = 0; index < rows.size(); ++index) {
      for (std::size_t i = 0; i < row.size(); ++i) row[i] = rows.row(index)[picked_[i]];
      std::ranges::copy(row, rows.cells.begin() + index * rows.width);
    }
  }

  [[nodiscard]] std::vector<std::string> notes() const override { return source_->notes(); }

 private:
  std::unique_ptr<TableSource> source_;
  std::vector<std::size_t> picked_;
};

class EmbeddedFeed final : public Feed {
 public:
  EmbeddedFeed(const Mapping& mapping, std::span<const std::string> inputs, const FlattenOptions& options)
      : mapping_(mapping), inputs_(inputs), options_(options) {}

  bool next(Load& load, std::string_view /*next_start*/) override {
    while (sources_.empty() || !sources_.back()->read(load.rows)) {
      if (sources_.size() == inputs_.size()) return false;
      sources_.push_back(open(inputs_[sources_.size()]));
    }
    load.table = sources_.back().get();
    return true;
  }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> all;
    for (const auto& source : sources_) std::ranges::copy(source->notes(), std::back_inserter(all));
    return all;
  }

 private:
  [[nodiscard]] std::unique_ptr<TableSource> open(const std::string& location) const {
    const Embedded& embedded = *mapping_.embedded;
    const InputOptions input = options_.input_options();
    if (!embedded.separator.empty()) {
      return separated_documents(
          open_input(location, input), input_name(location), embedded.separator,
          options_.xml_encoding.empty() ? mapping_.text.encoding.value_or("UTF-8") : options_.xml_encoding,
          options_.limits);
    }
    std::vector<std::string> wanted{embedded.column};
    for (const FieldId field : embedded.keep) wanted.push_back(mapping_.fields[field].name);
    if (medium_of(location, false) != Medium::database) {
      return std::make_unique<PickedColumns>(open_table_file(location, mapping_.text, wanted, input), wanted, location);
    }
    if (options_.query.empty()) {
      throw Error(ErrorCode::usage, {}, "documents in a database need a query",
                  fmt::format("add --query 'select {} from …'", embedded.column));
    }
    return std::make_unique<PickedColumns>(open_query(location, options_.query), wanted, "--query");
  }

  const Mapping& mapping_;
  std::span<const std::string> inputs_;
  const FlattenOptions& options_;
  std::vector<std::unique_ptr<TableSource>> sources_;  ///< all so far, since their last batches may still be under way
};

}  // namespace

std::unique_ptr<Feed> embedded_feed(const Mapping& mapping, std::span<const std::string> inputs,
                                    const FlattenOptions& options) {
  return std::make_unique<EmbeddedFeed>(mapping, inputs, options);
}

}  // namespace xmlmap::flattening
