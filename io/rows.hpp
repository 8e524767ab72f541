#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/bytes.hpp"
#include "io/tally.hpp"
#include "model/error.hpp"
#include "model/value/cell.hpp"

namespace xmlmap {

/// Some rows of one table, one after the other, with the cells of each in the order of the table's layout.
struct TableRows {
  std::size_t width = 0;
  std::vector<Cell> cells;
  std::vector<std::uint64_t> lines;  ///< where each row starts in its source
  /// If the rows come from several files: each change of file, with the first row after it.
  std::vector<std::pair<std::size_t, std::string>> later_sources;
  /// Which `cells` are null because their row does not mention an optional column, as JSON may not. In order.
  std::vector<std::size_t> omitted;

  [[nodiscard]] std::size_t size() const { return lines.size(); }
  [[nodiscard]] std::span<const Cell> row(std::size_t index) const { return {cells.data() + index * width, width}; }
};

/// Rows on their way between a source or sink and the mapper. A batch is refilled again and again, keeping its memory.
/// Cells are in plain form, and last until it is.
struct RowBatch {
  /// A row that does not fit. It keeps its place among the rows, with the cells that could be read, so that it can
  /// take its children with it. A line of no known table has no row.
  struct Flaw {
    static constexpr std::size_t no_row = SIZE_MAX;
    std::size_t table = 0;
    std::size_t row = no_row;
    BadRow bad;
  };

  std::string source;             ///< the file that the rows came from, up to `later_sources`
  std::vector<TableRows> tables;  ///< one for each layout that the source or sink was opened with
  /// From flatten: the stretch of the batch that comes from one input.
  struct InputPart {
    InputTally tally;                 ///< of this stretch
    bool starts_input = false;        ///< else it goes on with the input before it
    std::vector<std::uint32_t> rows;  ///< by table
  };
  std::vector<InputPart> inputs;
  /// For a multi-record file, and where rows delete others: the table of each row, in file order.
  std::vector<std::uint32_t> order;
  std::vector<Flaw> flaws;  ///< in file order

  /// A value as it was found, if its cell has another: null for one that did not fit, or an attachment for its name.
  struct Unread {
    std::size_t table = 0;
    std::size_t row = 0;
    std::size_t column = 0;
    std::string text;
  };
  std::vector<Unread> unread;  ///< from a source that has no `TextDescription`

  Arena arena;
  /// For the source's or sink's own use between its two steps, such as the text of the rows.
  std::vector<ByteBuffer> bytes;
  std::uint64_t first_line = 0;

  [[nodiscard]] Place place_of(std::size_t table, std::size_t row) const;
  /// Drops the rows, and keeps the tables' widths.
  void clear();
};

/// Where build gets rows: one table, or the several tables of a multi-record file. Memory: one batch.
/// Each batch goes through `read` and then `decode`, so that threads can share the larger part of the work.
class TableSource {
 public:
  virtual ~TableSource() = default;

  /// Clears `batch` and takes the next rows, or just their bytes; false at the end. One thread at a time.
  [[nodiscard]] virtual bool read(RowBatch& batch) = 0;
  /// Completes the batch. Any thread, for different batches at once.
  virtual void decode(RowBatch& /*batch*/) const {}

  /// True promises that `padding` bytes can be read past the end of every cell, as in `RowBatch::arena`. It saves build
  /// from copying the cells of a source that the caller gave it.
  [[nodiscard]] virtual bool pads_cells() const { return false; }

  /// False for an optional column that the input lacks.
  [[nodiscard]] virtual bool has_column(std::size_t /*table*/, std::size_t /*column*/) const { return true; }
  /// Lines for the summary, once all is read: what was passed over.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }

  /// For a source whose `lines` only count its rows: where the row with that number came from. Any thread.
  [[nodiscard]] virtual std::optional<Place> place_of(std::uint64_t /*line*/) const { return std::nullopt; }

  /// How the rows of a text file are written again as they stood.
  struct TextDescription {
    std::string extension;  ///< of a file that is read in the same way, such as ".csv"
    std::string head;       ///< the lines that such a file starts with, as UTF-8
    std::string line_end = "\n";
    std::string encoding;  ///< empty for UTF-8
  };
  /// Set if the source reads text. Then `row_texts` works.
  [[nodiscard]] virtual std::optional<TextDescription> text_description() const { return std::nullopt; }
  /// The text of each record in a batch, without its line end, and the line where it starts. It needs only the first of
  /// the batch's `bytes` and its `first_line`, as `read` left them.
  [[nodiscard]] virtual std::vector<std::pair<std::uint64_t, std::string>> row_texts(const RowBatch& /*batch*/) const {
    return {};
  }

  /// Both steps at once.
  [[nodiscard]] bool next(RowBatch& batch);
};

/// Where flatten puts rows. Each batch goes through `encode` and then `write`.
/// Without `commit` the destination stays as it was, standard output aside.
class TableSink {
 public:
  virtual ~TableSink() = default;

  /// Prepares the batch. Any thread, for different batches at once. A row that the format cannot hold is added to
  /// `flaws`; the caller may then take rows out of the batch, clear the flaws and encode it again.
  virtual void encode(RowBatch& /*batch*/) const {}
  /// One thread at a time, in the order of the rows. A parent's row may come in a later batch than its children's,
  /// except in a multi-record file.
  virtual void write(RowBatch& batch) = 0;
  /// After the last `write`. A sink that finds bad rows only now rejects them here, and corrects the counts.
  virtual void settle(const RunTally& /*tally*/) {}
  /// Does as much of `commit` as can be done without a trace at the destination. It need not be called.
  virtual void prepare_commit() {}
  virtual void commit() = 0;

  /// Lines for the summary, after `prepare_commit` or `commit`.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }
  /// The highest generated key that the table holds already; new rows are numbered on from it.
  [[nodiscard]] virtual std::uint64_t last_row_number(std::size_t /*table*/) const { return 0; }
};

}  // namespace xmlmap
