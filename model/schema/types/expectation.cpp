// What a simple type wants, in the words of a message.

#include <fmt/core.h>

#include "model/error.hpp"
#include "model/schema/types/simple_type.hpp"
#include "model/schema/xsd/xpath_tests.hpp"

namespace xmlmap {
namespace {

std::string_view words_for(SimpleType::Form form) {
  if (form == SimpleType::Form::any) return "a text";
  if (form == SimpleType::Form::language) return "a language such as en or de-CH";
  if (form == SimpleType::Form::name_token) return "one word of letters, digits and . - _ :";
  if (form == SimpleType::Form::name) return "a name that starts with a letter and has no spaces";
  return "a name that starts with a letter and has no spaces or colons";
}

std::string_view words_for(const SimpleType& type) {
  switch (type.primitive) {
    case Primitive::string:
      return words_for(type.form);
    case Primitive::boolean:
      return "true, false, 1 or 0";
    case Primitive::decimal:
      return type.form == SimpleType::Form::integer ? "a whole number" : "a number such as 1234.5";
    case Primitive::single_float:
    case Primitive::double_float:
      return "a number such as 1234.5 or 1.2E3";
    case Primitive::duration:
      return "a duration such as P1Y2M3DT4H";
    case Primitive::date_time:
      return "a date and time such as 2027-01-31T09:30:00";
    case Primitive::time:
      return "a time such as 09:30:00";
    case Primitive::date:
      return "a date such as 2027-01-31";
    case Primitive::year_month:
      return "a year and month such as 2027-01";
    case Primitive::year:
      return "a year such as 2027";
    case Primitive::month_day:
      return "a month and day such as --01-31";
    case Primitive::day:
      return "a day such as ---31";
    case Primitive::month:
      return "a month such as --01";
    case Primitive::hex_binary:
      return "pairs of hexadecimal digits";
    case Primitive::base64_binary:
      return "base64";
    case Primitive::any_uri:
      return "a URI";
    case Primitive::qualified_name:
    case Primitive::notation:
      break;
  }
  return "a name such as prefix:name";
}

std::string length_wanted(const SimpleType& type, bool is_too_long) {
  const bool is_binary = type.primitive == Primitive::hex_binary || type.primitive == Primitive::base64_binary;
  const std::string_view unit = type.variety == SimpleType::Variety::list ? "item" : is_binary ? "byte" : "character";
  const std::string_view side = type.min_length == type.max_length ? "" : is_too_long ? "at most " : "at least ";
  return std::string(side) + counted(is_too_long ? type.max_length : type.min_length, unit);
}

std::string words_wanted(const SimpleType::Enumeration& enumeration) {
  return (enumeration.texts.size() == 1 ? "" : "one of ") + some_of(enumeration.texts, 12);
}

std::string words_for(const XPathTest& assertion) {
  return "a value for which " + assertion.text + (assertion.message.empty() ? "" : " (" + assertion.message + ")");
}

/// The most telling demand of a union's member.
std::string summary_of(const SimpleType& type) {
  if (type.enumeration) return words_wanted(*type.enumeration);
  if (!type.patterns.empty()) return "the pattern " + type.patterns.back()->text();
  if (!type.assertions.empty()) return words_for(*type.assertions.back());
  if (type.variety == SimpleType::Variety::list) return "a list, each item " + summary_of(*type.members.front());
  std::string words;
  for (const SimpleType* member : type.members) words += (words.empty() ? "" : ", or ") + summary_of(*member);
  if (type.variety == SimpleType::Variety::one_of) return words;
  words = words_for(type);
  if (type.lowest) words += (type.lowest->is_inclusive ? " from " : " above ") + type.lowest->text;
  if (type.highest) words += (type.highest->is_inclusive ? " up to " : " below ") + type.highest->text;
  return type.max_length == SimpleType::no_limit ? words : words + " of " + length_wanted(type, true);
}

}  // namespace

std::string ValueReading::expectation(TypeFailure failure) const {
  const SimpleType& type = *failed_type;
  switch (failure) {
    case TypeFailure::none:
    case TypeFailure::spelling:
      break;
    case TypeFailure::prefix:
      return "a name whose prefix is declared";
    case TypeFailure::too_short:
    case TypeFailure::too_long:
      return length_wanted(type, failure == TypeFailure::too_long);
    case TypeFailure::total_digits:
      return "at most " + counted(type.total_digits, "digit");
    case TypeFailure::fraction_digits:
      return "at most " + counted(type.fraction_digits, "decimal place");
    case TypeFailure::too_low:
      return (type.lowest->is_inclusive ? "at least " : "more than ") + type.lowest->text;
    case TypeFailure::too_high:
      return (type.highest->is_inclusive ? "at most " : "less than ") + type.highest->text;
    case TypeFailure::pattern:
      return "the pattern " + failed_pattern->text();
    case TypeFailure::enumeration:
      return words_wanted(*type.enumeration);
    case TypeFailure::no_member:
      return type.members.empty() ? "no value at all" : summary_of(type);
    case TypeFailure::assertion:
      return words_for(*failed_assertion);
  }
  return std::string(words_for(type));
}

}  // namespace xmlmap
