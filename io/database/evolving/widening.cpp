#include "io/database/evolving/widening.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "io/database/planning/definition.hpp"
#include "io/database/stored_form.hpp"

namespace xmlmap {
namespace {

std::string text_literal(std::string_view text) {
  std::string literal = "'";
  for (const char c : text) literal.append(c == '\'' ? 2 : 1, c);
  return literal + '\'';
}

/// Works out the statements for one column.
class Widening {
 public:
  Widening(Connection& connection, const LoadTarget& target, std::size_t index)
      : connection_(connection),
        dialect_(connection.dialect()),
        target_(target),
        column_(target.columns[index]),
        wanted_(target.layout.columns[index].type),
        name_(dialect_.quote(column_.name)),
        old_(kind_of_column()) {
    RE2::PartialMatch(column_.declared.type, R"(, ?(\d+)\))", &old_places_);
  }

  [[nodiscard]] std::vector<std::string> statements() const {
    if (!is_too_narrow()) return {};
    if (dialect_.product == Product::sqlite) return in_sqlite();
    return dialect_.product == Product::postgresql ? in_postgresql() : in_mysql();
  }

 private:
  [[nodiscard]] bool is_declared(const char* pattern) const { return RE2::FullMatch(column_.declared.type, pattern); }

  /// Nothing for a type whose values we do not know how to keep.
  [[nodiscard]] std::optional<TypeKind> kind_of_column() const {
    const bool is_mysql = dialect_.product == Product::mysql;
    if (is_declared(R"(boolean|tinyint\(1\))")) return TypeKind::boolean;
    if (is_declared(R"((tiny|small|medium|big)?int(eger)?(\(\d+\))?)")) return TypeKind::integer;
    if (is_declared(R"((decimal|numeric)(_real)?(\(.*\))?)")) return TypeKind::decimal;
    if (is_declared("date")) return TypeKind::date;
    if (is_declared(R"(time(\(\d\))?( without time zone)?)")) return TypeKind::time;
    if (is_declared(is_mysql ? R"(datetime(\(\d\))?)" : "datetime|timestamp.*")) return TypeKind::datetime;
    const bool is_short =
        is_declared(R"((character varying|varchar)\(\d+\))") || (is_mysql && is_declared("(tiny|medium)?text"));
    return is_short && dialect_.product != Product::sqlite ? std::optional(TypeKind::text) : std::nullopt;
  }

  [[nodiscard]] bool is_too_narrow() const {
    if (!old_) return false;
    if (wanted_.is_verbatim() || (wanted_.kind == TypeKind::decimal && old_ == TypeKind::integer)) return true;
    if (wanted_.kind != old_ || dialect_.product == Product::sqlite) return false;
    if (old_ == TypeKind::integer) return !column_.declared.type.starts_with("bigint");
    if (old_ != TypeKind::decimal) return false;
    return dialect_.product == Product::postgresql ? column_.declared.type != "numeric"
                                                   : column_.declared.type != mysql_decimal();
  }

  [[nodiscard]] int mysql_places() const {
    return std::max(old_places_, std::min(wanted_.places.value_or(mysql_most_places), mysql_most_places));
  }
  [[nodiscard]] std::string mysql_decimal() const {
    return fmt::format("decimal({},{})", mysql_most_digits, mysql_places());
  }

  [[nodiscard]] std::string as_written(const std::string& value) const {
    return column_.written.empty() ? value : fmt::format("coalesce({}, {})", dialect_.quote(column_.written), value);
  }

  /// For a type that would not give back the digits of the values for which `condition` holds.
  [[nodiscard]] std::vector<std::string> keep_digits(const char* text_type, const std::string& condition) const {
    const std::string written = written_column_name(dialect_, column_.name);
    std::vector<std::string> statements;
    if (column_.written.empty()) statements.push_back(written_column_addition(dialect_, target_, written));
    if (condition.empty()) return statements;
    statements.push_back(fmt::format("UPDATE {} SET {} = CAST({} AS {}) WHERE {}", target_.table,
                                     dialect_.quote(written), name_, text_type, condition));
    return statements;
  }

