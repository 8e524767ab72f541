#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "io/arrow/arrow.hpp"
#include "io/database/connection.hpp"
#include "model/value/convert.hpp"

// Which Arrow type a column gets.

namespace xmlmap {

inline constexpr std::size_t arrow_decimal_digits = 38;
/// The scale of a decimal that states none, in a fixed schema. It is Spark's too, and is read without trailing zeros.
inline constexpr int arrow_usual_places = 18;
inline constexpr std::string_view spelling_suffix = "$written";

/// One column of some rows.
struct CellColumn {
  const Cell* first = nullptr;
  std::size_t stride = 1;
  std::size_t size = 0;

  Cell operator[](std::size_t row) const { return first[row * stride]; }
};

struct ArrowForm : StoredColumn {
  bool has_spellings = false;  ///< NAME$written goes with it

  /// As the C interface spells the type.
  [[nodiscard]] std::string format() const;
  /// Why this form would lose a part of the value, if it would.
  [[nodiscard]] std::optional<Misfit> misfit(std::string_view plain) const;
  /// True if the value would come back in another spelling.
  [[nodiscard]] bool respells(Cell plain, Arena& arena) const;
};

/// True if the type does not settle the form.
[[nodiscard]] inline bool depends_on_values(const Type& type) {
  return type.is_temporal() || (type.kind == TypeKind::decimal && !type.places);
}

[[nodiscard]] ArrowForm fixed_form(const ColumnLayout& column, const ArrowOptions& options);

/// What the values of such a column ask of its form.
struct ValueFacts {
  std::size_t fewest_places = SIZE_MAX;
  std::size_t most_places = 0;
  std::size_t most_whole_digits = 0;
  bool has_zone = false;
  bool lacks_zone = false;
  bool is_respelt = false;
  bool is_unfit = false;

  void add(TypeKind kind, CellColumn cells);
  void add(const ValueFacts& others);
  /// Text, if no type of Arrow's holds the values.
  [[nodiscard]] ArrowForm fitted_form(const ColumnLayout& column) const;
};

}  // namespace xmlmap
