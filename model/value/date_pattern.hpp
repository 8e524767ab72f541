#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/value/moment.hpp"

namespace xmlmap {

class MomentScanner;

/// A compiled spelling of dates and times, such as dd/MM/yyyy HH:mm. Immutable; threads share it.
///
///     yyyy yy    year; two digits are 1969 to 2068    H HH    hour from 0     S…    fraction of a second
///     M MM       month; MMM and MMMM name it          h hh a  hour from 1, AM or PM
///     d dd DDD   day of the month, of the year        m mm    minute          X XX XXX Z   +05 +0530 +05:30 +0530
///     EEE EEEE   weekday                              s ss    second          'text'       as it stands
class DatePattern {
 public:
  struct Part {
    char letter = '\0';  ///< none for a literal
    char literal = '\0';
    int width = 1;
    bool beside_number = false;  ///< no literal parts it from the next or last one, so it must have its full width

    [[nodiscard]] bool is_number() const;
  };

  explicit DatePattern(std::string_view pattern);

  /// Why the pattern cannot be written, or cannot spell a whole value of `kind` if that is given.
  [[nodiscard]] std::optional<std::string> fault(std::optional<TypeKind> kind = {}) const;

  /// Nothing if the text has another shape, or is no real date or time.
  [[nodiscard]] std::optional<Moment> read(std::string_view text) const;
  /// Numbers may be short or long, parts past their range roll over, and text after the pattern is passed over.
  [[nodiscard]] std::optional<Moment> read_leniently(std::string_view text) const;
  [[nodiscard]] Cell write(const Moment& moment, Arena& arena) const;
  /// True if what `write` gives reads back as the same value.
  [[nodiscard]] bool keeps(const Moment& moment) const;

  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }

 private:
  struct Reading;

  [[nodiscard]] bool has(char letter) const;
  static bool read_part(const Part& part, MomentScanner& scanner, Reading& reading);
  static bool read_loose_part(const Part& part, int most_digits, MomentScanner& scanner, Reading& reading);
  static char* write_part(const Part& part, const Moment& moment, char* out);

  std::vector<Part> parts_;
  bool unclosed_quote_ = false;
  /// What it is sure to keep, so that most values need not be read back.
  bool has_short_year_ = false;
  bool keeps_day_ = false;
  bool keeps_seconds_ = false;
};

/// Why `pattern` is no spelling for a column of that type.
[[nodiscard]] std::optional<std::string> pattern_fault(std::string_view pattern, const Type& type);

}  // namespace xmlmap
