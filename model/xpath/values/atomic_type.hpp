#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace xmlmap::xpath {

/// What an item is: nothing, a node, or a value of one of XML Schema's atomic types. Types that share their
/// operations stand together.
enum class ItemType : std::uint8_t {
  absent,
  node,
  // Texts.
  untyped_atomic,
  any_uri,
  string,
  normalized_string,
  token,
  language,
  name_token,
  name,
  name_without_colon,
  id,
  id_reference,
  entity,
  // Numbers.
  double_float,
  single_float,
  decimal,
  integer,
  non_positive_integer,
  negative_integer,
  long_integer,
  int_integer,
  short_integer,
  byte_integer,
  non_negative_integer,
  unsigned_long,
  unsigned_int,
  unsigned_short,
  unsigned_byte,
  positive_integer,
  // Durations.
  duration,
  year_month_duration,
  day_time_duration,
  // Points in time.
  date_time,
  date,
  time,
  year_month,
  year,
  month_day,
  day,
  month,

  boolean,
  hex_binary,
  base64_binary,
  qualified_name,
  // No item has these two types.
  notation,
  any_atomic,
};

constexpr bool is_text(ItemType type) { return type >= ItemType::untyped_atomic && type <= ItemType::entity; }
constexpr bool is_number(ItemType type) { return type >= ItemType::double_float && type <= ItemType::positive_integer; }
constexpr bool is_floating(ItemType type) { return type == ItemType::double_float || type == ItemType::single_float; }
constexpr bool is_decimal(ItemType type) { return type >= ItemType::decimal && type <= ItemType::positive_integer; }
constexpr bool is_integer(ItemType type) { return type >= ItemType::integer && type <= ItemType::positive_integer; }
constexpr bool is_duration(ItemType type) { return type >= ItemType::duration && type <= ItemType::day_time_duration; }
constexpr bool is_moment(ItemType type) { return type >= ItemType::date_time && type <= ItemType::month; }
constexpr bool is_binary(ItemType type) { return type == ItemType::hex_binary || type == ItemType::base64_binary; }

constexpr bool is_atomic(ItemType type) { return type != ItemType::absent && type != ItemType::node; }
constexpr bool is_abstract(ItemType type) { return type == ItemType::notation || type == ItemType::any_atomic; }
/// The points in time that have an order, and that a duration can move.
constexpr bool is_whole_moment(ItemType type) {
  return type == ItemType::date_time || type == ItemType::date || type == ItemType::time;
}

/// XML Schema's name for an atomic type, without a prefix: "dateTime".
[[nodiscard]] std::string_view name_of(ItemType type);
[[nodiscard]] std::optional<ItemType> atomic_type_named(std::string_view local);
/// True also if the two are the same.
[[nodiscard]] bool derives_from(ItemType type, ItemType base);

}  // namespace xmlmap::xpath
