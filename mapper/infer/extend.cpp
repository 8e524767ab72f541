#include <algorithm>

#include "mapper/infer.hpp"
#include "mapper/infer/gaps.hpp"
#include "mapper/infer/outline.hpp"
#include "mapper/infer/passes.hpp"
#include "mapper/infer/words.hpp"
#include "mapper/infer/yaml_editor.hpp"
#include "model/load/load.hpp"
#include "model/load/path.hpp"
#include "model/nearest.hpp"

namespace xmlmap {
namespace infer {
namespace {

using NodePath = std::vector<const Node*>;

std::size_t columns_under(const Branch& branch) {
  std::size_t count = branch.columns.size();
  for (const Branch& child : branch.children) count += columns_under(child);
  return count;
}

class Extender {
 public:
  Extender(const Mapping& mapping, const Survey& survey, const InferOptions& options)
      : mapping_(mapping),
        survey_(survey),
        options_(options),
        yaml_(parse_yaml(mapping.yaml, mapping.source)),
        editor_(mapping.yaml),
        gaps_(find_gaps(mapping, survey.top)),
        prefixes_(mapping.namespaces, survey.top.children.front().name.uri()) {}

  ExtendedMapping extend() {
    ExtendedMapping result{.yaml = mapping_.yaml, .notes = gaps_.notes};
    if (gaps_.by_node.empty()) return result;
    const YamlEntry& tree = *top_entry("tree");
    find_blocks(tree, mapping_.tree);
    if (!blocks_.contains(&mapping_.tree)) refuse_braces(tree);

    Branch top;
    NodePath path{&mapping_.tree};
    outline(top, path);
    name_branches(top, taken_names());
    for (Addition& addition : additions_) {
      Branch holder;
      for (Branch* branch : addition.branches) holder.children.push_back(std::move(*branch));
      result.new_columns += columns_under(holder);
      write(holder, addition.path, result.notes);
    }
    write_namespaces(tree);
    result.yaml = editor_.text();
    return result;
  }

 private:
  struct Addition {
    NodePath path;  ///< from the top to the element that gets them
    std::vector<Branch*> branches;
  };

  [[noreturn]] static void refuse_braces(const YamlEntry& entry) {
    fail_at(entry.place, "lines cannot be added to " + entry.key + " as it is written",
            "write each of its keys on a line of its own, with no braces around them");
  }

  [[nodiscard]] const YamlEntry* top_entry(std::string_view key) const {
    const auto found = std::ranges::find(yaml_.entries, key, &YamlEntry::key);
    return found == yaml_.entries.end() ? nullptr : &*found;
  }

  /// Finds the last block of lines that describes each node.
  void find_blocks(const YamlEntry& entry, const Node& node) {
    const std::optional<YamlEditor::Block> block = editor_.block_of(entry);
    if (!block) return;
    blocks_[&node] = *block;
    for (const YamlEntry& inner : entry.value.entries) {
      const Node* end = &node;
      if (inner.key.starts_with('$')) {
        const auto unnamed = std::ranges::find_if(node.children, [&](const Node& child) {
          return child.step.is_unnamed() && child.place.line == inner.place.line;
        });
        if (unnamed != node.children.end()) find_blocks(inner, *unnamed);
        continue;
      }
      for (const Step& step : parse_path(inner.key, mapping_, inner.place)) {
        end = &*std::ranges::find(end->children, step, &Node::step);
      }
      find_blocks(inner, *end);
    }
  }

  [[nodiscard]] TakenNames taken_names() const {
    TakenNames taken;
    for (const Table& table : mapping_.tables) taken.tables.insert(lower_case(table.name));
    for (const Scope& scope : mapping_.scopes) {
      for (const FieldId field : scope.kind == Scope::Kind::loop ? scope.key : scope.fields) {
        taken.columns.insert(lower_case(mapping_.fields[field].name));
      }
    }
    return taken;
  }

  /// Makes `branch` the likeness of the last node of `path`, with the new keys in it, so that those get names that fit.
  void outline(Branch& branch, NodePath& path) {
    const Node& node = *path.back();
    const Scope& scope = mapping_.scopes[node.scope];
    branch.word = snake_case(node.step.names.empty() ? scope.name : node.step.names.front().local);
    branch.is_loop = node.opens_scope && !node.like;
    if (branch.is_loop) branch.table = scope.name;
    for (const Field& field : mapping_.fields) {
      const bool opens = branch.is_loop || path.size() == 1;
      if (opens && (scope.kind != Scope::Kind::loop || field.scope == node.scope))
        branch.taken.insert(lower_case(field.name));
    }
    for (const Node& child : node.children) {
      path.push_back(&child);
      outline(branch.children.emplace_back(), path);
      path.pop_back();
    }
    if (const auto gap = gaps_.by_node.find(&node); gap != gaps_.by_node.end()) outline_gap(gap->second, branch, path);
  }

