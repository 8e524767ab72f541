#pragma once

#include "model/tree.hpp"

namespace xmlmap {

/// Gives `element` the children and attributes that its value predicates ask for, so that what build writes passes
/// them. A node that the tree has already is kept, and gets the predicate's value in place of a null.
/// A second call changes nothing.
void add_predicate_nodes(Node& element);

}  // namespace xmlmap
