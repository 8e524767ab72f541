#include "importer/script/value.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "importer/java/java.hpp"
#include "importer/script/words.hpp"

namespace xmlmap::importing {
namespace {

std::string in_sql(const std::string& text) { return text_literal(text).sql; }

/// Java keeps one place of a whole float or double, and a BigDecimal has its column's precision.
std::string number_pattern(const Value& value, const Column& column) {
  constexpr long long most_places = 38;
  if (value.kind == TypeKind::floating) return "0.0###############";
  if (value.kind == TypeKind::integer) return "0";
  const long long places = column.type == "BigDecimal" ? std::min(column.precision.value_or(-1), most_places) : -1;
  return places < 0 ? "" : places == 0 ? "0" : "0." + std::string(places, '0');
}

Value written_number(const Value& value, const Column& column, const NumberMarks& marks) {
  const std::string pattern = number_pattern(value, column);
  if (marks.decimal.empty()) {
    if (pattern.empty() || value.kind == TypeKind::integer) return value;
    return {fmt::format("format_number({}, '{}')", value.sql, pattern), TypeKind::text, value.nullable};
  }
  const std::string grouped =
      fmt::format("format_number({}, '#,##{}')", value.sql, pattern.empty() ? "0.################" : pattern);
  return {fmt::format("translate({}, '.,', {})", grouped, in_sql(marks.decimal + marks.thousands)), TypeKind::text,
          value.nullable};
}

/// Java accepts a pattern with mm but no hour, or hh but no AM or PM, which a mapping refuses as a likely mistake.
/// Returns a pattern for the missing part and three characters of text for it, to put before the pattern and the value.
std::pair<std::string, std::string> missing_part(const std::string& pattern) {
  std::string letters;
  bool is_quoted = false;
  for (const char character : pattern) {
    is_quoted ^= character == '\'';
    if (!is_quoted) letters += character;
  }
  const auto has = [&](const char* any) { return letters.find_first_of(any) != std::string::npos; };
  if (has("h") && !has("a")) return {"a ", "AM "};
  if (has("m") && !has("Hh")) return {"HH ", "00 "};
  return {};
}

/// What Talend gives a column that has no value.
std::optional<std::string> fallback_of(const Column& column) {
  if (!column.default_value.empty()) return converted(translate_java(column.default_value, {}), column.kind()).sql;
  if (column.nullable) return std::nullopt;
  if (column.kind() == TypeKind::boolean) return "false";
  return column.kind() == TypeKind::integer || column.kind() == TypeKind::floating ? std::optional("0") : std::nullopt;
}

}  // namespace

std::string Value::operand() const {
  int depth = 0;
  bool in_text = false;
  for (const char character : sql) {
    in_text ^= character == '\'';
    if (in_text) continue;
    depth += character == '(' ? 1 : character == ')' ? -1 : 0;
    if (depth == 0 && (character == ' ' || character == '-')) return '(' + sql + ')';
  }
  return sql;
}

Value text_literal(const std::string& text) {
  return {.sql = '\'' + boost::replace_all_copy(text, "'", "''") + '\'',
          .kind = TypeKind::text,
          .nullable = false,
          .constant = text};
}

Value condition(std::string sql) { return {std::move(sql), TypeKind::boolean}; }

Value all_of(const std::vector<Value>& conditions) {
  std::vector<std::string> parts;
  parts.reserve(conditions.size());
  for (const Value& part : conditions)
    parts.push_back(conditions.size() > 1 && has_word(part.sql, "or") ? part.operand() : part.sql);
  return condition(parts.empty() ? "true" : joined(parts, " and "));
}

Value converted(const Value& value, TypeKind kind) {
  if (value.kind == kind || value.is_null() || Type{kind}.is_markup())
    return {value.sql, kind, value.nullable, value.constant};
  return {fmt::format("{}({})", Type{kind}.name(), value.sql), kind, value.nullable};
}

std::string in_key(const Value& value) { return fmt::format("concat(length({0}), ':', {0})", value.sql); }

std::string formatted_date(const std::string& date, const std::string& pattern) {
  const std::string lead = missing_part(pattern).first;
  const std::string text = fmt::format("format_date({}, {})", date, in_sql(lead + pattern));
  return lead.empty() ? text : "substr(" + text + ", 4)";
}

std::string parsed_date(const std::string& text, const std::string& pattern, bool is_strict) {
  const auto [lead, lead_text] = missing_part(pattern);
  return fmt::format("{}({}, {})", is_strict ? "parse_datetime" : "parse_lenient",
                     lead.empty() ? text : fmt::format("'{}' || nullif({}, '')", lead_text, text),
                     in_sql(lead + pattern));
}

NumberMarks marks_of(const Options& component) {
  if (!component.is_on("ADVANCED_SEPARATOR")) return {};
  return {component.text("THOUSANDS_SEPARATOR", ","), component.text("DECIMAL_SEPARATOR", ".")};
}

Value as_written(const Value& value, const Column& column, const NumberMarks& marks) {
  if (value.is_null()) return {};
  if (Type{value.kind}.is_number()) return written_number(value, column, marks);
  if (value.kind != TypeKind::datetime) return value;
  return {formatted_date(value.sql, column.date_pattern()), TypeKind::text, value.nullable};
}

Reading::Reading(const Options& component)
    : marks(marks_of(component)), checks_dates(component.is_on("CHECK_DATE")), trims(component.is_on("TRIMALL")) {}

TypeKind Reading::declared_kind(const Column& column) const {
  const Type type{column.kind()};
  return type.is_markup() || (type.is_number() && marks.decimal.empty() && !only_text) ? type.kind : TypeKind::text;
}

std::string Reading::declaration(const std::string& name, const Column& column) const {
  const Type type{declared_kind(column)};
  return type.kind == TypeKind::text ? name : name + ' ' + type.name();
}

std::string Reading::parsed(const std::string& text, const Column& column) const {
  const Type type{column.kind()};
  if (type.is_number()) {
    const std::string plain = fmt::format("translate({}, {}, '.')", text, in_sql(marks.decimal + marks.thousands));
    return fmt::format("{}({})", type.name(), marks.decimal.empty() ? text : plain);
  }
  if (type.kind == TypeKind::boolean) return fmt::format("lower(nullif({}, '')) in ('true', '1')", text);
  if (type.kind == TypeKind::datetime) return parsed_date(text, column.date_pattern(), checks_dates);
  return column.type == "Character" ? fmt::format("nullif(left({}, 1), '')", text) : text;
}

Value Reading::value(const std::string& name, const Column& column) const {
  Value result{name, column.kind()};
  if (declared_kind(column) == TypeKind::text) result.sql = parsed(trims ? "trim(" + name + ')' : name, column);
  if (const std::optional<std::string> fallback = fallback_of(column)) {
    result.sql = fmt::format("coalesce({}, {})", result.sql, *fallback);
  }
  return result;
}

}  // namespace xmlmap::importing
