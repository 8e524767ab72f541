// Making simple types from others, and the built-in ones.

#include <fmt/core.h>

#include <algorithm>

#include "model/error.hpp"
#include "model/schema/types/simple_type.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {
namespace {

[[noreturn]] void refuse_facet(const Facet& facet, std::string_view why) {
  throw WrongFacet(fmt::format("xs:{} {} {}", facet.name, in_quotes(facet.value), why));
}

std::size_t count_in(const Facet& facet, bool applies) {
  if (!applies) refuse_facet(facet, "does not apply to this type");
  DecimalDigits digits;
  if (!digits.read(without_outer_space(facet.value), false) || digits.negative) refuse_facet(facet, "is no count");
  return digits.whole.empty() ? 0 : whole_number<std::size_t>(digits.whole).value_or(SimpleType::no_limit);
}

void add_bound(const Facet& facet, SimpleType& type) {
  if (type.variety != SimpleType::Variety::atomic || !is_ordered(type.primitive)) {
    refuse_facet(facet, "does not apply to this type");
  }
  const auto bound = std::make_shared<SimpleType::Bound>();
  bound->text = without_outer_space(facet.value);
  bound->is_inclusive = facet.name.ends_with("Inclusive");
  if (!bound->value.read(type.primitive, bound->text)) refuse_facet(facet, "is no value of this type");
  const bool is_lowest = facet.name.starts_with("min");
  std::shared_ptr<const SimpleType::Bound>& own = is_lowest ? type.lowest : type.highest;
  if (own) {
    // A restriction cannot widen its base.
    const std::partial_ordering order = compare(type.primitive, bound->value, own->value);
    if ((is_lowest ? std::is_lt(order) : std::is_gt(order)) || (std::is_eq(order) && bound->is_inclusive)) return;
  }
  own = bound;
}

void add_white_space(const Facet& facet, SimpleType& type) {
  using enum SimpleType::WhiteSpace;
  const std::string_view word = without_outer_space(facet.value);
  if (word != "preserve" && word != "replace" && word != "collapse") {
    refuse_facet(facet, "is none of preserve, replace and collapse");
  }
  if (word == "collapse") type.white_space = collapse;
  if (word == "replace" && type.white_space == preserve) type.white_space = replace;
}

void add_word(const Facet& facet, const SimpleType& base, SimpleType::Enumeration& enumeration) {
  ValueReading reading{.resolve_prefix = facet.resolve_prefix, .wants_key = !base.holds_strings()};
  const TypeFailure failure = base.check(facet.value, reading);
  if (failure != TypeFailure::none)
    refuse_facet(facet, "does not fit the base type, which wants " + reading.expectation(failure));
  enumeration.texts.push_back(facet.value);
  enumeration.keys.emplace(reading.wants_key ? reading.key : reading.normalised);
}

void add_facet(const Facet& facet, SimpleType& type) {
  const bool is_atomic = type.variety == SimpleType::Variety::atomic;
  const bool is_decimal = is_atomic && type.primitive == Primitive::decimal;
  const std::string& name = facet.name;
  if (name == "length" || name == "minLength" || name == "maxLength") {
    const bool has_length = is_atomic ? !is_ordered(type.primitive) && type.primitive != Primitive::boolean
                                      : type.variety == SimpleType::Variety::list;
    const std::size_t count = count_in(facet, has_length);
    if (name != "maxLength") type.min_length = std::max(type.min_length, count);
    if (name != "minLength") type.max_length = std::min(type.max_length, count);
  } else if (name == "totalDigits") {
    type.total_digits = std::min(type.total_digits, count_in(facet, is_decimal));
  } else if (name == "fractionDigits") {
    type.fraction_digits = std::min(type.fraction_digits, count_in(facet, is_decimal));
  } else if (name == "whiteSpace") {
    add_white_space(facet, type);
  } else {
    add_bound(facet, type);
  }
}

std::vector<BuiltInType> make_built_in_types() {
  using Form = SimpleType::Form;
  std::vector<BuiltInType> all;
  // Lists point to their items, so the types must not move.
  all.reserve(64);
  all.push_back({.name = "anySimpleType", .base = "anyType"});
  const auto find = [&](std::string_view name) -> const SimpleType& {
    return std::ranges::find(all, name, &BuiltInType::name)->type;
  };
  const auto derive = [&](std::string_view name, std::string_view base,
                          const std::vector<Facet>& facets = {}) -> auto& {
    return all.emplace_back(BuiltInType{.name = name, .base = base, .type = find(base).restricted(facets)}).type;
  };
  const Facet collapse{.name = "whiteSpace", .value = "collapse"};

  derive("string", "anySimpleType");
  using enum Primitive;
  for (const auto& [name, primitive] :
       std::initializer_list<std::pair<std::string_view, Primitive>>{{"boolean", boolean},
                                                                     {"decimal", decimal},
                                                                     {"float", single_float},
                                                                     {"double", double_float},
                                                                     {"duration", duration},
                                                                     {"dateTime", date_time},
                                                                     {"time", time},
                                                                     {"date", date},
                                                                     {"gYearMonth", year_month},
                                                                     {"gYear", year},
                                                                     {"gMonthDay", month_day},
                                                                     {"gDay", day},
                                                                     {"gMonth", month},
                                                                     {"hexBinary", hex_binary},
                                                                     {"base64Binary", base64_binary},
                                                                     {"anyURI", any_uri},
                                                                     {"QName", qualified_name},
                                                                     {"NOTATION", notation}}) {
    derive(name, "anySimpleType", {collapse}).primitive = primitive;
  }

  derive("normalizedString", "string", {{.name = "whiteSpace", .value = "replace"}});
  derive("token", "normalizedString", {collapse});
  derive("language", "token").form = Form::language;
  derive("NMTOKEN", "token").form = Form::name_token;
  derive("Name", "token").form = Form::name;
  derive("NCName", "Name").form = Form::name_without_colon;
  derive("ID", "NCName").form = Form::id;
  derive("IDREF", "NCName").form = Form::id_reference;
  derive("ENTITY", "NCName");
  for (const auto& [name, item] : {std::pair{"NMTOKENS", "NMTOKEN"}, {"IDREFS", "IDREF"}, {"ENTITIES", "ENTITY"}}) {
    (derive(name, "anySimpleType") = SimpleType::list_of(find(item))).min_length = 1;
  }

  derive("integer", "decimal").form = Form::integer;
  const auto derive_range = [&](std::string_view name, std::string_view base, const char* min, const char* max) {
    std::vector<Facet> facets;
    if (min != nullptr) facets.push_back({.name = "minInclusive", .value = min});
    if (max != nullptr) facets.push_back({.name = "maxInclusive", .value = max});
    derive(name, base, facets);
  };
  derive_range("nonPositiveInteger", "integer", nullptr, "0");
  derive_range("negativeInteger", "nonPositiveInteger", nullptr, "-1");
  derive_range("long", "integer", "-9223372036854775808", "9223372036854775807");
  derive_range("int", "long", "-2147483648", "2147483647");
  derive_range("short", "int", "-32768", "32767");
  derive_range("byte", "short", "-128", "127");
  derive_range("nonNegativeInteger", "integer", "0", nullptr);
  derive_range("positiveInteger", "nonNegativeInteger", "1", nullptr);
  derive_range("unsignedLong", "nonNegativeInteger", nullptr, "18446744073709551615");
  derive_range("unsignedInt", "unsignedLong", nullptr, "4294967295");
  derive_range("unsignedShort", "unsignedInt", nullptr, "65535");
  derive_range("unsignedByte", "unsignedShort", nullptr, "255");
  return all;
}

}  // namespace

