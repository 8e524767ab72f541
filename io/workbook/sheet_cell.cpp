#include "io/workbook/sheet_cell.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include "io/tables/cell_reader.hpp"
#include "io/workbook/conventions.hpp"
#include "model/error.hpp"
#include "model/support/nearest.hpp"
#include "model/value/moment.hpp"
#include "model/value/number.hpp"

namespace xmlmap {
namespace {

/// The signs of a format's first section, in lower case, without literals, colours and locales. [ marks a duration.
std::string format_signs(std::string_view code) {
  std::string signs;
  for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const char c = code[at];
    if (c == '\\' || c == '_' || c == '*') {
      ++at;
    } else if (c == '"' || c == '[') {
      const std::size_t end = std::min(code.find(c == '"' ? '"' : ']', at + 1), code.size());
      const bool is_duration = c == '[' && code.find_first_not_of("hHmMsS", at + 1) == end;
      if (is_duration) signs += "[h";
      at = end;
    } else {
      signs += c;
    }
  }
  return lower_case(signs);
}

SheetValue refused(std::string reason, std::string hint) { return {{}, Misfit{std::move(reason), std::move(hint)}}; }

constexpr std::int64_t milliseconds_a_day = seconds_a_day * 1'000;
constexpr double past_the_year_9999 = 3e6;

/// "36:00:00", which a text column takes. A time column takes it up to 24:00:00.
SheetValue duration_value(double serial, Arena& arena) {
  const std::int64_t milliseconds = std::llround(std::abs(serial) * milliseconds_a_day);
  const std::int64_t seconds = milliseconds / 1'000;
  const std::string text = fmt::format("{}{:02}:{:02}:{:02}.{:03}", serial < 0 ? "-" : "", seconds / 3'600,
                                       seconds / 60 % 60, seconds % 60, milliseconds % 1'000);
  return {arena.copy(without_trailing_places(text))};
}

SheetValue moment_value(double serial, NumberStyle style, const Type& type, bool counts_from_1904, Arena& arena) {
  constexpr std::int64_t serial_of_1904 = 1'462;
  const auto no_date = [&] {
    return refused(fmt::format("the cell is formatted as a date, but {} is none that spreadsheets agree on", serial),
                   "type a date before March 1900 as text");
  };
  if (!(serial >= 0 && serial < past_the_year_9999)) return no_date();
  const std::int64_t milliseconds = std::llround(serial * milliseconds_a_day);
  const std::int64_t days = milliseconds / milliseconds_a_day;
  const bool has_time = milliseconds % milliseconds_a_day != 0;
  const bool is_time_alone = days == 0 && (!style.has_date || type.kind == TypeKind::time);
  const std::int64_t day = days + (counts_from_1904 ? serial_of_1904 : 0);

  Moment moment;
  const std::int64_t second = milliseconds % milliseconds_a_day / 1'000;
  if (!is_time_alone && day < first_safe_serial) return no_date();
  if (!moment.set_seconds((is_time_alone ? 0 : day - serial_of_1970) * seconds_a_day + second)) return no_date();
  const std::string fraction = fmt::format("{:03}", milliseconds % 1'000);
  moment.fraction = std::string_view(fraction).substr(0, fraction.find_last_not_of('0') + 1);
  const bool is_date_alone = !has_time && (!style.has_time || type.kind == TypeKind::date);
  return {moment.write(is_time_alone ? TypeKind::time : is_date_alone ? TypeKind::date : TypeKind::datetime, arena)};
}

/// With the zeros that its format shows.
Cell padded_number(Cell number, NumberStyle style, Arena& arena) {
  std::string text(number.text());
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  const std::size_t point = std::min(text.find('.'), text.size());
  const std::size_t places = text.size() - std::min(point + 1, text.size());
  if (places < style.places) text += (places == 0 ? "." : "") + std::string(style.places - places, '0');
  if (point - first < style.whole_digits) text.insert(first, style.whole_digits - (point - first), '0');
  return arena.copy(text);
}

SheetValue number_value(const SheetCell& cell, double number, const Type& type, Arena& arena) {
  constexpr double first_with_16_digits = 1e15;
  if (type.kind == TypeKind::floating) return {write_double(number, arena)};
  if (std::abs(number) >= first_with_16_digits) {
    // Programs that write workbooks themselves may have left all digits, but a spreadsheet has put zeros for the last.
    const std::string_view digits = cell.text.substr(cell.text.starts_with('-') ? 1 : 0);
    const bool is_intact = digits.find_first_not_of("0123456789") == std::string_view::npos &&
                           digits.find_first_not_of('0', spreadsheet_digits) != std::string_view::npos;
    if (is_intact) return {Cell::padded(cell.text)};
    return refused(fmt::format("a spreadsheet keeps only {} digits of a number, so {} may have lost its last",
                               spreadsheet_digits, cell.text),
                   "format the column as text, and enter the value again");
  }
  // The file may say 0.56000000000000005 for the 0.56 that was typed and is shown.
  const std::string shown = fmt::format("{:.{}g}", number == 0 ? 0.0 : number, spreadsheet_digits);
  const Cell digits = without_exponent(arena.copy(shown), arena);
  const bool takes_style = type.is_verbatim() || type == Type{TypeKind::decimal};
  return {takes_style ? padded_number(digits, cell.head.style, arena) : digits};
}

}  // namespace

NumberStyle NumberStyle::of_code(std::string_view code) {
  const std::string signs = format_signs(code);
  const auto has_any = [&](const char* letters) { return signs.find_first_of(letters) != std::string::npos; };
  NumberStyle style;
  style.has_time = has_any("hs");
  style.is_duration = has_any("[");
  style.has_date = has_any("dy") || (has_any("m") && !style.has_time);
  // A percentage or an exponent shifts the digits that the zeros stand for.
  if (style.has_date || style.has_time || has_any("%e/")) return style;
  const auto zeros = [](std::string_view part) { return std::min<std::size_t>(std::ranges::count(part, '0'), 30); };
  const std::size_t point = std::min(signs.find('.'), signs.size());
  style.whole_digits = zeros(std::string_view(signs).substr(0, point));
  style.places = zeros(std::string_view(signs).substr(point));
  return style;
}

NumberStyle NumberStyle::built_in(std::size_t id) {
  const auto is_within = [&](std::size_t first, std::size_t last) { return id >= first && id <= last; };
  // Those from 27 to 36, 50 to 58 and 71 to 81 are the dates and times of Asian locales.
  const bool is_time =
      is_within(18, 21) || is_within(32, 33) || is_within(45, 47) || is_within(75, 76) || is_within(78, 80);
  const bool is_date = is_within(14, 17) || is_within(27, 36) || is_within(50, 58) || is_within(71, 81);
  const bool has_cents = id == 2 || id == 4 || is_within(7, 8) || is_within(39, 40) || is_within(43, 44);
  return {.has_date = (is_date && !is_time) || id == 22,
          .has_time = is_time || id == 22,
          .is_duration = id == 46 || id == 79,
          .places = static_cast<std::uint8_t>(has_cents ? 2 : 0)};
}

Cell SheetCell::packed(Arena& arena) const {
  char* const start = arena.reserve(sizeof head + text.size());
  std::memcpy(start, &head, sizeof head);
  return arena.keep(sizeof head + text.copy(start + sizeof head, text.size()));
}

SheetCell SheetCell::unpacked(Cell cell) {
  SheetCell whole{.text = cell.text().substr(sizeof(Head))};
  std::memcpy(&whole.head, cell.data(), sizeof(Head));
  return whole;
}

SheetValue value_of(const SheetCell& cell, const Type& type, bool counts_from_1904, Arena& arena) {
  using Kind = SheetCell::Kind;
  const Kind kind = cell.head.kind;
  if (kind == Kind::boolean) return {boolean_cell(cell.text != "0" && cell.text != "false")};
  if (kind == Kind::error) return refused("the cell shows the error " + in_quotes(cell.text), "correct its formula");
  if (kind == Kind::uncalculated) {
    return refused("the cell's formula has no result", calculation_hint);
  }
  if (kind == Kind::iso_moment) {
    const std::string_view text = without_trailing_places(cell.text);
    const bool is_date_alone = type.kind == TypeKind::date && text.ends_with("T00:00:00");
    return {Cell::padded(is_date_alone ? text.substr(0, text.find('T')) : text)};
  }
  double number = 0;
  if (std::from_chars(cell.text.begin(), cell.text.end(), number).ptr != cell.text.end() || !std::isfinite(number)) {
    return refused("the cell is marked as a number, but holds " + in_quotes(cell.text), "enter the value again");
  }
  const NumberStyle style = cell.head.style;
  // A sum of times keeps their format, which hides its days.
  const bool is_duration = style.is_duration || (style.has_time && !style.has_date && number < first_safe_serial);
  if (is_duration && std::abs(number) < past_the_year_9999) return duration_value(number, arena);
  if (style.has_date || style.has_time) return moment_value(number, style, type, counts_from_1904, arena);
  return number_value(cell, number, type, arena);
}

void CellText::append(std::string_view piece) {
  if (value.size() + piece.size() > longest) {
    throw Error(ErrorCode::limit, {name}, fmt::format("a cell is longer than the limit of {} bytes", longest),
                "raise it with --max-value");
  }
  value += piece;
}

}  // namespace xmlmap
