#include <algorithm>
#include <deque>

#include "io/arrow/arrow.hpp"
#include "io/arrow/encode.hpp"
#include "io/cancel.hpp"
#include "io/files/spill_file.hpp"

namespace xmlmap {
namespace {

ColumnBuffers buffers_of(std::span<ByteBuffer> buffers, std::size_t field) {
  return buffers.subspan(field * buffers_per_column).first<buffers_per_column>();
}

/// An encoded batch that waits for its table's schema, in memory or in a file.
class WaitingBatch {
 public:
  WaitingBatch(std::size_t rows, std::span<ByteBuffer> buffers, SpillFile* file) : rows_(rows), file_(file) {
    if (file == nullptr) {
      std::ranges::move(buffers, std::back_inserter(buffers_));
      return;
    }
    for (const ByteBuffer& buffer : buffers) {
      extents_.push_back(buffer.capacity() > 0 ? std::optional(file->append(buffer.view())) : std::nullopt);
    }
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }

  [[nodiscard]] std::vector<ByteBuffer> take() {
    for (const std::optional<SpillFile::Extent>& extent : extents_) {
      ByteBuffer& buffer = buffers_.emplace_back();
      if (extent) file_->read(*extent, buffer);
    }
    return std::move(buffers_);
  }

 private:
  std::size_t rows_;
  std::vector<ByteBuffer> buffers_;
  SpillFile* file_;
  std::vector<std::optional<SpillFile::Extent>> extents_;  ///< unset for a buffer that its column does not have
};

struct ArrowTable {
  TableLayout layout;
  std::vector<std::size_t> columns;  ///< the layout's column for each field
  std::vector<ArrowForm> forms;
  std::vector<std::size_t> open_fields;  ///< encoded as text until the values have settled their form
  std::vector<ValueFacts> facts;         ///< for each of those
  std::deque<WaitingBatch> waiting;
  /// The table's part of `RowBatch::bytes`. The buffer after it has the batch's facts.
  std::size_t first_buffer = 0;
  std::size_t buffer_count = 0;

  [[nodiscard]] const ColumnLayout& column(std::size_t field) const { return layout.columns[columns[field]]; }
  [[nodiscard]] CellColumn cells(const TableRows& rows, std::size_t field) const {
    return {&rows.cells[columns[field]], rows.width, rows.size()};
  }
};

class ArrowSink final : public TableSink {
 public:
  ArrowSink(std::vector<TableLayout> layouts, std::unique_ptr<ArrowReceiver> receiver, ArrowOptions options)
      : receiver_(std::move(receiver)), options_(std::move(options)), file_(options_.temp_dir.value_or("")) {
    for (TableLayout& layout : layouts) add_table(std::move(layout));
  }

  void encode(RowBatch& batch) const override {
    batch.bytes.resize(buffer_count_);
    for (std::size_t index = 0; index < tables_.size(); ++index) {
      if (batch.tables[index].size() == 0) continue;
      flag_misfits(batch, index);
      encode_table(tables_[index], batch.tables[index], std::span(batch.bytes).subspan(tables_[index].first_buffer));
    }
  }

  void write(RowBatch& batch) override {
    for (std::size_t index = 0; index < tables_.size(); ++index) {
      ArrowTable& table = tables_[index];
      const std::size_t rows = batch.tables[index].size();
      if (rows == 0) continue;
      const std::span buffers = std::span(batch.bytes).subspan(table.first_buffer, table.buffer_count);
      if (table.open_fields.empty()) {
        receiver_->take(index, export_batch(rows, buffers));
        continue;
      }
      const auto* facts = reinterpret_cast<ValueFacts*>(batch.bytes[table.first_buffer + table.buffer_count].data());
      for (ValueFacts& known : table.facts) known.add(*facts++);
      table.waiting.emplace_back(rows, buffers, options_.temp_dir ? &file_ : nullptr);
    }
  }

  void commit() override {
    for (std::size_t index = 0; index < tables_.size(); ++index) {
      if (!tables_[index].open_fields.empty()) release_waiting(index);
    }
    receiver_->finish();
  }

