#include "io/database/planning/definition.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "io/database/stored_form.hpp"
#include "model/support/nearest.hpp"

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

bool has_null_in(const LoadTarget& target, const std::vector<std::size_t>& columns) {
  return std::ranges::any_of(columns, [&](std::size_t column) { return target.rows.facts(column).has_null; });
}

/// MySQL can index only the start of such a column, and so cannot refer to it.
bool is_unbounded(const SqlDialect& dialect, const TargetColumn& column) {
  const std::string& type = column.declared.type;
  return dialect.product == Product::mysql && (type.ends_with("text") || type.ends_with("blob"));
}

/// A table made by someone else may lack the key that a foreign key needs.
bool can_be_referred_to(const SqlDialect& dialect, const LoadTarget& parent) {
  const std::vector<std::size_t>& key = parent.layout.primary_key;
  return parent.is_new ||
         (parent.existing_key == parent.names_of(key) &&
          std::ranges::none_of(key, [&](std::size_t part) { return is_unbounded(dialect, parent.columns[part]); }));
}

std::string surrogate_key_definition() {
  return fmt::format("{} BIGINT NOT NULL AUTO_INCREMENT INVISIBLE PRIMARY KEY", surrogate_key);
}

std::vector<std::string> key_clauses(const SqlDialect& dialect, const LoadTarget& target) {
  const TableLayout& layout = target.layout;
  const auto list = [&](const LoadTarget& table, const std::vector<std::size_t>& columns) {
    return quoted_names(dialect, table.names_of(columns));
  };
  std::vector<std::string> clauses;
  const std::vector<std::size_t> key = key_columns(target);
  const bool has_null = has_null_in(target, key);
  if (!key.empty()) clauses.push_back(fmt::format("{} ({})", has_null ? "UNIQUE" : "PRIMARY KEY", list(target, key)));
  if ((key.empty() || has_null) && dialect.requires_primary_key) clauses.push_back(surrogate_key_definition());

  const LoadTarget* const parent = target.parent;
  if (parent != nullptr && can_be_referred_to(dialect, *parent)) {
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
                    .all_have_offsets = facts.all_have_offsets(),
                    .some_lack_offsets = facts.lacks_offset,
                    .exceeds_double = facts.exceeds_double,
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

/// The column of the parent's key that this one must be declared like, so that the two hold their values alike.
const TargetColumn* model_column(const SqlDialect& dialect, const LoadTarget& target, std::size_t column) {
  const std::vector<std::size_t>& carried = target.layout.parent_key;
  const auto place = std::ranges::find(carried, column);
  if (target.parent == nullptr || place == carried.end()) return nullptr;
  const TargetColumn& model = target.parent->columns[target.parent->layout.primary_key[place - carried.begin()]];
  const Type& type = target.layout.columns[column].type;
  const bool depends_on_values = type.is_temporal() || type.kind == TypeKind::decimal;
  const bool is_foreign = !target.parent->is_new && dialect.product != Product::sqlite;
  if (model.declared.type.empty()) return nullptr;
  return (depends_on_values || is_foreign) && !is_unbounded(dialect, model) ? &model : nullptr;
}

/// Sets the column's declared type, and whether it holds UTC.
void declare(const SqlDialect& dialect, LoadTarget& target, std::size_t index) {
  TargetColumn& column = target.columns[index];
  const ColumnNeeds needs = needs_of(target, index);
  const TargetColumn* const model = model_column(dialect, target, index);
  column.declared.type = model != nullptr ? model->declared.type : dialect.column_type(needs);
  column.declared.collation = model != nullptr ? model->declared.collation : "";
  column.stored.holds_utc =
      needs.type.kind == TypeKind::datetime && (model != nullptr ? model->stored.holds_utc : needs.all_have_offsets);
}

/// For a column of a type that we chose, or that `respells`.
bool needs_written_column(const SqlDialect& dialect, const LoadTarget& target, std::size_t index) {
  const Type& type = target.layout.columns[index].type;
  const TargetColumn& column = target.columns[index];
  const ColumnFacts& facts = target.rows.facts(index);
  switch (dialect.product) {
    case Product::sqlite:
      return type.kind == TypeKind::decimal && facts.is_respelt && lower_case(column.declared.type) != "decimal_text";
    case Product::postgresql:
      return type.is_temporal() && (facts.is_respelt || (facts.has_offset && !column.stored.holds_utc));
    case Product::mysql:
      // It could not add the column within a later load's transaction, but it can hide it.
      return type.is_temporal() ||
             (type.kind == TypeKind::decimal && type.places.value_or(mysql_most_places) >= mysql_most_places);
  }
  return false;
}

std::string written_column_definition(const SqlDialect& dialect, const std::string& name) {
  if (dialect.product == Product::mysql) return dialect.quote(name) + " TINYTEXT INVISIBLE";
  return dialect.quote(name) + ' ' + dialect.column_type({});
}

std::string create_statement(const SqlDialect& dialect, const std::string& table,
                             const std::vector<std::string>& parts) {
  return fmt::format("CREATE TABLE {} (\n  {}\n){}", table, fmt::join(parts, ",\n  "), dialect.table_options);
}

/// Also names the column that keeps its spellings, if it needs one.
std::string define_column(const SqlDialect& dialect, LoadTarget& target, std::size_t index) {
  TargetColumn& column = target.columns[index];
  if (column.declared.type.empty()) {
    declare(dialect, target, index);
    if (needs_written_column(dialect, target, index)) column.written = written_column_name(dialect, column.name);
  }
  const DeclaredColumn& declared = column.declared;
  const bool names_clock = declared.comment == utc_comment || declared.comment == local_comment;
  return fmt::format("{} {}{}{}{}", dialect.quote(column.name), declared.type,
                     declared.collation.empty() ? "" : " COLLATE ", declared.collation,
                     names_clock ? fmt::format(" COMMENT '{}'", declared.comment) : "");
}

std::string define_table(const SqlDialect& dialect, LoadTarget& target, bool with_keys) {
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < target.columns.size(); ++index) {
    if (!target.columns[index].name.empty()) parts.push_back(define_column(dialect, target, index));
  }
  for (const TargetColumn& column : target.columns) {
    if (!column.written.empty()) parts.push_back(written_column_definition(dialect, column.written));
  }
  if (with_keys) std::ranges::move(key_clauses(dialect, target), std::back_inserter(parts));
  return create_statement(dialect, target.table, parts);
}

}  // namespace

