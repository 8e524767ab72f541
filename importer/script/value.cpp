#include "importer/script/value.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include <algorithm>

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
  return zero_of(column).constant;
}

/// `sql` with underscores for all that is inside its texts, and unless `shows_brackets` inside its brackets.
std::string outline(std::string sql, bool shows_brackets = false) {
  int depth = 0;
  bool in_text = false;
  for (char& character : sql) {
    if (!in_text && character == ')') --depth;
    const bool is_hidden = in_text || (depth > 0 && !shows_brackets);
    in_text ^= character == '\'';
    if (!in_text && character == '(') ++depth;
    if (is_hidden) character = '_';
  }
  return sql;
}

}  // namespace

std::string Value::operand() const {
  return outline(sql).find_first_of(" -") == std::string::npos ? sql : '(' + sql + ')';
}

bool Value::reads(std::string_view column) const {
  const std::string code = ' ' + outline(sql, true) + ' ';
  const auto extends_name = [](char character) { return is_word_character(character) || character == '.'; };
  for (std::size_t at = code.find(column); at != std::string::npos; at = code.find(column, at + 1)) {
    const char next = code[at + column.size()];
    if (!extends_name(code[at - 1]) && !extends_name(next) && next != '(') return true;
  }
  return false;
}

Value text_literal(const std::string& text) {
  return {.sql = '\'' + boost::replace_all_copy(text, "'", "''") + '\'',
          .kind = TypeKind::text,
          .nullable = false,
          .constant = text};
}

Value condition(std::string sql, bool nullable) { return {std::move(sql), TypeKind::boolean, nullable}; }

Value is_not_true(const Value& value) {
  if (value.nullable) return condition(fmt::format("not coalesce({}, false)", value.sql), false);
  const std::string outer = outline(value.sql);
  const std::size_t test = outer.find(" is ");
  if (test == std::string::npos || has_word(outer, "and") || has_word(outer, "or"))
    return condition(outer.starts_with("not ") && outer.find(' ', 4) == std::string::npos ? value.sql.substr(4)
                                                                                          : "not " + value.operand(),
                     false);
  std::string sql = value.sql;
  return condition(outer.find(" is not ") == test ? sql.erase(test + 4, 4) : sql.insert(test + 4, "not "), false);
}

std::string as_filter(const Value& value) {
  constexpr std::string_view same = " is not distinct from ";
  const std::string outer = outline(value.sql);
  std::string sql = value.sql;
  for (std::size_t at = outer.rfind(same); at != std::string::npos && at > 0; at = outer.rfind(same, at - 1)) {
    const char next = outer[at + same.size()];
    const std::string right = parts_of(outer.substr(at + same.size()), " ").front();
    if (next == '\'' || whole_number(right)) sql.replace(at, same.size(), " = ");
  }
  return sql;
}

Value all_of(const std::vector<Value>& conditions) {
  std::vector<std::string> parts;
  parts.reserve(conditions.size());
  for (const Value& part : conditions)
    parts.push_back(conditions.size() > 1 && has_word(outline(part.sql), "or") ? part.operand() : part.sql);
  return condition(parts.empty() ? "true" : joined(parts, " and "), std::ranges::any_of(conditions, &Value::nullable));
}

Value converted(const Value& value, TypeKind kind) {
  if (value.kind == kind || value.is_null() || Type{kind}.is_markup())
    return {value.sql, kind, value.nullable, value.constant};
  return {fmt::format("{}({})", Type{kind}.name(), value.sql), kind, value.nullable};
}

Value key_of(const std::vector<Value>& values) {
  std::vector<std::string> parts;
  parts.reserve(values.size());
  for (const Value& value : values) parts.push_back(fmt::format("length({0}), ':', {0}", value.sql));
  return {fmt::format("concat({})", joined(parts, ", ")), TypeKind::text, false};
}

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

Value zero_of(const Column& column) {
  const TypeKind kind = column.kind();
  if (column.nullable) return {.kind = kind};
  if (kind == TypeKind::boolean) return {"false", kind, false, "false"};
  if (kind == TypeKind::integer) return {"0", kind, false, "0"};
  return kind == TypeKind::floating ? Value{"double(0)", kind, false, "0"} : Value{.kind = kind};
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