  [[nodiscard]] std::vector<std::string> in_postgresql() const {
    std::string statement = fmt::format("ALTER TABLE {} ALTER {} TYPE {}", target_.table, name_,
                                        dialect_.column_type({.type = {wanted_.kind}}));
    if (!wanted_.is_verbatim()) return {statement};
    std::string text = name_ + "::text";
    if (old_ == TypeKind::datetime) text = fmt::format("replace(replace({}, ' ', 'T'), '+00', 'Z')", text);
    return {fmt::format("{} USING {}", statement, as_written(text))};
  }

  /// MySQL commits at each ALTER, so the column has either its old values or all of its new ones at any time.
  [[nodiscard]] std::vector<std::string> in_mysql() const {
    const bool is_decimal = wanted_.kind == TypeKind::decimal;
    const std::string type = (is_decimal ? mysql_decimal() : dialect_.column_type({.type = wanted_})) +
                             (column_.declared.collation.empty() ? "" : " COLLATE " + column_.declared.collation);
    const std::string definition = type + (column_.declared.needs_value ? " NOT NULL" : "");
    std::vector<std::string> statements;
    if (is_decimal && mysql_places() == mysql_most_places && old_places_ < mysql_most_places) {
      statements = keep_digits("CHAR", old_places_ > 0 ? name_ + " IS NOT NULL" : "");
    }
    const bool keeps_spelling = !wanted_.is_verbatim() || old_ == TypeKind::integer || old_ == TypeKind::text;
    if (keeps_spelling) {
      statements.push_back(fmt::format("ALTER TABLE {} MODIFY {} {}", target_.table, name_, definition));
      return statements;
    }
    std::string text = fmt::format("CAST({} AS CHAR)", name_);
    if (old_ == TypeKind::boolean)
      text = fmt::format("CASE {} WHEN 1 THEN 'true' WHEN 0 THEN 'false' ELSE {} END", name_, text);
    if (old_ == TypeKind::time || old_ == TypeKind::datetime || old_places_ == mysql_most_places) {
      text = fmt::format("if(locate('.', {0}), trim(TRAILING '.' FROM trim(TRAILING '0' FROM {0})), {0})", text);
    }
    if (old_ == TypeKind::datetime) text = fmt::format("replace({}, ' ', 'T')", text);
    return {fmt::format("ALTER TABLE {} ADD {} {} INVISIBLE AFTER {}", target_.table, mysql_copy, type, name_),
            fmt::format("UPDATE {} SET {} = {}", target_.table, mysql_copy, as_written(text)),
            fmt::format("ALTER TABLE {0} DROP {1}, CHANGE {2} {1} {3}", target_.table, name_, mysql_copy, definition)};
  }

  /// SQLite has no statement for it, but its manual allows a declaration to be edited in place. That leaves the table's
  /// indexes, triggers and views as they are.
  [[nodiscard]] std::vector<std::string> in_sqlite() const {
    const auto found =
        connection_.fetch("SELECT sql FROM sqlite_master WHERE type = 'table' AND name = ?", {target_.name});
    const RE2 declaration(fmt::format(R"((?i)([(,]\s*(?:{0}|["`\[]?{1}["`\]]?)\s+)({2})([\s,)]))",
                                      RE2::QuoteMeta(name_), RE2::QuoteMeta(column_.name),
                                      RE2::QuoteMeta(column_.declared.type)));
    std::string before;
    std::string type;
    std::string after;
    if (found.empty() || !RE2::PartialMatch(found[0][0], declaration, &before, &type, &after)) return {};
    std::vector<std::string> statements;
    if (!wanted_.is_verbatim()) statements = keep_digits("TEXT", name_ + " NOT BETWEEN -1e15 AND 1e15");
    statements.insert(
        statements.end(),
        {"PRAGMA writable_schema = ON",
         fmt::format("UPDATE sqlite_master SET sql = replace(sql, {}, {}) WHERE type = 'table' AND name = {}",
                     text_literal(before + type + after),
                     text_literal(before + dialect_.column_type({.type = wanted_}) + after),
                     text_literal(target_.name)),
         "PRAGMA writable_schema = RESET",
         // Any change of the schema has other connections read it again.
         "CREATE VIEW xmlmap_widened AS SELECT 1", "DROP VIEW xmlmap_widened"});
    std::string value = name_;
    if (wanted_.is_verbatim() && old_ == TypeKind::decimal)
      value = as_written(fmt::format("xmlmap_decimal({})", name_));
    if (old_ == TypeKind::boolean)
      value = fmt::format("CASE {0} WHEN '1' THEN 'true' WHEN '0' THEN 'false' ELSE {0} END", name_);
    // A value that is stored again takes the column's new type.
    statements.push_back(fmt::format("UPDATE {} SET {} = {}", target_.table, name_, value));
    return statements;
  }

  static constexpr const char* mysql_copy = "xmlmap_widened";

  Connection& connection_;
  const SqlDialect& dialect_;
  const LoadTarget& target_;
  const TargetColumn& column_;
  const Type& wanted_;
  std::string name_;  ///< quoted
  std::optional<TypeKind> old_;
  int old_places_ = 0;
};

