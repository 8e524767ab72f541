#include "io/database/definition.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/database/stored_form.hpp"
#include "io/files/names.hpp"

namespace xmlmap {
namespace {

bool adds_keys_last(const SqlDialect& dialect) { return dialect.product == Product::postgresql; }

/// The mapping's full key; a table that has none is told apart by its parent's key and its row number.
std::vector<std::size_t> key_columns(const LoadTarget& target) {
  const TableLayout& layout = target.layout;
  if (!layout.primary_key.empty() || !layout.row_number || target.rows.repeats_row_numbers()) return layout.primary_key;
  std::vector<std::size_t> key = layout.parent_key;
  key.push_back(*layout.row_number);
  return key;
}

std::vector<std::string> key_clauses(const SqlDialect& dialect, const LoadTarget& target) {
  const TableLayout& layout = target.layout;
  const auto list = [&](const LoadTarget& table, const std::vector<std::size_t>& columns) {
    return quoted_names(dialect, table.names_of(columns));
  };
  std::vector<std::string> clauses;
  const std::vector<std::size_t> key = key_columns(target);
  const bool has_null =
      std::ranges::any_of(key, [&](std::size_t column) { return target.rows.facts(column).has_null; });
  if (!key.empty()) clauses.push_back(fmt::format("{} ({})", has_null ? "UNIQUE" : "PRIMARY KEY", list(target, key)));

  // A table made by someone else may lack the key that a foreign key needs.
  const LoadTarget* const parent = target.parent;
  if (parent != nullptr && (parent->is_new || parent->existing_key == parent->names_of(parent->layout.primary_key))) {
    clauses.push_back(fmt::format("FOREIGN KEY ({}) REFERENCES {} ({})", list(target, layout.parent_key), parent->table,
                                  list(*parent, parent->layout.primary_key)));
  }
  // Another output of a recursive loop may have a row without the one around it.
  if (layout.enclosing_row && layout.row_number && !key.empty() &&
      layout.columns[*layout.row_number].name == layout.name + "_row") {
    const std::string number = list(target, {*layout.row_number});
    if (key != std::vector{*layout.row_number}) clauses.push_back(fmt::format("UNIQUE ({})", number));
    clauses.push_back(fmt::format("FOREIGN KEY ({}) REFERENCES {} ({})", list(target, {*layout.enclosing_row}),
                                  target.table, number));
  }
  return clauses;
}

ColumnNeeds needs_of(const LoadTarget& target, std::size_t column) {
  const TableLayout& layout = target.layout;
  const ColumnFacts& facts = target.rows.facts(column);
  ColumnNeeds needs{.type = layout.columns[column].type,
                    .zoned = facts.has_offset,
                    .longest = facts.longest,
                    .generated = layout.columns[column].generated};
  std::vector<std::size_t> key = key_columns(target);
  if (key.empty()) key = layout.parent_key;
  if (std::ranges::find(key, column) == key.end()) return needs;
  needs.key_size = key.size();
  needs.key_texts =
      std::ranges::count_if(key, [&](std::size_t part) { return layout.columns[part].type.is_verbatim(); });
  return needs;
}

bool loses_spelling(const ColumnFacts& facts, bool is_zoned) {
  return facts.is_respelt || (is_zoned ? facts.lacks_offset : facts.has_offset);
}

std::string written_column_definition(const SqlDialect& dialect, const std::string& name) {
  return dialect.quote(name) + (dialect.product == Product::mysql ? " TINYTEXT INVISIBLE" : " text");
}

void check_fit(const Connection& connection, const LoadTarget& target, std::size_t column, const StoredColumn& stored) {
  const Type& type = target.layout.columns[column].type;
  const ColumnFacts& facts = target.rows.facts(column);
  const auto refuse = [&](const std::string& cause, const char* hint) {
    throw Error(ErrorCode::data, {connection.name()}, fmt::format("{}.{}: {}", target.layout.name, stored.name, cause),
                hint);
  };
  if (facts.has_null && std::ranges::count(target.existing_key, stored.name) > 0) {
    refuse("a row has no value, and the column is part of the table's primary key",
           "give it a $default, or mark it $required to find the row");
  }
  if (stored.type.places && facts.most_places > static_cast<std::size_t>(*stored.type.places)) {
    refuse(fmt::format("a value has {} decimal places, and the column would round it to {}", facts.most_places,
                       *stored.type.places),
           "widen the column, or round the value with `compute`");
  }
  if (type.kind == TypeKind::datetime && stored.type.is_temporal() && stored.type.kind != type.kind) {
    refuse(fmt::format("the column holds only the {} of a datetime", stored.type.name()),
           "change the type of the column, or in the mapping");
  }
}

}  // namespace

void plan_new_table(Connection& connection, LoadTarget& target) {
  const SqlDialect& dialect = connection.dialect();
  const TableLayout& layout = target.layout;
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    if (layout.columns[column].name != "_") target.names[column] = dialect.stored_name(layout.columns[column].name);
  }
  const std::size_t count = target.stored_names().size();
  if (count > 0 && count <= dialect.most_columns) return;
  throw Error(ErrorCode::limit, {connection.name()},
              fmt::format("the table {} has {} columns, and {} allows 1 to {}", layout.name, count, dialect.title,
                          dialect.most_columns),
              "list the table's columns, or split it into several outputs of its loop");
}

