#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "importer/script/build.hpp"

namespace xmlmap::importing {

/// A node of a tree that a component reads or writes, or a flat column of a mapper.
struct TreeNode {
  enum class Kind { element, attribute, declaration };

  Column column;  ///< its name is the node's, or for a declaration the prefix
  Kind kind = Kind::element;
  std::string expression;
  std::string constant;  ///< for a declaration, the URI
  bool is_loop = false;
  bool is_group = false;
  bool is_aggregate = false;
  bool is_optional = false;
  std::size_t occurrence = 0;          ///< which element of its name it is in a document that exists; 0 for any
  const Element* element = nullptr;    ///< in a mapper's data
  const Element* loop_list = nullptr;  ///< the input loops that feed it
  std::vector<TreeNode> children;

  /// It and all under it, in the tree's order, but not the loops other than `loop` if that is given.
  [[nodiscard]] std::vector<const TreeNode*> branch(const TreeNode* loop = nullptr) const;
  [[nodiscard]] std::vector<const TreeNode*> loops() const;
};

/// Gives the nodes of a tree the names that they have in a mapping, which binds each prefix once.
class TreeNames {
 public:
  /// Adds the bindings to `mapping`.
  TreeNames(const TreeNode& root, YamlDraft& mapping);
  [[nodiscard]] const std::string& of(const TreeNode& node) const { return steps_.at(&node); }
  /// Prefixes that the tree uses and does not declare. Talend leaves them out.
  std::set<std::string> undeclared;

 private:
  void resolve(const TreeNode& node, std::map<std::string, std::string> scope);
  std::string prefix_for(const std::string& wish, const std::string& uri);

  std::vector<std::pair<const TreeNode*, std::string>> uris_;
  std::vector<std::pair<std::string, std::string>> bindings_;
  std::map<const TreeNode*, std::string> steps_;
};

/// The rows for one loop of a tree, with the values of its nodes and of those outside all loops.
struct TreeFeed {
  const TreeNode* loop = nullptr;
  Rows rows;
  std::map<const TreeNode*, Value> values;
  std::optional<Value> document;  ///< a new document starts where this changes
  std::optional<Value> position;  ///< orders its elements among those of the loops beside it
  std::vector<NamedValue> kept;   ///< stand beside each document in a table of documents
};

struct TreeRules {
  bool document_per_row = false;
  bool writes_empty_elements = true;
  bool writes_null_attributes = false;
  bool writes_unmapped_attributes = false;
  bool marks_nil = false;
  bool appends = false;  ///< groups gather their rows in any order
  bool puts_loops_last = false;
};

/// The mapping that writes a tree, for the component or flow `name`. All feeds have one source.
[[nodiscard]] Build build_of_tree(Script& script, const std::string& name, const TreeNode& root,
                                  const std::vector<TreeFeed>& feeds, const TreeRules& rules);

/// A column's value as a writer spells it, given the writer's own description of the column.
[[nodiscard]] Value as_text(const FlowColumn& column, const Column& described, const NumberMarks& marks);
[[nodiscard]] Column own_column(const Component& writer, const FlowColumn& column);

}  // namespace xmlmap::importing
