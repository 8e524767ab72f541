#pragma once

#include <list>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "mapper/inference/shape.hpp"
#include "model/write/prefixes.hpp"

namespace xmlmap::inference {

struct Column {
  std::string directive = "$column";
  std::string word;  ///< what its name ends in, if not the branch's word
  TypeKind kind = TypeKind::text;
  std::string comment;
  bool is_comment_a_value = false;
  bool is_qname = false;
  std::string name;
};

/// A key of the mapping's tree, with all that is to be written under it.
struct Branch {
  enum class Kind { element, attribute, text, unnamed, any };

  Kind kind = Kind::element;
  std::string step;    ///< as a path spells it; `$sequence` and `$choice` lack their table's name
  std::string word;    ///< its name in snake case
  std::string prefix;  ///< to tell it from a namesake

  bool is_loop = false;
  bool has_like = false;
  bool is_like = false;
  std::string table;
  std::set<std::string> taken;  ///< the columns that its table has already, in lower case

  std::vector<Column> columns;
  std::map<std::string, std::string> settings;  ///< other directives
  std::list<Branch> children;
};

/// The branch for a finished shape, not yet named.
[[nodiscard]] Branch outline_element(const Shape& shape, const Shape& parent, Prefixes& prefixes);
[[nodiscard]] Branch outline_attribute(const AttributeShape& attribute, const Shape& owner, Prefixes& prefixes);
[[nodiscard]] Branch outline_text(const Shape& shape);
/// Likewise for a root, which is a loop if there are several documents or its own values deserve a table.
[[nodiscard]] Branch outline_root(const Shape& root, const Shape& top, Prefixes& prefixes);

/// What a mapping has already, in lower case.
struct TakenNames {
  std::set<std::string> tables;
  std::set<std::string> columns;
};
/// Names the tables and columns under `top`. A loop that has a name keeps it.
void name_branches(Branch& top, const TakenNames& taken = {});

/// Removes the comments that quote the samples.
void drop_examples(Branch& branch);

/// The keys under `parent`, each with `path` before it.
[[nodiscard]] YamlDraft draft_children(const Branch& parent, const std::string& path = {});

/// For a new mapping. It keeps all of the samples' prefixes, since values such as xsd:int may use them.
[[nodiscard]] Prefixes prefixes_of(const Survey& survey);

}  // namespace xmlmap::inference
