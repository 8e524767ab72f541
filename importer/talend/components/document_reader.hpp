#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "importer/talend/components/xml_tree.hpp"

namespace xmlmap::importing {

/// Loops of an input's document, whose rows are combined in this order.
using Loops = std::vector<const TreeNode*>;

/// Draws the nodes of a mapper's input document in the mapping of its source, as they are asked for. All outputs
/// share the tree, though each may follow other loops.
class DocumentReader {
 public:
  /// `source` has no tree yet, and must outlast this. `passes` are all the lists of loops that will be followed.
  DocumentReader(Source& source, const TreeNode& root, const std::vector<Loops>& passes);

  /// Makes `rows` those of the loops.
  void follow(const Loops& loops, Rows& rows) const;
  [[nodiscard]] Value value_of(const TreeNode& node, const Loops& loops);
  [[nodiscard]] Value whole_document();
  /// True for a node in a loop that is none of these.
  [[nodiscard]] bool is_in_other_loop(const TreeNode& node, const Loops& loops) const;
  /// True if `step` is `node` or lies around it.
  [[nodiscard]] bool leads_to(const TreeNode* step, const TreeNode* node) const;

 private:
  struct DrawnLoop {
    std::string name;
    std::size_t branch = 0;  ///< which of the keys for the root's child leads to it
    std::optional<Value> condition;
  };

  void find_paths(const TreeNode& node, std::vector<const TreeNode*> path);
  void add_loop(const TreeNode& loop, const std::vector<Loops>& passes);
  void make_optional(const TreeNode& loop);
  void carry_from(const TreeNode& ancestor, const Loops& loops);
  YamlDraft& draft_of(const TreeNode& node, const Loops& loops);
  [[nodiscard]] std::string step_of(const TreeNode& node) const;
  /// The depth of the nearest node around `node` that is or holds one of the loops, and the first such loop.
  [[nodiscard]] std::pair<std::size_t, const TreeNode*> owner_of(const TreeNode& node, const Loops& loops) const;

  Source& source_;
  const TreeNode& root_;
  std::optional<TreeNames> steps_;  ///< set if the tree declares namespaces
  std::map<const TreeNode*, std::vector<const TreeNode*>> paths_;
  std::map<const TreeNode*, DrawnLoop> loops_;
  std::map<std::pair<const TreeNode*, const YamlDraft*>, Value> values_;
  std::optional<Value> whole_document_;
};

}  // namespace xmlmap::importing
