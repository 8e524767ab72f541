#include "model/value/type.hpp"

#include <algorithm>
#include <map>

#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"
#include "model/value/decimal.hpp"

namespace xmlmap {

const std::vector<std::string>& Type::kind_names() {
  static const std::vector<std::string> names = {"text", "integer",  "decimal", "double",    "boolean", "date",
                                                 "time", "datetime", "xml",     "inner-xml", "binary"};
  return names;
}

std::string Type::name() const {
  const std::string& word = kind_names()[static_cast<std::size_t>(kind)];
  return places ? word + '(' + std::to_string(*places) + ')' : word;
}

std::optional<Type> Type::from_name(std::string_view name) {
  constexpr std::string_view opening = "decimal(";
  if (name.starts_with(opening) && name.ends_with(')')) {
    const std::optional<int> places = whole_number<int>(name.substr(opening.size(), name.size() - opening.size() - 1));
    if (!places || *places < 0 || *places > Decimal::max_digits) return std::nullopt;
    return Type{TypeKind::decimal, places};
  }
  const auto found = std::ranges::find(kind_names(), name);
  if (found == kind_names().end()) return std::nullopt;
  return Type{static_cast<TypeKind>(found - kind_names().begin())};
}

std::string type_hint(std::string_view unknown) {
  static const std::map<std::string, std::string> elsewhere = {
      {"string", "text"},        {"varchar", "text"},  {"long", "integer"},   {"bigint", "integer"},
      {"float", "double"},       {"real", "double"},   {"number", "decimal"}, {"numeric", "decimal"},
      {"timestamp", "datetime"}, {"base64", "binary"}, {"blob", "binary"},    {"bytea", "binary"},
      {"bytes", "binary"}};
  const std::string word = lower_case(unknown.substr(0, unknown.find('(')));
  if (word == "decimal") return "write decimal(N), with N places from 0 to 38";
  const auto synonym = elsewhere.find(word);
  return suggestion(synonym == elsewhere.end() ? word : synonym->second, Type::kind_names());
}

}  // namespace xmlmap