  void outline_gap(Shape& gap, Branch& branch, const NodePath& path) {
    const Node& node = *path.back();
    fold_recursion(gap);
    limit_depth(gap, options_.depth ? std::optional(*options_.depth - std::min(*options_.depth, path.size() - 1))
                                    : std::nullopt);
    gap.content = nullptr;  // a part of the children is no ground for an unnamed loop
    arrange_children(gap);
    Addition& addition = additions_.emplace_back(Addition{path});
    const auto add = [&](Branch one) { addition.branches.push_back(&branch.children.emplace_back(std::move(one))); };
    for (const AttributeShape& attribute : gap.attributes) add(outline_attribute(attribute, prefixes_));
    if (gap.has_text) add(outline_text(gap));
    const bool has_positions = std::ranges::any_of(node.children, [&](const Node& sibling) {
      return std::ranges::any_of(sibling.fields,
                                 [&](FieldId id) { return mapping_.fields[id].role == Field::Role::position; });
    });
    for (Shape& child : gap.children) {
      child.site.positioned |= has_positions;
      if (path.size() == 1) gap.count = std::max<std::uint64_t>(survey_.top.count, 2);
      add(path.size() == 1 ? outline_root(child, gap, prefixes_) : outline_element(child, gap, prefixes_));
    }
  }

  /// New columns must come last in their table, so they go at the end of its block, or of one that ends with it.
  void write(const Branch& holder, const NodePath& path, std::vector<std::string>& notes) {
    std::size_t host = 0;
    const Node& node = *path.back();
    for (std::size_t i = 1; i < path.size(); ++i) {
      const auto block = blocks_.find(path[i]);
      const bool is_inside_scope = path[i]->scope == node.scope && !path[i]->opens_scope;
      if (block == blocks_.end()) continue;
      if (!is_inside_scope || block->second.last_line == blocks_.at(path[host]).last_line) host = i;
    }
    std::string steps;
    for (const Node* step : std::span(path).subspan(host + 1)) {
      if (step->step.is_unnamed()) refuse_braces({step->step.text(), step->place});
      if (step->step.kind == Step::Kind::descendant && !steps.empty()) steps.pop_back();
      steps += step->step.text() + '/';
    }
    editor_.append(blocks_.at(path[host]), yaml_of_children(holder, blocks_.at(path[host]).indent, steps));
    if (const auto table = mapping_.scopes[node.scope].table; table && mapping_.tables[*table].columns) {
      const std::string note =
          "the table " + mapping_.tables[*table].name + " lists its columns; add the new ones there";
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
  }

  void write_namespaces(const YamlEntry& tree) {
    const std::size_t known = mapping_.namespaces.bindings.size();
    if (prefixes_.yaml(0, known).empty()) return;
    const YamlEntry* entry = top_entry("namespaces");
    if (entry == nullptr) {
      const std::size_t indent = tree.place.column - 1;
      editor_.append({indent, blocks_.at(&mapping_.tree).last_line},
                     std::string(indent, ' ') + "namespaces:\n" + prefixes_.yaml(indent + 2));
    } else if (const auto block = editor_.block_of(*entry)) {
      editor_.append(*block, prefixes_.yaml(block->indent, known));
    } else if (!editor_.prepend_in_braces(entry->value, prefixes_.yaml(0, known))) {
      refuse_braces(*entry);
    }
  }

  const Mapping& mapping_;
  const Survey& survey_;
  const InferOptions& options_;
  const Yaml yaml_;
  YamlEditor editor_;
  Gaps gaps_;
  Prefixes prefixes_;
  std::map<const Node*, YamlEditor::Block> blocks_;
  std::vector<Addition> additions_;
};

}  // namespace
}  // namespace infer

ExtendedMapping extend_mapping(const Mapping& mapping, DocumentSource& samples, const InferOptions& options) {
  infer::Survey survey = infer::survey_samples(samples, mapping.schema.get(), options);
  if (survey.top.children.empty())
    throw Error(ErrorCode::usage, {}, "there is no XML sample to extend the mapping with");
  const auto models = mapping.schema ? std::make_unique<ContentModels>(*mapping.schema) : nullptr;
  if (models) infer::check_against_schema(survey.top, *models);

  MappingOverrides overrides{.schema_files = mapping.schema_files, .as_written = true};
  const Mapping written = parse_mapping(mapping.yaml, mapping.source, overrides);
  ExtendedMapping extended = infer::Extender(written, survey, options).extend();
  // Nobody's mapping is replaced by one that does not load.
  overrides.as_written = false;
  static_cast<void>(parse_mapping(extended.yaml, mapping.source, overrides));
  return extended;
}

}  // namespace xmlmap
