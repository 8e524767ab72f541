#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "io/xml/events.hpp"
#include "mapper/matching/block.hpp"

namespace xmlmap::flattening {

/// Thrown when a thread that started on a guess meets something that needs the rows or counts from before its start.
struct NeedsContext : std::exception {};

/// Opens, fills and ends the rows of a block. Open rows are known by handles, which form a stack and stay valid when
/// one block follows another. One thread at a time.
class RowBuilder {
 public:
  using Handle = std::uint32_t;
  static constexpr Handle no_handle = UINT32_MAX;

  /// What another thread must know of one handle to go on from here.
  struct Shape {
    const RowLevel* level = nullptr;  ///< null while an unnamed loop has no row
    Handle parent = no_handle;
    friend bool operator==(const Shape&, const Shape&) = default;
  };

  /// Forgets all open rows, and builds into `block`.
  void start(RowBlock& block);
  /// The same inside rows that another builder has open. Giving them a value throws `NeedsContext`.
  void start_inside(RowBlock& block, std::span<const Shape> around);
  [[nodiscard]] std::vector<Shape> shapes() const;

  /// Leaves the block, linking it to the rows that are open. `output_at_start` tells, by level, whether such a row
  /// comes out with the block in which it starts rather than the one in which it ends.
  void suspend(const std::vector<bool>& output_at_start);
  /// Goes on in a new block.
  void resume(RowBlock& block);
  /// While suspended: links a block that was built inside the open rows, and takes over its flags.
  void adopt(RowBlock& block);

  /// While suspended. After `unpack`, which follows `start`, the builder is suspended too.
  void pack(Packer& packer) const;
  void unpack(Unpacker& unpacker, const Plan& plan);

  [[nodiscard]] RowBlock& block() { return *block_; }

  /// A handle with no row yet.
  [[gnu::always_inline]] Handle push() {
    open_.push().level = nullptr;
    return open_.size() - 1;
  }
  void pop() { open_.pop(); }
  [[nodiscard]] Handle handles() const { return open_.size(); }
  [[nodiscard]] bool has_row(Handle handle) const { return open_[handle].level != nullptr; }
  [[nodiscard]] Handle innermost() const;
  /// Of a handle that has a row.
  [[nodiscard]] const RowLevel& level_of(Handle handle) const { return *open_[handle].level; }
  [[nodiscard]] Handle parent_of(Handle handle) const { return open_[handle].parent; }
  [[nodiscard]] std::uint32_t row_of(Handle handle) const { return open_[handle].row; }

  [[gnu::always_inline]] void open(Handle handle, const RowLevel& level, Handle parent, std::uint64_t line) {
    RowBlock& block = *block_;
    const std::uint32_t first_cell = block.cells.size();
    const std::uint32_t row_around = parent == no_handle ? Row::none : open_[parent].row;
    open_[handle] = {.level = &level, .row = block.rows.size(), .first_cell = first_cell, .parent = parent};
    block.rows.push() = {.level = &level, .line = line, .parent = row_around, .first_cell = first_cell};
    // Four cells at a time, since a call to memset would cost more than these few stores.
    Cell* cell = block.cells.extend(level.width, 4);
    do {
      std::fill_n(cell, 4, Cell());
    } while ((cell += 4) < block.cells.end());
  }

  /// `holds` is false for a condition that fails whatever its tests say.
  void close(Handle handle, bool holds = true) {
    Open& entry = open_[handle];
    if (!entry.level->ends_plainly || entry.has_extras) close_slowly(handle, holds);
    entry.level = nullptr;
  }
  [[nodiscard]] bool passes_tests(Handle condition) const;

  /// Stores the text of a match, by the slot's type and `$many`. A misfit makes the row bad.
  [[gnu::always_inline]] void take(Handle handle, const Slot& slot, Cell text, const XmlPosition& position) {
    Cell& cell = cell_of(handle, slot);
    if (cell.is_null() && slot.is_verbatim) [[likely]] {
      cell = text;
    } else {
      convert(handle, slot, text, position);
    }
  }
  /// Stores a value that is in plain form, or one of `marks`.
  void store(Handle handle, const Slot& slot, Cell value, std::uint64_t line);
  /// Makes the row bad, unless it is already.
  void fault(Handle handle, std::string column, Misfit misfit, std::uint64_t line);

  /// True once the document has had a match for the slot, if only a nil one.
  [[nodiscard]] bool is_matched(Handle handle, const Slot& slot) const {
    return slot.is_settled_by(block_->cells[index_of(handle, slot)]);
  }
  /// The slot's value so far, or else its `$default`. A value that does not fit the slot's type is there as written.
  [[nodiscard]] Cell value_of(Handle handle, const Slot& slot) const {
    const Cell cell = block_->cells[index_of(handle, slot)];
    return cell.is_null() || marks::is_mark(cell) ? slot.default_value : cell;
  }
  [[nodiscard]] std::uint64_t line_of(Handle handle) const { return block_->rows[open_[handle].row].line; }
  /// False as long as every value has fitted its slot.
  [[nodiscard]] bool has_had_fault() const { return has_had_fault_; }
  /// Where a cell is in `block().cells`.
  [[nodiscard]] std::uint32_t index_of(Handle handle, const Slot& slot) const {
    return open_[handle].first_cell + slot.index;
  }

 private:
  struct Open {
    const RowLevel* level = nullptr;
    std::uint32_t row = 0;
    std::uint32_t first_cell = 0;
    Handle parent = no_handle;
    bool has_extras = false;
  };
  /// What few rows need, kept apart so that the others are cheap to open.
  struct Extras {
    std::shared_ptr<SharedRow> shared;
    std::uint64_t line = 0;
    bool is_output_at_end = false;
    std::optional<BadRow> fault;
    std::map<std::uint32_t, std::string> joined;  ///< by slot
  };

  Cell& cell_of(Handle handle, const Slot& slot) { return block_->cells[index_of(handle, slot)]; }
  Extras& extras_of(Handle handle);
  void convert(Handle handle, const Slot& slot, Cell text, const XmlPosition& position);
  void convert_slowly(Handle handle, const Slot& slot, Cell text, const XmlPosition& position);
  void store_again(Handle handle, const Slot& slot, Cell value, std::uint64_t line);
  void check_agreement(Handle handle, const Slot& slot, Cell value, std::uint64_t line);
  void close_slowly(Handle handle, bool holds);
  void add_blank_rows(Handle handle);
  void pass_on(Handle handle);
  void save(Handle handle);

  RowBlock* block_ = nullptr;
  Stack<Open> open_;
  std::vector<Extras> extras_;  ///< by handle
  Handle foreign_ = 0;          ///< the handles below this one belong to another builder
  bool has_had_fault_ = false;
};

}  // namespace xmlmap::flattening
