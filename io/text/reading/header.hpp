#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/error.hpp"
#include "model/layout.hpp"

// How a table's columns are found among the headings of a text file, a sheet or a database table.

namespace xmlmap {

/// A header is looked for in this many lines from the top.
inline constexpr std::size_t header_search_lines = 100;

struct HeaderMatch {
  std::vector<std::string> headings;
  /// For each column, its place among the headings. Unset for "_" and for a column that is not there.
  std::vector<std::optional<std::size_t>> positions;
  std::size_t found = 0;             ///< how many positions are set
  std::vector<std::string> missing;  ///< columns that are not there and not optional
  std::vector<std::string> twice;    ///< columns that several headings fit equally well

  /// True if these headings are the table's header. `check` may still refuse them.
  [[nodiscard]] bool is_header() const { return missing.empty() && found > 0; }
  /// Throws an error that names the columns that are missing or stand twice, and the headings that come near.
  void check(const Place& place) const;
  /// For the summary: the headings that no column takes, if there are any.
  [[nodiscard]] std::optional<std::string> note(const std::string& source) const;
};

/// A heading fits a column in any letter case, trimmed, with a space counting as `_`. The exact spelling wins.
[[nodiscard]] HeaderMatch match_header(std::span<const ColumnLayout> columns, std::vector<std::string> headings);

}  // namespace xmlmap
