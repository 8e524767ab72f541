#pragma once

#include <array>
#include <list>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/load/keys.hpp"
#include "model/mapping.hpp"

namespace xmlmap {

/// The directives that give a node its text. A node has one at most.
inline constexpr auto value_directives =
    std::to_array<std::string_view>({"$column", "$value", "$ref", "$count", "$sum", "$compute"});

/// Only a finished mapping must have loops.
enum class Stage { unfinished, finished };

/// A node of the tree as written, with the paths that share steps joined. The YAML must outlive it.
struct Draft {
  Step step;
  Place place;
  Keys directives{Section::directive};
  std::vector<FieldId> fields;
  std::vector<std::unique_ptr<Draft>> children;

  std::unordered_map<std::string, Draft*> children_by_step;
  std::list<YamlEntry> implied;  ///< the directives that short forms stand for
};

/// Joins the paths of `tree`, and adds the columns to `mapping.fields` in the order in which they are written.
[[nodiscard]] std::unique_ptr<Draft> draft_tree(const Yaml& tree, Mapping& mapping);

/// Makes the mapping's tree, its scopes and the loops' own tables, and checks the directives.
void read_tree(const Draft& document, Mapping& mapping, Stage stage);

/// Checks the name of a table and adds it, with the mapping's text format.
TableId add_table(Mapping& mapping, Table table);
/// Throws if two differ only in case.
void check_table_names(const Mapping& mapping);

/// Resolves `$key`, once the tree is read.
void link_keys(const Draft& document, Mapping& mapping);

/// Visits each node with its directives, outer ones first.
template <class Visit>
void walk_drafts(const Draft& draft, Node& node, const Visit& visit) {
  visit(draft.directives, node);
  for (std::size_t i = 0; i < node.children.size(); ++i) walk_drafts(*draft.children[i], node.children[i], visit);
}

}  // namespace xmlmap
