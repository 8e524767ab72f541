#include "mapper/flattening/finish/outputs.hpp"

#include <algorithm>

#include "mapper/nested_shapes.hpp"
#include "model/folded_tables.hpp"

namespace xmlmap::flattening {
namespace {

std::vector<TableId> chosen_tables(const Mapping& mapping, const FlattenOptions& options, const FlattenTarget& target) {
  const Medium medium = target.medium;
  std::vector<TableId> named;
  for (const std::string& name : options.tables) named.push_back(mapping.table_named(name));
  std::vector<TableId> chosen;
  for (TableId id = 0; id < mapping.tables.size(); ++id) {
    const Table& table = mapping.tables[id];
    const bool has_lines =
        medium != Medium::records || target.nests || table.record || mapping.scopes[table.loops[0]].table == id;
    if (named.empty() ? table.output && has_lines : std::ranges::count(named, id) > 0) chosen.push_back(id);
  }
  return with_folded_tables(mapping, std::move(chosen), medium);
}

/// The sink finds the parent of a folded row by the parent's number, which both get as their last column.
void number_folded_rows(const Mapping& mapping, std::vector<TableShape>& shapes) {
  std::vector<std::optional<FieldId>> numbers(shapes.size());
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    const TableLayout& layout = shapes[index].layout;
    if (!layout.folded) continue;
    const ScopeId loop = mapping.tables[shapes[*layout.parent].table].loops.front();
    numbers[index] = numbers[*layout.parent] = mapping.scopes[loop].row_number;
  }
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    if (!numbers[index]) continue;
    shapes[index].layout.columns.push_back({.name = "_"});
    shapes[index].fields.push_back(numbers[index]);
  }
}

class OutputPlanner {
 public:
  OutputPlanner(const Plan& plan, Outputs& outputs) : plan_(plan), mapping_(plan.mapping()), outputs_(outputs) {}

  void mark_what_matters(std::span<const TableId> chosen) {
    for (const TableId id : chosen) {
      for (const ScopeId loop : mapping_.tables[id].loops) mark(&plan_.level_of(loop));
    }
    while (std::exchange(has_marked_more_, false)) {
      for (const RowLevel& whole : plan_.levels()) {
        if (whole.scope == nullptr || !whole.scope->whole || !use(&whole).matters) continue;
        for (const RowLevel& level : plan_.levels()) {
          if (level.is_inside(whole) && (level.scope == nullptr || level.scope->is_in_tree)) mark(&level);
        }
      }
      mark_sources();
    }
  }

  [[nodiscard]] std::vector<bool> scopes_that_matter() {
    std::vector<bool> wanted(mapping_.scopes.size());
    for (ScopeId id = 0; id < wanted.size(); ++id) wanted[id] = use(id).matters;
    return wanted;
  }

  /// What the pass over groups of rows asks of each level.
  void plan_groups(const GroupPlan& groups) {
    use(document_scope).waits_for_totals = outputs_.has_rejects;
    use(document_scope).is_totalled = groups.has_table_joins;
    for (TablePlan& table : outputs_.tables) {
      table.has_dependants = table.is_own;
      if (table.table->flatten.summarize || !has_any(outputs_.programs->needs(table.id), Needs::totals)) continue;
      use(table.loops[0]).waits_for_totals = use(table.loops[0]).is_totalled = true;
    }
    for (const ScopePlan& scope : groups.scopes) {
      use(scope.id).is_totalled |= !scope.owned_summaries.empty();
      use(document_scope).is_totalled |= !scope.numberings.empty();
      for (const FieldId field : groups.fields_read_in(scope)) {
        const Location location = plan_.location_of(field);
        if (mapping_.fields[field].role == Field::Role::row_number) use(location.level).number_slot = location.slot;
        if (mapping_.fields[field].role == Field::Role::enclosing_row)
          use(location.level).enclosing_slot = location.slot;
        if (mapping_.fields[field].is_on_node() && mapping_.fields[field].scope != scope.id) carry(location);
      }
    }
  }

