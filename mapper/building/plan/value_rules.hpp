#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mapper/building/plan/plan.hpp"

namespace xmlmap::building {

/// What the mapping demands of some fields of a row. Values are in an array by slot.
class ValueRules {
 public:
  ValueRules() = default;
  /// `level` is that of the row's own record.
  ValueRules(const Plan& plan, const Level& level, std::span<const FieldId> fields);

  [[nodiscard]] bool empty() const { return filled_.empty() && checked_.empty() && branches_.empty(); }
  /// Applies `$trim` and `$default`.
  void fill(Cell* values) const;
  /// Finds the first value that cannot be written, if any; the result has no place.
  [[nodiscard]] std::optional<BadRow> check(const Cell* values) const;

 private:
  struct Filled {
    FieldId field = 0;
    bool trim = false;
    Cell fallback;
  };
  struct Checked {
    FieldId field = 0;
    const Item* item = nullptr;
  };
  [[nodiscard]] std::optional<BadRow> check_namespace(FieldId field, Cell uri) const;
  [[nodiscard]] std::optional<BadRow> check_name(const Checked& rule, const Cell* values) const;
  [[nodiscard]] std::optional<BadRow> check_markup(const Checked& rule, std::string_view markup) const;
  [[nodiscard]] std::optional<BadRow> check_choices(const Cell* values) const;
  [[nodiscard]] bool is_filled(const Item& item, const Cell* values) const;
  [[nodiscard]] BadRow fault(FieldId field, std::string_view data, std::string reason, std::string hint) const;

  const Plan* plan_ = nullptr;
  const Level* level_ = nullptr;
  Arena arena_;
  std::vector<Filled> filled_;
  std::vector<Checked> checked_;
  std::vector<const Item*> branches_;  ///< the items with these fields that have rivals
};

/// The first of `slots` with a character that XML cannot hold, as a bad row of `level`'s table.
[[nodiscard]] std::optional<BadRow> find_unwritable(const Plan& plan, const Level& level, std::span<const Slot> slots,
                                                    const Cell* values);

/// The values of a `$many: join` column, one after the other.
class ListPieces {
 public:
  ListPieces(Cell list, const Field& field) : rest_(list), separator_(field.separator), trims_(field.trim) {}
  /// Null at the end.
  [[nodiscard]] Cell next();

 private:
  Cell rest_;
  std::string_view separator_;
  bool trims_;
};

/// The first `count` packed cells as a line of CSV, for the rejects file.
[[nodiscard]] std::string shown_cells(const char* packed, std::size_t count);

}  // namespace xmlmap::building
