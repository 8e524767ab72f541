#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "mapper/inference/shape.hpp"

namespace xmlmap::inference {

/// The one way from the top of a survey down to the elements that are to be rows.
struct RowPath {
  std::vector<Shape*> steps;            ///< the outermost first, and the row last
  const Shape* at_any_depth = nullptr;  ///< the step, if any, that is to be written with `//`
  std::set<const Shape*> other_rows;    ///< further places of the rows, which that step takes
  std::set<const Shape*> around_other_rows;
  std::vector<std::string> notes;
};

/// Finds the elements that `pattern` names, and merges shapes until one way leads to all of them. A pattern is the end
/// of a path, or all of it after a `/`; a step is a name, `a|b`, `*` or `p:*`. Throws a usage error if none fits.
[[nodiscard]] RowPath find_rows(Shape& top, const std::string& pattern);

/// The steps from the root to the last of `shapes`, as the samples spell them.
[[nodiscard]] std::string path_text(std::span<const Shape* const> shapes);

}  // namespace xmlmap::inference
