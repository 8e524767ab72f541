#pragma once

#include <map>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "io/validate/validator.hpp"
#include "model/schema/schema.hpp"

namespace xmlmap {

/// Checks that IDs are unique and that references find them, which libxml2 does only with a tree.
/// Memory: the IDs of one document, and the references that came before theirs.
class IdChecker {
 public:
  explicit IdChecker(const Schema& schema);

  void start(const Tag& tag, std::span<const Attribute> attributes, std::vector<SchemaFault>& faults);
  /// Reports what is still unresolved, and forgets the document.
  void end_document(const Tag& root, std::vector<SchemaFault>& faults);
  void clear();

 private:
  using Identities = std::map<std::string, ValueRule::Identity>;

  bool by_qualified_name_;
  std::map<std::string, Identities> by_element_;
  std::unordered_set<std::string> ids_;
  std::map<std::string, std::string> unresolved_;  ///< each with the attribute that named it
};

}  // namespace xmlmap
