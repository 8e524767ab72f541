#include "io/preview.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <string>

namespace xmlmap {
namespace {

/// A cell as a terminal shows it: on one line, with no control characters, and not too wide.
struct ShownCell {
  std::string text;
  std::size_t width = 0;

  explicit ShownCell(std::string_view value) {
    constexpr std::size_t widest = 40;
    while (!value.empty()) {
      utf8proc_int32_t character = 0;
      const auto size = std::max<utf8proc_ssize_t>(
          utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(value.data()), value.size(), &character), 1);
      const bool is_control = character < 0 || utf8proc_category(character) == UTF8PROC_CATEGORY_CC;
      const bool is_cut = width + 1 >= widest && value.size() > static_cast<std::size_t>(size);
      text += is_cut ? "…" : character == '\n' ? "↵" : is_control ? " " : value.substr(0, size);
      width += is_cut || is_control ? 1 : utf8proc_charwidth(character);
      value.remove_prefix(is_cut ? value.size() : size);
    }
  }
};

class PreviewSink final : public TableSink {
 public:
  PreviewSink(std::vector<TableLayout> layouts, std::uint64_t rows, std::unique_ptr<ByteSink> stream)
      : most_rows_(rows), stream_(std::move(stream)) {
    for (TableLayout& layout : layouts) tables_.push_back({std::move(layout)});
  }

  void write(RowBatch& batch) override {
    for (std::size_t index = 0; index < tables_.size(); ++index) {
      ShownTable& table = tables_[index];
      const TableRows& rows = batch.tables[index];
      for (std::size_t row = 0; row < rows.size() && !(table.has_more = table.rows.size() == most_rows_); ++row) {
        std::vector<ShownCell>& shown = table.rows.emplace_back();
        for (const Cell cell : rows.row(row)) shown.emplace_back(cell == Cell::empty() ? R"("")" : cell.text());
      }
    }
  }

  void commit() override {
    std::string text;
    for (const ShownTable& table : tables_) text += (text.empty() ? "" : "\n") + table.text();
    stream_->write(text);
    stream_->finish();
  }

 private:
  struct ShownTable {
    TableLayout layout;
    std::vector<std::vector<ShownCell>> rows;
    bool has_more = false;

    [[nodiscard]] std::string text() const {
      std::vector<ShownCell> headings;
      std::vector<ShownCell> rules;
      for (std::size_t column = 0; column < layout.columns.size(); ++column) {
        std::size_t width = headings.emplace_back(layout.columns[column].name).width;
        for (const auto& row : rows) width = std::max(width, row[column].width);
        rules.emplace_back("");
        while (rules.back().width++ < width) rules.back().text += "─";
        rules.back().width = width;
      }
      std::string text = layout.name + '\n' + line(headings, rules) + line(rules, rules);
      for (const auto& row : rows) text += line(row, rules);
      return text + (has_more ? "  …\n" : rows.empty() ? "  (no rows)\n" : "");
    }

    [[nodiscard]] std::string line(const std::vector<ShownCell>& cells, const std::vector<ShownCell>& rules) const {
      std::string text;
      for (std::size_t column = 0; column < cells.size(); ++column) {
        const std::string gap(rules[column].width - cells[column].width, ' ');
        text += "  " + (layout.columns[column].type.is_number() ? gap + cells[column].text : cells[column].text + gap);
      }
      return text.erase(text.find_last_not_of(' ') + 1) + '\n';
    }
  };

  std::vector<ShownTable> tables_;
  std::uint64_t most_rows_;
  std::unique_ptr<ByteSink> stream_;
};

}  // namespace

std::unique_ptr<TableSink> preview_sink(std::vector<TableLayout> layouts, std::uint64_t rows,
                                        std::unique_ptr<ByteSink> stream) {
  return std::make_unique<PreviewSink>(std::move(layouts), rows, std::move(stream));
}

}  // namespace xmlmap
