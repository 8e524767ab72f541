#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "mapper/rows/groups/group_evaluator.hpp"
#include "model/control_records.hpp"

namespace xmlmap {

/// Follows the lines of a multi-record file in order, for a writer or a reader: which rows are open, what their totals
/// are, and whether the control records that they have agree. The document is open from the start. One thread.
class OpenLines {
 public:
  /// What one table of a batch is.
  struct RecordType {
    std::optional<ScopeId> scope;  ///< unset for a header, a trailer, and a further output of a loop
    const ControlRecord* control = nullptr;
    std::vector<std::pair<std::size_t, ValueReader>> retyped;  ///< columns that build reads as another type
    bool is_leaf = false;                                      ///< no other line can belong to its rows
  };
  /// A control record as the file has it.
  struct HeldRecord {
    std::size_t table = 0;
    Place place;
    std::vector<Cell> cells;
  };
  struct Row {
    ScopeId scope = document_scope;
    Place place;
    bool is_unsure = false;  ///< it has a line that could not be read, so its totals mean nothing
    std::vector<HeldRecord> held;
    Arena arena;
  };

  /// Appends the layouts of the headers and trailers to `layouts`.
  OpenLines(const ControlRecords& controls, std::vector<TableLayout>& layouts, const RunOptions& options);

  [[nodiscard]] const std::vector<RecordType>& types() const { return types_; }
  [[nodiscard]] const Mapping& file() const { return file_; }
  /// The tables of the headers or trailers that each occurrence of `scope` has.
  [[nodiscard]] std::span<const std::size_t> controls_of(ScopeId scope) const { return controls_of_[scope]; }
  [[nodiscard]] bool needs_totals(std::size_t table) const;

  [[nodiscard]] bool empty() const { return depth_ == 0; }
  [[nodiscard]] Row& top() { return rows_[depth_ - 1]; }
  [[nodiscard]] bool is_open(ScopeId scope) const;
  void mark_unsure();

  /// Opens a row inside the innermost one, which must be its parent. A leaf is closed at once.
  void open(std::size_t table, std::span<const Cell> cells, const std::string& source, std::uint64_t line);
  /// Keeps a control record of the innermost row for `close` to compare.
  void hold(std::size_t table, std::span<const Cell> cells, Place place);
  /// Works out the totals of the innermost row, once all its lines have come.
  void total();
  /// The cells of a control record of the innermost row; they last until it is closed.
  [[nodiscard]] std::span<const Cell> compute(std::size_t table);
  /// After `total`. Throws a data error if a record that it holds disagrees.
  void close();

 private:
  void total_at(const std::string& source, std::uint64_t line, bool is_unsure);
  void compare(const HeldRecord& held);

  const Mapping& file_;
  RowPrograms programs_;
  GroupPlan plan_;
  GroupEvaluator evaluator_;
  RowPrograms::Runner runner_;
  std::vector<RecordType> types_;
  std::vector<std::vector<std::size_t>> controls_of_;
  std::deque<Row> rows_;  ///< those past `depth_` wait to be used again
  std::size_t depth_ = 0;
  Arena leaf_arena_;
  std::vector<Cell> inputs_;
  std::vector<Cell> computed_;
  RowPrograms::Result result_;
};

}  // namespace xmlmap
