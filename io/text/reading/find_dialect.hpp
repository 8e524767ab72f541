#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/text/file_format.hpp"
#include "io/text/reading/header.hpp"
#include "io/text/reading/text_input.hpp"

// What the mapping leaves unstated, found from the head of a file and the names or codes that it must have.

namespace xmlmap {

struct FoundHeader {
  HeaderMatch match;
  FoundDialect dialect;
  std::uint64_t line = 1;
  std::size_t start = 0;        ///< its offset
  std::size_t end = 0;          ///< the offset of the line after it
  std::size_t lines_above = 0;  ///< other than comments
};

/// The stated delimiter alone, or else the usual one and then the other common ones.
[[nodiscard]] std::vector<std::string> delimiters_to_try(const TextFormat& text, char usual);

/// The first line that holds the table's columns; with no columns, the first line that is not blank.
/// Throws if there is none.
[[nodiscard]] FoundHeader find_header(const TextInput& input, const TableLayout& layout, char usual_delimiter);

/// The format of a file with no header. Another delimiter is taken only if no line fits with the usual one. Fixed-width
/// records of one width may come with no line ends.
[[nodiscard]] FileFormat find_format(const TextInput& input, std::vector<TableLayout> layouts, char usual_delimiter);

}  // namespace xmlmap
