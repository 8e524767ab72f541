#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/value/cell.hpp"
#include "model/value/type.hpp"

namespace xmlmap {

/// A date, a time or both, taken apart. Years run from 1 to 9999, and 24:00:00 is the end of the day.
struct Moment {
  int year = 1970;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  std::string_view fraction;  ///< the digits after the seconds, in the text that was read
  std::optional<int> offset;  ///< minutes east of UTC
  bool zulu = false;          ///< the offset is spelt Z

  /// From the plain form of a value of that kind, which is not checked.
  [[nodiscard]] static Moment from_plain(std::string_view plain, TypeKind kind);
  [[nodiscard]] static bool is_plain(std::string_view text, TypeKind kind);
  /// From ISO 8601 as XML Schema has it; a bare date is a datetime too. Nothing if it is no real date or time.
  [[nodiscard]] static std::optional<Moment> from_iso(std::string_view text, TypeKind kind);
  /// Also what can mean only one thing: 2027/1/4, 4.1.2027, 4 Jan 2027, a space for the T, 9:30, 9:30 PM.
  [[nodiscard]] static std::optional<Moment> from_typed(std::string_view text, TypeKind kind);

  [[nodiscard]] bool is_valid() const;
  /// Since 1970-01-01, by the moment's own clock.
  [[nodiscard]] std::int64_t days() const;
  [[nodiscard]] std::int64_t seconds() const { return ((days() * 24 + hour) * 60 + minute) * 60 + second; }
  /// The same by UTC, taking no offset for none.
  [[nodiscard]] std::int64_t utc_seconds() const { return seconds() - offset.value_or(0) * 60; }
  /// Monday is 1, and Sunday 7.
  [[nodiscard]] int weekday() const;
  [[nodiscard]] int day_of_year() const;

  /// These leave the other parts as they are. False, with no change, outside the years 1 to 9999.
  [[nodiscard]] bool set_days(std::int64_t days);
  [[nodiscard]] bool set_seconds(std::int64_t seconds);

  /// The plain form.
  [[nodiscard]] Cell write(TypeKind kind, Arena& arena) const;
};

[[nodiscard]] int days_in_month(int year, int month);

}  // namespace xmlmap
