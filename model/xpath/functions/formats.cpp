// XSLT's functions that write numbers and dates by a picture, in English and with the default marks.

#include <fmt/format.h>

#include <cmath>

#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"
#include "model/value/moment_text.hpp"
#include "model/xpath/functions/function.hpp"
#include "model/xpath/values/times.hpp"

namespace xmlmap::xpath {
namespace {

/// One side of the `;` in a picture such as "#,##0.00;(#,##0.00)".
struct NumberPicture {
  std::string_view prefix;
  std::string_view whole;
  std::string_view fraction;
  std::string_view suffix;
  int scale = 1;
};

NumberPicture read_number_picture(const Call& call, std::string_view text) {
  const std::size_t first = std::min(text.find_first_of("#0.,"), text.size());
  const std::string_view digits = text.substr(first, text.find_last_of("#0.,") + 1 - first);
  const std::size_t point = std::min(digits.find('.'), digits.size());
  const NumberPicture picture{.prefix = text.substr(0, first),
                              .whole = digits.substr(0, point),
                              .fraction = digits.substr(std::min(point + 1, digits.size())),
                              .suffix = text.substr(first + digits.size()),
                              .scale = text.find('%') != text.npos   ? 100
                                       : text.find("‰") != text.npos ? 1'000
                                                                     : 1};
  const auto follows = [](std::string_view part, char later, char earlier) {
    return part.find(later, part.find(earlier)) != part.npos;
  };
  if (digits.find_first_of("#0") == digits.npos || digits.find_first_not_of("#0.,") != digits.npos ||
      text.find(';') != text.npos || picture.fraction.find('.') != digits.npos || picture.whole.ends_with(',') ||
      picture.fraction.starts_with(',') || follows(picture.whole, '#', '0') || follows(picture.fraction, '0', '#')) {
    call.fail("XTDE1310", fmt::format("cannot read the picture {}", in_quotes(text)), "write one such as #,##0.00");
  }
  return picture;
}

std::size_t digit_places(std::string_view picture) { return picture.size() - std::ranges::count(picture, ','); }

/// Marks at even distances repeat as far as the digits go.
std::string grouped(std::string_view digits, std::string_view picture) {
  std::vector<std::size_t> marks;
  for (std::size_t at = picture.size(); at-- > 0;) {
    if (picture[at] == ',') marks.push_back(digit_places(picture.substr(at)));
  }
  bool is_regular = !marks.empty();
  for (std::size_t index = 0; index < marks.size(); ++index) is_regular &= marks[index] == (index + 1) * marks[0];
  std::string out;
  for (std::size_t left = digits.size(); left-- > 0;) {
    out += digits[digits.size() - 1 - left];
    if (left > 0 && (is_regular ? left % marks[0] == 0 : std::ranges::count(marks, left) > 0)) out += ',';
  }
  return out;
}

std::string pictured_digits(const Call& call, Item number, const NumberPicture& picture) {
  if (const std::optional<Decimal> exact = shortest_decimal(number)) number = Item::of_decimal(*exact);
  number = calculate_numbers(number, Operator::times, Item::of_integer(picture.scale), Mode::standard);
  number = rounded(number, Rounding::half_to_even, Mode::standard,
                   static_cast<int>(std::min<std::size_t>(digit_places(picture.fraction), 100)));
  std::string_view text = number_text(number, Mode::compatible, call.context.texts);
  text.remove_prefix(std::min(text.find_first_not_of("-0"), text.size()));
  const std::size_t point = std::min(text.find('.'), text.size());
  std::string whole(text.substr(0, point));
  std::string fraction(text.substr(std::min(point + 1, text.size())));
  fraction.resize(std::max<std::size_t>(fraction.size(), std::ranges::count(picture.fraction, '0')), '0');
  const std::size_t fewest = std::max<std::size_t>(std::ranges::count(picture.whole, '0'), fraction.empty() ? 1 : 0);
  whole.insert(0, fewest - std::min(fewest, whole.size()), '0');
  for (std::size_t at = 0; at < fraction.size(); ++at) {
    if (picture.fraction[at] == ',') fraction.insert(at, 1, ',');
  }
  return grouped(whole, picture.whole) + (fraction.empty() ? "" : '.' + fraction);
}

Item format_number(const Call& call) {
  const Item number = call.number(0);
  const std::string_view pictures = call.required_text(1);
  const std::size_t split = pictures.find(';');
  NumberPicture picture = read_number_picture(call, pictures.substr(0, split));
  const NumberPicture negative =
      split == pictures.npos ? picture : read_number_picture(call, pictures.substr(split + 1));
  if (number.is_absent() || is_nan(number)) return Item::of_text("NaN");
  const bool is_negative = std::signbit(to_double(number));
  if (is_negative) picture = negative;
  return call.copy(fmt::format("{}{}{}{}", is_negative && split == pictures.npos ? "-" : "", picture.prefix,
                               std::isinf(to_double(number)) ? "Infinity" : pictured_digits(call, number, picture),
                               picture.suffix));
}

/// What stands between brackets in a picture such as "[D01] [MNn,*-3] [Y]".
struct TimeMarker {
  char component = '\0';
  std::string_view form;
  std::optional<std::size_t> fewest;
  std::optional<std::size_t> most;
};

std::string pictured_name(std::string_view name, const TimeMarker& marker) {
  std::string text = lower_case(name.substr(0, marker.most.value_or(name.size())));
  const std::size_t capitals = marker.form == "N" ? text.size() : marker.form == "Nn" ? 1 : 0;
  for (std::size_t at = 0; at < std::min(capitals, text.size()); ++at) text[at] ^= text[at] >= 'a' ? 0x20 : 0;
  return text;
}

/// Nothing for a marker that is not supported, or that the value has no part for.
std::optional<std::string> pictured_part(const Item& value, TimeMarker marker) {
  const char component = marker.component;
  const bool is_of_date = std::string_view("YMDdF").find(component) != std::string_view::npos;
  if (component == 'Z' || component == 'z') {
    const std::optional<int> zone = value.zone();
    if (!zone) return "";
    return fmt::format("{}{}{:02}:{:02}", component == 'z' ? "GMT" : "", *zone < 0 ? '-' : '+', std::abs(*zone) / 60,
                       std::abs(*zone) % 60);
  }
  if (value.type() == (is_of_date ? ItemType::time : ItemType::date)) return std::nullopt;
  const CalendarTime at = calendar_of(value);
  const Moment like{.year = static_cast<int>(2000 + at.year % 400), .month = at.month, .day = at.day};
  const std::int64_t second = at.nanosecond_of_day / nanoseconds_in_a_second;
  if (marker.form.empty())
    marker.form = component == 'F' || component == 'P' ? "n" : component == 'm' || component == 's' ? "01" : "1";
  if (marker.form == "N" || marker.form == "n" || marker.form == "Nn") {
    if (component == 'M') return pictured_name(month_names[at.month - 1], marker);
    if (component == 'F') return pictured_name(weekday_names[like.weekday() - 1], marker);
    if (component == 'P')
      return pictured_name(second < 43'200 ? "a.m." : "p.m.", {.form = marker.form})
          .erase(1, marker.most == 2 ? 1 : 0)
          .substr(0, marker.most.value_or(4));
  }
  if (marker.form.find_first_not_of("01") != std::string_view::npos) return std::nullopt;
  const std::size_t fewest = std::min<std::size_t>(marker.fewest.value_or(marker.form.size()), 100);
  if (!marker.fewest && marker.form.size() > 1) marker.most = marker.most.value_or(marker.form.size());
  if (component == 'f') {
    std::string digits =
        fmt::format("{:09}", at.nanosecond_of_day % nanoseconds_in_a_second).substr(0, marker.most.value_or(9));
    digits.resize(std::max(digits.find_last_not_of('0') + 1, fewest), '0');
    return digits;
  }
  const std::int64_t numbers[] = {std::abs(at.year),
                                  at.month,
                                  at.day,
                                  like.day_of_year(),
                                  like.weekday(),
                                  second / 3'600,
                                  (second / 3'600 + 11) % 12 + 1,
                                  second / 60 % 60,
                                  second % 60};
  const std::size_t which = std::string_view("YMDdFHhms").find(component);
  if (which == std::string_view::npos) return std::nullopt;
  const std::string digits = fmt::format("{:0{}}", numbers[which], std::max<std::size_t>(fewest, 1));
  return component == 'Y' ? digits.substr(digits.size() - std::min(digits.size(), marker.most.value_or(digits.size())))
                          : digits;
}

std::string pictured_marker(const Call& call, const Item& value, std::string text) {
  std::erase(text, ' ');
  const std::size_t comma = std::min(text.rfind(','), text.size());
  const std::string_view widths = std::string_view(text).substr(std::min(comma + 1, text.size()));
  const std::size_t dash = std::min(widths.find('-'), widths.size());
  const std::optional<std::string> part =
      comma == 0
          ? std::nullopt
          : pictured_part(value, {.component = text[0],
                                  .form = std::string_view(text).substr(1, comma - 1),
                                  .fewest = whole_number<std::size_t>(widths.substr(0, dash)),
                                  .most = whole_number<std::size_t>(widths.substr(std::min(dash + 1, widths.size())))});
  const bool is_english = call.size() < 3 || call.text(2).empty() || call.text(2).starts_with("en");
  if (part && !is_english && part->find_first_not_of("0123456789+-:GMT") != std::string::npos) {
    call.fail("XTDE1340", "has names only in English", "write the number, as with [M01]");
  }
  if (part) return *part;
  call.fail("XTDE1340", fmt::format("cannot write [{}] for {}", text, describe(value)),
            "use markers such as [Y0001], [MNn], [D01] and [H01]");
}

template <ItemType type>
Item format_moment(const Call& call) {
  const Item value = call.atom(0, type);
  if (value.is_absent()) return value;
  if (const std::string_view calendar = call.size() > 3 ? call.text(3) : "";
      !calendar.empty() && calendar != "AD" && calendar != "ISO") {
    call.fail("XTDE1340", fmt::format("does not know the calendar {}", in_quotes(calendar)), "write () for it");
  }
  std::string out;
  for (std::string_view rest = call.required_text(1); !rest.empty();) {
    const bool is_doubled = rest.starts_with("[[") || rest.starts_with("]]");
    const std::size_t end = is_doubled ? 1 : rest[0] == '[' ? rest.find(']') : rest[0] == ']' ? rest.npos : 0;
    if (end == rest.npos)
      call.fail("XTDE1340", "got a picture whose brackets do not pair", "double a bracket that stands for itself");
    out += end == 0 || is_doubled ? std::string(1, rest[0])
                                  : pictured_marker(call, value, std::string(rest.substr(1, end - 1)));
    rest.remove_prefix(end + 1);
  }
  return call.copy(out);
}

}  // namespace

std::span<const Function> format_functions() {
  static const Function all[] = {
      {"format-number", 2, 2, Yield::texts, format_number},
      {"format-dateTime", 2, 5, Yield::texts, format_moment<ItemType::date_time>},
      {"format-date", 2, 5, Yield::texts, format_moment<ItemType::date>},
      {"format-time", 2, 5, Yield::texts, format_moment<ItemType::time>},
  };
  return all;
}

}  // namespace xmlmap::xpath
