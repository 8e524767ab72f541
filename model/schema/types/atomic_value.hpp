#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The primitive types of XML Schema: how each is spelt, ordered and compared for equality.

namespace xmlmap {

enum class Primitive : std::uint8_t {
  string,
  boolean,
  decimal,
  single_float,
  double_float,
  duration,
  date_time,
  time,
  date,
  year_month,
  year,
  month_day,
  day,
  month,
  hex_binary,
  base64_binary,
  any_uri,
  qualified_name,
  notation,
};

/// A decimal of any length. It views the text that it was read from.
struct DecimalDigits {
  bool negative = false;      ///< never for zero
  std::string_view whole;     ///< without leading zeros
  std::string_view fraction;  ///< without trailing zeros

  /// False if `text` is no `xs:decimal`, or no `xs:integer` unless it `may_have_point`.
  [[nodiscard]] bool read(std::string_view text, bool may_have_point);
  /// Below, at or above zero as this is less than, equal to or greater than `other`.
  [[nodiscard]] int order(const DecimalDigits& other) const;
  /// Appends its shortest spelling.
  void write(std::string& out) const;
};

/// A value of a type that has an order: a number, a point in time or a duration. It views the text.
struct OrderedValue {
  __extension__ using Wide = __int128;

  DecimalDigits digits;  ///< a decimal; of a time or duration, the sign and fraction of the seconds
  double floating = 0;
  Wide seconds = 0;  ///< since 1970, in UTC if it has a zone; or those of a duration
  Wide months = 0;
  bool has_zone = false;

  /// False if `text`, which has no outer white space, does not spell such a value.
  [[nodiscard]] bool read(Primitive primitive, std::string_view text);
  /// Appends bytes that are the same for equal values only.
  void write_key(Primitive primitive, std::string& out) const;
};

[[nodiscard]] bool is_ordered(Primitive primitive);
[[nodiscard]] std::partial_ordering compare(Primitive primitive, const OrderedValue& one, const OrderedValue& other);

/// How many bytes the text stands for; nothing if it is not hexadecimal, or base64.
[[nodiscard]] std::optional<std::size_t> bytes_in_hex(std::string_view text);
[[nodiscard]] std::optional<std::size_t> bytes_in_base64(std::string_view text);

[[nodiscard]] bool is_uri_reference(std::string_view text);
[[nodiscard]] bool is_language_tag(std::string_view text);
[[nodiscard]] bool is_name_without_colon(std::string_view text);

[[gnu::always_inline]] inline bool DecimalDigits::read(std::string_view text, bool may_have_point) {
  const char* at = text.data();
  const char* const end = at + text.size();
  const auto pass_digits = [&] {
    while (at < end && static_cast<unsigned char>(*at - '0') <= 9) ++at;
  };
  if (at == end) return false;
  negative = *at == '-';
  if (negative || *at == '+') ++at;
  const char* first = at;
  pass_digits();
  bool has_digits = at > first;
  while (first < at && *first == '0') ++first;
  whole = {first, at};
  fraction = {};
  if (at < end) {
    if (*at != '.' || !may_have_point) return false;
    first = ++at;
    pass_digits();
    if (at < end) return false;
    has_digits |= at > first;
    while (at > first && at[-1] == '0') --at;
    fraction = {first, at};
  }
  negative &= !whole.empty() || !fraction.empty();
  return has_digits;
}

[[gnu::always_inline]] inline int DecimalDigits::order(const DecimalDigits& other) const {
  if (negative != other.negative) return negative ? -1 : 1;
  int by_size = whole.size() < other.whole.size() ? -1 : whole.size() > other.whole.size() ? 1 : 0;
  for (std::size_t index = 0; by_size == 0 && index < whole.size(); ++index)
    by_size = whole[index] - other.whole[index];
  if (by_size == 0) by_size = fraction.compare(other.fraction);
  return negative ? -by_size : by_size;
}

}  // namespace xmlmap
