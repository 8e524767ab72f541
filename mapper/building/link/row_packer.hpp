#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mapper/building/link/packed_row.hpp"
#include "mapper/building/link/routes.hpp"

namespace xmlmap::building {

/// Does all the work on the rows of one input that needs no other row: `build:`, defaults, checks, and keys.
/// One for each thread.
class RowPacker {
 public:
  /// The input's lines count from `base`, which is 0 for rows that no linker will see.
  RowPacker(const Plan& plan, std::span<const Feed> feeds, Origin base);

  /// Replaces `out` with the packed rows of `batch`, and returns the highest origin. With `take_part`, `out` is given
  /// to that and emptied whenever it has grown large, and only the rest is left in it.
  Origin pack(RowBatch& batch, ByteBuffer& out, const std::function<void(std::string_view)>& take_part = {});
  /// True if joins can make a batch too large to be packed whole.
  [[nodiscard]] static bool needs_parts(const Plan& plan);

 private:
  struct TableWork {
    const Feed* feed = nullptr;
    bool is_simple = false;  ///< its rows need nothing but packing
    std::vector<Cell> values;
    std::vector<Cell> previous_lead;
    std::vector<FieldId> origins;  ///< of the computed fields
    std::size_t next_row = 0;

    /// The program runs on the rows from `first_run` up to `end_of_run` at a time.
    std::size_t first_run = 0;
    std::size_t end_of_run = 0;
    std::vector<Cell> inputs;
    Arena computed;
    RowPrograms::Result result;
    std::size_t next_result = 0;
    std::size_t next_flaw = 0;
  };

  static void load(TableWork& table, std::span<const Cell> row);
  void run_program(TableWork& table, const TableRows& rows);
  void pack_strays(std::uint64_t up_to_line);
  void pack_next(std::size_t table_index);
  void pack_results(TableWork& table, std::size_t row);
  void pack_checked(TableWork& table, RowState state);
  [[nodiscard]] bool is_blank(const TableWork& table) const;
  void pack_row(TableWork& table, const Route& route, RowState state);
  [[nodiscard]] bool repeats_lead(TableWork& table, const Route& route) const;
  void pack_step(const TableWork& table, const Route& route, const LinkStep& step);
  void pack_amendment(const TableWork& table, const Level& level);
  void pack_key(const LinkStep& step, const Cell* values);

  const Plan& plan_;
  Origin base_;
  bool wants_hints_;
  std::size_t rows_in_a_run_ = 1 + (std::size_t{1} << 16) / plan_.programs.fan_out();
  std::vector<TableWork> tables_;
  std::optional<RowPrograms::Runner> runner_;

  const RowBatch* batch_ = nullptr;
  ByteBuffer* out_ = nullptr;
  std::size_t next_flaw_ = 0;
  Origin origin_ = 0;
  std::optional<BadRow> fault_;
  const Route* previous_route_ = nullptr;  ///< null if the row before cannot lend its lead
  std::string key_;
  std::uint32_t hint_ = 0;
};

/// Appends the bytes that stand for the values of `fields`, which are in an array by slot.
void append_identity(std::string& key, const Mapping& mapping, std::span<const FieldId> fields, const Cell* values);

/// The same for the groups between `level` and the loop or root around it.
void append_group_identities(std::string& key, const Plan& plan, const Level& level, const Cell* values);

/// The names of `fields`, and the columns among a record's packed `cells`, as the rejects file shows them.
[[nodiscard]] std::string names_of(const Mapping& mapping, std::span<const FieldId> fields);
[[nodiscard]] std::string shown_record(const Level& level, std::string_view cells);

}  // namespace xmlmap::building
