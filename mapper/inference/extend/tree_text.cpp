#include "mapper/inference/extend/tree_text.hpp"

#include <algorithm>

#include "model/load/path.hpp"
#include "model/write/yaml_draft.hpp"

namespace xmlmap::inference {

TreeText::TreeText(const Mapping& mapping)
    : mapping_(mapping), yaml_(parse_yaml(mapping.yaml, mapping.source, mapping.limits)), editor_(mapping.yaml) {
  const YamlEntry& tree = *top_entry("tree");
  find_sites(tree, mapping.tree, true);
  if (!blocks_.contains(&mapping.tree)) refuse_braces(tree.key, tree.place);
}

const YamlEntry* TreeText::top_entry(std::string_view key) const {
  const auto found = std::ranges::find(yaml_.entries, key, &YamlEntry::key);
  return found == yaml_.entries.end() ? nullptr : &*found;
}

const YamlEditor::BlockMap* TreeText::block_of(const Node* node) const {
  const auto found = blocks_.find(node);
  return found == blocks_.end() ? nullptr : &found->second;
}

void TreeText::find_sites(const YamlEntry& entry, const Node& node, bool is_in_block) {
  entries_[&node] = &entry;
  const auto block = is_in_block ? editor_.block_of(entry) : std::nullopt;
  if (block) blocks_[&node] = *block;
  for (const YamlEntry& inner : entry.value.entries) {
    if (inner.key.starts_with('$')) {
      const auto unnamed = std::ranges::find_if(node.children, [&](const Node& child) {
        return child.step.is_unnamed() && child.place.line == inner.place.line &&
               child.place.column == inner.place.column;
      });
      if (unnamed != node.children.end()) find_sites(inner, *unnamed, block.has_value());
      continue;
    }
    const Node* end = &node;
    for (const Step& step : parse_path(inner.key, mapping_, inner.place)) {
      end = &*std::ranges::find(end->children, step, &Node::step);
    }
    find_sites(inner, *end, block.has_value());
  }
}

std::string TreeText::steps_of(const NodePath& path, std::size_t first) {
  std::string steps;
  for (const Node* node : std::span(path).subspan(first)) {
    if (node->step.is_unnamed()) refuse_braces(node->step.text(), node->place);
    if (node->step.kind == Step::Kind::descendant && !steps.empty()) steps.pop_back();
    steps += node->step.text() + '/';
  }
  return steps;
}

bool TreeText::add_loop(const NodePath& path, const std::string& table) { return add_directive(path, "$loop", table); }

bool TreeText::add_last_directive(const NodePath& path, const std::string& name, const std::string& value) {
  const YamlEditor::BlockMap* const block = block_of(path.back());
  if (block == nullptr) return add_directive(path, name, value);
  editor_.append(*block, std::string(block->indent, ' ') + name + ": " + value + '\n');
  return true;
}

bool TreeText::add_directive(const NodePath& path, const std::string& name, const std::string& value) {
  const std::string directive = name + ": " + value;
  const auto known = entries_.find(path.back());
  if (known == entries_.end()) {
    std::size_t host = path.size() - 1;
    while (block_of(path[host]) == nullptr) --host;
    std::string key = steps_of(path, host + 1);
    key.pop_back();
    const YamlEditor::BlockMap& block = *block_of(path[host]);
    YamlDraft entry;
    entry[key][name] = value;
    editor_.append(block, entry.lines(block.indent));
    return true;
  }
  const YamlEntry& entry = *known->second;
  if (const auto block = editor_.block_of(entry); block && block_of(path.back())) {
    editor_.append({block->indent, entry.place.line}, std::string(block->indent, ' ') + directive + '\n');
    return true;
  }
  return entry.value.is_map() ? editor_.prepend_in_braces(entry.value, directive + '\n')
                              : editor_.surround(entry.value, '{' + directive + ", $column: ", "}");
}

void refuse_braces(const std::string& key, const Place& place) {
  fail_at(place, "lines cannot be added to " + key + " as it is written",
          "write each of its keys on a line of its own, with no braces around them");
}

}  // namespace xmlmap::inference
