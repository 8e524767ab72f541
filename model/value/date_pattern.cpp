#include "model/value/date_pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/value/moment_text.hpp"

namespace xmlmap {
namespace {

/// `yy` stands for the hundred years from this one.
constexpr int first_short_year = 1969;

bool is_ascii_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

/// The most times that a letter may be repeated; 0 if it has no meaning.
int widest(char letter) {
  if (std::string_view("yMEZ").find(letter) != std::string_view::npos) return 4;
  if (std::string_view("dHhms").find(letter) != std::string_view::npos) return 2;
  if (letter == 'D' || letter == 'X') return 3;
  return letter == 'S' ? 9 : letter == 'a' ? 1 : 0;
}

char* put_number(char* out, int number, int width) {
  if (width < 3 && number < 100) {
    return width == 1 && number < 10 ? put_digits(out, number, 1) : put_digits(out, number, 2);
  }
  return put_digits(out, number, 3);
}

char* put_name(char* out, std::string_view name, int width) {
  return std::ranges::copy(width < 4 ? name.substr(0, 3) : name, out).out;
}

}  // namespace

struct DatePattern::Reading {
  Moment moment;
  int half_day = 0;
  int weekday = 0;
  std::optional<int> day_of_year;
};

bool DatePattern::Part::is_number() const {
  return std::string_view("ydDHhmsS").find(letter) != std::string_view::npos || (letter == 'M' && width < 3);
}

DatePattern::DatePattern(std::string_view pattern) {
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    if (pattern.substr(at, 2) == "''") {
      parts_.push_back({.literal = pattern[++at]});
    } else if (c == '\'') {
      unclosed_quote_ = !unclosed_quote_;
    } else if (unclosed_quote_ || !is_ascii_letter(c) || c == 'T') {
      parts_.push_back({.literal = c});
    } else if (at > 0 && pattern[at - 1] == c) {
      ++parts_.back().width;
    } else {
      parts_.push_back({.letter = c});
    }
  }
  for (std::size_t i = 1; i < parts_.size(); ++i) {
    if (parts_[i - 1].is_number() && parts_[i].is_number()) {
      parts_[i - 1].beside_number = parts_[i].beside_number = true;
    }
  }
  has_short_year_ = std::ranges::any_of(parts_, [](const Part& part) { return part.letter == 'y' && part.width == 2; });
  const bool may_run_together = std::ranges::any_of(parts_, [](const Part& part) {
    return (part.beside_number && part.width < (part.letter == 'D' ? 3 : 2)) ||
           (part.literal >= '0' && part.literal <= '9');
  });
  keeps_day_ = !may_run_together && ((has('M') && has('d')) || has('D'));
  keeps_seconds_ = has('H') && has('m') && has('s');
}

bool DatePattern::has(char letter) const { return std::ranges::find(parts_, letter, &Part::letter) != parts_.end(); }

std::optional<std::string> DatePattern::fault(std::optional<TypeKind> kind) const {
  if (unclosed_quote_) return "a ' is not closed";
  if (has('Y')) return "the year is yyyy, in lower case";
  if (has('D') && has('M') && !has('d')) return "the day of the month is dd, in lower case";
  for (const Part& part : parts_) {
    if (part.letter == '\0' || part.width <= widest(part.letter)) continue;
    return fmt::format(
        "{} has no meaning; the parts are yyyy, MM, MMM, dd, HH, hh, mm, ss, SSS, a, EEE and XXX, and "
        "other letters go in single quotes",
        std::string(part.width, part.letter));
  }
  const bool has_hour = has('H') || has('h');
  if (has('m') && !has_hour && (has('y') || has('d'))) return "mm is the minute; the month is MM";
  if (has_hour && has('M') && !has('y') && !has('d')) return "MM is the month; the minute is mm";
  if (has_hour && !has('m') && std::ranges::count(parts_, 'M', &Part::letter) > 1) {
    return "MM is the month; the minute is mm";
  }
  if (!kind) return std::nullopt;
  if (has('h') != has('a')) return "hh counts from 1 to 12, and goes with a for AM or PM; HH counts from 0 to 23";
  if (kind == TypeKind::time) {
    if (has('y') || has('M') || has('d') || has('D') || has('E')) return "a time has no date";
    if (!has_hour) return "it has no hour (HH)";
    return std::nullopt;
  }
  if (!has('y')) return "it has no year (yyyy)";
  if (kind == TypeKind::date && (has_hour || has('s'))) return "a date has no time of day; make the column a datetime";
  return std::nullopt;
}

