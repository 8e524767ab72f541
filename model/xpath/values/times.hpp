#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "model/xpath/syntax/syntax.hpp"
#include "model/xpath/values/item.hpp"

// Dates, times and durations. They are exact to the nanosecond, and a time without a zone counts as UTC.

namespace xmlmap::xpath {

__extension__ using Nanoseconds = __int128;
inline constexpr std::int64_t nanoseconds_in_a_second = 1'000'000'000;

/// A point in time by its own clock.
struct CalendarTime {
  std::int64_t year = 1970;
  int month = 1;
  int day = 1;
  std::int64_t nanosecond_of_day = 0;
};

[[nodiscard]] Nanoseconds nanoseconds_of(const Item& time);
/// Since 1970 in UTC for a point in time, and the same as `nanoseconds_of` for a duration.
[[nodiscard]] Nanoseconds instant_of(const Item& time);
[[nodiscard]] CalendarTime calendar_of(const Item& moment);

/// These keep only the parts that the type has, and throw `XPathError` for a value out of range.
[[nodiscard]] Item make_moment(ItemType type, Nanoseconds since_1970, std::optional<int> zone);
[[nodiscard]] Item make_duration(ItemType type, Nanoseconds months, Nanoseconds nanoseconds);

/// Nothing if the text, which has no outer white space, is no such value.
[[nodiscard]] std::optional<Item> read_time(std::string_view text, ItemType type);
[[nodiscard]] std::string time_text(const Item& time);

/// Nothing if the operation is not defined for these types.
[[nodiscard]] std::optional<Item> calculate_times(const Item& left, Operator operation, const Item& right);

}  // namespace xmlmap::xpath
