#pragma once

#include <list>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/load/keys.hpp"
#include "model/mapping.hpp"

namespace xmlmap {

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

/// Resolves `$ref`, `$count` and `$sum`, once the tables are read, whose `build` may add names.
void link_constants(const Draft& document, Mapping& mapping);

}  // namespace xmlmap
