#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "mapper/inference/shape.hpp"
#include "model/mapping.hpp"

namespace xmlmap::inference {

/// What samples have and a mapping has not.
struct Gaps {
  /// For each element of the tree, and for its top: the attributes, text and children that no key matches there.
  std::map<const Node*, Shape> by_node;
  std::set<const Node*> repeating;   ///< keys that take one element, but would get several
  std::vector<std::string> notes;    ///< on what no new key can cure
  std::vector<std::string> changes;  ///< what is mapped, but would come back otherwise from the tables
  /// What some of these lines are about: columns of too narrow a type, with the kind of the samples' values, and
  /// elements that need `$present`.
  std::map<FieldId, TypeKind> misfits;
  std::vector<const Node*> bare;
  std::set<FieldId> with_children;  ///< columns that would take the text of child elements for their own

  /// One of all these, for a message.
  [[nodiscard]] std::optional<std::string> first() const;
};

/// `mapping` must be as written. If it names a schema, plain names match any namespace.
[[nodiscard]] Gaps find_gaps(const Mapping& mapping, const Shape& top);

}  // namespace xmlmap::inference