  void add_table(TableId id, const TableShape* shape, std::optional<std::size_t> output) {
    const Table& table = mapping_.tables[id];
    TablePlan planned{.id = id, .table = &table, .output = output};
    for (const ScopeId loop : table.loops) planned.loops.push_back(&plan_.level_of(loop));
    planned.is_own = mapping_.scopes[table.loops[0]].table == id;
    if (table.loops.size() > 1 ? !output : !use(planned.loops[0]).matters) return;
    if (table.loops.size() > 1) plan_combination(planned);
    if (shape != nullptr && shape->layout.folded) {
      use(&plan_.level_of(*mapping_.enclosing_loop(table.loops[0]))).is_undivided = true;
    }

    for (const FieldId field : table.flatten.reads) add_source(planned, planned.inputs, field);
    for (const Computation& computation : table.flatten.compute) {
      if (planned.is_own) planned.computed_slots.push_back(plan_.location_of(computation.field).slot);
    }
    for (std::size_t column = 0; shape != nullptr && column < shape->fields.size(); ++column) {
      add_source(planned, planned.columns, shape->fields[column]);
    }
    for (Columns* columns : {&planned.inputs, &planned.columns}) {
      for (Columns::Source& source : columns->sources)
        source.owner = std::min<std::size_t>(source.owner, columns->owners.size());
    }
    outputs_.tables.push_back(std::move(planned));
  }

  void settle_levels(const FlattenOptions& options, bool is_part) {
    for (const RowLevel& level : plan_.levels()) {
      for (const RowLevel::Alias& alias : level.aliases) carry(alias.source);
      LevelUse& its = use(&level);
      its.counts_toward_limit =
          level.is_loop() && its.matters && !mapping_.enclosing_loop(level.scope - mapping_.scopes.data());
      const bool is_filtered =
          its.counts_toward_limit && options.limit && !mapping_.tables[*level.scope->table].flatten.empty();
      const bool at_start = outputs_.has_rejects || its.is_undivided || is_filtered || level.is_in_doubt ||
                            (level.is_loop() && its.matters && (outputs_.is_one_file || is_part || level.may_nest));
      outputs_.output_at_start.push_back(at_start);
    }
  }

 private:
  LevelUse& use(const RowLevel* level) { return outputs_.levels[level->index]; }

  LevelUse& use(ScopeId scope) { return use(&plan_.level_of(scope)); }

  void mark(const RowLevel* level) {
    for (; level != nullptr; level = level->parent) has_marked_more_ |= !std::exchange(use(level).matters, true);
  }

  /// The rows that totals, summaries and joins draw on. The check of a stated total takes its rows as they are.
  void mark_sources() {
    for (const Aggregate& aggregate : mapping_.flatten_groups.aggregates) {
      if (!aggregate.as_read && use(mapping_.fields[aggregate.result].scope).matters)
        mark(&plan_.level_of(aggregate.source));
    }
    for (const Table& table : mapping_.tables) {
      if (!use(table.loops[0]).matters) continue;
      for (const Join& join : table.flatten.joins) {
        if (join.rows) mark(&plan_.level_of(join.rows->loop));
      }
      if (!table.flatten.summarize) continue;
      for (const Summarize::Source& source : table.flatten.summarize->sources) mark(&plan_.level_of(source.loop));
    }
  }

  void plan_combination(TablePlan& planned) {
    const auto holds_all = [&](const RowLevel* outer) {
      return std::ranges::all_of(planned.loops,
                                 [&](const RowLevel* loop) { return loop != outer && loop->is_inside(*outer); });
    };
    for (planned.common_parent = planned.loops[0]; !holds_all(planned.common_parent);) {
      planned.common_parent = planned.common_parent->parent;
    }
    use(planned.common_parent).is_undivided = true;
  }

