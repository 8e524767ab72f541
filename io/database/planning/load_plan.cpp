#include "io/database/planning/load_plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "io/database/ledger.hpp"
#include "io/database/planning/number_index.hpp"
#include "io/database/stored_form.hpp"
#include "io/tables/rules.hpp"
#include "model/value/convert.hpp"

namespace xmlmap {
namespace {

void plan_new_table(const Connection& connection, LoadTarget& target) {
  const SqlDialect& dialect = connection.dialect();
  const TableLayout& layout = target.layout;
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    const std::string& name = layout.columns[column].name;
    if (name != "_") target.columns[column].name = dialect.stored_name(name);
  }
  const std::size_t count = target.stored_names().size();
  if (count > 0 && count <= dialect.most_columns) return;
  throw Error(ErrorCode::limit, {connection.name()},
              fmt::format("the table {} has {} columns, and {} allows 1 to {}", layout.name, count, dialect.title,
                          dialect.most_columns),
              "list the table's columns, or split it into several outputs of its loop");
}

/// The numbers of a table that is not loaded would start at 1 again, and mix new rows with old ones.
void refuse_restarting_numbers(const Connection& connection, const TableLayout& layout) {
  for (const std::size_t column : layout.parent_key) {
    if (!layout.columns[column].generated || layout.parent) continue;
    throw Error(
        ErrorCode::usage, {connection.name()},
        fmt::format("cannot append to {} without the table that numbers {}", layout.name, layout.columns[column].name),
        "load that table too, or give its loop a $key");
  }
}

void refuse_table_without_transactions(Connection& connection, const std::string& table) {
  const auto engines = ask_about(connection, connection.dialect().no_rollback_query, table);
  if (engines.empty()) return;
  throw Error(ErrorCode::data, {connection.name()},
              fmt::format("cannot append to {}: {} cannot take rows back if the load fails", table, engines[0][0]),
              connection.dialect().product == Product::mysql ? "convert it with ALTER TABLE … ENGINE = InnoDB"
                                                             : "load an ordinary table, and copy from that");
}

/// For a DATETIME of MySQL's that keeps its spellings. If its comment does not say what it holds, its first values do.
void find_out_if_utc(Connection& connection, const LoadTarget& target, TargetColumn& column) {
  column.stored.holds_utc = column.declared.comment == utc_comment;
  if (column.stored.holds_utc || column.declared.comment == local_comment) return;
  const SqlDialect& dialect = connection.dialect();
  const auto sample =
      connection.fetch(fmt::format("SELECT {0}, {1} FROM {2} WHERE {0} IS NOT NULL LIMIT 1000",
                                   dialect.quote(column.name), dialect.quote(column.written), target.table));
  column.may_turn_utc = sample.empty();
  StoredColumn in_utc = column.stored;
  in_utc.holds_utc = true;
  Arena arena;
  column.stored.holds_utc = !sample.empty() && std::ranges::all_of(sample, [&](const std::vector<std::string>& row) {
    Cell written = arena.copy(row[1]);
    return ValueReader({TypeKind::datetime}).read(written, arena) && has_offset(written.text()) &&
           stored_form(written, in_utc, arena).text() == row[0];
  });
}

void plan_old_column(Connection& connection, LoadTarget& target, std::size_t index) {
  const Product product = connection.dialect().product;
  const Type& type = target.layout.columns[index].type;
  TargetColumn& column = target.columns[index];
  StoredColumn& stored = column.stored;
  // A column of SQLite's that has no type keeps whatever it is given, so numbers go there as numbers.
  if (column.declared.type.empty() && type.is_number()) {
    stored.type = {type.kind};
    if (type.kind == TypeKind::decimal) stored.decimals = StoredColumn::Decimals::as_doubles;
  }
  if (!respells(stored, type)) return;
  if (column.written.empty()) {
    const std::optional<std::size_t> number = target.layout.row_number;
    const bool is_numbered = number && !target.columns[*number].name.empty();
    column.may_add_written = product == Product::sqlite ? column.declared.type == "decimal_real"
                                                        : product == Product::postgresql && is_numbered &&
                                                              column.declared.type.find('(') == std::string::npos;
  } else if (product == Product::mysql && type.kind == TypeKind::datetime && !stored.zoned) {
    find_out_if_utc(connection, target, column);
  }
}

void plan_append(Connection& connection, const CatalogEntry& table, LoadTarget& target) {
  const SqlDialect& dialect = connection.dialect();
  refuse_restarting_numbers(connection, target.layout);
  refuse_table_without_transactions(connection, table.name);
  TableLayout wanted = target.layout;
  for (ColumnLayout& column : wanted.columns) column.optional = false;
  if (wanted.row_number && std::ranges::count(wanted.primary_key, wanted.row_number) == 0) {
    wanted.columns[*wanted.row_number].optional = true;
  }
  const TableColumns columns(connection, table.name, wanted);
  if (!table.is_table || columns.match.missing.empty()) columns.match.check({connection.name()});

  target.is_new = false;
  target.may_have_rows = true;
  target.table = dialect.quote(table.name);
  target.existing_key = columns.primary_key;
  for (std::size_t index = 0; index < target.columns.size(); ++index) {
    const std::optional<std::string> name = columns.name_of(index);
    if (const ColumnLayout& column = wanted.columns[index]; !name && !column.optional && column.name != "_") {
      target.columns[index] = {.name = dialect.stored_name(column.name), .is_missing = true};
    }
    if (!name) continue;
    const std::string written = written_column_name(dialect, *name);
    target.columns[index] = {
        .name = *name, .written = columns.has(written) ? written : "", .declared = *columns.find(*name)};
  }
  if (columns.match.found > 0) target.describe(connection);
  for (std::size_t index = 0; index < target.columns.size(); ++index) {
    if (!columns.name_of(index)) continue;
    plan_old_column(connection, target, index);
    target.columns[index].may_add_written &= table.is_table;
  }
}

/// Rows with a null in their key cannot be told apart by later loads. A table that has such rows already takes more.
void refuse_null_keys(Connection& connection, LoadTarget& target) {
  const TableLayout& layout = target.layout;
  if (target.rules.has_blank_rows) return;
  for (const std::size_t index : layout.primary_key) {
    TargetColumn& column = target.columns[index];
    if (layout.columns[index].generated) continue;
    column.refuses_null = target.is_new || column.is_missing || column.declared.needs_value ||
                          connection
                              .fetch(fmt::format("SELECT 1 FROM {} WHERE {} IS NULL LIMIT 1", target.table,
                                                 connection.dialect().quote(column.name)))
                              .empty();
  }
}

/// The table and column where the numbers in a column of generated keys are made, as far as the layouts tell.
std::pair<std::size_t, std::size_t> numbering_of(const std::deque<LoadTarget>& targets, std::size_t table,
                                                 std::size_t column) {
  const TableLayout& layout = targets[table].layout;
  if (column == layout.enclosing_row && layout.row_number) return {table, *layout.row_number};
  const auto carried = std::ranges::find(layout.parent_key, column);
  if (!layout.parent || carried == layout.parent_key.end()) return {table, column};
  return numbering_of(targets, *layout.parent,
                      targets[*layout.parent].layout.primary_key[carried - layout.parent_key.begin()]);
}

/// The numbers that children carry count too, or a new parent would get the children of one that was deleted.
void find_last_row_numbers(Connection& connection, std::deque<LoadTarget>& targets, std::size_t table) {
  const LoadTarget& target = targets[table];
  std::vector<std::string> terms;
  std::vector<LoadTarget*> numbered;
  for (std::size_t index = 0; index < target.columns.size(); ++index) {
    const TargetColumn& column = target.columns[index];
    const auto [owner, number] = numbering_of(targets, table, index);
    if (column.name.empty() || column.is_missing || number != targets[owner].layout.row_number) continue;
    // Each has a query of its own, or SQLite would use no index.
    terms.push_back(fmt::format(
        "(SELECT max({}) FROM {})",
        as_row_number(connection.dialect(), connection.dialect().quote(column.name), column.declared), target.table));
    numbered.push_back(&targets[owner]);
  }
  if (terms.empty()) return;
  const auto highest = connection.fetch(fmt::format("SELECT {}", fmt::join(terms, ", "))).front();
  for (std::size_t term = 0; term < terms.size(); ++term) {
    const std::uint64_t number = std::max(0LL, std::strtoll(highest[term].c_str(), nullptr, 10));
    numbered[term]->last_row_number = std::max(numbered[term]->last_row_number, number);
  }
}

/// A table that is left out of a --replace would point at other rows than before.
void refuse_stranded_children(Connection& connection, const std::vector<NewTable>& new_tables) {
  const auto is_replaced = [&](const std::string& name) {
    return std::ranges::any_of(new_tables, [&](const NewTable& table) { return table.replaces && table.name == name; });
  };
  if (std::ranges::none_of(new_tables, &NewTable::replaces)) return;
  for (const ForeignKey& key : foreign_keys(connection)) {
    if (!is_replaced(key.parent) || is_replaced(key.table)) continue;
    throw Error(ErrorCode::data, {connection.name()},
                fmt::format("cannot replace {}, because the table {} refers to it", key.parent, key.table),
                "load that table too, or drop it or its foreign key");
  }
}

void plan_table(Connection& connection, const Destination& destination, const Catalog& catalog, LoadTarget& target,
                LoadPlan& plan) {
  const CatalogEntry* const existing = catalog.find(target.layout.name);
  target.name = existing != nullptr ? existing->name : connection.dialect().stored_name(target.layout.name);
  if (existing != nullptr && destination.existing == Destination::Existing::refuse) {
    throw Error(ErrorCode::data, {connection.name()}, fmt::format("the table {} exists already", target.name),
                "add to it with --append, or start it afresh with --replace");
  }
  if (existing != nullptr && destination.existing == Destination::Existing::append) {
    return plan_append(connection, *existing, target);
  }
  if (existing != nullptr && !existing->is_table) {
    throw Error(ErrorCode::data, {connection.name()}, fmt::format("{} is a view", target.name),
                "give the table another name in the mapping");
  }
  plan_new_table(connection, target);
  plan.new_tables.push_back({.name = target.name, .replaces = existing != nullptr});
  if (existing == nullptr) return;
  std::vector<std::string> additions;
  for (auto& row : ask_about(connection, connection.dialect().additions_query, target.name)) {
    if (!row[0].starts_with(number_index_prefix)) additions.push_back(std::move(row[0]));
  }
  if (additions.empty()) return;
  plan.notes.push_back(
      fmt::format("{}: these indexes and triggers went with the old table: {}", target.name, some_of(additions)));
}

}  // namespace