void refuse_outdated_spellings(Connection& connection, const LoadTarget& target, const TargetColumn& column) {
  if (column.written.empty() || !respells(column.stored, column.stored.type)) return;
  const SqlDialect& dialect = connection.dialect();
  const std::unique_ptr<Cursor> cursor =
      connection.query(fmt::format("SELECT {0}, {1} FROM {2} WHERE {1} IS NOT NULL", dialect.quote(column.name),
                                   dialect.quote(column.written), target.table),
                       {});
  Arena arena;
  for (std::array<Cell, 2> row; cursor->next(row, arena); arena.clear()) {
    if (restored(row[0], row[1], column.stored, column.stored.type, arena) == row[1]) continue;
    throw Error(
        ErrorCode::data, {connection.name()},
        fmt::format("cannot make {}.{} text: a row has {} there, and {} in {}", target.name, column.name,
                    row[0].is_null() ? "null" : in_quotes(row[0].text()), in_quotes(row[1].text()), column.written),
        fmt::format("set {} to null in the rows whose value was changed", column.written));
  }
}

/// A quick test that spares most columns a closer look.
bool may_be_too_narrow(const Type& type, const TargetColumn& column, Product product) {
  const std::string& declared = column.declared.type;
  if (type.is_verbatim()) return declared != (product == Product::mysql ? "longtext" : "text");
  if (type.kind == TypeKind::integer) return product != Product::sqlite && !declared.starts_with("bigint");
  return type.kind == TypeKind::decimal && declared != "decimal_real" && declared != "decimal(65,30)" &&
         (declared != "numeric" || product != Product::postgresql);
}

}  // namespace

void plan_widening(Connection& connection, LoadPlan& plan) {
  for (LoadTarget* target : plan.parents_first()) {
    const TableLayout& layout = target->layout;
    for (std::size_t index = 0; index < target->columns.size() && !target->is_new; ++index) {
      TargetColumn& column = target->columns[index];
      const bool is_key =
          column.declared.key_place > 0 || layout.columns[index].generated ||
          std::ranges::count(layout.primary_key, index) + std::ranges::count(layout.parent_key, index) > 0;
      if (is_key || column.declared.type.empty() || column.declared.is_computed || column.declared.is_identity ||
          !may_be_too_narrow(layout.columns[index].type, column, connection.dialect().product)) {
        continue;
      }
      column.widening = Widening(connection, *target, index).statements();
    }
  }
}

void widen(Connection& connection, const LoadTarget& target, std::size_t column) {
  if (target.layout.columns[column].type.is_verbatim())
    refuse_outdated_spellings(connection, target, target.columns[column]);
  // A load that was killed may have left the copy.
  if (connection.dialect().product == Product::mysql) {
    connection.try_execute(fmt::format("ALTER TABLE {} DROP xmlmap_widened", target.table));
  }
  for (const std::string& statement : target.columns[column].widening) connection.execute(statement);
}

}  // namespace xmlmap
