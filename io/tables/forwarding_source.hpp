#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/rows.hpp"

namespace xmlmap {

/// A source that reads from another, and has that one answer the questions about the input.
class ForwardingSource : public TableSource {
 public:
  [[nodiscard]] bool has_column(std::size_t table, std::size_t column) const override {
    return source_->has_column(table, column);
  }
  [[nodiscard]] std::vector<std::string> notes() const override { return source_->notes(); }
  [[nodiscard]] std::optional<TextDescription> text_description() const override { return source_->text_description(); }
  [[nodiscard]] std::vector<std::pair<std::uint64_t, std::string>> row_texts(const RowBatch& batch) const override {
    return source_->row_texts(batch);
  }

 protected:
  explicit ForwardingSource(std::unique_ptr<TableSource> source) : source_(std::move(source)) {}

  std::unique_ptr<TableSource> source_;
};

}  // namespace xmlmap