LoadPlan::LoadPlan(Connection& connection, const Destination& destination, const Incoming& incoming) {
  const Catalog catalog(connection);
  const std::span<const TableLayout> layouts = incoming.layouts();
  for (std::size_t table = 0; table < layouts.size(); ++table) {
    LoadTarget& target = targets.emplace_back(table, layouts[table], incoming.rules(table), incoming.tables()[table]);
    if (target.rules.deletes) continue;
    plan_table(connection, destination, catalog, target, *this);
    if (destination.existing == Destination::Existing::append) refuse_null_keys(connection, target);
  }
  for (LoadTarget& target : targets) {
    if (target.layout.parent && !target.layout.parent_key.empty()) target.parent = &targets[*target.layout.parent];
    if (!target.is_new && !target.rules.deletes) find_last_row_numbers(connection, targets, target.index);
  }
  aim_deletions();
  has_ledger = catalog.find(ledger_table) != nullptr;
  if (destination.mapping) {
    const std::optional<StoredMapping> stored = catalog.mapping();
    extends_mapping = stored && stored->yaml != destination.mapping && stored->yaml == destination.earlier_mapping;
    if (!extends_mapping) refuse_other_mapping(*destination.mapping, stored);
    saves_mapping = !stored;
    has_mapping_table = catalog.find(mapping_table) != nullptr;
  }
  refuse_stranded_children(connection, new_tables);
}

