#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "mapper/inference/extend/yaml_editor.hpp"
#include "model/mapping.hpp"

namespace xmlmap::inference {

/// From the top of a tree down to one of its nodes.
using NodePath = std::vector<const Node*>;

/// The text of a mapping as written, and where each node of its tree stands in it.
class TreeText {
 public:
  explicit TreeText(const Mapping& mapping);

  [[nodiscard]] YamlEditor& editor() { return editor_; }
  [[nodiscard]] const YamlEntry* top_entry(std::string_view key) const;
  /// The last block of lines that describes the node; null if there is none.
  [[nodiscard]] const YamlEditor::BlockMap* block_of(const Node* node) const;

  /// The steps of `path` after its `first` nodes, each with a slash after it.
  [[nodiscard]] static std::string steps_of(const NodePath& path, std::size_t first);
  /// Gives the last node of `path` a `$loop`. False if it is written in a way that has no room for one.
  [[nodiscard]] bool add_loop(const NodePath& path, const std::string& table);
  /// Likewise any directive. Its column comes last in its table, if the node has a line for each key.
  [[nodiscard]] bool add_last_directive(const NodePath& path, const std::string& name, const std::string& value);

 private:
  [[nodiscard]] bool add_directive(const NodePath& path, const std::string& name, const std::string& value);
  void find_sites(const YamlEntry& entry, const Node& node, bool is_in_block);

  const Mapping& mapping_;
  Yaml yaml_;
  YamlEditor editor_;
  std::map<const Node*, YamlEditor::BlockMap> blocks_;
  std::map<const Node*, const YamlEntry*> entries_;
};

[[noreturn]] void refuse_braces(const std::string& key, const Place& place);

}  // namespace xmlmap::inference
