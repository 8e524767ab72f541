#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "importer/script/source.hpp"
#include "importer/script/value.hpp"

namespace xmlmap::importing {

/// A column of a flow, and how it comes about.
struct FlowColumn {
  Column column;
  Value value;
  std::string prolog;  ///< what Talend writes before a document when it turns one into text
};

struct NamedValue {
  std::string name;
  Value value;
};

/// An entry of a mapping's `lookups`.
struct LookupDraft {
  std::string name;
  YamlDraft declaration;
  Arguments arguments;
};

struct Build;

/// The rows of a connection, as a table that is not yet written down. Components add their work to it, so that a chain
/// of them becomes one table.
struct Rows {
  std::string label;  ///< of the connection
  std::shared_ptr<Source> source;
  std::vector<std::string> loops;  ///< several are combined
  std::string maker;               ///< the output that last changed them; empty if they are as they were read

  std::vector<LookupDraft> lookups;
  YamlDraft joins;
  std::vector<Value> join_keys;  ///< the expressions in `joins`
  std::vector<NamedValue> computed;
  std::vector<Value> conditions;
  std::vector<FlowColumn> columns;

  std::optional<std::string> whole_document;  ///< the column that holds all of the source, in the only row
  std::shared_ptr<Build> documents;           ///< the build that gives the only column

  /// Throws `Untranslatable` if there is none.
  [[nodiscard]] const FlowColumn& column(const std::string& name) const;
  /// True if rows are left out or multiplied on their way from the loop.
  [[nodiscard]] bool has_work() const { return !joins.empty() || !conditions.empty() || loops.size() != 1; }
  /// True if a join, a computed value or a condition names this column.
  [[nodiscard]] bool work_reads(std::string_view name) const;
  /// True if these are all the rows of a text file, and the values are its fields as they stand.
  [[nodiscard]] bool are_fields(const std::vector<NamedValue>& values) const;
  /// From 1, among the rows of the loop before any work.
  [[nodiscard]] Value row_number() const { return {loops.at(0) + "_row", TypeKind::integer, false}; }
  /// Gives a value a name, by which expressions may use it.
  Value compute(std::string_view name, const Value& value);
  void limit_to(std::optional<std::size_t> count);
};

/// All rows of a source with one loop, with no columns yet.
[[nodiscard]] Rows rows_of(const std::string& label, Source source);

/// Writes the joins, computed columns and filter of `rows` under `work`, and their lookups into `mapping`.
void describe_work(const Rows& rows, YamlDraft& work, MappingDraft& mapping);

/// Adds a table with these columns to the mapping of the rows' source. Gives its name, which is `wish` if that is free.
std::string add_table(const Rows& rows, const std::vector<NamedValue>& columns, const YamlDraft& text = {},
                      std::string wish = "");

/// Flattens tables of a source in one run, and gives their temporary files.
[[nodiscard]] std::vector<ShellWord> flatten_tables(Script& script, Source& source,
                                                    const std::vector<std::string>& tables, bool is_complete = false);

/// Writes values to a temporary CSV file with a header and the column `present`.
[[nodiscard]] ShellWord store(Script& script, const Rows& rows, std::vector<NamedValue> values);

/// The same rows as the plain fields of a text file, by way of `store`.
[[nodiscard]] Rows stored(Script& script, const Rows& rows);

}  // namespace xmlmap::importing
