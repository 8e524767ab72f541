#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "io/tables/folded.hpp"
#include "io/text/text.hpp"

namespace xmlmap {
namespace {

/// Puts the rows of one folded table into the wide rows of one batch.
class PartFolder {
 public:
  PartFolder(const WideTable& wide, const WideTable::Part& part, const ValueWriter& item_writer, RowBatch& batch)
      : wide_(wide),
        part_(part),
        folded_(*part.layout.folded),
        item_writer_(item_writer),
        batch_(batch),
        rows_(batch.tables[part.table]) {}

  void fold_into(TableRows& wide_rows) {
    // The rows of one parent are neighbours, unless rows of a recursion stand between them.
    std::unordered_map<std::string_view, std::vector<std::size_t>> by_parent;
    std::vector<std::size_t>* siblings = nullptr;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const std::string_view parent = rows_.row(row).back().text();
      if (siblings == nullptr || parent != rows_.row(row - 1).back().text()) siblings = &by_parent[parent];
      if (fits(row, siblings->size())) siblings->push_back(row);
    }
    const TableRows& parents = batch_.tables[wide_.table];
    for (std::size_t parent = 0; parent < parents.size(); ++parent) {
      const auto found = by_parent.find(parents.row(parent).back().text());
      if (found == by_parent.end() || found->second.empty()) continue;
      Cell* out = &wide_rows.cells[parent * wide_rows.width + part_.first];
      if (!folded_.list.empty()) {
        *out = list_of(found->second);
        continue;
      }
      for (const std::size_t row : found->second) out = std::ranges::copy(values_of(row), out).out;
    }
  }

 private:
  [[nodiscard]] std::span<const Cell> values_of(std::size_t row) const { return rows_.row(row).first(rows_.width - 1); }

  /// Makes the row a flaw if it would not read back. Its parent has `before` rows already.
  bool fits(std::size_t row, std::size_t before) {
    if (before == folded_.times) {
      return refuse(row, {.reason = fmt::format("a row of {} has room for {} of them", wide_.layout.name, before),
                          .hint = fmt::format("raise tables.{}.repeat.times", part_.layout.name)});
    }
    const bool is_list = !folded_.list.empty();
    const bool keeps_empty_text = !is_list && wide_.layout.text.nulls;
    const auto has_value = [&](Cell cell) { return keeps_empty_text ? !cell.is_null() : cell.size() > 0; };
    if (std::ranges::none_of(values_of(row), has_value)) {
      return refuse(row, {.reason = "the row has no value, so it would not read back",
                          .hint = "leave it out with where, or give its column a $default"});
    }
    if (!is_list) return true;
    const Cell value = values_of(row).front();
    if (!item_writer_.keeps(value)) return refuse(row, item_writer_.loss(value));
    const Cell item = item_writer_.write(value, batch_.arena);
    if (trimmed(item) != item) {
      return refuse(row, {.reason = in_quotes(item.text()) + " would read back without its outer white space",
                          .hint = "add $trim: true"});
    }
    if ((std::string(item.text()) + folded_.separator).find(folded_.separator) == item.size()) return true;
    return refuse(
        row, {.reason = fmt::format("{} holds the separator {}", in_quotes(item.text()), in_quotes(folded_.separator)),
              .hint = fmt::format("state another tables.{}.repeat.separator", part_.layout.name)});
  }

  bool refuse(std::size_t row, Misfit misfit) {
    batch_.flaws.push_back({.table = part_.table,
                            .row = row,
                            .bad = {.place = {.source = batch_.source, .line = rows_.lines[row]},
                                    .table = part_.layout.name,
                                    .reason = std::move(misfit.reason),
                                    .hint = std::move(misfit.hint)}});
    return false;
  }

  Cell list_of(std::span<const std::size_t> rows) {
    list_.clear();
    for (const std::size_t row : rows) {
      if (!list_.empty()) list_ += folded_.separator;
      list_ += item_writer_.write(values_of(row).front(), batch_.arena).text();
    }
    return batch_.arena.copy(list_);
  }