SimpleType SimpleType::list_of(const SimpleType& item) {
  return {.variety = Variety::list, .white_space = WhiteSpace::collapse, .members = {&item}, .size = 1 + item.size};
}

SimpleType SimpleType::union_of(std::vector<const SimpleType*> members) {
  SimpleType type{.variety = Variety::one_of, .members = std::move(members)};
  for (const SimpleType* member : type.members) type.size += member->size;
  return type;
}

SimpleType SimpleType::restricted(std::span<const Facet> facets) const {
  SimpleType type = *this;
  std::vector<std::string> alternatives;
  Enumeration words;
  for (const Facet& facet : facets) {
    if (facet.name == "pattern") {
      alternatives.push_back(facet.value);
    } else if (facet.name == "enumeration") {
      add_word(facet, *this, words);
    } else if (facet.test != nullptr) {
      type.assertions.push_back(facet.test);
    } else {
      add_facet(facet, type);
    }
  }
  if (!alternatives.empty()) type.patterns.push_back(std::make_shared<Pattern>(alternatives));
  if (!words.texts.empty()) type.enumeration = std::make_shared<Enumeration>(std::move(words));
  type.has_further_facets = !type.patterns.empty() || type.enumeration || !type.assertions.empty();
  return type;
}

std::span<const BuiltInType> built_in_types() {
  static const std::vector<BuiltInType> all = make_built_in_types();
  return all;
}

const SimpleType* built_in_type(std::string_view name) {
  const std::span<const BuiltInType> all = built_in_types();
  const auto found = std::ranges::find(all, name, &BuiltInType::name);
  return found == all.end() ? nullptr : &found->type;
}

}  // namespace xmlmap
