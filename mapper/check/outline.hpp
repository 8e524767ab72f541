#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "model/mapping.hpp"

namespace xmlmap {

/// Lines of cells, whose columns are to be aligned.
using Outline = std::vector<std::vector<std::string>>;

/// A title and its aligned lines, or nothing if there are none. A line's last cell is no part of a column, so a long
/// one moves nothing.
[[nodiscard]] std::string section(std::string_view title, const Outline& outline);

/// The sections on the tables, the assertions and the rules.
[[nodiscard]] std::string work_sections(const Mapping& mapping);

/// A line for each node: its step, and what its directives make of it.
[[nodiscard]] Outline outline_tree(const Mapping& mapping);

/// For each table a title, a line for each column, and lines for the work on its rows.
[[nodiscard]] Outline outline_tables(const Mapping& mapping);

/// The tables that flatten writes, as files hold them.
[[nodiscard]] std::vector<TableShape> written_shapes(const Mapping& mapping);

/// What the directives of `node` make of it, but for its columns.
[[nodiscard]] std::string describe_node(const Node& node, const Mapping& mapping);

/// How `field` gets its value from its node; empty if it is simply the text.
[[nodiscard]] std::string describe_field(const Field& field);

/// What part a column has in its table's keys, where its value comes from, and how a file spells it.
[[nodiscard]] std::string describe_column(const TableShape& shape, std::size_t index, const Mapping& mapping);

/// Adds `part` to a list with commas.
inline void add_part(std::string& list, const std::string& part) {
  list += (list.empty() || part.empty() ? "" : ", ") + part;
}

/// An expression as a part of a line.
[[nodiscard]] inline std::string on_one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

}  // namespace xmlmap