 private:
  void add_table(TableLayout layout) {
    ArrowTable& table = tables_.emplace_back();
    table.layout = std::move(layout);
    for (std::size_t index = 0; index < table.layout.columns.size(); ++index) {
      const ColumnLayout& column = table.layout.columns[index];
      if (column.name == "_") continue;
      ArrowForm form = fixed_form(column, options_);
      if (options_.schema == ArrowOptions::Schema::fitted && !form.type.is_verbatim() &&
          depends_on_values(column.type)) {
        table.open_fields.push_back(table.forms.size());
        form.type = {};
      }
      table.buffer_count += buffers_per_column * (form.has_spellings ? 2 : 1);
      table.columns.push_back(index);
      table.forms.push_back(std::move(form));
    }
    table.facts.resize(table.open_fields.size());
    table.first_buffer = buffer_count_;
    buffer_count_ += table.buffer_count + 1;
    if (table.open_fields.empty()) receiver_->begin(tables_.size() - 1, table.layout.name, export_schema(table.forms));
  }

  void flag_misfits(RowBatch& batch, std::size_t index) const {
    const ArrowTable& table = tables_[index];
    const TableRows& rows = batch.tables[index];
    std::vector<std::size_t> doubtful;
    for (std::size_t field = 0; field < table.forms.size(); ++field) {
      const Type& type = table.forms[field].type;
      if (type.kind == TypeKind::decimal || type.is_temporal()) doubtful.push_back(field);
    }
    for (std::size_t row = 0; row < rows.size() && !doubtful.empty(); ++row) {
      for (const std::size_t field : doubtful) {
        const Cell cell = table.cells(rows, field)[row];
        std::optional<Misfit> misfit = cell.is_null() ? std::nullopt : table.forms[field].misfit(cell.text());
        if (!misfit) continue;
        batch.flaws.push_back({index, row,
                               BadRow{{batch.source, rows.lines[row]},
                                      table.layout.name,
                                      table.forms[field].name,
                                      std::move(misfit->reason),
                                      std::move(misfit->hint),
                                      std::string(cell.text())}});
        break;
      }
    }
  }

  static void encode_table(const ArrowTable& table, const TableRows& rows, std::span<ByteBuffer> buffers) {
    std::size_t next_spelling = table.forms.size();
    for (std::size_t field = 0; field < table.forms.size(); ++field) {
      const ArrowForm& form = table.forms[field];
      encode_column(table.cells(rows, field), form.type, buffers_of(buffers, field));
      if (form.has_spellings) encode_spellings(table.cells(rows, field), form, buffers_of(buffers, next_spelling++));
    }
    char* room = buffers[table.buffer_count].reserve(table.open_fields.size() * sizeof(ValueFacts));
    for (const std::size_t field : table.open_fields) {
      (new (room) ValueFacts)->add(table.column(field).type.kind, table.cells(rows, field));
      room += sizeof(ValueFacts);
    }
  }

  void release_waiting(std::size_t index) {
    ArrowTable& table = tables_[index];
    for (std::size_t open = 0; open < table.open_fields.size(); ++open) {
      table.forms[table.open_fields[open]] = table.facts[open].fitted_form(table.column(table.open_fields[open]));
    }
    receiver_->begin(index, table.layout.name, export_schema(table.forms));
    for (; !table.waiting.empty(); table.waiting.pop_front()) {
      stop_if_cancelled(options_.cancel);
      const std::size_t rows = table.waiting.front().rows();
      std::vector<ByteBuffer> buffers = table.waiting.front().take();
      for (const std::size_t field : table.open_fields) settle(buffers, rows, field, table.forms[field]);
      receiver_->take(index, export_batch(rows, buffers));
    }
  }

  static void settle(std::vector<ByteBuffer>& buffers, std::size_t rows, std::size_t field, const ArrowForm& form) {
    std::array<ByteBuffer, buffers_per_column> as_text;
    std::ranges::move(buffers_of(buffers, field), as_text.begin());
    const std::vector<Cell> cells = text_cells(as_text, rows);
    encode_column({cells.data(), 1, rows}, form.type, buffers_of(buffers, field));
    if (!form.has_spellings) return;
    buffers.resize(buffers.size() + buffers_per_column);
    encode_spellings({cells.data(), 1, rows}, form, std::span(buffers).last<buffers_per_column>());
  }

  std::unique_ptr<ArrowReceiver> receiver_;
  ArrowOptions options_;
  SpillFile file_;
  std::deque<ArrowTable> tables_;
  std::size_t buffer_count_ = 0;
};

}  // namespace

std::unique_ptr<TableSink> arrow_sink(std::vector<TableLayout> layouts, std::unique_ptr<ArrowReceiver> receiver,
                                      ArrowOptions options) {
  return std::make_unique<ArrowSink>(std::move(layouts), std::move(receiver), std::move(options));
}

}  // namespace xmlmap
