#include <fmt/core.h>

#include <algorithm>

#include "mapper/infer.hpp"
#include "mapper/inference/design/outline.hpp"
#include "mapper/inference/design/words.hpp"
#include "mapper/inference/extend/gaps.hpp"
#include "mapper/inference/extend/new_versions.hpp"
#include "mapper/inference/extend/tree_text.hpp"
#include "mapper/inference/passes.hpp"
#include "model/load/load.hpp"
#include "model/support/limit_errors.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace inference {
namespace {

std::size_t columns_under(const Branch& branch) {
  std::size_t count = branch.columns.size();
  for (const Branch& child : branch.children) count += columns_under(child);
  return count;
}

TakenNames taken_names(const Mapping& mapping) {
  TakenNames taken;
  for (const Table& table : mapping.tables) taken.tables.insert(lower_case(table.name));
  for (const Scope& scope : mapping.scopes) {
    for (const FieldId field : scope.kind == Scope::Kind::loop ? scope.key : scope.fields) {
      taken.columns.insert(lower_case(mapping.fields[field].name));
    }
  }
  return taken;
}

void find_paths(NodePath& path, const std::set<const Node*>& wanted, std::vector<NodePath>& found) {
  if (wanted.contains(path.back())) found.push_back(path);
  for (const Node& child : path.back()->children) {
    path.push_back(&child);
    find_paths(path, wanted, found);
    path.pop_back();
  }
}

std::string new_table_name(const NodePath& path, const Mapping& mapping) {
  Branch top;
  Branch* branch = &top;
  for (const Node* node : path) {
    if (node->step.is_element())
      branch = &branch->children.emplace_back(Branch{.word = snake_case(node->step.names[0].local)});
  }
  branch->is_loop = true;
  name_branches(top, taken_names(mapping));
  return branch->table;
}

/// Gives a loop to each element that is mapped as one but repeats in the samples, unless that would break the mapping.
Mapping with_new_loops(Mapping mapping, const Shape& top, const MappingOverrides& overrides,
                       std::vector<std::string>& notes) {
  for (std::size_t left_alone = 0;;) {
    std::vector<NodePath> paths;
    NodePath start{&mapping.tree};
    find_paths(start, find_gaps(mapping, top).repeating, paths);
    if (left_alone >= paths.size()) return mapping;
    const NodePath& path = paths[left_alone];
    const std::string table = new_table_name(path, mapping);
    const std::string fact = path.back()->step.text() + " repeats in the samples";
    try {
      TreeText text(mapping);
      if (path.back()->constant || !text.add_loop(path, table)) fail_at({}, "it has no place for one");
      mapping = parse_mapping(text.editor().text(), mapping.source, overrides);
      notes.push_back(fmt::format("{}, so its columns have moved to the new table {}", fact, table));
    } catch (const Error& error) {
      notes.push_back(fmt::format("{} and needs $loop or $many; with $loop, {}", fact, error.cause()));
      ++left_alone;
    }
  }
}

class Extender {
 public:
  Extender(const Mapping& mapping, const Survey& survey, const InferOptions& options)
      : mapping_(mapping),
        survey_(survey),
        options_(options),
        text_(mapping),
        gaps_(find_gaps(mapping, survey.top)),
        prefixes_(mapping.namespaces) {
    prefixes_.set_root_uri(survey.top.children.front().name.uri());
  }

  ExtendedMapping extend() {
    ExtendedMapping result{.yaml = mapping_.yaml, .notes = gaps_.notes};
    Branch top;
    NodePath path{&mapping_.tree};
    outline(top, path);
    name_branches(top, taken_names(mapping_));
    for (Addition& addition : additions_) {
      Branch holder;
      for (Branch* branch : addition.branches) holder.children.push_back(std::move(*branch));
      result.new_columns += columns_under(holder);
      write(holder, addition.path, result.notes);
    }
    write_namespaces();
    result.yaml = text_.editor().text();
    return result;
  }

 private:
  struct Addition {
    NodePath path;  ///< from the top to the element that gets them
    std::vector<Branch*> branches;
  };

