#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/error.hpp"
#include "model/needs.hpp"
#include "model/step.hpp"
#include "model/value/type.hpp"

namespace xmlmap {

/// Indexes into `Mapping::fields`, `Mapping::scopes` and `Mapping::tables`.
using FieldId = std::size_t;
using ScopeId = std::size_t;
using TableId = std::size_t;

inline constexpr ScopeId document_scope = 0;

/// What build writes in a node that has no column.
struct Constant {
  enum class Kind {
    text,       ///< `$value`, or a `$compute` that is the same for all rows
    parameter,  ///< `$ref` to the parameter named in `text`
    field,      ///< `$ref`, `$count`, `$sum` or any other `$compute`: the value of `field`
  };
  Kind kind = Kind::text;
  std::string text;
  FieldId field = 0;
  bool is_data = false;           ///< `$compute`: as with a column, its value is a reason to write the element
  std::optional<FieldId> stated;  ///< `$count` and `$sum`: where flatten takes the document's own figure
};

/// A named value that each occurrence of a scope has.
struct Field {
  enum class Role {
    value,          ///< `$column`, on an element, an attribute or `text()`
    name,           ///< `$name`
    namespace_uri,  ///< `$namespace`
    position,       ///< `$position`
    present,        ///< `$present`
    any,            ///< `$any`; of type inner-xml
    file,           ///< `$file`
    line,           ///< `$line`
    xpath,          ///< one entry of `$xpath`
    row_number,     ///< TABLE_row
    enclosing_row,  ///< parent_TABLE_row
    kept,           ///< one of `embedded.keep`
    computed,       ///< made by one table's `compute`
    input,          ///< named only in a table's `columns`, for the expressions of build
    summary_key,    ///< one of a summary's `by` that the tree does not have
    total,          ///< an `Aggregate`
    number,         ///< a `Numbering`
    derived,        ///< made by a scope's own work: a `$compute`, an `$assert`, or the operand of an aggregate
    stated,         ///< the text at a `$count` or `$sum`
    document_id,    ///< tells the documents of a run apart, for joins
  };
  enum class Many { refuse, first, last, join, same };

  std::string name;
  Type type;
  Role role = Role::value;
  ScopeId scope = document_scope;
  Place place;

  Many many = Many::refuse;
  std::string separator = "|";
  std::optional<std::string> default_value;  ///< in plain form
  bool required = false;
  bool first_row = false;  ///< of a group or the document: it does not tell one from another
  bool trim = false;       ///< inheritance is already applied
  std::string format;      ///< `$format`
  std::string xpath;
  Needs needs = Needs::nothing;  ///< for its value to be known

  /// A column that stands at several paths has a field for each, with its own format. Only the first is among its
  /// scope's fields, and the others name it in `same_as`.
  bool has_several_paths = false;
  std::optional<FieldId> same_as;
  bool is_outside_schema = false;  ///< the schema does not allow this one of those paths

  /// A column that flatten takes from a node.
  [[nodiscard]] bool is_on_node() const {
    return role == Role::value || role == Role::name || role == Role::position || role == Role::present ||
           role == Role::any || role == Role::file || role == Role::line || role == Role::xpath ||
           role == Role::namespace_uri;
  }
  /// A column that a table has before any `compute`.
  [[nodiscard]] bool is_in_tree() const {
    return is_on_node() || role == Role::row_number || role == Role::enclosing_row || role == Role::kept;
  }
  /// No column, but a value that the pass over groups of rows works out.
  [[nodiscard]] bool is_worked_out() const {
    return role == Role::total || role == Role::number || role == Role::derived || role == Role::document_id;
  }
};

/// The document, a group or a loop: something that occurs, and owns fields.
struct Scope {
  enum class Kind { document, group, loop };

  Kind kind = Kind::document;
  std::string name;  ///< a loop's table, a group's element
  ScopeId parent = document_scope;
  Place place;

  std::vector<FieldId> fields;           ///< those that come from the document (on a node, or `kept`), as written
  std::vector<FieldId> key;              ///< `$key`, else the generated key if the loop needs one
  std::optional<FieldId> row_number;     ///< every loop has one, though only some layouts show it
  std::optional<FieldId> enclosing_row;  ///< set if a `$like` names this loop
  std::optional<TableId> table;          ///< a loop's own table

  bool consecutive = false;
  bool whole = false;
  bool keep_parent = false;
  bool optional = false;   ///< build's input may lack its columns, and its table; inheritance is already applied
  bool is_in_tree = true;  ///< false for the loop of a summary that no node stands for
};

class ContentModel;

/// One step of the tree, with the directives that apply to it.
struct Node {
  enum class Null { omit, empty, nil };

  Step step;
  Place place;
  std::vector<Node> children;  ///< attributes, `text()`, `$any` and elements, in the order that build writes them

  ScopeId scope = document_scope;  ///< the nearest one, its own included: the owner of `fields`
  bool opens_scope = false;        ///< `$loop`, `$group`, `$sequence`, `$choice` or `$like`
  bool like = false;               ///< `$like`: the shape is that of the enclosing node that opens `scope`
  std::vector<FieldId> fields;     ///< at most one of each role, `xpath` aside

  std::optional<Constant> constant;
  bool has_condition = false;  ///< `$when`
  /// Says for each row whether build writes the element: its `$when` holds, and it has data. Unset for `$when: true`.
  std::optional<FieldId> condition;
  Null null = Null::omit;
  bool cdata = false;
  bool is_escaped = false;       ///< `$escaped`: its child elements are written in its text
  bool is_ignored = false;       ///< `$ignore`, here or further out
  bool has_fixed_value = false;  ///< `$value`: flatten notes a document that has another
  /// Set from the schema: written whenever its parent is, but no reason to write the parent.
  bool required_by_schema = false;
  std::shared_ptr<const ContentModel> content;  ///< what the schema allows inside; null if it does not say

  /// True for a branch that is in the tree only to say that something is left behind on purpose.
  [[nodiscard]] bool only_ignores() const;
};

}  // namespace xmlmap
