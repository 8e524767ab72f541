#include "io/database/evolving/additions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/database/evolving/value_mover.hpp"
#include "io/database/planning/definition.hpp"

namespace xmlmap {
namespace {

void refuse_missing_keys(const Connection& connection, const LoadTarget& target, bool moves_values) {
  const TableLayout& layout = target.layout;
  for (std::size_t index = 0; index < layout.columns.size(); ++index) {
    const bool is_key =
        std::ranges::count(layout.primary_key, index) > 0 || std::ranges::count(layout.parent_key, index) > 0;
    if (!target.columns[index].is_missing || !is_key || (moves_values && layout.columns[index].generated)) continue;
    throw Error(
        ErrorCode::data, {connection.name()},
        fmt::format("the table {} has no column {}, which is in its key", target.name, layout.columns[index].name),
        "add and fill it with ALTER TABLE and UPDATE, or load all of the data again with --replace");
  }
}

std::string creation_of(const SqlDialect& dialect, LoadTarget& target) {
  target.table = dialect.quote(target.name);
  return table_creation(dialect, target);
}

std::optional<std::string> first_lack(const LoadPlan& plan) {
  for (const LoadTarget& target : plan.targets) {
    std::vector<std::string> missing;
    for (const TargetColumn& column : target.columns) {
      if (column.is_missing && !target.rules.deletes) missing.push_back(column.name);
    }
    if (!missing.empty()) return fmt::format("the table {} has no column {}", target.name, some_of(missing));
  }
  return std::nullopt;
}

}  // namespace

bool needs_additions(const LoadPlan& plan) { return plan.extends_mapping || first_lack(plan); }

std::vector<std::string> additions(Connection& connection, LoadPlan& plan, const LoadRules& rules) {
  const SqlDialect& dialect = connection.dialect();
  std::vector<ValueMover> movers;
  std::uint64_t numbers_taken = 0;
  for (const ValueMove& move : plan.extends_mapping ? std::span(rules.moves) : std::span<const ValueMove>()) {
    if (plan.targets[move.from].is_new) continue;
    movers.emplace_back(connection, plan, move, move.are_carried ? numbers_taken : 0);
    if (move.are_carried) numbers_taken += plan.targets[move.from].last_row_number;
  }
  std::vector<std::string> statements;
  for (LoadTarget* target : plan.parents_first()) {
    refuse_missing_keys(connection, *target, !movers.empty());
    // The extended mapping is stored next, and must find all of its tables. Else the load itself makes them.
    if (target->is_new && plan.extends_mapping) statements.push_back(creation_of(dialect, *target));
    for (std::size_t index = 0; index < target->columns.size(); ++index) {
      if (!target->columns[index].is_missing) continue;
      std::ranges::move(column_addition(dialect, *target, index), std::back_inserter(statements));
    }
  }
  for (const ValueMover& mover : movers) mover.add_statements(statements);
  return statements;
}

Error missing_additions(Connection& connection, LoadPlan& plan, const LoadRules& rules) {
  const std::string cause = plan.extends_mapping
                                ? "the mapping that is there already does not cover this input: " + rules.gap
                                : first_lack(plan).value_or("");
  std::vector<std::string> statements = additions(connection, plan, rules);
  for (LoadTarget* target : plan.parents_first()) {
    if (target->is_new && !plan.extends_mapping) statements.push_back(creation_of(connection.dialect(), *target));
    for (const TargetColumn& column : target->columns) {
      if (plan.extends_mapping) std::ranges::copy(column.widening, std::back_inserter(statements));
    }
  }
  std::string hint = plan.extends_mapping ? "--evolve extends the mapping" : "--evolve adds what is missing";
  if (!statements.empty()) hint += fmt::format(", with these statements:\n    {};", fmt::join(statements, ";\n    "));
  return {ErrorCode::data, {connection.name()}, cause, hint};
}

}  // namespace xmlmap