  /// Copies the last node of `path` into `branch` and adds the new keys, so that they are named in their context.
  void outline(Branch& branch, NodePath& path) {
    const Node& node = *path.back();
    const Scope& scope = mapping_.scopes[node.scope];
    const std::vector<NameTest>& names = node.step.names;
    branch.is_loop = node.opens_scope && !node.like;
    if (names.size() == 1 && names.front().local != "*") {
      branch.word = snake_case(names.front().local);
    } else if (names.empty() || branch.is_loop) {
      branch.word = snake_case(scope.name);
    }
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

  void simplify(Shape& element) const {
    keep_narratives(element);
    if (mapping_.schema_files.empty()) merge_alike_siblings(element);
  }

  void outline_gap(Shape& gap, Branch& branch, const NodePath& path) {
    const Node& node = *path.back();
    gap.is_partial = true;
    if (path.size() > 1) simplify(gap);
    for (Shape& root : gap.children) {
      if (path.size() == 1) simplify(root);
    }
    fold_recursion(gap);
    limit_depth(gap, options_.depth ? std::optional(*options_.depth - std::min(*options_.depth, path.size() - 1))
                                    : std::nullopt);
    gap.content = nullptr;  // a part of the children is no ground for an unnamed loop
    arrange_children(gap);
    Addition& addition = additions_.emplace_back(Addition{path});
    const auto add = [&](Branch one) { addition.branches.push_back(&branch.children.emplace_back(std::move(one))); };
    for (const AttributeShape& attribute : gap.attributes) add(outline_attribute(attribute, gap, prefixes_));
    if (gap.has_text) add(outline_text(gap));
    const bool has_positions = std::ranges::any_of(node.children, [&](const Node& sibling) {
      return std::ranges::any_of(sibling.fields,
                                 [&](FieldId id) { return mapping_.fields[id].role == Field::Role::position; });
    });
    for (Shape& child : gap.children) {
      child.site.positioned |= has_positions;
      if (path.size() == 1) gap.count = std::max<std::uint64_t>(survey_.top.count, 2);
      add(path.size() == 1 ? outline_root(child, gap, gap.count, prefixes_) : outline_element(child, gap, prefixes_));
    }
  }

  /// New columns must come last in their table, so they go at the end of its block, or of one that ends with it.
  void write(const Branch& holder, const NodePath& path, std::vector<std::string>& notes) {
    std::size_t host = 0;
    const Node& node = *path.back();
    for (std::size_t i = 1; i < path.size(); ++i) {
      const YamlEditor::BlockMap* block = text_.block_of(path[i]);
      const bool is_inside_scope = path[i]->scope == node.scope && !path[i]->opens_scope;
      if (block && (!is_inside_scope || block->last_line == text_.block_of(path[host])->last_line)) host = i;
    }
    const YamlEditor::BlockMap& block = *text_.block_of(path[host]);
    text_.editor().append(block, draft_children(holder, TreeText::steps_of(path, host + 1)).lines(block.indent));
    if (const auto table = mapping_.scopes[node.scope].table; table && mapping_.tables[*table].columns) {
      const std::string note =
          "the table " + mapping_.tables[*table].name + " lists its columns; add the new ones there";
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
  }

  void write_namespaces() {
    const YamlDraft added = prefixes_.draft();
    if (added.empty()) return;
    const YamlEntry* entry = text_.top_entry("namespaces");
    if (entry == nullptr) {
      const std::size_t indent = text_.top_entry("tree")->place.column - 1;
      text_.editor().append({indent, text_.block_of(&mapping_.tree)->last_line},
                            std::string(indent, ' ') + "namespaces:\n" + added.lines(indent + 2));
    } else if (const auto block = text_.editor().block_of(*entry)) {
      text_.editor().append(*block, added.lines(block->indent));
    } else if (!text_.editor().prepend_in_braces(entry->value, added.lines(0))) {
      refuse_braces(entry->key, entry->place);
    }
  }

  const Mapping& mapping_;
  const Survey& survey_;
  const InferOptions& options_;
  TreeText text_;
  Gaps gaps_;
  Prefixes prefixes_;
  std::vector<Addition> additions_;
};

}  // namespace
}  // namespace inference

ExtendedMapping extend_mapping(const Mapping& mapping, DocumentSource& samples, const InferOptions& options) {
  inference::Survey survey =
      inference::survey_samples(samples, mapping.schema.get(), options, &mapping.namespaces, mapping.repair);
  if (survey.top.children.empty())
    throw Error(ErrorCode::usage, {}, "there is no XML sample to extend the mapping with");
  MappingOverrides overrides{.schema_files = mapping.schema_files, .as_written = true, .limits = options.limits};
  std::vector<std::string> notes;
  Mapping with_versions = inference::with_new_versions(parse_mapping(mapping.yaml, mapping.source, overrides),
                                                       survey.top, overrides, notes);
  // Before the schema has its say: that an element may repeat is no reason to change how it is mapped.
  const Mapping written = inference::with_new_loops(std::move(with_versions), survey.top, overrides, notes);

  const auto models = mapping.schema ? std::make_unique<ContentModels>(*mapping.schema) : nullptr;
  if (models) inference::check_against_schema(survey.top, *models);
  ExtendedMapping extended = inference::Extender(written, survey, options).extend();
  extended.notes.insert(extended.notes.begin(), notes.begin(), notes.end());
  // Nobody's mapping is replaced by one that does not load.
  overrides.as_written = false;
  const Mapping loaded = parse_mapping(extended.yaml, mapping.source, overrides);
  if (loaded.tables.size() > options.limits.tables) throw too_many_tables(options.limits, {mapping.source});
  const auto is_written = [](const Field& field) {
    return field.role != Field::Role::row_number && field.role != Field::Role::enclosing_row;
  };
  const std::size_t columns = std::ranges::count_if(loaded.fields, is_written);
  if (columns > options.limits.columns) throw too_many_columns(options.limits, {mapping.source});
  return extended;
}

}  // namespace xmlmap
