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

}  // namespace

std::string_view name_of(ItemType type) { return type_entries[static_cast<std::size_t>(type)].name; }

std::optional<ItemType> atomic_type_named(std::string_view local) {
  const auto* const found = std::ranges::find(type_entries, local, &TypeEntry::name);
  if (local.empty() || found == std::end(type_entries)) return std::nullopt;
  return static_cast<ItemType>(found - type_entries);
}

bool derives_from(ItemType type, ItemType base) {
  while (type != base && type != ItemType::absent) type = type_entries[static_cast<std::size_t>(type)].base;
  return type == base;
}

}  // namespace xmlmap::xpath
