#include "mapper/converting/passed_rows.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "io/tables/cell_reader.hpp"

namespace xmlmap::converting {

class PassedRows::Sink final : public TableSink {
 public:
  explicit Sink(std::deque<RowSpool>& tables) : tables_(tables) {}

  void encode(RowBatch& batch) const override {
    batch.bytes.resize(tables_.size());
    for (std::size_t table = 0; table < tables_.size(); ++table) {
      batch.bytes[table].clear();
      RowSpool::pack(batch.source, batch.tables[table], batch.bytes[table]);
    }
  }
  void write(RowBatch& batch) override {
    for (std::size_t table = 0; table < tables_.size(); ++table) {
      tables_[table].add_packed(batch.bytes[table].view(), batch.tables[table].size());
    }
  }
  void commit() override {}

 private:
  std::deque<RowSpool>& tables_;
};

/// Its `lines` count the rows from 1, since several rows may stand on one line, and in several files.
class PassedRows::Source final : public TableSource {
 public:
  Source(const PassedRows& owner, std::size_t table, TableLayout wanted, std::vector<bool> has_column)
      : owner_(owner), rows_(owner.tables_[table]), reader_(std::move(wanted)), has_column_(std::move(has_column)) {
    for (std::size_t column = 0; column < has_column_.size(); ++column) {
      const Type& type = reader_.layout().columns[column].type;
      if (!type.is_verbatim() && type != owner.layouts_[table].columns[column].type) converted_.push_back(column);
    }
  }

  [[nodiscard]] bool pads_cells() const override { return true; }
  [[nodiscard]] bool has_column(std::size_t /*table*/, std::size_t column) const override {
    return has_column_[column];
  }

  bool read(RowBatch& batch) override {
    reader_.start(batch, reader_.layout().name);
    if (next_block_ == rows_.blocks()) return false;
    batch.first_line = rows_.first_row_of(next_block_++) + 1;
    return true;
  }

  void decode(RowBatch& batch) const override {
    batch.bytes.resize(1);
    TableRows& rows = batch.tables.front();
    rows_.read(rows_.block_of(batch.first_line - 1), batch.bytes.front(), rows);
    std::iota(rows.lines.begin(), rows.lines.end(), batch.first_line);
    for (std::size_t row = 0; !converted_.empty() && row < rows.size(); ++row) {
      for (const std::size_t column : converted_) reader_.read(batch, row, column, CellReader::Writer::program);
    }
  }

  [[nodiscard]] std::optional<Place> place_of(std::uint64_t line) const override {
    if (line == 0 || line > rows_.size()) return Place();
    const std::scoped_lock lock(mutex_);
    const std::size_t block = rows_.block_of(line - 1);
    if (block != placed_block_) {
      placed_.source = rows_.read(block, placed_.bytes.emplace_back(), placed_.tables.front(), true);
      placed_.bytes.clear();
      placed_block_ = block;
    }
    return owner_.real_place_(placed_.place_of(0, line - 1 - rows_.first_row_of(block)));
  }

 private:
  const PassedRows& owner_;
  const RowSpool& rows_;
  CellReader reader_;
  std::vector<bool> has_column_;
  std::vector<std::size_t> converted_;
  std::size_t next_block_ = 0;

  mutable std::mutex mutex_;
  mutable std::size_t placed_block_ = SIZE_MAX;
  mutable RowBatch placed_{.tables = {{}}};  ///< has the places of that block's rows, and no cells
};

std::unique_ptr<TableSink> PassedRows::sink(std::vector<TableLayout> layouts) {
  layouts_ = std::move(layouts);
  const std::size_t block_bytes = std::clamp<std::size_t>((4 << 20) / layouts_.size(), 4 << 10, 32 << 10);
  for (const TableLayout& layout : layouts_) tables_.emplace_back(file_, block_bytes, layout.columns.size());
  return std::make_unique<Sink>(tables_);
}

std::unique_ptr<TableSource> PassedRows::source(std::size_t table, TableLayout wanted,
                                                std::vector<bool> has_column) const {
  return std::make_unique<Source>(*this, table, std::move(wanted), std::move(has_column));
}

}  // namespace xmlmap::converting
