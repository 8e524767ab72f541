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
};

struct MapTables {
  /// Throws `Untranslatable`.
  explicit MapTables(const Component& component);

  /// The loops of the main input that a list names, in its order.
  [[nodiscard]] std::vector<const TreeNode*> loops_in(const Element& list) const;
  /// True if an expression or a filter holds the reference.
  [[nodiscard]] bool uses(const std::string& reference) const { return mentions(all_expressions_, reference); }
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

/// Reads the nodes of an input's document as they are asked for, with a row for each combination of some of its loops.
class DocumentReader {
 public:
  /// `rows` has no tree yet, and must outlast this.
  DocumentReader(Rows& rows, const TreeNode& root, std::vector<const TreeNode*> loops);

  [[nodiscard]] Value value_of(const TreeNode& node);
  [[nodiscard]] Value whole_document();
  /// True for a node in a loop that these rows do not follow.
  [[nodiscard]] bool is_in_other_loop(const TreeNode& node) const;

 private:
  void find_paths(const TreeNode& node, std::vector<const TreeNode*> path);
  YamlDraft& draft_of(const TreeNode& node);
  void make_optional(const TreeNode& loop);
  void carry_from(const TreeNode& ancestor);
  [[nodiscard]] std::string step_of(const TreeNode& node) const;
  /// The nearest node around `node` that is or holds a loop, and the first such loop.
  [[nodiscard]] std::pair<const TreeNode*, std::size_t> owner_of(const TreeNode& node) const;

  Rows& rows_;
  const TreeNode& root_;
  std::vector<const TreeNode*> loops_;
  std::optional<TreeNames> steps_;  ///< set if the tree declares namespaces
  std::map<const TreeNode*, std::vector<const TreeNode*>> paths_;
  std::map<const TreeNode*, Value> values_;
};

}  // namespace xmlmap::importing
