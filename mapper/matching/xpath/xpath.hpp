#pragma once

#include <libxml/xpath.h>

#include <map>
#include <memory>
#include <string>
#include <unordered_set>
#include <variant>

#include "io/xml/element_tree.hpp"
#include "mapper/matching/plan.hpp"

namespace xmlmap::flattening {

/// Holds one element as a tree, and evaluates a mapping's XPath on it. Names mean what they do in the mapping's tree:
/// a plain one matches the default namespace, or else none or the root's. One thread.
class XPath {
 public:
  explicit XPath(const Plan& plan);

  /// Clears the tree for the next element.
  ElementTree& start_tree(const std::string& root_uri);
  [[nodiscard]] ElementTree& tree() { return tree_; }

  /// Whether the step's predicates hold for an element that has its name.
  [[nodiscard]] bool selects(const PlanNode& node, xmlNode& element);
  /// The text of a `$xpath` column, null for no node; or why there is no one value.
  [[nodiscard]] std::variant<Cell, Misfit> value_of(const Field& field, xmlNode& element, Arena& arena);

 private:
  using Result = std::unique_ptr<xmlXPathObject, FreeWith<xmlXPathFreeObject>>;
  using Compiled = std::unique_ptr<xmlXPathCompExpr, FreeWith<xmlXPathFreeCompExpr>>;
  struct Predicates {
    std::string expression;
    bool counts_siblings = false;
    std::unordered_set<const xmlNode*> parents_done;
    std::unordered_set<const xmlNode*> selected;
  };

  Result evaluate(const std::string& expression, xmlNode& context, const Place& place);
  [[nodiscard]] std::string with_names_bound(const std::string& expression) const;

  const Mapping& mapping_;
  std::optional<std::string> default_uri_;
  std::string plain_uri_;  ///< of elements that plain names match
  ElementTree tree_;
  std::unique_ptr<xmlXPathContext, FreeWith<xmlXPathFreeContext>> context_;
  std::map<const std::string*, Compiled> compiled_;
  std::map<const PlanNode*, Predicates> predicates_;
};

}  // namespace xmlmap::flattening
