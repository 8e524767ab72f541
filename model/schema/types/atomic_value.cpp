#include "model/schema/types/atomic_value.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/support/xml_names.hpp"
#include "model/value/moment.hpp"

namespace xmlmap {
namespace {

using Wide = OrderedValue::Wide;

bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }
bool is_ascii_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
bool is_hex_digit(char c) { return is_ascii_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f'); }

bool take_mark(std::string_view& text, char mark) {
  if (!text.starts_with(mark)) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, std::ranges::find_if_not(text, is_ascii_digit) - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

/// Numbers of more than 24 digits all count as one, which is past any bound that can be meant.
Wide number_in(std::string_view digits) {
  constexpr Wide largest = Wide{1'000'000'000'000} * 1'000'000'000'000;
  Wide number = 0;
  for (const char digit : digits) number = std::min(number * 10 + (digit - '0'), largest);
  return number;
}

std::string_view without_trailing_zeros(std::string_view digits) {
  return digits.substr(0, digits.find_last_not_of('0') + 1);
}

template <class Float>
bool read_floating(std::string_view text, double& value) {
  if (text == "INF" || text == "-INF" || text == "NaN") {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    value = text == "NaN" ? std::numeric_limits<double>::quiet_NaN() : text == "INF" ? infinity : -infinity;
    return true;
  }
  const std::size_t mark = std::ranges::find(text, 'e', [](char c) { return c | 0x20; }) - text.begin();
  DecimalDigits digits;
  if (!digits.read(text.substr(0, mark), true)) return false;
  if (mark < text.size() && !digits.read(text.substr(mark + 1), false)) return false;
  take_mark(text, '+');
  Float number = 0;
  fast_float::from_chars(text.data(), text.data() + text.size(), number);
  value = number;
  return true;
}

// The calendar repeats every 400 years, so `Moment` can judge any year by its like from 2000 to 2399.

int like_year(Wide year) { return 2000 + static_cast<int>((year % 400 + 400) % 400); }
Wide seconds_from_like_year(Wide year) { return (year - like_year(year)) / 400 * 146'097 * 86'400; }

bool read_moment(std::string_view text, TypeKind kind, OrderedValue& value) {
  if (!Moment::is_plain(text, kind)) return false;
  const Moment moment = Moment::from_plain(text, kind);
  value.seconds = moment.utc_seconds() - (kind == TypeKind::time && moment.hour == 24 ? 86'400 : 0);
  value.digits.fraction = without_trailing_zeros(moment.fraction);
  value.has_zone = moment.offset.has_value();
  return true;
}

/// Reads a value that has only some parts of a date: `size` bytes that stand between `before` and `after`, and a zone.
bool read_part_of_date(std::string_view before, std::string_view text, std::size_t size, std::string_view after,
                       OrderedValue& value) {
  if (text.size() < size) return false;
  const std::string date = fmt::format("{}{}{}{}", before, text.substr(0, size), after, text.substr(size));
  return read_moment(date, TypeKind::date, value);
}

bool read_with_year(Primitive primitive, std::string_view text, OrderedValue& value) {
  const bool is_whole_date = primitive == Primitive::date_time || primitive == Primitive::date;
  const TypeKind kind = primitive == Primitive::date_time ? TypeKind::datetime : TypeKind::date;
  if (is_whole_date && read_moment(text, kind, value)) return true;

  const bool is_negative = take_mark(text, '-');
  const std::string_view digits = take_digits(text);
  const Wide year = number_in(digits) * (is_negative ? -1 : 1);
  if (year == 0 || digits.size() < 4 || (digits.size() > 4 && digits[0] == '0')) return false;
  const std::string like = std::to_string(like_year(year));
  if (is_whole_date) {
    const std::string moved = like + std::string(text);
    if (!read_moment(moved, kind, value)) return false;
    const std::size_t places = value.digits.fraction.size();
    value.digits.fraction = places == 0 ? std::string_view() : text.substr(text.find('.') + 1, places);
  } else if (!(primitive == Primitive::year ? read_part_of_date(like, text, 0, "-01-01", value)
                                            : read_part_of_date(like, text, 3, "-01", value))) {
    return false;
  }
  value.seconds += seconds_from_like_year(year);
  return true;
}

/// Reads numbers, each followed by one of `marks`, in their order. False if it reads none.
bool read_duration_parts(std::string_view& text, std::string_view marks, OrderedValue& value) {
  const bool is_time = marks == "HMS";
  const std::size_t size = text.size();
  for (const char mark : marks) {
    std::string_view rest = text;
    const std::string_view digits = take_digits(rest);
    const bool has_point = mark == 'S' && take_mark(rest, '.');
    const std::string_view fraction = take_digits(rest);
    if (digits.empty() || (has_point && fraction.empty()) || !take_mark(rest, mark)) continue;
    text = rest;
    value.digits.fraction = without_trailing_zeros(fraction);
    if (mark == 'Y' || (mark == 'M' && !is_time)) {
      value.months += number_in(digits) * (mark == 'Y' ? 12 : 1);
    } else {
      value.seconds += number_in(digits) * (mark == 'D' ? 86'400 : mark == 'H' ? 3'600 : mark == 'M' ? 60 : 1);
    }
  }
  return text.size() < size;
}

bool read_duration(std::string_view text, OrderedValue& value) {
  const bool is_negative = take_mark(text, '-');
  if (!take_mark(text, 'P')) return false;
  const bool has_days = read_duration_parts(text, "YMD", value);
  if (!(take_mark(text, 'T') ? read_duration_parts(text, "HMS", value) : has_days) || !text.empty()) return false;
  if (!is_negative) return true;
  value.months = -value.months;
  value.seconds = -value.seconds;
  value.digits.negative = !value.digits.fraction.empty();
  return true;
}

/// With `shift` seconds added to the first.
std::partial_ordering compare_seconds(const OrderedValue& one, Wide shift, const OrderedValue& other) {
  const Wide difference = one.seconds + shift - other.seconds;
  return (difference == 0 ? one.digits.order(other.digits) : difference < 0 ? -1 : 1) <=> 0;
}

Wide start_of_month(Wide months_since_year_0) {
  const int month = static_cast<int>((months_since_year_0 % 12 + 12) % 12);
  const Wide year = (months_since_year_0 - month) / 12;
  return Moment{.year = like_year(year), .month = month + 1}.seconds() + seconds_from_like_year(year);
}

/// Two durations have an order if they have the same one from each of the standard's four starting months.
std::partial_ordering compare_durations(const OrderedValue& one, const OrderedValue& other) {
  std::optional<std::partial_ordering> agreed;
  for (const int start : {1696 * 12 + 8, 1697 * 12 + 1, 1903 * 12 + 2, 1903 * 12 + 6}) {
    const Wide shift = start_of_month(start + one.months) - start_of_month(start + other.months);
    const std::partial_ordering order = compare_seconds(one, shift, other);
    if (agreed.value_or(order) != order) return std::partial_ordering::unordered;
    agreed = order;
  }
  return *agreed;
}

/// A time with no zone may be in any, up to 14 hours from UTC.
std::partial_ordering compare_moments(const OrderedValue& one, const OrderedValue& other) {
  if (one.has_zone == other.has_zone) return compare_seconds(one, 0, other);
  constexpr int widest_zone = 14 * 3'600;
  const std::partial_ordering order = compare_seconds(one, widest_zone, other);
  return order == compare_seconds(one, -widest_zone, other) ? order : std::partial_ordering::unordered;
}

}  // namespace

void DecimalDigits::write(std::string& out) const {
  if (negative) out += '-';
  out += whole.empty() ? "0" : whole;
  if (!fraction.empty()) out.append(1, '.').append(fraction);
}

bool OrderedValue::read(Primitive primitive, std::string_view text) {
  switch (primitive) {
    case Primitive::decimal:
      return digits.read(text, true);
    case Primitive::single_float:
      return read_floating<float>(text, floating);
    case Primitive::double_float:
      return read_floating<double>(text, floating);
    case Primitive::duration:
      return read_duration(text, *this);
    case Primitive::time:
      return read_moment(text, TypeKind::time, *this);
    case Primitive::month_day:
      return text.starts_with("--") && read_part_of_date("2000-", text.substr(2), 5, "", *this);
    case Primitive::month:
      return text.starts_with("--") && read_part_of_date("2000-", text.substr(2), 2, "-01", *this);
    case Primitive::day:
      return text.starts_with("---") && read_part_of_date("2000-01-", text.substr(3), 2, "", *this);
    default:
      return read_with_year(primitive, text, *this);
  }
}

void OrderedValue::write_key(Primitive primitive, std::string& out) const {
  if (primitive == Primitive::single_float || primitive == Primitive::double_float) {
    fmt::format_to(std::back_inserter(out), "{}", floating == 0 ? 0.0 : floating);
    return;
  }
  if (primitive != Primitive::decimal) {
    fmt::format_to(std::back_inserter(out), "{}{}{} ", months, has_zone ? 'Z' : 'M', seconds);
  }
  digits.write(out);
}

bool is_ordered(Primitive primitive) {
  using enum Primitive;
  constexpr Primitive unordered[] = {string, boolean, hex_binary, base64_binary, any_uri, qualified_name, notation};
  return std::ranges::count(unordered, primitive) == 0;
}

std::partial_ordering compare(Primitive primitive, const OrderedValue& one, const OrderedValue& other) {
  switch (primitive) {
    case Primitive::decimal:
      return one.digits.order(other.digits) <=> 0;
    case Primitive::single_float:
    case Primitive::double_float:
      if (std::isnan(one.floating) && std::isnan(other.floating)) return std::partial_ordering::equivalent;
      return one.floating <=> other.floating;
    case Primitive::duration:
      return compare_durations(one, other);
    default:
      return compare_moments(one, other);
  }
}

std::optional<std::size_t> bytes_in_hex(std::string_view text) {
  if (text.size() % 2 != 0 || !std::ranges::all_of(text, is_hex_digit)) return std::nullopt;
  return text.size() / 2;
}

std::optional<std::size_t> bytes_in_base64(std::string_view text) {
  static constexpr auto is_in_alphabet = [] {
    std::array<bool, 256> table{};
    for (const char c : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")) {
      table[c] = true;
    }
    return table;
  }();
  std::size_t letters = 0;
  std::size_t fillers = 0;
  char last = 'A';
  for (const char c : text) {
    if (is_in_alphabet[static_cast<unsigned char>(c)] && fillers == 0) {
      ++letters;
      last = c;
    } else if (c == '=') {
      ++fillers;
    } else if (c != ' ') {
      return std::nullopt;
    }
  }
  // The bits of the last letter that belong to no byte must be zero.
  const std::string_view endings = fillers == 1 ? "AEIMQUYcgkosw048" : "AQgw";
  if (fillers > 2 || (letters + fillers) % 4 != 0 || (fillers > 0 && endings.find(last) == endings.npos)) {
    return std::nullopt;
  }
  return letters * 3 / 4;
}

/// Characters that a URI may not hold count as escaped, so only its structure can be wrong.
bool is_uri_reference(std::string_view text) {
  for (std::size_t at = text.find('%'); at != std::string_view::npos; at = text.find('%', at + 1)) {
    if (at + 2 >= text.size() || !is_hex_digit(text[at + 1]) || !is_hex_digit(text[at + 2])) return false;
  }
  if (const std::size_t hash = text.find('#'); hash != text.npos && text.find('#', hash + 1) != text.npos) return false;
  const auto end = std::ranges::find_if(text, [](char c) { return c == ':' || c == '/' || c == '?' || c == '#'; });
  if (end == text.end() || *end != ':') return true;
  const auto fits_scheme = [](char c) {
    return is_ascii_letter(c) || is_ascii_digit(c) || c == '+' || c == '-' || c == '.';
  };
  return is_ascii_letter(text[0]) && std::all_of(text.begin(), end, fits_scheme);
}

bool is_language_tag(std::string_view text) {
  std::size_t run = 0;
  bool is_first_part = true;
  for (const char c : text) {
    if (c == '-' && run > 0) {
      run = 0;
      is_first_part = false;
    } else if (++run > 8 || !(is_ascii_letter(c) || (!is_first_part && is_ascii_digit(c)))) {
      return false;
    }
  }
  return run > 0;
}

bool is_name_without_colon(std::string_view text) {
  return !text.empty() && leading_name(text).size() == text.size() && text.find(':') == std::string_view::npos;
}

}  // namespace xmlmap