  void add_source(const TablePlan& planned, Columns& columns, std::optional<FieldId> field) {
    const std::vector<Computation>& compute = planned.table->flatten.compute;
    if (const auto own = std::ranges::find(compute, field, &Computation::field); own != compute.end()) {
      return columns.sources.push_back({UINT32_MAX, static_cast<std::uint32_t>(own - compute.begin())});
    }
    const Location location = field ? plan_.location_of(*field) : Location{};
    if (std::ranges::count(columns.owners, location.level) == 0) columns.owners.push_back(location.level);
    const auto owner = std::ranges::find(columns.owners, location.level) - columns.owners.begin();
    columns.sources.push_back({static_cast<std::uint32_t>(owner), location.slot});
    if (!field) return;

    const Field::Role role = mapping_.fields[*field].role;
    if (role == Field::Role::row_number) use(location.level).number_slot = location.slot;
    if (role == Field::Role::enclosing_row) use(location.level).enclosing_slot = location.slot;
    // The program of a loop's own table decides about the rows inside, so they wait for its inputs.
    const bool decides = &columns == &planned.inputs && planned.is_own;
    if (mapping_.fields[*field].is_on_node() && (location.level != planned.loops[0] || decides)) carry(location);
  }

  void carry(Location location) { use(location.level).carried.push_back(location.slot); }

  const Plan& plan_;
  const Mapping& mapping_;
  Outputs& outputs_;
  bool has_marked_more_ = false;
};

}  // namespace

Outputs::Outputs(const Plan& the_plan, const FlattenOptions& options, const FlattenTarget& target, bool is_part)
    : plan(the_plan),
      levels(plan.levels().size()),
      limit(options.limit),
      is_one_file(target.medium == Medium::records || target.needs_order),
      has_rejects(options.rejects.has_value()) {
  const Mapping& mapping = plan.mapping();
  const std::vector<TableId> chosen = chosen_tables(mapping, options, target);
  std::vector<TableShape> shapes = table_shapes(mapping, chosen, Direction::flatten, target.medium);
  if (target.nests) shape_for_nesting(mapping, Direction::flatten, shapes);
  if (target.reshape) target.reshape(shapes);
  number_folded_rows(mapping, shapes);
  for (const TableShape& shape : shapes) layouts.push_back(shape.layout);

  OutputPlanner planner(plan, *this);
  planner.mark_what_matters(chosen);
  for (TableId id = 0; id < mapping.tables.size(); ++id) {
    const std::size_t place = std::ranges::find(chosen, id) - chosen.begin();
    const bool is_chosen = place < chosen.size();
    planner.add_table(id, is_chosen ? &shapes[place] : nullptr, is_chosen ? std::optional(place) : std::nullopt);
  }
  std::ranges::stable_sort(tables, {}, [](const TablePlan& table) {
    return std::tuple(table.loops.size() > 1, table.loops[0]->index, table.table->otherwise);
  });
  for (TablePlan& table : tables) {
    const auto depends = [&](const TablePlan& other) {
      return &other != &table &&
             std::ranges::any_of(other.loops, [&](const RowLevel* loop) { return loop->is_inside(*table.loops[0]); });
    };
    table.has_dependants = table.is_own && (options.limit || has_rejects || table.loops[0]->may_nest ||
                                            std::ranges::any_of(tables, depends));
  }
  planner.settle_levels(options, is_part);
  const auto has_work = [](const TablePlan& table) {
    return !table.table->flatten.empty() || table.table->flatten.summarize;
  };
  if (std::ranges::none_of(tables, has_work) && mapping.flatten_groups.assertions.empty()) return;
  programs = std::make_unique<RowPrograms>(mapping, Direction::flatten, options);
  groups = std::make_unique<GroupPlan>(mapping, Direction::flatten, *programs, planner.scopes_that_matter(),
                                       document_scope, options);
  if (groups->empty()) {
    groups.reset();
  } else {
    planner.plan_groups(*groups);
  }
}

}  // namespace xmlmap::flattening
