#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/limits.hpp"
#include "model/value/convert.hpp"

// What the cells of a sheet mean.

namespace xmlmap {

inline constexpr const char* calculation_hint =
    "open the workbook in a spreadsheet, have it recalculate all (Ctrl+Shift+F9 in LibreOffice), and save it";

/// What a number's format says about its value.
struct NumberStyle {
  bool has_date = false;
  bool has_time = false;
  bool is_duration = false;       ///< as in [h]:mm, whose hours go on past a day
  std::uint8_t whole_digits = 0;  ///< at least, as in 00000
  std::uint8_t places = 0;        ///< at least, as in 0.00

  [[nodiscard]] static NumberStyle of_code(std::string_view code);
  [[nodiscard]] static NumberStyle built_in(std::size_t id);
};

/// A cell as the sheet has it.
struct SheetCell {
  enum class Kind : char { text, number, boolean, iso_moment, error, uncalculated };
  struct Head {
    Kind kind = Kind::text;
    NumberStyle style;
  };
  Head head;
  std::string_view text;

  /// As bytes, to wait in a spool.
  [[nodiscard]] Cell packed(Arena& arena) const;
  [[nodiscard]] static SheetCell unpacked(Cell cell);
};

/// The text of a cell that is not text itself, as a program would write it for a column of `type`; or why there is
/// none.
struct SheetValue {
  Cell cell;
  std::optional<Misfit> misfit;
};
[[nodiscard]] SheetValue value_of(const SheetCell& cell, const Type& type, bool counts_from_1904, Arena& arena);

/// Gathers the pieces of one cell's text, up to the limit on a value.
struct CellText {
  CellText(const std::string& workbook, const Limits& limits) : name(workbook), longest(limits.value_bytes) {}
  void append(std::string_view piece);

  const std::string& name;
  std::size_t longest;
  std::string value;
};

}  // namespace xmlmap
