#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

#include "model/expression/conversions.hpp"
#include "model/support/nearest.hpp"
#include "model/value/date_pattern.hpp"

namespace xmlmap {
namespace {

/// Those up to `second` are also units to count in.
enum class DatePart { year, quarter, month, week, day, hour, minute, second, weekday, day_of_year, epoch };

constexpr const char* out_of_calendar = "the date falls outside the years 1 to 9999";
/// More than 10,000 years in any unit, and yet safe to turn into seconds.
constexpr std::int64_t longest_span = std::int64_t{1} << 40;

std::int64_t months_in(DatePart unit) {
  return unit == DatePart::year ? 12 : unit == DatePart::quarter ? 3 : unit == DatePart::month ? 1 : 0;
}

std::int64_t seconds_in(DatePart unit) {
  constexpr std::array<std::int64_t, 5> seconds = {7 * 86'400, 86'400, 3'600, 60, 1};
  return seconds[static_cast<int>(unit) - static_cast<int>(DatePart::week)];
}

Moment moment_at(const Operands& in, std::size_t index) { return Moment::from_plain(in.text(index), in.kind()); }
Value moment_value(const Operands& in, const Moment& moment) {
  return Value(moment.write(in.result_type().kind, in.arena()));
}

/// ISO 8601 gives a week to the year of its Thursday.
std::int64_t week_of(Moment moment) {
  return moment.set_days(moment.days() + 4 - moment.weekday()) ? (moment.day_of_year() - 1) / 7 + 1 : 0;
}

std::int64_t part_of(const Moment& moment, DatePart part) {
  switch (part) {
    case DatePart::year:
      return moment.year;
    case DatePart::quarter:
      return (moment.month + 2) / 3;
    case DatePart::month:
      return moment.month;
    case DatePart::week:
      return week_of(moment);
    case DatePart::day:
      return moment.day;
    case DatePart::hour:
      return moment.hour;
    case DatePart::minute:
      return moment.minute;
    case DatePart::second:
      return moment.second;
    case DatePart::weekday:
      return moment.weekday();
    case DatePart::day_of_year:
      return moment.day_of_year();
    default:
      return moment.utc_seconds();
  }
}

Value date_part(const Operands& in) { return Value(Decimal(part_of(moment_at(in, 0), in.option<DatePart>()))); }

/// The 31st becomes the last day of a shorter month.
bool add_months(Moment& moment, std::int64_t count) {
  const std::int64_t months = moment.year * 12 + moment.month - 1 + count;
  if (months < 12 || months >= 10'000 * 12) return false;
  moment.year = static_cast<int>(months / 12);
  moment.month = static_cast<int>(months % 12) + 1;
  moment.day = std::min(moment.day, days_in_month(moment.year, moment.month));
  return true;
}

template <int direction>
Value shift_moment(const Operands& in) {
  Moment moment = moment_at(in, 0);
  const auto unit = in.option<DatePart>();
  const std::int64_t count = direction * std::clamp(in.integer(1), -longest_span, longest_span);
  const bool fits = months_in(unit) > 0 ? add_months(moment, count * months_in(unit))
                                        : moment.set_seconds(moment.seconds() + count * seconds_in(unit));
  return fits ? moment_value(in, moment) : in.fault(out_of_calendar);
}

Value days_between(const Operands& in) { return Value(Decimal(moment_at(in, 0).days() - moment_at(in, 1).days())); }

/// Whole units from the first moment to the second.
Value units_between(const Operands& in) {
  Moment from = moment_at(in, 0);
  const Moment to = moment_at(in, 1);
  const auto unit = in.option<DatePart>();
  if (months_in(unit) == 0) return Value(Decimal((to.utc_seconds() - from.utc_seconds()) / seconds_in(unit)));
  std::int64_t months = (to.year - from.year) * 12 + to.month - from.month;
  add_months(from, months);
  if (months > 0 && from.utc_seconds() > to.utc_seconds()) --months;
  if (months < 0 && from.utc_seconds() < to.utc_seconds()) ++months;
  return Value(Decimal(months / months_in(unit)));
}

Value truncate_moment(const Operands& in) {
  Moment moment = moment_at(in, 0);
  const auto unit = in.option<DatePart>();
  moment.fraction = {};
  if (unit < DatePart::second) moment.second = 0;
  if (unit < DatePart::minute) moment.minute = 0;
  if (unit < DatePart::hour) moment.hour = 0;
  if (unit == DatePart::week && !moment.set_days(moment.days() + 1 - moment.weekday())) {
    return in.fault(out_of_calendar);
  }
  if (months_in(unit) > 0) {
    moment.day = 1;
    moment.month -= (moment.month - 1) % static_cast<int>(months_in(unit));
  }
  return moment_value(in, moment);
}

Value last_day(const Operands& in) {
  const Moment moment = moment_at(in, 0);
  return moment_value(in, {moment.year, moment.month, days_in_month(moment.year, moment.month)});
}

Value make_date(const Operands& in) {
  const auto part = [&](std::size_t index) {
    return static_cast<int>(std::clamp<std::int64_t>(in.integer(index), 0, 10'000));
  };
  const Moment moment{part(0), part(1), part(2)};
  return moment.is_valid() ? moment_value(in, moment) : in.fault("there is no such date");
}

Value utc_moment(const Operands& in, Moment moment, std::int64_t seconds) {
  moment.offset = 0;
  moment.zulu = true;
  return moment.set_seconds(seconds) ? moment_value(in, moment) : in.fault(out_of_calendar);
}
Value to_utc(const Operands& in) { return utc_moment(in, moment_at(in, 0), moment_at(in, 0).utc_seconds()); }
Value from_epoch(const Operands& in) { return utc_moment(in, {}, in.integer(0)); }

Value format_moment(const Operands& in) {
  return Value(in.prepared<DatePattern>().write(moment_at(in, 0), in.arena()));
}

Value parse_leniently(const Operands& in) {
  const std::string_view text = trimmed(in[0].cell).text();
  if (text.empty()) return {};
  const std::optional<Moment> moment = in.prepared<DatePattern>().read_leniently(text);
  return moment ? moment_value(in, *moment) : in.fault("the text does not follow the pattern", in[0].cell);
}

void read_unit(Operation& operation, std::string_view constant, TypeKind first_kind) {
  static const std::vector<std::string> units = {"year", "quarter", "month", "week", "day", "hour", "minute", "second"};
  std::string word = lower_case(constant);
  if (word.ends_with('s')) word.pop_back();
  const auto found = std::ranges::find(units, word);
  if (found == units.end()) {
    throw std::invalid_argument("unknown unit " + in_quotes(constant) + "; " + suggestion(word, units));
  }
  operation.option = static_cast<int>(found - units.begin());
  const bool is_within_day = static_cast<DatePart>(operation.option) >= DatePart::hour;
  if (first_kind == TypeKind::time && !is_within_day) throw std::invalid_argument("a time has no " + word);
  if (operation.type.kind == TypeKind::date && is_within_day) operation.type.kind = TypeKind::datetime;
}

void compile_format(Operation& operation, std::string_view constant, TypeKind first_kind) {
  const auto pattern = std::make_shared<const DatePattern>(constant);
  if (const auto fault = pattern->fault(first_kind == TypeKind::time ? std::optional(first_kind) : std::nullopt)) {
    throw std::invalid_argument("in the pattern: " + *fault);
  }
  operation.prepared = pattern;
}

void compile_reader(Operation& operation, std::string_view constant, TypeKind /*first_kind*/) {
  if (const auto fault = pattern_fault(constant, operation.type)) {
    throw std::invalid_argument("in the pattern: " + *fault);
  }
  operation.prepared = std::make_shared<const ValueReader>(operation.type, Spelling{.pattern = std::string(constant)});
}

Function part_function(std::string_view name, DatePart part) {
  const bool is_of_time = part >= DatePart::hour && part <= DatePart::second;
  return {name, is_of_time ? "h" : "d", 'i', strict<date_part>, static_cast<int>(part)};
}

}  // namespace

std::vector<Function> date_functions() {
  constexpr int days = static_cast<int>(DatePart::day);
  return {
      part_function("year", DatePart::year),
      part_function("quarter", DatePart::quarter),
      part_function("month", DatePart::month),
      part_function("week", DatePart::week),
      part_function("day", DatePart::day),
      part_function("hour", DatePart::hour),
      part_function("minute", DatePart::minute),
      part_function("second", DatePart::second),
      part_function("weekday", DatePart::weekday),
      part_function("day_of_year", DatePart::day_of_year),
      part_function("epoch", DatePart::epoch),
      {"-", "DD", 'i', strict<days_between>},
      {"+", "di", '0', strict<shift_moment<1>>, days},
      {"-", "di", '0', strict<shift_moment<-1>>, days},
      {"date_add", "mik", '0', strict<shift_moment<1>>, 0, read_unit},
      {"date_diff", "MMk", 'i', strict<units_between>, 0, read_unit},
      {"date_diff", "TTk", 'i', strict<units_between>, 0, read_unit},
      {"date_trunc", "mk", '0', strict<truncate_moment>, 0, read_unit},
      {"last_day", "d", 'D', strict<last_day>},
      {"make_date", "iii", 'D', strict<make_date>},
      {"to_utc", "M", 'M', strict<to_utc>},
      {"from_epoch", "i", 'M', strict<from_epoch>},
      {"format_date", "mk", 't', strict<format_moment>, 0, compile_format},
      {"parse_date", "tk", 'D', read_cells, 0, compile_reader},
      {"parse_lenient", "tk", 'M', strict<parse_leniently>, 0, compile_format},
      {"parse_time", "tk", 'T', read_cells, 0, compile_reader},
      {"parse_datetime", "tk", 'M', read_cells, 0, compile_reader},
  };
}

}  // namespace xmlmap
