// Functions on dates, times and durations.

#include "model/xpath/values/times.hpp"

#include <chrono>

#include "model/xpath/functions/function.hpp"

namespace xmlmap::xpath {
namespace {

constexpr std::int64_t one_minute = 60 * nanoseconds_in_a_second;

enum class TimePart { year, month, day, hours, minutes, seconds, zone };

Item part_of_clock(Nanoseconds time, TimePart part) {
  if (part == TimePart::seconds) return Item::of_decimal({time % one_minute, 9});
  const Nanoseconds minutes = time / one_minute;
  return Item::of_integer(static_cast<std::int64_t>(part == TimePart::minutes ? minutes % 60
                                                    : part == TimePart::hours ? minutes / 60 % 24
                                                                              : minutes / 1'440));
}

Item zone_as_duration(int minutes) { return make_duration(ItemType::day_time_duration, 0, minutes * one_minute); }

template <ItemType type, TimePart part>
Item part_of(const Call& call) {
  const Item value = call.atom(0, type);
  if (value.is_absent()) return value;
  if (type == ItemType::duration) {
    const int months = value.span().months;
    return part != TimePart::year && part != TimePart::month
               ? part_of_clock(nanoseconds_of(value), part)
               : Item::of_integer(part == TimePart::year ? months / 12 : months % 12);
  }
  if (part == TimePart::zone) {
    const std::optional<int> zone = value.zone();
    return zone ? zone_as_duration(*zone) : Item();
  }
  const CalendarTime at = calendar_of(value);
  if (part == TimePart::hours || part == TimePart::minutes || part == TimePart::seconds)
    return part_of_clock(at.nanosecond_of_day, part);
  return Item::of_integer(part == TimePart::year ? at.year : part == TimePart::month ? at.month : at.day);
}

template <ItemType type>
Item adjust_to_zone(const Call& call) {
  const Item value = call.atom(0, type);
  const Item offset = call.size() > 1 ? call.atom(1, ItemType::day_time_duration) : zone_as_duration(0);
  if (value.is_absent()) return value;
  if (offset.is_absent()) return Item::of_time(type, value.span());
  const Nanoseconds shift = nanoseconds_of(offset);
  if (shift % one_minute != 0 || shift > 840 * one_minute || shift < -840 * one_minute) {
    call.fail("FODT0003", "takes a zone of whole minutes, within 14 hours of UTC");
  }
  return make_moment(type, value.zone() ? instant_of(value) + shift : nanoseconds_of(value),
                     static_cast<int>(shift / one_minute));
}

Item combine_date_and_time(const Call& call) {
  const Item date = call.atom(0, ItemType::date);
  const Item time = call.atom(1, ItemType::time);
  if (date.is_absent() || time.is_absent()) return {};
  if (date.zone() && time.zone() && date.zone() != time.zone())
    call.fail("FORG0008", "got a date and a time in different zones");
  return make_moment(ItemType::date_time, nanoseconds_of(date) + nanoseconds_of(time),
                     date.zone() ? date.zone() : time.zone());
}

template <ItemType type>
Item current_moment(const Call& call) {
  const std::chrono::nanoseconds since_1970 = call.context.program.now.time_since_epoch();
  return make_moment(type, since_1970.count() / 1'000'000 * 1'000'000, 0);
}

}  // namespace

std::span<const Function> time_functions() {
  using enum Yield;
  using Part = TimePart;
  constexpr ItemType duration = ItemType::duration;
  constexpr ItemType date_time = ItemType::date_time;
  constexpr ItemType date = ItemType::date;
  constexpr ItemType time = ItemType::time;
  static const Function all[] = {
      {"years-from-duration", 1, 1, numbers, part_of<duration, Part::year>},
      {"months-from-duration", 1, 1, numbers, part_of<duration, Part::month>},
      {"days-from-duration", 1, 1, numbers, part_of<duration, Part::day>},
      {"hours-from-duration", 1, 1, numbers, part_of<duration, Part::hours>},
      {"minutes-from-duration", 1, 1, numbers, part_of<duration, Part::minutes>},
      {"seconds-from-duration", 1, 1, numbers, part_of<duration, Part::seconds>},
      {"year-from-dateTime", 1, 1, numbers, part_of<date_time, Part::year>},
      {"month-from-dateTime", 1, 1, numbers, part_of<date_time, Part::month>},
      {"day-from-dateTime", 1, 1, numbers, part_of<date_time, Part::day>},
      {"hours-from-dateTime", 1, 1, numbers, part_of<date_time, Part::hours>},
      {"minutes-from-dateTime", 1, 1, numbers, part_of<date_time, Part::minutes>},
      {"seconds-from-dateTime", 1, 1, numbers, part_of<date_time, Part::seconds>},
      {"timezone-from-dateTime", 1, 1, other_atoms, part_of<date_time, Part::zone>},
      {"year-from-date", 1, 1, numbers, part_of<date, Part::year>},
      {"month-from-date", 1, 1, numbers, part_of<date, Part::month>},
      {"day-from-date", 1, 1, numbers, part_of<date, Part::day>},
      {"timezone-from-date", 1, 1, other_atoms, part_of<date, Part::zone>},
      {"hours-from-time", 1, 1, numbers, part_of<time, Part::hours>},
      {"minutes-from-time", 1, 1, numbers, part_of<time, Part::minutes>},
      {"seconds-from-time", 1, 1, numbers, part_of<time, Part::seconds>},
      {"timezone-from-time", 1, 1, other_atoms, part_of<time, Part::zone>},
      {"adjust-dateTime-to-timezone", 1, 2, other_atoms, adjust_to_zone<date_time>},
      {"adjust-date-to-timezone", 1, 2, other_atoms, adjust_to_zone<date>},
      {"adjust-time-to-timezone", 1, 2, other_atoms, adjust_to_zone<time>},
      {"dateTime", 2, 2, other_atoms, combine_date_and_time},
      {"current-dateTime", 0, 0, other_atoms, current_moment<date_time>},
      {"current-date", 0, 0, other_atoms, current_moment<date>},
      {"current-time", 0, 0, other_atoms, current_moment<time>},
      {"implicit-timezone", 0, 0, other_atoms, [](const Call&) { return zone_as_duration(0); }},
  };
  return all;
}

}  // namespace xmlmap::xpath
