#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "model/mapping.hpp"

namespace xmlmap {

/// Lines of cells, whose columns are to be aligned.
using Outline = std::vector<std::vector<std::string>>;

/// A line for each node: its step, and what its directives make of it.
[[nodiscard]] Outline outline_tree(const Mapping& mapping);

/// For each table a title, a line for each column, and lines for the work on its rows.
[[nodiscard]] Outline outline_tables(const Mapping& mapping);

/// Adds `part` to a list with commas.
inline void add_part(std::string& list, const std::string& part) { list += (list.empty() ? "" : ", ") + part; }

/// An expression as a part of a line.
[[nodiscard]] inline std::string on_one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

}  // namespace xmlmap
