#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include <algorithm>

#include "importer/java/java.hpp"
#include "importer/script/words.hpp"

namespace xmlmap::importing {
namespace {

struct Method {
  std::string_view names;  ///< `.name` for a value's, else `Class.name`
  std::string_view takes;  ///< a letter for each operand, as `fits` reads it
  char gives;              ///< likewise; `=` is the kind of the first operand
  std::string_view sql;    ///< `$0` is an operand, and `#0` one that may need brackets
};

constexpr Method java_methods[] = {
    {".equalsIgnoreCase", "tt", 'b', "lower($0) is not distinct from lower($1)"},
    {".toUpperCase StringHandling.UPCASE", "t", 't', "upper($0)"},
    {".toLowerCase StringHandling.DOWNCASE", "t", 't', "lower($0)"},
    {".trim StringHandling.TRIM", "t", 't', "trim($0)"},
    {"StringHandling.BTRIM StringHandling.RTRIM", "t", 't', "rtrim($0)"},
    {"StringHandling.FTRIM StringHandling.LTRIM", "t", 't', "ltrim($0)"},
    {".length", "t", 'i', "length($0)"},
    {"StringHandling.LEN", "t", 'i', "coalesce(length($0), -1)"},
    {".isEmpty", "t", 'b', "#0 = ''"},
    {".contains", "tt", 'b', "contains($0, $1)"},
    {".startsWith", "tt", 'b', "starts_with($0, $1)"},
    {".endsWith", "tt", 'b', "ends_with($0, $1)"},
    {".concat", "tt", 't', "#0 || #1"},
    {".indexOf", "tt", 'i', "strpos($0, $1) - 1"},
    {"StringHandling.INDEX", "tt", 'i', "coalesce(strpos($0, $1), 0) - 1"},
    {".charAt", "ti", 't', "substr($0, #1 + 1, 1)"},
    {".substring", "ti", 't', "substr($0, #1 + 1)"},
    {".substring", "tii", 't', "substr($0, #1 + 1, #2 - #1)"},
    {"StringHandling.LEFT", "ti", 't', "left($0, $1)"},
    {"StringHandling.RIGHT", "ti", 't', "right($0, $1)"},
    {"StringHandling.SPACE", "i", 't', "repeat(' ', $0)"},
    {"StringHandling.STR", "ti", 't', "repeat($0, $1)"},
    {"StringHandling.LPAD", "tit", 't', "lpad($0, $1, $2)"},
    {"StringHandling.RPAD", "tit", 't', "rpad($0, $1, $2)"},
    {".replace", "ttt", 't', "replace($0, $1, $2)"},
    {".replaceAll StringHandling.CHANGE StringHandling.EREPLACE", "ttr", 't', "regexp_replace($0, $1, $2)"},
    {".matches", "tt", 'b', "regexp_like($0, '^(?:' || #1 || ')$')"},
    {"TalendString.removeAccents", "t", 't', "unaccent($0)"},
    {"new.String", "t", 't', "$0"},
    {"Relational.ISNULL", "?", 'b', "#0 is null"},
    {"Relational.NOT", "b", 'b', "not #0"},
    {"Integer.parseInt Integer.valueOf new.Integer Long.parseLong Long.valueOf new.Long Short.parseShort "
     "Short.valueOf Mathematical.INT",
     "?", 'i', "integer($0)"},
    {"Double.parseDouble Double.valueOf new.Double Float.parseFloat Float.valueOf new.Float", "?", 'f', "double($0)"},
    {"new.BigDecimal BigDecimal.valueOf", "?", 'd', "decimal($0)"},
    {"Boolean.parseBoolean Boolean.valueOf new.Boolean", "t", 'b', "lower($0) is not distinct from 'true'"},
    {".booleanValue", "b", 'b', "$0"},
    {".intValue .longValue .shortValue", "i", 'i', "$0"},
    {".intValue .longValue .shortValue", "n", 'i', "integer(trunc($0))"},
    {".doubleValue .floatValue", "n", 'f', "double($0)"},
    {".add", "dn", 'd', "#0 + #1"},
    {".subtract", "dn", 'd', "#0 - #1"},
    {".multiply", "dn", 'd', "#0 * #1"},
    {".divide", "dn", 'd', "#0 / #1"},
    {".divide", "dnih", 'd', "round(#0 / #1, $2)"},
    {".setScale", "dih", 'd', "cast($0 as decimal($1))"},
    {".negate", "d", 'd', "-#0"},
    {".abs Math.abs", "n", '=', "abs($0)"},
    {"Mathematical.ABS", "n", 'f', "double(abs($0))"},
    {".compareTo", "nn", 'i', "integer(sign(#0 - #1))"},
    {".compareTo TalendDate.compareDate", "ww", 'i', "if(#0 < #1, -1, if(#0 > #1, 1, 0))"},
    {".max Math.max", "nn", '=', "greatest($0, $1)"},
    {".min Math.min", "nn", '=', "least($0, $1)"},
    {"Math.round", "n", 'i', "integer(floor(#0 + 0.5))"},
    {"Math.floor", "n", 'f', "double(floor($0))"},
    {"Math.ceil", "n", 'f', "double(ceil($0))"},
    {"Math.pow", "nn", 'f', "power($0, $1)"},
    {"Math.sqrt Mathematical.SQRT", "n", 'f', "sqrt($0)"},
    {"TalendDate.getCurrentDate new.Date", "", 'w', "now"},

    {"TalendDate.getDate", "p", 't', "format_date(now, $0)"},
    {"TalendDate.addDate", "wiu", 'w', "date_add($0, $1, $2)"},
    {".before", "ww", 'b', "#0 < #1"},
    {".after", "ww", 'b', "#0 > #1"},
};

/// Text, integer, decimal, floating, boolean, and a date (when).
TypeKind kind_of_letter(char letter) {
  using enum TypeKind;
  return letter == 'i'   ? integer
         : letter == 'd' ? decimal
         : letter == 'f' ? floating
         : letter == 'b' ? boolean
         : letter == 'w' ? datetime
                         : text;
}

/// Translates a constant argument. `letter` says what it is: r for a replacement with groups, p for a pattern of
/// getDate, u for a unit, and h for a rounding mode. Nothing if it has no counterpart.
std::optional<std::string> respelt(char letter, std::string text) {
  if (letter == 'h') return text == "HALF_UP" ? std::optional(text) : std::nullopt;
  if (letter == 'u') {
    static const std::map<std::string, std::string> units = {{"yyyy", "year"}, {"MM", "month"},  {"dd", "day"},
                                                             {"HH", "hour"},   {"mm", "minute"}, {"ss", "second"}};
    return units.contains(text) ? std::optional(units.at(text)) : std::nullopt;
  }
  if (letter == 'r') {
    if (text.find('\\') != std::string::npos) return std::nullopt;
    std::ranges::replace(text, '$', '\\');
    return text;
  }
  for (const auto& [theirs, ours] : {std::pair{"CC", "yy"}, {"YY", "yy"}, {"DD", "dd"}, {"hh", "HH"}}) {
    boost::replace_all(text, theirs, ours);
  }
  return text;
}

/// `?` is any value and `n` any number.
bool fits(char letter, Value& operand) {
  if (std::string_view("rpuh").find(letter) == std::string_view::npos) {
    return letter == '?' || operand.is_null() ||
           (letter == 'n' ? Type{operand.kind}.is_number() : operand.kind == kind_of_letter(letter));
  }
  const std::optional<std::string> text = operand.constant ? respelt(letter, *operand.constant) : std::nullopt;
  if (text) operand = text_literal(*text);
  return text.has_value();
}

std::optional<Value> apply_method(const Method& method, std::vector<Value> operands) {
  if (method.takes.size() != operands.size()) return std::nullopt;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (!fits(method.takes[i], operands[i])) return std::nullopt;
  }
  Value result{"", kind_of_letter(method.gives), std::ranges::any_of(operands, &Value::nullable)};
  if (method.gives == '=') result.kind = std::max(operands.front().kind, operands.back().kind);
  for (std::size_t at = 0; at < method.sql.size(); ++at) {
    const char mark = method.sql[at];
    if ((mark != '$' && mark != '#') || !is_word_character(method.sql[at + 1])) {
      result.sql += mark;
      continue;
    }
    const Value& operand = operands[method.sql[++at] - '0'];
    result.sql += mark == '$' ? operand.sql : operand.operand();
  }
  return result;
}

/// One of `%s`, `%d`, `%05d` and `%.2f`, without its percent sign.
Value formatted_part(const std::string& format, const Value& value) {
  constexpr long long widest = 38;
  if (format == "s" || format == "d") return in_string(value);
  const long long size = whole_number(format.substr(1, format.size() - 2)).value_or(0);
  const bool pads = format.starts_with('0') && format.ends_with('d');
  if (size < 1 || size > widest || (!pads && !(format.starts_with('.') && format.ends_with('f')))) {
    throw Untranslatable("the format %" + format + " has no counterpart");
  }
  return in_string({fmt::format("format_number({}, '{}{}')", value.sql, pads ? "" : "0.", std::string(size, '0')),
                    TypeKind::text, value.nullable});
}

Value formatted(const std::string& pattern, const std::vector<Value>& operands) {
  const std::vector<std::string> pieces = parts_of(pattern, "%");
  if (pieces.size() != operands.size()) throw Untranslatable("the format has not one % for each value");
  std::vector<std::string> parts{text_literal(pieces[0]).sql};
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    const std::size_t letter = pieces[i].find_first_not_of("0123456789.,-+");
    if (letter == std::string::npos) throw Untranslatable("a % in the format has no letter");
    parts.push_back(formatted_part(pieces[i].substr(0, letter + 1), operands[i]).operand());
    parts.push_back(text_literal(pieces[i].substr(letter + 1)).sql);
  }
  if (parts.size() > 1) std::erase(parts, "''");
  return {.sql = joined(parts, " || "), .kind = TypeKind::text, .nullable = false};
}

}  // namespace

