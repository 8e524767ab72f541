#pragma once

#include <map>
#include <vector>

#include "model/schema/xsd/types.hpp"

namespace xmlmap {

/// Reads the `xs:key`, `xs:unique` and `xs:keyref` of elements into a schema.
class XsdConstraints {
 public:
  XsdConstraints(XsdTypes& types, Schema& schema) : types_(types), schema_(schema) {}

  [[nodiscard]] std::vector<const IdentityConstraint*> read(XsdNode element);
  /// After all elements: gives each reference its key.
  void link_references();

 private:
  [[nodiscard]] std::vector<IdentityConstraint::Path> read_paths(XsdNode node);

  XsdTypes& types_;
  Schema& schema_;
  std::map<ExpandedName, const IdentityConstraint*> by_name_;
  std::vector<std::pair<XsdNode, IdentityConstraint*>> references_;
};

}  // namespace xmlmap
