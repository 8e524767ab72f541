#include "model/value/number.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "model/value/words.hpp"

namespace xmlmap {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// How many digits stand at `at` in a cell.
std::size_t digit_run(const char* at, const char* end) {
  for (const char* word_at = at; word_at < end; word_at += sizeof(words::Word)) {
    const words::Word others = words::non_digits(words::load(word_at));
    if (others != 0) return std::min(word_at + words::first_set(others), end) - at;
  }
  return end - at;
}

struct NumberParts {
  bool negative = false;
  std::string_view whole;  ///< with any thousands separators
  std::string_view fraction;
  std::string_view exponent;  ///< with its letter
  bool has_mark = false;
};

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (prefix.empty() || !text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

/// Spreadsheets write the space between thousands as one that does not break.
bool take_thousands(std::string_view& text, std::string_view separator) {
  return take_prefix(text, separator) ||
         (separator == " " && (take_prefix(text, "\u00A0") || take_prefix(text, "\u202F")));
}

std::optional<NumberParts> split_number(std::string_view text, const Spelling& spelling) {
  NumberParts parts;
  parts.negative = take_prefix(text, "-") || (spelling.as_typed_by_people && take_prefix(text, "\u2212"));
  if (!parts.negative) take_prefix(text, "+");
  const std::string_view unsigned_text = text;
  const std::string_view first_group = take_digits(text);
  const bool may_be_grouped = !first_group.empty() && first_group.size() <= 3 && first_group[0] != '0';
  while (may_be_grouped && take_thousands(text, spelling.thousands)) {
    if (take_digits(text).size() != 3) return std::nullopt;
  }
  parts.whole = unsigned_text.substr(0, unsigned_text.size() - text.size());

  const bool is_point = text.starts_with('.');
  parts.has_mark = spelling.either_decimal_mark ? take_prefix(text, ".") || take_prefix(text, ",")
                                                : take_prefix(text, spelling.decimal);
  if (parts.has_mark) parts.fraction = take_digits(text);
  if (parts.whole.empty() && parts.fraction.empty()) return std::nullopt;
  const bool may_be_thousands = is_point && may_be_grouped && parts.fraction.size() == 3 && text.empty();
  if (spelling.either_decimal_mark && may_be_thousands) return std::nullopt;

  parts.exponent = text;
  if (take_prefix(text, "e") || take_prefix(text, "E")) {
    if (!take_prefix(text, "-")) take_prefix(text, "+");
    if (take_digits(text).empty()) return std::nullopt;
  }
  if (!text.empty()) return std::nullopt;
  return parts;
}

std::optional<Cell> read_special_double(std::string_view text, Arena& arena) {
  if (text == "INF" || text == "+INF" || text == "Infinity" || text == "inf") return arena.copy("INF");
  if (text == "-INF" || text == "-Infinity" || text == "-inf") return arena.copy("-INF");
  if (text == "NaN" || text == "nan") return arena.copy("NaN");
  return std::nullopt;
}

bool is_in_range(std::string_view plain, TypeKind kind) {
  std::int64_t whole = 0;
  if (kind == TypeKind::integer) return std::from_chars(plain.begin(), plain.end(), whole).ec == std::errc{};
  if (kind == TypeKind::decimal) return true;
  const double number = parse_double(plain);
  const bool is_zero = plain.find_first_of("123456789") >= plain.find_first_of("eE");
  return std::isfinite(number) && (number != 0 || is_zero);
}

}  // namespace

bool is_plain_number(Cell cell, const Type& type, char mark) {
  const char* at = cell.data();
  const char* const end = at + cell.size();
  if (at == end) return false;
  const bool negative = *at == '-';
  at += negative ? 1 : 0;
  const std::size_t whole = digit_run(at, end);
  if (whole == 0 || whole > 18 || (*at == '0' && (whole > 1 || negative))) return false;
  at += whole;
  if (at == end) return type.places.value_or(0) == 0;
  if (*at != mark || type.kind == TypeKind::integer) return false;
  const std::size_t places = end - ++at;
  const bool places_fit = type.places ? places == static_cast<std::size_t>(*type.places) : places < 100;
  return places != 0 && places_fit && digit_run(at, end) == places;
}

Cell with_decimal_mark(Cell number, char old_mark, char new_mark, Arena& arena) {
  char* const out = arena.reserve(number.size());
  for (std::size_t at = 0; at < number.size(); at += sizeof(words::Word)) {
    const words::Word word = words::load(number.data() + at);
    const words::Word marks = (~words::bytes_over(word ^ words::repeated(old_mark), 0) & words::top_bits) >> 7;
    words::store(out + at, word ^ marks * static_cast<unsigned char>(old_mark ^ new_mark));
  }
  return arena.keep(number.size());
}

std::optional<Cell> read_number(std::string_view text, const Type& type, const Spelling& spelling, Arena& arena) {
  const bool floating = type.kind == TypeKind::floating;
  const std::optional<NumberParts> parts = split_number(text, spelling);
  if (!parts) return floating ? read_special_double(text, arena) : std::nullopt;
  if (!floating && !parts->exponent.empty()) return std::nullopt;

  std::size_t places = type.places.value_or(parts->fraction.size());
  if (type.kind == TypeKind::integer) {
    // 5.0 is five, but 5.000 may be five thousand.
    if (parts->has_mark && (!spelling.as_typed_by_people || places == 3)) return std::nullopt;
    places = 0;
  }
  if (parts->fraction.find_first_not_of('0', places) != std::string_view::npos) return std::nullopt;

  char* const start = arena.reserve(text.size() + places + 2);
  char* out = start;
  const std::size_t first_digit = parts->whole.find_first_not_of('0');
  const bool is_zero =
      first_digit == std::string_view::npos && parts->fraction.find_first_not_of('0') == std::string_view::npos;
  if (parts->negative && (floating || !is_zero)) *out++ = '-';
  if (first_digit == std::string_view::npos) {
    *out++ = '0';
  } else {
    out = std::ranges::copy_if(parts->whole.substr(first_digit), out, [](char c) { return c >= '0' && c <= '9'; }).out;
  }
  if (places > 0) *out++ = '.';
  for (std::size_t i = 0; i < places; ++i) *out++ = i < parts->fraction.size() ? parts->fraction[i] : '0';
  out = std::ranges::copy(parts->exponent, out).out;
  if (!is_in_range({start, out}, type.kind)) return std::nullopt;
  return arena.keep(out - start);
}

Cell write_number(Cell plain, const Spelling& spelling, Arena& arena) {
  if (spelling.thousands.empty() && spelling.decimal.size() == 1) {
    return with_decimal_mark(plain, '.', spelling.decimal[0], arena);
  }
  const std::string_view text = plain.text();
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  const std::size_t whole_end = std::min(text.find_first_not_of(decimal_digits, first), text.size());
  char* const start = arena.reserve(text.size() + spelling.decimal.size() + whole_end / 3 * spelling.thousands.size());
  char* out = start;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (i > first && i < whole_end && (whole_end - i) % 3 == 0) out = std::ranges::copy(spelling.thousands, out).out;
    if (text[i] == '.') {
      out = std::ranges::copy(spelling.decimal, out).out;
    } else {
      *out++ = text[i];
    }
  }
  return arena.keep(out - start);
}

double parse_double(std::string_view plain) {
  double number = 0;
  fast_float::from_chars(plain.data(), plain.data() + plain.size(), number);
  return number;
}

Cell write_double(double number, Arena& arena) {
  if (std::isnan(number)) return arena.copy("NaN");
  if (std::isinf(number)) return arena.copy(number < 0 ? "-INF" : "INF");
  constexpr std::size_t longest = 32;
  const bool is_ordinary = number == 0 || (std::abs(number) >= 1e-6 && std::abs(number) < 1e16);
  char* const start = arena.reserve(longest);
  const auto format = is_ordinary ? std::chars_format::fixed : std::chars_format::scientific;
  return arena.keep(std::to_chars(start, start + longest, number, format).ptr - start);
}

}  // namespace xmlmap