  const WideTable& wide_;
  const WideTable::Part& part_;
  const FoldedRows& folded_;
  const ValueWriter& item_writer_;
  RowBatch& batch_;
  const TableRows& rows_;
  std::string list_;
};

/// Between `encode` and `write`, a batch has the wide tables after its own.
class FoldingSink final : public TableSink {
 public:
  FoldingSink(std::unique_ptr<TableSink> sink, std::vector<WideTable> tables, std::size_t narrow_count)
      : sink_(std::move(sink)), tables_(std::move(tables)), item_writers_(narrow_count) {
    for (const WideTable& wide : tables_) {
      for (const WideTable::Part& part : wide.parts) {
        const ColumnLayout& first = part.layout.columns.front();
        item_writers_[part.table] = ValueWriter(first.type, spelling_of(first, wide.layout.text));
      }
    }
  }

  void encode(RowBatch& batch) const override {
    batch.tables.resize(item_writers_.size());
    std::vector<TableRows> others;
    others.reserve(tables_.size());
    for (const WideTable& wide : tables_) others.push_back(wide_rows(wide, batch));
    if (!batch.flaws.empty()) return;
    std::swap(batch.tables, others);
    sink_->encode(batch);
    std::swap(batch.tables, others);
    for (RowBatch::Flaw& flaw : batch.flaws) flaw.table = tables_[flaw.table].table;
    std::ranges::move(others, std::back_inserter(batch.tables));
  }

  void write(RowBatch& batch) override {
    std::vector<TableRows> others(std::make_move_iterator(batch.tables.end() - std::ssize(tables_)),
                                  std::make_move_iterator(batch.tables.end()));
    batch.tables.resize(item_writers_.size());
    std::swap(batch.tables, others);
    sink_->write(batch);
    std::swap(batch.tables, others);
  }

  void prepare_commit() override { sink_->prepare_commit(); }
  void commit() override { sink_->commit(); }
  [[nodiscard]] std::vector<std::string> notes() const override { return sink_->notes(); }

 private:
  [[nodiscard]] TableRows wide_rows(const WideTable& wide, RowBatch& batch) const {
    const TableRows& own = batch.tables[wide.table];
    TableRows rows{.width = wide.layout.columns.size(), .lines = own.lines};
    rows.cells.resize(rows.width * own.size());
    for (std::size_t row = 0; row < own.size(); ++row) {
      for (std::size_t column = 0; column < wide.places.size(); ++column) {
        rows.cells[row * rows.width + wide.places[column]] = own.row(row)[column];
      }
    }
    for (const WideTable::Part& part : wide.parts)
      PartFolder(wide, part, item_writers_[part.table], batch).fold_into(rows);
    return rows;
  }

  std::unique_ptr<TableSink> sink_;
  std::vector<WideTable> tables_;
  std::vector<ValueWriter> item_writers_;  ///< for each narrow table, in case it is a list
};

}  // namespace

std::unique_ptr<TableSink> open_folding(
    std::vector<TableLayout> layouts, const std::function<std::unique_ptr<TableSink>(std::vector<TableLayout>)>& open) {
  std::vector<bool> is_numbered(layouts.size());
  for (std::size_t table = 0; table < layouts.size(); ++table) {
    if (layouts[table].folded) is_numbered[table] = is_numbered[*layouts[table].parent] = true;
  }
  if (std::ranges::count(is_numbered, true) == 0) return open(std::move(layouts));
  for (std::size_t table = 0; table < layouts.size(); ++table) {
    if (is_numbered[table]) layouts[table].columns.pop_back();
  }
  std::vector<WideTable> tables = wide_tables(layouts);
  std::vector<TableLayout> wide_layouts(tables.size());
  std::ranges::transform(tables, wide_layouts.begin(), &WideTable::layout);
  return std::make_unique<FoldingSink>(open(std::move(wide_layouts)), std::move(tables), layouts.size());
}

}  // namespace xmlmap
