#include "model/xpath/values/atomic_type.hpp"

#include <algorithm>

namespace xmlmap::xpath {
namespace {

struct TypeEntry {
  std::string_view name;
  ItemType base = ItemType::any_atomic;
};

/// In the order of `ItemType`.
constexpr TypeEntry type_entries[] = {
    {"", ItemType::absent},
    {"", ItemType::absent},
    {"untypedAtomic"},
    {"anyURI"},
    {"string"},
    {"normalizedString", ItemType::string},
    {"token", ItemType::normalized_string},
    {"language", ItemType::token},
    {"NMTOKEN", ItemType::token},
    {"Name", ItemType::token},
    {"NCName", ItemType::name},
    {"ID", ItemType::name_without_colon},
    {"IDREF", ItemType::name_without_colon},
    {"ENTITY", ItemType::name_without_colon},
    {"double"},
    {"float"},
    {"decimal"},
    {"integer", ItemType::decimal},
    {"nonPositiveInteger", ItemType::integer},
    {"negativeInteger", ItemType::non_positive_integer},
    {"long", ItemType::integer},
    {"int", ItemType::long_integer},
    {"short", ItemType::int_integer},
    {"byte", ItemType::short_integer},
    {"nonNegativeInteger", ItemType::integer},
    {"unsignedLong", ItemType::non_negative_integer},
    {"unsignedInt", ItemType::unsigned_long},
    {"unsignedShort", ItemType::unsigned_int},
    {"unsignedByte", ItemType::unsigned_short},
    {"positiveInteger", ItemType::non_negative_integer},
    {"duration"},
    {"yearMonthDuration", ItemType::duration},
    {"dayTimeDuration", ItemType::duration},
    {"dateTime"},
    {"date"},
    {"time"},
    {"gYearMonth"},
    {"gYear"},
    {"gMonthDay"},
    {"gDay"},
    {"gMonth"},
    {"boolean"},
    {"hexBinary"},
    {"base64Binary"},
    {"QName"},
    {"NOTATION"},
    {"anyAtomicType", ItemType::absent},
};
static_assert(std::size(type_entries) == static_cast<std::size_t>(ItemType::any_atomic) + 1);

constexpr bool is_derived(ItemType type, ItemType base) {
  while (type != base && type != ItemType::absent) type = type_entries[static_cast<std::size_t>(type)].base;
  return type == base;
}

/// The header tests for a family of types by a range, which is quick. The ranges must say what this table says.
constexpr bool ranges_fit_the_table() {
  using enum ItemType;
  for (std::size_t index = 0; index < std::size(type_entries); ++index) {
    const auto type = static_cast<ItemType>(index);
    const std::string_view spelling = type_entries[index].name;
    const bool is_point_in_time = spelling.starts_with("date") || spelling == "time" || spelling.starts_with('g');
    if (is_text(type) != (is_derived(type, string) || type == any_uri || type == untyped_atomic) ||
        is_integer(type) != is_derived(type, integer) || is_decimal(type) != is_derived(type, decimal) ||
        is_number(type) != (is_decimal(type) || is_floating(type)) || is_duration(type) != is_derived(type, duration) ||
        is_moment(type) != is_point_in_time) {
      return false;
    }
  }
  return true;
}
static_assert(ranges_fit_the_table());

}  // namespace

std::string_view name_of(ItemType type) { return type_entries[static_cast<std::size_t>(type)].name; }

std::optional<ItemType> atomic_type_named(std::string_view local) {
  const auto* const found = std::ranges::find(type_entries, local, &TypeEntry::name);
  if (local.empty() || found == std::end(type_entries)) return std::nullopt;
  return static_cast<ItemType>(found - type_entries);
}

bool derives_from(ItemType type, ItemType base) { return is_derived(type, base); }

}  // namespace xmlmap::xpath
