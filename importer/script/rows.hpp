#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "importer/script/script.hpp"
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

/// A text file that holds one table.
struct TextTable {
  ShellWord file;
  YamlDraft text;
  std::vector<std::string> columns;  ///< as NAME or NAME TYPE
  bool is_stored = false;            ///< made by `store`, so that it has a header and the column `present`
};

/// What flatten reads to get the rows of a flow.
struct RowSource {
  ShellWord file;
  std::optional<Run> maker;           ///< makes the file, once a step needs it
  std::optional<TextTable> table;     ///< what `maker` turns into XML, and what a build may read in its place
  std::shared_ptr<RowSource> before;  ///< makes the input of `maker`
};

/// The rows of a connection, as a flatten that is not yet written down. Components add their work to it, so that a
/// chain of them becomes one mapping.
struct Rows {
  std::string label;
  std::shared_ptr<RowSource> source = std::make_shared<RowSource>();
  YamlDraft mapping;  ///< without `tables`
  Names names;
  std::vector<std::string> loops;      ///< several are combined
  std::vector<std::string> all_loops;  ///< of the tree, if it may have others
  bool goes_on = false;                ///< past bad rows

  YamlDraft joins;
  std::vector<NamedValue> computed;
  std::vector<Value> conditions;
  std::vector<FlowColumn> columns;

  std::optional<std::string> whole_document;  ///< the column that holds all of the source, in the only row
  std::optional<Run> documents;               ///< the build that gives the only column, short of its output

  /// Throws `Untranslatable` if there is none.
  [[nodiscard]] const FlowColumn& column(const std::string& name) const;
  /// True if rows are left out or multiplied on their way from the loop.
  [[nodiscard]] bool has_work() const { return !joins.empty() || !conditions.empty() || loops.size() != 1; }
  /// From 1; only without work.
  [[nodiscard]] Value row_number() const { return {loops.at(0) + "_row", TypeKind::integer, false}; }
  /// Gives a value a name, by which expressions may use it.
  Value compute(std::string_view name, const Value& value);
  void limit_to(std::optional<std::size_t> count);
};

/// The column that `store` adds. It is always true, so no row is blank, and a join can tell that it found one.
inline const std::string present_column = "present";

/// A table in a flatten's output.
struct OutputTable {
  Rows rows;
  std::vector<NamedValue> columns;
  YamlDraft text;
};

/// Several tables come from one source, and make a file in which their lines keep the source's order.
void add_flatten(Script& script, Run run, std::vector<OutputTable> tables);

/// Writes values to a temporary CSV file with a header, and gives its name.
[[nodiscard]] std::string store(Script& script, const Rows& rows, std::vector<NamedValue> values,
                                const std::string& present = present_column);

/// The rows of a text file, with no columns yet; `names` has those of the table's.
[[nodiscard]] Rows rows_of_table(Script& script, const std::string& label, const TextTable& table, Names names,
                                 bool goes_on);

/// The same rows with no work left, by way of a file if they have any.
[[nodiscard]] Rows settled(Script& script, const Rows& rows);

/// Adds the runs that make a source's file, unless they are there.
void make(Script& script, RowSource& source);

/// NAME or NAME TYPE.
[[nodiscard]] std::string declared(const std::string& name, TypeKind kind);

}  // namespace xmlmap::importing
