#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/group_work.hpp"
#include "model/limits.hpp"
#include "model/repair.hpp"
#include "model/table.hpp"
#include "model/tree.hpp"

namespace xmlmap {

class Schema;
struct ControlRecords;

struct Namespaces {
  struct Binding {
    std::string prefix;  ///< "" for `default`
    std::string uri;
  };
  bool ignore = false;
  std::vector<Binding> bindings;  ///< as written, without the predefined ones
  bool by_prefix = false;         ///< with `ignore`: names match as the document spells them, prefix and all
  /// The URIs of each prefix that lists several. They count as one namespace, for which bindings and names hold the
  /// first. A version is an index into all the lists at once.
  std::vector<std::vector<std::string>> lists;

  /// The list that has `uri`, if any.
  [[nodiscard]] const std::vector<std::string>* list_with(std::string_view uri) const;
  /// The URI by which the mapping knows the namespace `uri`.
  [[nodiscard]] std::string_view first_listed(std::string_view uri) const;
};

/// `xml:`
struct XmlFormat {
  std::size_t indent = 2;
  std::string encoding = "UTF-8";
  bool declaration = true;
  std::string doctype;
  std::string stylesheet;
  bool cdata_marks = false;
  std::optional<bool> standalone;
  std::string newline = "\n";
  bool two_tags = false;  ///< an empty element is <a></a>
  bool prefixes = true;   ///< false: an element's namespace is always the default one, declared wherever it changes
};

/// One entry of `lookups`. Files are already resolved against the mapping's folder.
struct Lookup {
  std::string name;
  Place place;
  std::filesystem::path file;
  TextFormat text;
  std::filesystem::path mapping;
  std::string table;
  std::string database;
  std::string query;
  std::vector<std::string> unset_parameters;  ///< those that its file or database names, but that have no value
};

struct Embedded {
  std::string column;
  std::vector<FieldId> keep;
  std::string separator;
};

/// Schematron rule sets. A run reads them when it first validates.
struct RuleFiles {
  std::vector<std::filesystem::path> files;
  std::string phase;  ///< empty: the default of each set
};

/// A checked mapping. Immutable once loaded; threads share it.
struct Mapping {
  std::string source;  ///< its name in messages
  std::string yaml;    ///< as written
  Limits limits;       ///< that it was loaded under

  Node tree;                  ///< of kind `document`
  std::vector<Scope> scopes;  ///< the document first, and each before those inside it
  std::vector<Field> fields;
  std::vector<Table> tables;  ///< the loops' own tables in the order of `scopes`, then the others
  GroupWork flatten_groups;
  GroupWork build_groups;
  std::shared_ptr<const ControlRecords> controls;  ///< null if there are none

  Namespaces namespaces;
  TextFormat text;
  XmlFormat xml;
  /// With `--set` and `now` applied. One with no value is an error once a run needs it.
  std::map<std::string, std::optional<std::string>, std::less<>> parameters;
  std::vector<Lookup> lookups;
  std::optional<Embedded> embedded;
  Repair repair = Repair::safe;

  std::vector<std::filesystem::path> schema_files;
  std::shared_ptr<const Schema> schema;
  RuleFiles rules;
  std::vector<std::string> warnings;  ///< for `check`, each with its place

  [[nodiscard]] const GroupWork& groups(Direction direction) const {
    return direction == Direction::flatten ? flatten_groups : build_groups;
  }
  /// The summary that makes the rows of `scope`; null if they are read.
  [[nodiscard]] const Summarize* summary_of(ScopeId scope, Direction direction) const;
  /// The field that first had the name of a computed one; any other field itself.
  [[nodiscard]] FieldId origin_of(FieldId field) const;
  /// True if build does without an input for it: `$optional` holds for its loop and for the one around that.
  [[nodiscard]] bool is_optional(TableId table) const {
    const Scope& loop = scopes[tables[table].loops.front()];
    return loop.optional && scopes[loop.parent].optional;
  }
  /// True if `inner` is `outer`, or lies inside it.
  [[nodiscard]] bool is_within(ScopeId inner, ScopeId outer) const;
  [[nodiscard]] bool has_record_codes() const;
  /// Throws a usage error that names the nearest table.
  [[nodiscard]] TableId table_named(std::string_view name) const;
  /// The parameter's value; throws a usage error that says how to set it.
  [[nodiscard]] const std::string& parameter(std::string_view name) const;
  /// The field that has this role on `node`.
  [[nodiscard]] std::optional<FieldId> field_on(const Node& node, Field::Role role) const;
  /// The column that `field` fills: itself, unless it is a further path of one.
  [[nodiscard]] FieldId column_of(FieldId field) const { return fields[field].same_as.value_or(field); }
  /// True if the `$column` of `element` also stands at a path inside it. It then takes only the element's own text.
  [[nodiscard]] bool has_column_inside_too(const Node& element) const;
  /// The nearest loop strictly around `scope`.
  [[nodiscard]] std::optional<ScopeId> enclosing_loop(ScopeId scope) const;
  /// The keys of the loops around `loop`, outermost first, and then its own.
  [[nodiscard]] std::vector<FieldId> full_key(ScopeId loop) const;
  /// The fields of the groups between `loop` and the next loop out, or else the document's too; in written order.
  [[nodiscard]] std::vector<FieldId> carried_fields(ScopeId loop) const;
};

/// The shapes of `tables`, in that order; `TableLayout::parent` indexes the result.
/// Throws a mapping error if two columns of a table have one name.
[[nodiscard]] std::vector<TableShape> table_shapes(const Mapping& mapping, std::span<const TableId> tables,
                                                   Direction direction, Medium medium);

}  // namespace xmlmap
