#pragma once

#include <charconv>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "io/bytes.hpp"
#include "io/rows.hpp"
#include "mapper/matching/plan/plan.hpp"
#include "mapper/matching/stack.hpp"
#include "mapper/spill/packing.hpp"

namespace xmlmap {
class JoinedRows;
}

namespace xmlmap::flattening {

struct Bookmark;

/// What becomes of a row. Any fate but `live` takes the rows inside it along.
enum class Fate : std::uint8_t {
  live,
  filtered,  ///< its own table's `where` left it out; the loop's other outputs may have it
  left_out,  ///< past the limit, or inside a row that is left out or filtered
  taken,     ///< inside a rejected row
  rejected,
  absent,  ///< a condition that does not hold, or inside one; it never was a row, and gets no number
};

/// True if some output may still have the row.
[[nodiscard]] inline bool is_available(Fate fate) { return fate == Fate::live || fate == Fate::filtered; }

/// Cells that stand for something else until a block is completed. They are told by their address.
namespace marks {
inline constexpr char bytes[2 + padding] = {};
/// Matched, but null.
inline const Cell null = Cell::padded({bytes, bytes});
/// Has the value of its `RowLevel::Alias`.
inline const Cell alias = Cell::padded({bytes + 1, bytes + 1});

[[nodiscard]] inline bool is_mark(Cell cell) { return cell.data() == bytes || cell.data() == bytes + 1; }
}  // namespace marks

/// A copy that lies in `arena`, or the same mark.
[[nodiscard]] inline Cell owned(Cell cell, Arena& arena) { return marks::is_mark(cell) ? cell : arena.copy(cell); }

[[nodiscard]] inline Cell number_cell(std::uint64_t number, Arena& arena) {
  constexpr std::size_t most_digits = 20;
  char* digits = arena.reserve(most_digits);
  return arena.keep(std::to_chars(digits, digits + most_digits, number).ptr - digits);
}

/// One occurrence of a level.
struct Row {
  static constexpr std::uint32_t none = UINT32_MAX;

  const RowLevel* level = nullptr;
  std::uint64_t line = 0;
  std::uint64_t number = 0;     ///< its generated key
  std::uint32_t parent = none;  ///< the row around it
  std::uint32_t first_cell = 0;
  Fate fate = Fate::live;
  bool is_output = true;          ///< false for a copy of a row that another block gives out
  bool is_blank = false;          ///< made by `$keep-parent`
  bool is_counted = false;        ///< some total or number rests on its being written
  bool follows_document = false;  ///< a document's row, after another of the same file
};

/// A row that is open across blocks. Each of them has a copy, which is brought up to date before it is finished.
struct SharedRow {
  const RowLevel* level = nullptr;
  std::vector<Cell> cells;
  Arena arena;
  std::uint64_t number = 0;
  Fate fate = Fate::live;
  bool is_spoilt = false;  ///< `$whole`, with a bad row inside
  std::optional<BadRow> fault;
  bool has_ended = false;
  std::size_t passes = 0;     ///< how many `GroupPass`es have seen its end
  bool is_overtaken = false;  ///< another row of its loop and parent has started inside it
  /// For a row that reaches beyond the part being read: the row as it is in the end.
  std::shared_ptr<const SharedRow> outcome;

  void unpack_cells(Unpacker& unpacker);
};

/// The rows of a stretch of input, in the order of their start tags, after copies of the rows that were open at its
/// start. So it holds all that its rows carry, and any thread can finish it.
struct RowBlock {
  Stack<Row> rows;
  Stack<Cell> cells;
  std::uint32_t inherited = 0;  ///< how many rows started before it
  bool has_marks = false;

  struct Link {
    std::uint32_t row = 0;
    std::shared_ptr<SharedRow> shared;
    bool goes_on = true;  ///< it is still open at the block's end
  };
  std::vector<Link> links;

  struct Fault {
    std::uint32_t row = 0;
    BadRow bad;
  };
  std::vector<Fault> faults;

  /// By plan node: 1 if it matched, and `only_named` if its predicates refused an element. May be empty.
  std::vector<std::uint32_t> matched;
  static constexpr std::uint32_t only_named = 2;
  Arena arena;
  std::shared_ptr<Bookmark> bookmark;             ///< at its end
  std::shared_ptr<const JoinedRows> joined_rows;  ///< of its documents

  // The results of finishing it.
  RowBatch batch;
  std::vector<BadRow> rejects;
  std::uint64_t taken_with_rejects = 0;

  [[nodiscard]] Cell* cells_of(std::uint32_t row) { return cells.begin() + rows[row].first_cell; }
  /// The nearest row of `level` at or around `row`, else `Row::none`.
  [[nodiscard]] std::uint32_t row_around(std::uint32_t row, const RowLevel* level) const {
    while (row != Row::none && rows[row].level != level) row = rows[row].parent;
    return row;
  }
  [[nodiscard]] Cell cell_at(std::uint32_t row, Location location) const {
    const std::uint32_t owner = row_around(row, location.level);
    return owner == Row::none ? Cell() : cells[rows[owner].first_cell + location.slot];
  }
  /// The document and line of a row.
  [[nodiscard]] Place place_of(std::uint32_t row) const;

  void clear();
  /// Drops the rows from `row` on, with their faults.
  void truncate(std::uint32_t row);
  /// Copies the cells from `first_cell` on into its own arena, so that they outlive the input.
  void own_cells(std::size_t first_cell = 0);
  /// Adds the rows of the block that comes next, joining its copies of open rows with those here.
  void absorb(const RowBlock& next);
  void add_matched(const RowBlock& other);

  /// Writes the rows, cells and faults.
  void pack(ByteBuffer& bytes) const;
  /// Restores them from what `pack` wrote, which must lie in `arena`.
  void unpack(std::string_view bytes);
  [[nodiscard]] std::size_t memory() const;
};

/// Blocks that are through, kept for their memory.
class RowBlockPool {
 public:
  [[nodiscard]] std::unique_ptr<RowBlock> take();
  /// Null is ignored.
  void give(std::unique_ptr<RowBlock> block);

 private:
  std::vector<std::unique_ptr<RowBlock>> spare_;
};

}  // namespace xmlmap::flattening
