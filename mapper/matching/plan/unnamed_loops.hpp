#pragma once

#include <cstddef>

#include "model/step.hpp"

// The one rule for where a row of a `$sequence` or `$choice` ends, since no tag says so.

namespace xmlmap {

/// The key of a `$sequence` or `$choice` that the next element belongs to.
struct NextChild {
  std::size_t order = 0;    ///< among the keys
  bool is_loop = false;     ///< a loop, a group or `$any`
  bool is_unnamed = false;  ///< a `$sequence` or `$choice` itself
};

/// True if the element joins the open row, whose last child had the key `last_order`. Otherwise it starts a row.
[[nodiscard]] inline bool continues_row(Step::Kind loop, std::size_t last_order, const NextChild& next) {
  const bool is_sequence = loop == Step::Kind::sequence;
  if (next.order == last_order) return next.is_unnamed || (is_sequence && next.is_loop);
  return is_sequence && next.order > last_order;
}

}  // namespace xmlmap