bool DatePattern::read_part(const Part& part, MomentScanner& scanner, Reading& reading) {
  Moment& moment = reading.moment;
  const int fewest = part.beside_number ? part.width : 1;
  switch (part.letter) {
    case 'y':
      if (part.width != 2) return scanner.number(4, 4, moment.year);
      if (!scanner.number(2, 2, moment.year)) return false;
      moment.year += moment.year < first_short_year % 100 ? 2000 : 1900;
      return true;
    case 'M':
      return part.width > 2 ? scanner.name(month_names, moment.month) : scanner.number(fewest, 2, moment.month);
    case 'd':
      return scanner.number(fewest, 2, moment.day);
    case 'D':
      return scanner.number(part.width, 3, reading.day_of_year.emplace());
    case 'E':
      return scanner.name(weekday_names, reading.weekday);
    case 'H':
    case 'h':
      return scanner.number(fewest, 2, moment.hour);
    case 'm':
      return scanner.number(part.width, 2, moment.minute);
    case 's':
      return scanner.number(part.width, 2, moment.second);
    case 'S':
      moment.fraction = part.beside_number ? scanner.digits(part.width) : scanner.digits();
      return !moment.fraction.empty();
    case 'a':
      return scanner.name(half_day_names, reading.half_day);
    default:
      return scanner.at_end() || scanner.offset(moment, false);
  }
}

[[gnu::flatten]] std::optional<Moment> DatePattern::read(std::string_view text) const {
  MomentScanner scanner(text);
  Reading reading;
  Moment& moment = reading.moment;
  for (const Part& part : parts_) {
    if (!(part.letter == '\0' ? scanner.take(part.literal) : read_part(part, scanner, reading))) return std::nullopt;
  }
  if (!scanner.at_end() || (reading.half_day != 0 && !apply_half_day(moment, reading.half_day))) return std::nullopt;
  if (const int year = moment.year; reading.day_of_year) {
    if (!moment.set_days(Moment{.year = year}.days() + *reading.day_of_year - 1) || moment.year != year) {
      return std::nullopt;
    }
  }
  if (!moment.is_valid() || (reading.weekday != 0 && reading.weekday != moment.weekday())) return std::nullopt;
  return moment;
}

bool DatePattern::read_loose_part(const Part& part, int most_digits, MomentScanner& scanner, Reading& reading) {
  if (part.letter == '\0') return scanner.take(part.literal);
  Moment& moment = reading.moment;
  const std::size_t which = std::string_view("yMdHhms").find(part.letter);
  const bool is_short_year =
      part.letter == 'y' && part.width == 2 && MomentScanner(scanner).digits(most_digits).size() == 2;
  if (which == std::string_view::npos || !part.is_number() || is_short_year) return read_part(part, scanner, reading);
  const std::array numbers = {&moment.year, &moment.month,  &moment.day,   &moment.hour,
                              &moment.hour, &moment.minute, &moment.second};
  if (!scanner.number(1, most_digits, *numbers[which])) return false;
  if (part.letter == 'h' && moment.hour == 12) moment.hour = 0;
  return true;
}

