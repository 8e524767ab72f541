#include "mapper/building/plan/late_work.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace xmlmap::building {
namespace {

void store_slot(Plan& plan, ScopeId scope, Slot slot) {
  if (plan.scope_levels[scope] == nullptr) return;
  std::vector<Slot>& stored = plan.levels[plan.scope_levels[scope]->id].stored;
  if (std::ranges::count(stored, slot) == 0) stored.push_back(slot);
}

/// `settle` works totals and numbers out anew each time, so no record need hold them for its sake.
void store_input(Plan& plan, FieldId field) {
  if (!plan.is_worked_out(field)) store_field(plan, field);
}

/// What places a row in the document must be known before the rows around it are.
void check_late_program(const Plan& plan, const RowWork& work, const Level& level) {
  for (const Join& join : work.joins) {
    if (join.match != Join::Match::all) continue;
    throw Error(ErrorCode::mapping, join.place,
                "build cannot use `match: all` beside totals, numbers, joins of tables or outer rows' columns",
                "use `match: first`, or add the outer columns to this table's `columns`");
  }
  for (const Computation& computation : work.compute) {
    if (!plan.is_late(computation) && !level.is_summary) continue;
    const FieldId id = plan.mapping.origin_of(computation.field);
    const Field& column = plan.mapping.fields[id];
    const bool is_key = std::ranges::count(level.scope->key, id) > 0 && !level.is_summary;
    if (column.scope == level.scope_id && column.role != Field::Role::position && !is_key) continue;
    throw Error(ErrorCode::mapping, computation.expression.place,
                fmt::format("{} places the row, so it cannot come from totals or outer rows' columns", column.name),
                "compute it from the row's own columns");
  }
}

void check_summary(const Level& level, const Summarize& summary) {
  if (level.item->holds_levels || level.position || level.rooted || level.parent->kind == Level::Kind::part) {
    throw Error(ErrorCode::mapping, summary.place,
                fmt::format("{} is a summary, so it can have no loops inside it, and no $position", level.scope->name));
  }
}

void plan_table(Plan& plan, ScopeId scope, TableId table) {
  const RowWork& work = plan.mapping.tables[table].build;
  if (!work.summarize && !has_any(plan.programs.needs(table), late_needs)) return;
  if (plan.scope_levels[scope] != nullptr) {
    Level& level = plan.levels[plan.scope_levels[scope]->id];
    level.computes_late = !work.empty();
    level.is_summary = work.summarize.has_value();
    if (work.summarize) check_summary(level, *work.summarize);
    check_late_program(plan, work, level);
  }
  for (const FieldId id : work.reads) {
    if (plan.mapping.fields[id].scope != scope) {
      store_input(plan, id);
    } else if (!plan.is_worked_out(id)) {
      store_slot(plan, scope, plan.input_slot(id));
    }
  }
}

/// A row that goes on in the next part has totals of its own in each, so a filter on them would drop some of its rows.
void check_continued(const Plan& plan, const Level& level) {
  if (level.kind != Level::Kind::loop || !level.scope->table) return;
  const RowWork& work = plan.mapping.tables[*level.scope->table].build;
  if (!work.where || !has_any(work.where_needs, Needs::totals)) return;
  throw Error(ErrorCode::usage, work.where->place,
              fmt::format("--split would cut a row of {} apart, and this `where` needs its totals", level.scope->name),
              "split by that table or one around it, or filter in an earlier run");
}

void plan_split(Plan& plan) {
  const BuildOptions& options = plan.options;
  if (options.split && plan.groups->has_table_joins) {
    throw Error(ErrorCode::usage, {}, "--split would part rows from those that they join in their document",
                "build one document, or join a file of those rows as a lookup");
  }
  if (options.split_table.empty()) {
    for (const Level& level : plan.levels) {
      if (options.split && level.rooted) check_continued(plan, level);
    }
    return;
  }
  if (!options.split) throw Error(ErrorCode::usage, {}, "split_table needs split, the most rows in one document");
  const Table& table = plan.mapping.tables[plan.mapping.table_named(options.split_table)];
  const Level* const level = plan.split_level = plan.scope_levels[table.loops.front()];
  if (level == nullptr || level->is_summary || level->scope->name != table.name) {
    throw Error(ErrorCode::usage, {}, "--split cannot count the rows of " + table.name,
                "name a table that build reads");
  }
  if (level->scope->enclosing_row) {
    throw Error(ErrorCode::usage, level->scope->place,
                fmt::format("--split cannot count the rows of {}, which lie inside each other", table.name),
                "write --split N, which cuts only between the outermost rows or groups");
  }
  for (const Level* outer = level->parent; outer != nullptr; outer = outer->parent) {
    check_continued(plan, *outer);
    if (!outer->scope->whole) continue;
    throw Error(ErrorCode::usage, outer->scope->place,
                fmt::format("--split {}=N would cut {} apart, which is a $whole", table.name, outer->scope->name),
                "write --split N, which cuts only between the outermost rows or groups");
  }
}

}  // namespace

void store_field(Plan& plan, FieldId field) { store_slot(plan, plan.mapping.fields[field].scope, field); }

void plan_groups(Plan& plan) {
  const Mapping& mapping = plan.mapping;
  std::vector<bool> wanted(mapping.scopes.size());
  for (ScopeId id = 0; id < wanted.size(); ++id) {
    const Scope& scope = mapping.scopes[id];
    const Summarize* const summary = mapping.summary_of(id, Direction::build);
    wanted[id] = scope.is_in_tree ? plan.scope_levels[id] != nullptr : summary != nullptr && wanted[scope.parent];
    if (wanted[id] && scope.table) plan_table(plan, id, *scope.table);
  }
  const GroupPlan& groups = plan.groups.emplace(mapping, Direction::build, plan.programs, wanted,
                                                plan.document_level().scope_id, plan.options);
  for (const ScopePlan& scope : groups.scopes) {
    for (const FieldId field : groups.fields_read_in(scope)) store_input(plan, field);
    for (const Numbering& numbering : scope.numberings) {
      if (numbering.kind == Numbering::Kind::in_run) store_field(plan, numbering.result);
    }
  }
  plan_split(plan);
}

}  // namespace xmlmap::building
