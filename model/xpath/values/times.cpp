#include "model/xpath/values/times.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "model/schema/types/atomic_value.hpp"
#include "model/value/moment.hpp"
#include "model/xpath/error.hpp"
#include "model/xpath/values/numbers.hpp"

namespace xmlmap::xpath {
namespace {

constexpr std::int64_t nanoseconds_in_a_minute = 60 * nanoseconds_in_a_second;
constexpr std::int64_t nanoseconds_in_a_day = 1'440 * nanoseconds_in_a_minute;
/// The calendar repeats every 400 years, so `Moment` can reckon any year by its like from 1970 on.
constexpr std::int64_t days_in_400_years = 146'097;
constexpr std::int64_t most_seconds = std::int64_t{1} << 62;

Nanoseconds floor_divide(Nanoseconds dividend, std::int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

TimeSpan span_of(Nanoseconds months, Nanoseconds nanoseconds) {
  constexpr std::int32_t most_months = std::numeric_limits<std::int32_t>::max();
  const Nanoseconds seconds = floor_divide(nanoseconds, nanoseconds_in_a_second);
  if (seconds > most_seconds || seconds < -most_seconds || months > most_months || months < -most_months) {
    throw XPathError("FODT0001", "a date or a duration is out of range");
  }
  return {.seconds = static_cast<std::int64_t>(seconds),
          .nanoseconds = static_cast<std::int32_t>(nanoseconds - seconds * nanoseconds_in_a_second),
          .months = static_cast<std::int32_t>(months)};
}

CalendarTime calendar_at(Nanoseconds since_1970) {
  const Nanoseconds days = floor_divide(since_1970, nanoseconds_in_a_day);
  const Nanoseconds cycles = floor_divide(days, days_in_400_years);
  Moment like;
  (void)like.set_days(static_cast<std::int64_t>(days - cycles * days_in_400_years));
  return {.year = static_cast<std::int64_t>(like.year + cycles * 400),
          .month = like.month,
          .day = like.day,
          .nanosecond_of_day = static_cast<std::int64_t>(since_1970 - days * nanoseconds_in_a_day)};
}

/// A day past the end of its month counts as the last.
Nanoseconds nanoseconds_at(const CalendarTime& time) {
  const Nanoseconds cycles = floor_divide(time.year - 2000, 400);
  const auto year = static_cast<int>(time.year - cycles * 400);
  const Moment like{.year = year, .month = time.month, .day = std::min(time.day, days_in_month(year, time.month))};
  return (like.days() + cycles * days_in_400_years) * nanoseconds_in_a_day + time.nanosecond_of_day;
}

struct MomentSpelling {
  ItemType type;
  Primitive primitive;
  std::string_view format;  ///< of the year, the month, the day and the time of day
};

const MomentSpelling& spelling_of(ItemType moment) {
  static constexpr MomentSpelling spellings[] = {{ItemType::date_time, Primitive::date_time, "{0}-{1:02}-{2:02}T{3}"},
                                                 {ItemType::date, Primitive::date, "{0}-{1:02}-{2:02}"},
                                                 {ItemType::time, Primitive::time, "{3}"},
                                                 {ItemType::year_month, Primitive::year_month, "{0}-{1:02}"},
                                                 {ItemType::year, Primitive::year, "{0}"},
                                                 {ItemType::month_day, Primitive::month_day, "--{1:02}-{2:02}"},
                                                 {ItemType::day, Primitive::day, "---{2:02}"},
                                                 {ItemType::month, Primitive::month, "--{1:02}"}};
  return *std::ranges::find(spellings, moment, &MomentSpelling::type);
}

/// Of a valid text that has one.
int zone_at_end(std::string_view text) {
  if (text.ends_with('Z')) return 0;
  const std::string_view zone = text.substr(text.size() - 6);
  const int minutes = (zone[1] - '0') * 600 + (zone[2] - '0') * 60 + (zone[4] - '0') * 10 + (zone[5] - '0');
  return zone[0] == '-' ? -minutes : minutes;
}

std::string fraction_text(std::int64_t nanoseconds) {
  if (nanoseconds == 0) return {};
  std::string text = fmt::format(".{:09}", nanoseconds);
  return text.erase(text.find_last_not_of('0') + 1);
}

std::string duration_text(const Item& duration) {
  const bool is_negative = duration.span().months < 0 || duration.span().seconds < 0;
  const std::int64_t months = std::abs(duration.span().months);
  const TimeSpan size = span_of(0, is_negative ? -nanoseconds_of(duration) : nanoseconds_of(duration));
  std::string text = is_negative ? "-P" : "P";
  const auto add = [&](std::int64_t count, char mark) {
    if (count != 0) text += fmt::format("{}{}", count, mark);
  };
  add(months / 12, 'Y');
  add(months % 12, 'M');
  add(size.seconds / 86'400, 'D');
  if (size.seconds % 86'400 != 0 || size.nanoseconds != 0) text += 'T';
  add(size.seconds / 3'600 % 24, 'H');
  add(size.seconds / 60 % 60, 'M');
  if (size.seconds % 60 != 0 || size.nanoseconds != 0) {
    text += fmt::format("{}{}S", size.seconds % 60, fraction_text(size.nanoseconds));
  }
  return text != "P" ? text : duration.type() == ItemType::year_month_duration ? "P0M" : "PT0S";
}

std::string moment_text(const Item& moment) {
  const CalendarTime at = calendar_of(moment);
  const std::int64_t second = at.nanosecond_of_day / nanoseconds_in_a_second;
  std::string text = fmt::format(fmt::runtime(spelling_of(moment.type()).format),
                                 fmt::format("{}{:04}", at.year < 0 ? "-" : "", std::abs(at.year)), at.month, at.day,
                                 fmt::format("{:02}:{:02}:{:02}{}", second / 3'600, second / 60 % 60, second % 60,
                                             fraction_text(at.nanosecond_of_day % nanoseconds_in_a_second)));
  const std::optional<int> zone = moment.zone();
  if (!zone) return text;
  if (*zone == 0) return text + 'Z';
  return text + fmt::format("{}{:02}:{:02}", *zone < 0 ? '-' : '+', std::abs(*zone) / 60, std::abs(*zone) % 60);
}

bool is_reckonable_duration(ItemType type) { return is_duration(type) && type != ItemType::duration; }

Nanoseconds size_of_duration(const Item& duration) { return duration.span().months + nanoseconds_of(duration); }

Item duration_of_size(ItemType type, Nanoseconds size) { return make_duration(type, size, size); }

Item scaled_duration(const Item& duration, Operator operation, const Item& factor) {
  if (is_nan(factor)) throw XPathError("FOCA0005", "a duration is multiplied or divided by NaN");
  const bool divides = operation == Operator::divide;
  const std::optional<Decimal> exact = shortest_decimal(factor);
  if (!exact && (divides || (size_of_duration(duration) == 0 && std::isfinite(factor.floating()))))
    return duration_of_size(duration.type(), 0);
  const Decimal size(size_of_duration(duration), 0);
  const std::optional<Decimal> result = !exact ? exact : divides ? size.divided_by(*exact) : size.times(*exact);
  if (!result) throw XPathError("FODT0002", "a duration is out of range");
  const Item whole = rounded(Item::of_decimal(*result), Rounding::half_toward_ceiling, Mode::standard);
  return duration_of_size(duration.type(), whole.decimal().units());
}

std::optional<Item> moved_moment(const Item& moment, const Item& duration, int sign) {
  if (duration.type() == ItemType::day_time_duration) {
    return make_moment(moment.type(), nanoseconds_of(moment) + sign * nanoseconds_of(duration), moment.zone());
  }
  if (moment.type() == ItemType::time) return std::nullopt;
  CalendarTime at = calendar_of(moment);
  const std::int64_t months = at.year * 12 + at.month - 1 + sign * std::int64_t{duration.span().months};
  at.year = static_cast<std::int64_t>(floor_divide(months, 12));
  at.month = static_cast<int>(months - at.year * 12) + 1;
  return make_moment(moment.type(), nanoseconds_at(at), moment.zone());
}

}  // namespace

Nanoseconds nanoseconds_of(const Item& time) {
  return Nanoseconds{time.span().seconds} * nanoseconds_in_a_second + time.span().nanoseconds;
}

Nanoseconds instant_of(const Item& time) {
  return nanoseconds_of(time) - time.zone().value_or(0) * nanoseconds_in_a_minute;
}

CalendarTime calendar_of(const Item& moment) { return calendar_at(nanoseconds_of(moment)); }

Item make_moment(ItemType type, Nanoseconds since_1970, std::optional<int> zone) {
  const Nanoseconds midnight = floor_divide(since_1970, nanoseconds_in_a_day) * nanoseconds_in_a_day;
  if (type == ItemType::time) {
    since_1970 -= midnight;
  } else if (type == ItemType::date) {
    since_1970 = midnight;
  } else if (type != ItemType::date_time) {
    CalendarTime at = calendar_at(midnight);
    if (type != ItemType::year_month && type != ItemType::year) at.year = 2000;
    if (type == ItemType::year || type == ItemType::day) at.month = 1;
    if (type != ItemType::month_day && type != ItemType::day) at.day = 1;
    since_1970 = nanoseconds_at(at);
  }
  return Item::of_time(type, span_of(0, since_1970), zone);
}

Item make_duration(ItemType type, Nanoseconds months, Nanoseconds nanoseconds) {
  return Item::of_time(type, span_of(type == ItemType::day_time_duration ? 0 : months,
                                     type == ItemType::year_month_duration ? 0 : nanoseconds));
}

std::optional<Item> read_time(std::string_view text, ItemType type) {
  OrderedValue value;
  if (!value.read(is_duration(type) ? Primitive::duration : spelling_of(type).primitive, text)) return std::nullopt;
  std::int64_t fraction = 0;
  for (std::size_t place = 0; place < 9; ++place) {
    fraction = fraction * 10 + (place < value.digits.fraction.size() ? value.digits.fraction[place] - '0' : 0);
  }
  const Nanoseconds seconds =
      std::clamp<Nanoseconds>(value.seconds, -2 * Nanoseconds{most_seconds}, 2 * Nanoseconds{most_seconds});
  const Nanoseconds total = seconds * nanoseconds_in_a_second + (value.digits.negative ? -fraction : fraction);
  if (is_moment(type)) {
    const std::optional<int> zone = value.has_zone ? std::optional(zone_at_end(text)) : std::nullopt;
    return Item::of_time(type, span_of(0, total + zone.value_or(0) * nanoseconds_in_a_minute), zone);
  }
  const bool has_months = text.substr(0, text.find('T')).find_first_of("YM") != std::string_view::npos;
  const bool has_days = text.find_first_of("DT") != std::string_view::npos;
  if (type == ItemType::year_month_duration ? has_days : type == ItemType::day_time_duration && has_months) return {};
  return make_duration(type, value.months, total);
}

std::string time_text(const Item& time) { return is_duration(time.type()) ? duration_text(time) : moment_text(time); }

std::optional<Item> calculate_times(const Item& left, Operator operation, const Item& right) {
  const ItemType first = left.type();
  const ItemType second = right.type();
  const int sign = operation == Operator::plus ? 1 : operation == Operator::minus ? -1 : 0;
  if (is_reckonable_duration(first) && first == second) {
    if (sign != 0) return duration_of_size(first, size_of_duration(left) + sign * size_of_duration(right));
    if (operation != Operator::divide) return std::nullopt;
    return calculate_numbers(Item::of_decimal({size_of_duration(left), 0}), operation,
                             Item::of_decimal({size_of_duration(right), 0}), Mode::standard);
  }
  if (is_reckonable_duration(first) && is_number(second)) {
    if (operation != Operator::times && operation != Operator::divide) return std::nullopt;
    return scaled_duration(left, operation, right);
  }
  if (is_reckonable_duration(second)) {
    if (is_number(first) && operation == Operator::times) return scaled_duration(right, operation, left);
    if (is_whole_moment(first) && sign != 0) return moved_moment(left, right, sign);
  }
  if (is_whole_moment(second)) {
    if (is_reckonable_duration(first) && sign > 0) return moved_moment(right, left, sign);
    if (first == second && sign < 0) {
      return make_duration(ItemType::day_time_duration, 0, instant_of(left) - instant_of(right));
    }
  }
  return std::nullopt;
}

}  // namespace xmlmap::xpath