void LoadPlan::aim_deletions() {
  for (LoadTarget& target : targets) {
    if (target.rules.deletes) target.aim_at(targets[target.rules.deletes->table]);
  }
}

bool LoadPlan::renumber_after(const LoadPlan& earlier) {
  // All columns that hold the numbers of one loop have its name, TABLE_row, unless the mapping renames them. Then
  // every number moves by the same amount.
  std::map<std::string, std::uint64_t> shifts;
  std::uint64_t largest = 0;
  for (std::size_t table = 0; table < targets.size(); ++table) {
    const LoadTarget& target = targets[table];
    if (!target.layout.row_number) continue;
    const std::uint64_t before = std::min(earlier.targets[table].last_row_number, target.last_row_number);
    std::uint64_t& shift = shifts[target.layout.columns[*target.layout.row_number].name];
    shift = std::max(shift, target.last_row_number - before);
    largest = std::max(largest, shift);
  }
  std::vector<std::pair<TargetColumn*, std::string>> generated;
  for (std::size_t table = 0; table < targets.size(); ++table) {
    for (std::size_t column = 0; column < targets[table].columns.size(); ++column) {
      if (!targets[table].layout.columns[column].generated) continue;
      const auto [owner, number] = numbering_of(targets, table, column);
      generated.emplace_back(&targets[table].columns[column], targets[owner].layout.columns[number].name);
    }
  }
  const bool are_named =
      std::ranges::all_of(generated, [](const auto& entry) { return entry.second.ends_with("_row"); });
  for (const auto& [column, name] : generated) column->shift = are_named ? shifts[name] : largest;
  return largest > 0;
}

std::vector<LoadTarget*> LoadPlan::parents_first() {
  std::vector<LoadTarget*> order;
  for (LoadTarget& target : targets) {
    if (!target.rules.deletes) order.push_back(&target);
  }
  std::ranges::stable_sort(order, {}, [](const LoadTarget* target) {
    std::size_t depth = 0;
    while ((target = target->parent) != nullptr) ++depth;
    return depth;
  });
  return order;
}

bool takes_same_values(const LoadTarget& one, const LoadTarget& other) {
  return one.is_new == other.is_new &&
         std::ranges::equal(one.columns, other.columns, [](const TargetColumn& a, const TargetColumn& b) {
           return a.declared == b.declared && a.keeps_spelling() == b.keeps_spelling() &&
                  a.stored.holds_utc == b.stored.holds_utc;
         });
}

}  // namespace xmlmap
