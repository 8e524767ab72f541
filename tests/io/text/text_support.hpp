#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/text.hpp"
#include "model/error.hpp"
#include "model/layout.hpp"

namespace xmlmap::test {

struct TextRow {
  std::size_t table = 0;
  std::vector<std::optional<std::string>> cells;

  friend bool operator==(const TextRow&, const TextRow&) = default;
};

/// The layouts of a mapping's tables.
[[nodiscard]] std::vector<TableLayout> text_layouts(const std::string& yaml);
/// The one table `r`, with columns such as "a, b integer". `more` is the rest of the mapping.
[[nodiscard]] std::vector<TableLayout> text_table(std::string_view columns, const std::string& more = {});

struct TextRead {
  std::vector<TextRow> rows;
  std::vector<std::uint64_t> lines;
  std::vector<BadRow> bad;
  std::vector<std::string> notes;
  /// A line for each row: cells between `|`, null as `~`, after the table's name if there are several.
  std::string shown;
};
/// Reads `text` as in.txt.
[[nodiscard]] TextRead read_text(const std::vector<TableLayout>& layouts, std::string_view text,
                                 const TextOptions& options = {});

struct TextWritten {
  std::string text;
  std::vector<BadRow> bad;
};
/// Writes the rows that fit. The line of a row is its number.
[[nodiscard]] TextWritten write_text(const std::vector<TableLayout>& layouts, const std::vector<TextRow>& rows,
                                     std::size_t batch_rows = 1000);

/// Reads `text`, and writes its rows again.
[[nodiscard]] std::string rewrite_text(const std::vector<TableLayout>& layouts, std::string_view text);

}  // namespace xmlmap::test
