#pragma once

#include <optional>
#include <string_view>

#include "model/load/draft.hpp"
#include "model/work/work_compiler.hpp"

// From YAML to the work of tables and of the tree. The YAML must outlive the compiler.

namespace xmlmap {

[[nodiscard]] ExpressionText expression_of(const YamlEntry& entry);
/// The loop of the tree, or the summary, that has this name. Throws a mapping error at `place`.
[[nodiscard]] ScopeId loop_named(const Mapping& mapping, std::string_view name, const Place& place);

/// Adds the table of a summary that is no loop of the tree. Unless `summarize` says otherwise, its parent is `within`,
/// or else the scope that all of its sources are in.
TableId add_summary_table(const YamlEntry& entry, const Yaml& summarize, std::optional<ScopeId> within,
                          Mapping& mapping);
void declare_summary(const YamlEntry& summarize, TableId table, WorkCompiler& compiler);

/// Gives the table the names that its `flatten` or `build` makes. Outer tables come first.
void declare_row_work(const Keys& keys, TableId table, WorkCompiler& compiler);
/// Once all tables are declared.
void compile_row_work(TableId table, WorkCompiler& compiler);

/// `$value`, `$ref`, `$count`, `$sum` and `$compute`, once build's tables are declared.
void compile_node_values(const Draft& document, WorkCompiler& build);
/// `$when`, after that.
void compile_conditions(const Draft& document, WorkCompiler& build);
/// `$assert`, and flatten's check of `$count` and `$sum`, after that.
void compile_checks(const Draft& document, WorkCompiler& flatten, WorkCompiler& build);

}  // namespace xmlmap
