#pragma once

#include "model/mapping.hpp"

namespace xmlmap::building {

/// The mapping's tree as build writes it: without `x[…]` beside a plain `x`, with a constant node for each value
/// predicate, and with numbered siblings in order and complete. Throws a mapping error if the tree only flattens.
/// With a `root`, the other roots are left out.
[[nodiscard]] Node written_tree(const Mapping& mapping, const std::string& root = {});

/// A line for each `x[…]` that `written_tree` leaves out.
[[nodiscard]] std::vector<std::string> notes_on_unwritten_steps(const Mapping& mapping);

/// True for two steps that differ in their number at most, as `q[1]` and `q[2]` do.
[[nodiscard]] bool are_numbered_alike(const Step& a, const Step& b);

}  // namespace xmlmap::building
