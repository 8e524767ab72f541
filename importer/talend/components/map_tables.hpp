#pragma once

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "importer/talend/components/xml_tree.hpp"

namespace xmlmap::importing {

/// An input, an output or the variables of a tMap or tXMLMap.
struct MapTable {
  std::string name;
  const Element* element = nullptr;  ///< has its settings
  std::string filter;                ///< empty if it is switched off
  std::vector<TreeNode> columns;     ///< one of type Document has its root as its child

  /// The column that has a tree, or null.
  [[nodiscard]] const TreeNode* document() const;
  /// How expressions name each column and node, as `row1.name` or `row1.doc:/a/@b`.
  [[nodiscard]] std::vector<std::pair<std::string, const TreeNode*>> references() const;
  /// Of a lookup: whether it has keys, and its `match` in a join.
  [[nodiscard]] bool has_keys() const;
  [[nodiscard]] std::string match() const;
};

struct MapTables {
  /// Throws `Untranslatable`.
  explicit MapTables(const Component& component);

  /// The loops of the main input that a list names, in its order.
  [[nodiscard]] std::vector<const TreeNode*> loops_in(const Element& list) const;
  /// True if an expression or a filter holds the reference.
  [[nodiscard]] bool uses(const std::string& reference) const { return mentions(all_expressions_, reference); }
  [[nodiscard]] bool uses_sequence() const { return has_word(all_expressions_, "sequence"); }
  [[nodiscard]] static bool mentions(std::string expression, const std::string& reference);

  std::optional<MapTable> main;
  std::vector<MapTable> lookups;
  std::vector<MapTable> outputs;
  std::vector<TreeNode> variables;

 private:
  [[nodiscard]] const Element* pointed_at(const std::string& pointer) const;
  MapTable read_table(const Element& table, bool is_output);
  void read_nodes(const Element& parent, bool is_output, std::vector<TreeNode>& nodes);

  const Component& component_;
  std::string all_expressions_;
};

}  // namespace xmlmap::importing