Value translate_call(const std::string& owner, const std::string& method, std::vector<Value> operands) {
  const std::string name = owner + '.' + method;
  if (name == ".equals" && operands.size() == 2) {
    const bool is_comparable = operands[0].kind == operands[1].kind || operands[1].is_null();
    return is_comparable ? equality(operands[0], operands[1]) : condition("false");
  }
  if (operands.size() == 1 && (method == "toString" ? has_word("Integer Long Double Float", owner) || owner.empty()
                                                    : name == "String.valueOf")) {
    operands[0].nullable &= method == "valueOf";
    return in_string(operands[0]);
  }
  if (const std::optional<std::string> pattern = operands.empty() ? std::nullopt : operands[0].constant) {
    if (name == "String.format") return formatted(*pattern, operands);
    if (name == "TalendDate.formatDate" && operands.size() == 2) return {formatted_date(operands[1].sql, *pattern)};
    if (name == "TalendDate.parseDate" && operands.size() == 2)
      return {parsed_date(operands[1].sql, *pattern, false), TypeKind::datetime};
  }
  for (const Method& candidate : java_methods) {
    if (std::ranges::count(parts_of(candidate.names, " "), name) == 0) continue;
    if (std::optional<Value> result = apply_method(candidate, operands)) return std::move(*result);
  }
  throw Untranslatable(
      fmt::format("{}() has no counterpart with these arguments", owner == "new" ? "new " + method : name));
}

}  // namespace xmlmap::importing
