#include "mapper/loading/database_target.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/database/load_rules.hpp"
#include "io/tables/open.hpp"
#include "model/deletes.hpp"

namespace xmlmap::loading {
namespace {

/// Works out the rules of the tables that a run loads.
class RuleWriter {
 public:
  RuleWriter(const Mapping& mapping, std::vector<TableShape>& shapes) : mapping_(mapping), shapes_(shapes) {}

  /// With `leaves_out`, a row may be left out after it was read, so it needs its owners.
  std::vector<TableRules> rules(bool leaves_out) {
    std::vector<TableRules> all;
    std::set<ScopeId> owning_loops;
    for (const TableShape& shape : shapes_) {
      const TableRules& rules = all.emplace_back(rules_of(shape));
      const TableLayout& layout = shape.layout;
      const bool has_own_key =
          !layout.primary_key.empty() && std::ranges::count(layout.primary_key, layout.row_number) == 0;
      if (has_own_key || rules.deletes) owning_loops.insert({rules.loop, rules.rejected_loop});
    }
    for (std::size_t table = 0; table < all.size() && leaves_out; ++table) {
      add_owners(shapes_[table], owning_loops, all[table].owners);
    }
    return all;
  }

 private:
  TableRules rules_of(const TableShape& shape) const {
    const Table& table = mapping_.tables[shape.table];
    TableRules rules{.loop = table.loops.front(), .rejected_loop = table.loops.front()};
    rules.has_blank_rows = mapping_.scopes[rules.loop].keep_parent;
    if (table.deletes) rules.deletes = deletion_of(shape);
    if (shape.layout.parent && mapping_.tables[shapes_[*shape.layout.parent].table].deletes && !table.deletes) {
      throw Error(ErrorCode::mapping, table.place,
                  fmt::format("{} lies inside {}, whose rows delete others and are not stored", table.name,
                              shapes_[*shape.layout.parent].layout.name),
                  "give it `output: false`");
    }
    for (ScopeId id = rules.loop; id != document_scope; id = mapping_.scopes[id].parent) {
      if (!mapping_.scopes[id].whole || id == rules.loop) continue;
      const bool is_loop = mapping_.scopes[id].kind == Scope::Kind::loop;
      if (is_loop) rules.rejected_loop = id;
      if (!is_loop || has_deletions_in(id)) {
        rules.why_not_rejected =
            fmt::format("this shows too late to reject all of {}, as $whole asks", mapping_.scopes[id].name);
      }
    }
    if (is_counted(rules.rejected_loop)) {
      rules.why_not_rejected = "other totals or numbers rest on this row, so it cannot be rejected";
    }
    return rules;
  }

  TableRules::Deletion deletion_of(const TableShape& shape) const {
    const Table& table = mapping_.tables[shape.table];
    const auto target = std::ranges::find(shapes_, table.deletes, &TableShape::table);
    if (target == shapes_.end()) {
      throw Error(ErrorCode::usage, table.place,
                  fmt::format("{} deletes rows of {}, which this run does not load", table.name,
                              mapping_.tables[table.deletes.value_or(0)].name),
                  "load both tables");
    }
    return {.table = static_cast<std::size_t>(target - shapes_.begin()),
            .key = deleted_key(shape.layout, target->layout, table.place)};
  }

  [[nodiscard]] bool has_deletions_in(ScopeId scope) const {
    return std::ranges::any_of(mapping_.tables, [&](const Table& table) {
      return table.deletes && mapping_.is_within(table.loops.front(), scope);
    });
  }

  /// True if a total or a summary outside the loop counts the rows in it.
  [[nodiscard]] bool is_counted(ScopeId loop) const {
    const auto reaches_out = [&](ScopeId source, ScopeId result) {
      return mapping_.is_within(source, loop) && !mapping_.is_within(result, loop);
    };
    const auto totals_it = [&](const Aggregate& aggregate) {
      return !aggregate.as_read && reaches_out(aggregate.source, mapping_.fields[aggregate.result].scope);
    };
    const auto summarizes_it = [&](const Table& table) {
      return table.flatten.summarize &&
             std::ranges::any_of(table.flatten.summarize->sources, [&](const Summarize::Source& source) {
               return reaches_out(source.loop, table.loops.front());
             });
    };
    return std::ranges::any_of(mapping_.flatten_groups.aggregates, totals_it) ||
           std::ranges::any_of(mapping_.tables, summarizes_it);
  }

  void add_owners(TableShape& shape, const std::set<ScopeId>& owning_loops,
                  std::vector<TableRules::Owner>& owners) const {
    const auto add = [&](ScopeId loop, std::optional<FieldId> number) {
      if (!number) return;
      const std::size_t column = std::ranges::find(shape.fields, number) - shape.fields.begin();
      if (column == shape.fields.size()) {
        shape.layout.columns.push_back({.name = "_"});
        shape.fields.push_back(number);
      }
      owners.push_back({.loop = loop, .column = column});
    };
    for (const ScopeId own : mapping_.tables[shape.table].loops) {
      for (std::optional<ScopeId> loop = own; loop; loop = mapping_.enclosing_loop(*loop)) {
        if (!owning_loops.contains(*loop) && loop != own) continue;
        add(*loop, mapping_.scopes[*loop].row_number);
        if (loop == own) add(own, mapping_.scopes[own].enclosing_row);
      }
    }
  }

  const Mapping& mapping_;
  std::vector<TableShape>& shapes_;
};

}  // namespace

void check_load_options(const Destination& destination, const RunOptions& options) {
  const char* const option = destination.once ? "--once" : destination.evolve ? "--evolve" : nullptr;
  if (option != nullptr && medium_of(destination.location, false) != Medium::database) {
    throw Error(ErrorCode::usage, {}, fmt::format("{} needs a database to load", option),
                "write to FILE.db, postgresql://… or mysql://…");
  }
  if (option != nullptr && destination.existing != Destination::Existing::append) {
    throw Error(ErrorCode::usage, {}, fmt::format("{} needs --append", option));
  }
  if (destination.once && options.limit) {
    throw Error(ErrorCode::usage, {}, "--once would list a document as loaded, of which --limit took only a part",
                "leave one of them out");
  }
  if (!destination.newer.empty() && destination.on_conflict != OnConflict::update) {
    throw Error(ErrorCode::usage, {}, "`newer` needs OnConflict::update");
  }
}

void aim_at_database(FlattenTarget& target, Destination destination, const Mapping& mapping,
                     const RunOptions& options) {
  const auto rules = std::make_shared<LoadRules>(destination.rules ? *destination.rules : LoadRules());
  for (const Table& table : mapping.tables) rules->mapping_tables.push_back(table.name);
  destination.rules = rules;
  target.needs_order =
      std::ranges::any_of(mapping.tables, [](const Table& table) { return table.deletes.has_value(); });
  if (destination.once) target.ledger = destination.location;
  const bool leaves_out = options.rejects || target.needs_order || !destination.newer.empty();
  target.reshape = [&mapping, rules, leaves_out](std::vector<TableShape>& shapes) {
    rules->tables = RuleWriter(mapping, shapes).rules(leaves_out);
  };
  target.open = [destination = std::move(destination)](std::vector<TableLayout> layouts) {
    return open_sink(destination, Medium::database, std::move(layouts));
  };
}

}  // namespace xmlmap::loading