void plan_append(Connection& connection, const CatalogEntry& table, LoadTarget& target) {
  const SqlDialect& dialect = connection.dialect();
  TableLayout wanted = target.layout;
  for (ColumnLayout& column : wanted.columns) column.optional = false;
  if (wanted.row_number && std::ranges::count(wanted.primary_key, wanted.row_number) == 0) {
    wanted.columns[*wanted.row_number].optional = true;
  }
  const TableColumns columns(connection, table.name, wanted);
  if (!columns.match.missing.empty()) {
    throw Error(ErrorCode::data, {connection.name()},
                fmt::format("the table {} has no column {}", table.name, some_of(columns.match.missing)),
                "add what is missing with ALTER TABLE, or load all of the data again with --replace");
  }
  columns.match.check({connection.name()});

  target.is_new = false;
  target.table = dialect.quote(table.name);
  target.existing_key = columns.primary_key;
  for (std::size_t column = 0; column < target.names.size(); ++column) {
    target.names[column] = columns.name_of(column).value_or("");
    const std::string written = written_column_name(dialect, target.names[column]);
    if (columns.has(written)) target.written[column] = written;
  }
  if (!wanted.row_number || target.names[*wanted.row_number].empty()) return;
  const std::string highest =
      fmt::format("SELECT max({}) FROM {}", dialect.quote(target.names[*wanted.row_number]), target.table);
  target.last_row_number = std::max(0LL, std::strtoll(connection.fetch(highest).front().front().c_str(), nullptr, 10));
}

void create_table(Connection& connection, LoadTarget& target) {
  const SqlDialect& dialect = connection.dialect();
  std::vector<std::string> parts;
  std::vector<std::string> written_parts;
  for (std::size_t column = 0; column < target.names.size(); ++column) {
    if (target.names[column].empty()) continue;
    const ColumnNeeds needs = needs_of(target, column);
    parts.push_back(dialect.quote(target.names[column]) + ' ' + dialect.column_type(needs));
    // MySQL could not add the column within a later load's transaction, but it can hide it.
    const bool is_zoned = needs.zoned && needs.type.kind == TypeKind::datetime;
    if (may_respell(dialect, needs.type) &&
        (dialect.product == Product::mysql || loses_spelling(target.rows.facts(column), is_zoned))) {
      target.written[column] = written_column_name(dialect, target.names[column]);
      written_parts.push_back(written_column_definition(dialect, target.written[column]));
    }
  }
  std::ranges::move(written_parts, std::back_inserter(parts));
  if (!adds_keys_last(dialect)) std::ranges::move(key_clauses(dialect, target), std::back_inserter(parts));
  connection.execute(
      fmt::format("CREATE TABLE {} (\n  {}\n){}", target.table, fmt::join(parts, ",\n  "), dialect.table_options));
  target.describe(connection);
}

void prepare_append(Connection& connection, LoadTarget& target) {
  const SqlDialect& dialect = connection.dialect();
  const std::optional<std::size_t> row_number = target.layout.row_number;
  const bool may_add_columns =
      dialect.product == Product::postgresql && row_number && !target.names[*row_number].empty();
  target.describe(connection);
  auto next_stored = target.stored.begin();
  for (std::size_t column = 0; column < target.names.size(); ++column) {
    if (target.names[column].empty()) continue;
    const StoredColumn& stored = *next_stored++;
    check_fit(connection, target, column, stored);
    if (may_add_columns && target.written[column].empty() && may_respell(dialect, stored.type) &&
        loses_spelling(target.rows.facts(column), stored.zoned)) {
      target.written[column] = written_column_name(dialect, stored.name);
      connection.execute(fmt::format("ALTER TABLE {} ADD {}", target.table,
                                     written_column_definition(dialect, target.written[column])));
    }
  }
  target.describe(connection);
}

void finish_table(Connection& connection, const LoadTarget& target) {
  if (!adds_keys_last(connection.dialect())) return;
  for (const std::string& clause : key_clauses(connection.dialect(), target)) {
    connection.execute(fmt::format("ALTER TABLE {} ADD {}", target.table, clause));
  }
}

}  // namespace xmlmap
