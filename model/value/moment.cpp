#include "model/value/moment.hpp"

#include <date/date.h>

#include <algorithm>

#include "model/value/moment_text.hpp"
#include "model/value/words.hpp"

namespace xmlmap {
namespace {

constexpr std::int64_t seconds_in_a_day = 86'400;
constexpr std::size_t date_length = 10;
constexpr std::size_t time_length = 8;

int two_digits(const char* at) { return (at[0] - '0') * 10 + (at[1] - '0'); }

/// What eight bytes must look like, with 0 for any digit.
struct Shape {
  consteval Shape(const char (&bytes)[9]) {
    for (int i = 7; i >= 0; --i) {
      expected = expected << 8 | bytes[i];
      allowance = allowance << 8 | (bytes[i] == '0' ? 9 : 0);
    }
  }
  words::Word expected = 0;
  words::Word allowance = 0;
};

bool has_shape(const char* at, Shape shape) {
  return words::bytes_over(words::load(at) ^ shape.expected, shape.allowance) == 0;
}

void read_iso_date(const char* at, Moment& moment) {
  moment.year = two_digits(at) * 100 + two_digits(at + 2);
  moment.month = two_digits(at + 5);
  moment.day = two_digits(at + 8);
}

void read_iso_time(const char* at, Moment& moment) {
  moment.hour = two_digits(at);
  moment.minute = two_digits(at + 3);
  moment.second = two_digits(at + 6);
}

bool read_iso_ending(std::string_view ending, bool has_time, Moment& moment) {
  if (ending.empty()) return true;
  MomentScanner scanner(ending);
  if (has_time && scanner.take('.')) {
    moment.fraction = scanner.digits();
    if (moment.fraction.empty()) return false;
  }
  return scanner.at_end() || (scanner.offset(moment, true) && scanner.at_end());
}

bool read_iso(std::string_view text, TypeKind kind, Moment& moment) {
  const std::size_t time_at = kind == TypeKind::time ? 0 : date_length + 1;
  const std::size_t ending_at = kind == TypeKind::date ? date_length : time_at + time_length;
  if (text.size() < ending_at) return false;
  if (kind != TypeKind::time) {
    if (!has_shape(text.data(), "0000-00-") || !has_shape(text.data() + 2, "00-00-00")) return false;
    read_iso_date(text.data(), moment);
  }
  if (kind != TypeKind::date) {
    if ((time_at > 0 && text[date_length] != 'T') || !has_shape(text.data() + time_at, "00:00:00")) return false;
    read_iso_time(text.data() + time_at, moment);
  }
  return read_iso_ending(text.substr(ending_at), kind != TypeKind::date, moment) && moment.is_valid();
}

/// ISO 8601 lets a time end with its minutes, as in 23:00Z.
bool read_iso_to_minutes(std::string_view text, TypeKind kind, Moment& moment) {
  if (kind == TypeKind::datetime) {
    if (!read_iso(text.substr(0, date_length), TypeKind::date, moment) || !text.substr(date_length).starts_with('T'))
      return false;
    text.remove_prefix(date_length + 1);
  }
  MomentScanner scanner(text);
  return scanner.number(2, 2, moment.hour) && scanner.take(':') && scanner.number(2, 2, moment.minute) &&
         (scanner.at_end() || (scanner.offset(moment, true) && scanner.at_end())) && moment.is_valid();
}

bool read_year_first(MomentScanner& scanner, Moment& moment) {
  if (!scanner.number(4, 4, moment.year)) return false;
  for (const char mark : {'-', '/', '.'}) {
    if (scanner.take(mark)) {
      return scanner.number(1, 2, moment.month) && scanner.take(mark) && scanner.number(1, 2, moment.day);
    }
  }
  return false;
}

/// No country writes the month first with dots, and a month's name is no day.
bool read_day_first(MomentScanner& scanner, Moment& moment) {
  if (!scanner.number(1, 2, moment.day)) return false;
  if (scanner.take('.')) {
    return scanner.number(1, 2, moment.month) && scanner.take('.') && scanner.number(4, 4, moment.year);
  }
  const char mark = scanner.take('-') ? '-' : scanner.take(' ') ? ' ' : '\0';
  return mark != '\0' && scanner.name(month_names, moment.month) && scanner.take(mark) &&
         scanner.number(4, 4, moment.year);
}

bool read_typed_time(MomentScanner& scanner, Moment& moment) {
  if (!scanner.number(1, 2, moment.hour) || !scanner.take(':') || !scanner.number(2, 2, moment.minute)) return false;
  if (scanner.take(':')) {
    if (!scanner.number(2, 2, moment.second)) return false;
    if (scanner.take('.') || scanner.take(',')) moment.fraction = scanner.digits();
  }
  scanner.take(' ');
  if (int half_day = 0; scanner.name(half_day_names, half_day)) return apply_half_day(moment, half_day);
  return scanner.at_end() || scanner.offset(moment, false);
}

bool is_midnight(const Moment& moment) {
  return moment.minute == 0 && moment.second == 0 && moment.fraction.find_first_not_of('0') == std::string_view::npos;
}

}  // namespace

int days_in_month(int year, int month) {
  return static_cast<int>(static_cast<unsigned>((date::year(year) / month / date::last).day()));
}

[[gnu::flatten]] Moment Moment::from_plain(std::string_view plain, TypeKind kind) {
  Moment moment;
  const std::size_t time_at = kind == TypeKind::time ? 0 : date_length + 1;
  if (kind != TypeKind::time) read_iso_date(plain.data(), moment);
  if (kind != TypeKind::date) read_iso_time(plain.data() + time_at, moment);
  read_iso_ending(plain.substr(kind == TypeKind::date ? date_length : time_at + time_length), true, moment);
  return moment;
}

bool Moment::is_plain(std::string_view text, TypeKind kind) {
  Moment moment;
  return read_iso(text, kind, moment);
}

std::optional<Moment> Moment::from_iso(std::string_view text, TypeKind kind) {
  Moment moment;
  const bool fits = read_iso(text, kind, moment) ||
                    (kind == TypeKind::datetime && read_iso(text, TypeKind::date, moment = {})) ||
                    (kind != TypeKind::date && read_iso_to_minutes(text, kind, moment = {}));
  return fits ? std::optional(moment) : std::nullopt;
}

std::optional<Moment> Moment::from_typed(std::string_view text, TypeKind kind) {
  Moment moment;
  MomentScanner scanner(text);
  if (kind != TypeKind::time) {
    const bool year_first = MomentScanner(text).digits().size() == 4;
    if (!(year_first ? read_year_first(scanner, moment) : read_day_first(scanner, moment))) return std::nullopt;
  }
  const bool has_time = kind == TypeKind::time || scanner.take('T') || scanner.take(' ');
  if ((has_time && !read_typed_time(scanner, moment)) || !scanner.at_end() || !moment.is_valid()) return std::nullopt;
  if (kind == TypeKind::date && (moment.hour != 0 || !is_midnight(moment))) return std::nullopt;
  return moment;
}

bool Moment::is_valid() const {
  static constexpr std::array usual_days = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  const bool real_date = year >= 1 && year <= 9999 && month >= 1 && month <= 12 && day >= 1 &&
                         (day <= usual_days[month - 1] || day <= days_in_month(year, month));
  const bool real_time = (hour < 24 && minute < 60 && second < 60) || (hour == 24 && is_midnight(*this));
  return real_date && real_time && std::abs(offset.value_or(0)) <= 14 * 60;
}

std::int64_t Moment::days() const { return date::sys_days(date::year(year) / month / day).time_since_epoch().count(); }

int Moment::weekday() const {
  return static_cast<int>(date::weekday(date::sys_days(date::days(days()))).iso_encoding());
}

int Moment::day_of_year() const { return static_cast<int>(days() - Moment{.year = year}.days()) + 1; }

bool Moment::set_days(std::int64_t days) {
  if (days < Moment{.year = 1}.days() || days >= Moment{.year = 10'000}.days()) return false;
  const date::year_month_day parts{date::sys_days(date::days(days))};
  year = static_cast<int>(parts.year());
  month = static_cast<int>(static_cast<unsigned>(parts.month()));
  day = static_cast<int>(static_cast<unsigned>(parts.day()));
  return true;
}

bool Moment::set_seconds(std::int64_t seconds) {
  const auto within_day = static_cast<int>((seconds % seconds_in_a_day + seconds_in_a_day) % seconds_in_a_day);
  if (!set_days(seconds / seconds_in_a_day - (seconds % seconds_in_a_day < 0 ? 1 : 0))) return false;
  hour = within_day / 3600;
  minute = within_day / 60 % 60;
  second = within_day % 60;
  return true;
}

[[gnu::flatten]] Cell Moment::write(TypeKind kind, Arena& arena) const {
  char* const start = arena.reserve(sizeof "2027-01-04T09:30:00.+05:30" + fraction.size());
  char* out = start;
  const auto put_three = [&](int first, int width, char mark, int middle, int last) {
    out = put_digits(out, first, width);
    *out++ = mark;
    out = put_digits(out, middle, 2);
    *out++ = mark;
    out = put_digits(out, last, 2);
  };
  if (kind != TypeKind::time) put_three(year, 4, '-', month, day);
  if (kind == TypeKind::datetime) *out++ = 'T';
  if (kind != TypeKind::date) {
    put_three(hour, 2, ':', minute, second);
    if (!fraction.empty()) *out++ = '.';
    out = std::ranges::copy(fraction, out).out;
  }
  if (zulu) {
    *out++ = 'Z';
  } else if (offset) {
    out = put_offset(out, *offset, true);
  }
  return arena.keep(out - start);
}

}  // namespace xmlmap