void create_table(Connection& connection, LoadTarget& target) {
  connection.execute(define_table(connection.dialect(), target, !adds_keys_last(connection.dialect())));
  std::vector<std::size_t> in_utc;
  for (std::size_t index = 0; index < target.columns.size(); ++index) {
    if (!target.columns[index].name.empty() && target.columns[index].stored.holds_utc) in_utc.push_back(index);
  }
  target.describe(connection);
  for (const std::size_t index : in_utc) target.columns[index].stored.holds_utc = true;
  const bool has_primary_key = !has_null_in(target, key_columns(target));
  if (has_primary_key) target.existing_key = target.names_of(key_columns(target));
}

std::string table_creation(const SqlDialect& dialect, LoadTarget& target) {
  return define_table(dialect, target, true);
}

std::vector<std::string> column_addition(const SqlDialect& dialect, LoadTarget& target, std::size_t index) {
  std::vector<std::string> statements = {
      fmt::format("ALTER TABLE {} ADD {}", target.table, define_column(dialect, target, index))};
  const std::string& written = target.columns[index].written;
  if (written.empty()) return statements;
  // MySQL commits each statement, so there the two columns come in one.
  if (dialect.product == Product::mysql) {
    statements.back() += ", ADD " + written_column_definition(dialect, written);
  } else {
    statements.push_back(written_column_addition(dialect, target, written));
  }
  return statements;
}

std::string written_column_addition(const SqlDialect& dialect, const LoadTarget& target, const std::string& written) {
  return fmt::format("ALTER TABLE {} ADD {}", target.table, written_column_definition(dialect, written));
}

void prepare_append(Connection& connection, LoadTarget& target) {
  const SqlDialect& dialect = connection.dialect();
  for (std::size_t index = 0; index < target.columns.size(); ++index) {
    TargetColumn& column = target.columns[index];
    if (column.may_turn_utc) {
      const TargetColumn* const model = model_column(dialect, target, index);
      column.stored.holds_utc =
          model != nullptr ? model->stored.holds_utc : target.rows.facts(index).all_have_offsets();
    }
    if (!std::exchange(column.may_add_written, false) || !needs_written_column(dialect, target, index)) continue;
    column.written = written_column_name(dialect, column.name);
    connection.execute(written_column_addition(dialect, target, column.written));
  }
}

void create_mapping_table(Connection& connection, const std::string& table) {
  std::vector<std::string> parts = {"yaml " + connection.dialect().column_type({})};
  if (connection.dialect().requires_primary_key) parts.push_back(surrogate_key_definition());
  connection.execute(create_statement(connection.dialect(), table, parts));
}

void finish_table(Connection& connection, const LoadTarget& target) {
  if (!adds_keys_last(connection.dialect())) return;
  for (const std::string& clause : key_clauses(connection.dialect(), target)) {
    connection.execute(fmt::format("ALTER TABLE {} ADD {}", target.table, clause));
  }
}

}  // namespace xmlmap
