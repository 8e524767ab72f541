#pragma once

#include <cstddef>
#include <string>

#include "studio/server/files/first_lines.hpp"

// The engine finds a file's layout by the mapping's columns and codes. Until there are some, these go by its look. They
// only propose: the user sees the result, and can choose another.

namespace xmlmap::studio {

struct FileLayout {
  enum class Kind {
    header,   ///< delimited, under a line of names
    plain,    ///< delimited, with no such line
    records,  ///< delimited, with a record code first
    fixed,
  };
  Kind kind = Kind::header;
  std::size_t header = 0;      ///< an index into the lines
  std::size_t code_width = 0;  ///< in fixed width; 0 if lines start with no record code

  [[nodiscard]] bool has_codes() const { return kind == Kind::fixed ? code_width > 0 : kind == Kind::records; }
};

/// The one that splits the most lines.
[[nodiscard]] std::string guess_delimiter(const TextInput& input, const TextFormat& text, char usual);
/// The first line that is as wide as the table, which titles are not.
[[nodiscard]] std::size_t guess_header(const Lines& lines);
[[nodiscard]] FileLayout guess_layout(const Lines& lines);

}  // namespace xmlmap::studio
