#pragma once

#include <algorithm>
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
  bool may_be_large = false;
  const Values* values = nullptr;  ///< of the shape that it was outlined from, while that lasts
  std::string xpath;               ///< for `$xpath`
  std::string name;
};

/// A key of the mapping's tree, with all that is to be written under it.
struct Branch {
  enum class Kind { element, attribute, text, unnamed, any };

  Kind kind = Kind::element;
  std::string step;        ///< as a path spells it; `$sequence` and `$choice` lack their table's name
  std::string word;        ///< its name in snake case; empty if it has many, and adds nothing to the names under it
  std::string short_word;  ///< if set, it stands for `word` in front of other names
  std::string prefix;      ///< to tell it from a namesake

  bool is_named_by_data =
      false;             ///< its word is the user's own name for the field, so it stays even if SQL reserves it
  std::string left_out;  ///< if set, it gets `$ignore`, and this says why

  bool is_loop = false;
  bool has_like = false;
  bool is_like = false;
  std::string table;
  std::set<std::string> taken;  ///< the columns that its table has already, in lower case

  std::vector<Column> columns;
  std::map<std::string, std::string> settings;  ///< other directives
  std::list<Branch> children;

  [[nodiscard]] bool has_keys() const { return !columns.empty() || !children.empty() || !left_out.empty(); }
  [[nodiscard]] bool is_element() const { return kind == Kind::element || kind == Kind::unnamed; }
  [[nodiscard]] bool has_elements() const { return std::ranges::any_of(children, &Branch::is_element); }
};

/// A column for `values`, which are those of `name` in the element `owner`. `rule` is the schema's, and may be null.
[[nodiscard]] Column value_column(const Values& values, const ValueRule* rule, std::uint64_t count,
                                  std::string_view name, std::string_view owner);
/// Makes the branch's own column take all its matches, as one text.
void join_values(Branch& branch);

/// Only the step and the words of an element.
[[nodiscard]] Branch outline_name(const Shape& shape, const Shape& parent, Prefixes& prefixes);
/// With the element's own columns too, but no attributes or children.
[[nodiscard]] Branch outline_values(const Shape& shape, const Shape& parent, Prefixes& prefixes);
/// The branch for a finished shape, not yet named.
[[nodiscard]] Branch outline_element(const Shape& shape, const Shape& parent, Prefixes& prefixes);
[[nodiscard]] Branch outline_attribute(const AttributeShape& attribute, const Shape& owner, Prefixes& prefixes);
[[nodiscard]] Branch outline_text(const Shape& shape);
/// Likewise for a root, which is a loop if there are several `documents` or its own values deserve a table.
[[nodiscard]] Branch outline_root(const Shape& root, const Shape& top, std::uint64_t documents, Prefixes& prefixes);

/// Shortens the words of branches that have much in common with others.
void shorten_words(Branch& top);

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
