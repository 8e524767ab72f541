#pragma once

#include <string>
#include <vector>

#include "io/rows.hpp"
#include "io/text/reading/text_input.hpp"

// The first lines of whatever holds tables, as text.

namespace xmlmap::studio {

using Line = std::vector<std::string>;
using Lines = std::vector<Line>;

/// No text has this byte.
inline constexpr const char* no_delimiter = "\x01";

/// Without comments and empty rows.
[[nodiscard]] Lines split_text(std::string_view lines, const TextFormat& text, const std::string& delimiter);
[[nodiscard]] Lines split_head(const TextInput& input, const TextFormat& text, const std::string& delimiter);
/// Likewise, but each is one field.
[[nodiscard]] Lines unsplit_head(const TextInput& input, const TextFormat& text);

/// For each of the source's tables, the first rows of its first batch.
[[nodiscard]] std::vector<Lines> first_rows(TableSource& source, std::size_t tables);

/// A workbook's sheet from its top, or a database's table under its column names.
struct Sheet {
  std::string name;
  Lines lines;
};
[[nodiscard]] std::vector<Sheet> sheets_of_workbook(const std::string& file);
[[nodiscard]] std::vector<Sheet> tables_of_database(const std::string& file);

}  // namespace xmlmap::studio