std::optional<Moment> DatePattern::read_leniently(std::string_view text) const {
  constexpr int longest_number = 8;
  MomentScanner scanner(text);
  Reading reading;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const bool number_follows = i + 1 < parts_.size() && parts_[i + 1].is_number();
    if (!read_loose_part(parts_[i], number_follows ? parts_[i].width : longest_number, scanner, reading)) {
      return std::nullopt;
    }
  }
  Moment& moment = reading.moment;
  const int months = moment.year * 12 + moment.month - 1;
  if (months < 12 || months >= 10'000 * 12) return std::nullopt;
  const int hour = moment.hour + (reading.half_day == 2 && has('h') ? 12 : 0);
  const std::int64_t days = Moment{months / 12, months % 12 + 1}.days() + reading.day_of_year.value_or(moment.day) - 1;
  const bool fits = moment.set_seconds(((days * 24 + hour) * 60 + moment.minute) * 60 + moment.second);
  return fits && moment.is_valid() ? std::optional(moment) : std::nullopt;
}

char* DatePattern::write_part(const Part& part, const Moment& moment, char* out) {
  switch (part.letter) {
    case 'y':
      return part.width == 2 ? put_digits(out, moment.year, 2) : put_digits(out, moment.year, 4);
    case 'M':
      return part.width > 2 ? put_name(out, month_names[moment.month - 1], part.width)
                            : put_number(out, moment.month, part.width);
    case 'd':
      return put_number(out, moment.day, part.width);
    case 'D':
      return put_number(out, moment.day_of_year(), part.width);
    case 'E':
      return put_name(out, weekday_names[moment.weekday() - 1], part.width);
    case 'H':
      return put_number(out, moment.hour, part.width);
    case 'h':
      return put_number(out, (moment.hour + 11) % 12 + 1, part.width);
    case 'm':
      return put_number(out, moment.minute, part.width);
    case 's':
      return put_number(out, moment.second, part.width);
    case 'S':
      std::fill_n(out, part.width, '0');
      std::ranges::copy(moment.fraction.substr(0, part.width), out);
      return out + part.width;
    case 'a':
      return put_name(out, half_day_names[moment.hour / 12 % 2], 2);
    default:
      if (!moment.offset) return out;
      if (part.letter == 'Z') return put_offset(out, *moment.offset, false);
      if (moment.offset == 0) return put_name(out, "Z", 1);
      return put_offset(out, *moment.offset, part.width == 3) - (part.width == 1 && *moment.offset % 60 == 0 ? 2 : 0);
  }
}

[[gnu::flatten]] Cell DatePattern::write(const Moment& moment, Arena& arena) const {
  constexpr std::size_t longest_part = 9;
  char* const start = arena.reserve(parts_.size() * longest_part);
  char* out = start;
  for (const Part& part : parts_) {
    if (part.letter == '\0') {
      *out++ = part.literal;
    } else {
      out = write_part(part, moment, out);
    }
  }
  return arena.keep(out - start);
}

bool DatePattern::keeps(const Moment& moment) const {
  const bool keeps_year = !has_short_year_ || (moment.year >= first_short_year && moment.year < first_short_year + 100);
  const bool keeps_time = keeps_seconds_ || (moment.hour == 0 && moment.minute == 0 && moment.second == 0);
  if (keeps_year && keeps_day_ && keeps_time && moment.fraction.empty() && !moment.offset) return true;
  thread_local Arena arena;
  arena.clear();
  const auto digits = [](std::string_view fraction) { return fraction.substr(0, fraction.find_last_not_of('0') + 1); };
  const std::optional<Moment> again = read(write(moment, arena).text());
  return again && again->seconds() == moment.seconds() && again->offset == moment.offset &&
         digits(again->fraction) == digits(moment.fraction);
}

std::optional<std::string> pattern_fault(std::string_view pattern, const Type& type) {
  if (!type.is_temporal()) return "a pattern is for a date, time or datetime, and this column is " + type.name();
  return DatePattern(pattern).fault(type.kind);
}

}  // namespace xmlmap
