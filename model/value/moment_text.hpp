#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <string_view>

#include "model/value/moment.hpp"
#include "model/value/words.hpp"

// The pieces that dates and times are read from and written with, whatever their spelling.

namespace xmlmap {

inline constexpr std::array<std::string_view, 12> month_names = {"January",   "February", "March",    "April",
                                                                 "May",       "June",     "July",     "August",
                                                                 "September", "October",  "November", "December"};
inline constexpr std::array<std::string_view, 7> weekday_names = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                                  "Friday", "Saturday", "Sunday"};
inline constexpr std::array<std::string_view, 2> half_day_names = {"AM", "PM"};

/// Reads pieces from the front of a text. After a false, the place in the text is unspecified.
class MomentScanner {
 public:
  explicit MomentScanner(std::string_view text) : at_(text.data()), end_(at_ + text.size()) {}

  [[nodiscard]] bool at_end() const { return at_ == end_; }
  [[nodiscard]] bool at_digit() const { return at_ != end_ && *at_ >= '0' && *at_ <= '9'; }

  /// Stays where it is if `c` does not come next.
  bool take(char c) {
    if (at_ == end_ || *at_ != c) return false;
    ++at_;
    return true;
  }

  bool number(int fewest_digits, int most_digits, int& number) {
    int digits = 0;
    int value = 0;
    for (; digits < most_digits && at_digit(); ++digits) value = value * 10 + (*at_++ - '0');
    number = value;
    return digits >= fewest_digits;
  }

  std::string_view digits(std::size_t most = std::string_view::npos) {
    const char* const start = at_;
    for (; most > 0 && at_digit(); --most) ++at_;
    return {start, at_};
  }

  /// One of `names` or its first three letters, in any case; `number` counts from 1. Stays where it is otherwise.
  bool name(std::span<const std::string_view> names, int& number) {
    for (const std::string_view& name : names) {
      if (!word(name) && !word(name.substr(0, 3))) continue;
      number = static_cast<int>(&name - names.data()) + 1;
      return true;
    }
    return false;
  }

  /// Z or +05:30; unless `strict`, also +0530, +05, GMT and UTC.
  bool offset(Moment& moment, bool strict) {
    moment.zulu = take('Z') || (!strict && (word("GMT") || word("UTC")));
    moment.offset = 0;
    if (moment.zulu) return true;
    const bool west = take('-');
    int hours = 0;
    int minutes = 0;
    if ((!west && !take('+')) || !number(2, 2, hours)) return false;
    const bool colon = take(':');
    if ((strict && !colon) || ((colon || at_digit()) && !number(2, 2, minutes))) return false;
    moment.offset = (west ? -1 : 1) * (hours * 60 + minutes);
    return minutes < 60;
  }

 private:
  bool word(std::string_view word) {
    const auto same_letter = [](char a, char b) { return (a | 0x20) == (b | 0x20); };
    if (static_cast<std::size_t>(end_ - at_) < word.size() || !std::equal(word.begin(), word.end(), at_, same_letter)) {
      return false;
    }
    at_ += word.size();
    return true;
  }

  const char* at_;
  const char* end_;
};

/// Writes the last `width` digits of `number`, which is below 10,000, and returns their end. It may write 8 bytes.
inline char* put_digits(char* out, int number, int width) {
  const auto value = static_cast<unsigned>(number);
  const words::Word pairs = value / 100 | value % 100 << 16;
  const words::Word tens = (pairs * 103 >> 10) & 0x000F'000F;
  words::store(out, (tens | (pairs - tens * 10) << 8 | words::repeated('0')) >> 8 * (4 - width));
  return out + width;
}

inline char* put_offset(char* out, int minutes, bool with_colon) {
  *out++ = minutes < 0 ? '-' : '+';
  out = put_digits(out, std::abs(minutes) / 60, 2);
  if (with_colon) *out++ = ':';
  return put_digits(out, std::abs(minutes) % 60, 2);
}

/// Turns an hour from 1 to 12 into one from 0 to 23. `half_day` is 1 for AM, and 2 for PM.
inline bool apply_half_day(Moment& moment, int half_day) {
  if (moment.hour < 1 || moment.hour > 12) return false;
  moment.hour = moment.hour % 12 + (half_day == 2 ? 12 : 0);
  return true;
}

}  // namespace xmlmap
