#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"
#include "io/text/scan.hpp"
#include "io/text/words.hpp"

namespace xmlmap {

[[nodiscard]] inline bool starts_with_any(std::string_view text, const std::vector<std::string>& prefixes) {
  for (const std::string& prefix : prefixes) {
    if (text.starts_with(prefix)) return true;
  }
  return false;
}

/// How a line falls into fields.
struct Dialect {
  std::string delimiter = ",";
  std::optional<char> quote = '"';
  std::string initiator;
  std::string terminator;
  bool skips_spaces = false;  ///< after a delimiter
  bool quotes_all = false;    ///< so `""` is the only way in which it spells null
  /// What records start with, where one may follow another's terminator on the same line.
  std::vector<std::string> openings;

  /// The bytes at which a splitter has to stop.
  [[nodiscard]] std::string marked_bytes() const;
  /// The offset of the next record if `text` starts with the terminator, blanks and an opening; else 0.
  [[nodiscard]] std::size_t next_record_in(std::string_view text) const;

  friend bool operator==(const Dialect&, const Dialect&) = default;
};

struct TextField {
  std::string_view text;  ///< padded, without its quotes
  bool quoted = false;

  [[nodiscard]] bool is_nothing() const { return text.empty() && !quoted; }
};

/// Splits the rows of one padded block, jumping from one marked byte to the next. One thread.
class Splitter {
 public:
  static constexpr std::size_t most_fields = std::size_t{1} << 20;
  static constexpr std::size_t marks_at_once = 56;

  enum class Fault { none, unclosed_quote, text_after_quote, too_many_fields };
  struct Row {
    std::size_t end = 0;          ///< the offset of its line end, of the next record on its line, or of the block's end
    std::size_t inner_lines = 0;  ///< line ends inside quotes; for an unclosed quote, those before it
    Fault fault = Fault::none;
  };

  /// `marked` has the `marked_bytes` of every dialect in use. Fields that held doubled quotes go to `arena`.
  Splitter(std::string_view text, std::string_view marked, ByteBuffer& marks, Arena& arena);

  /// Appends the fields of the row at the offset `at`.
  Row split(std::size_t at, const Dialect& dialect, std::vector<TextField>& fields) const;

  /// The offset of the next line end, quoted or not.
  [[nodiscard]] std::size_t line_end(std::size_t at) const {
    for (at = next_mark(at); at < text_.size() && !is_line_end(text_[at]);) at = next_mark(at + 1);
    return at;
  }
  /// The offset after the line end at `end`.
  [[nodiscard]] std::size_t next_line(std::size_t end) const {
    if (end == text_.size()) return end;
    return end + (text_[end] == '\r' && end + 1 < text_.size() && text_[end + 1] == '\n' ? 2 : 1);
  }

  [[nodiscard]] std::string_view text() const { return text_; }
  /// A bit for each of `marks_at_once` bytes from `at` on, set if it is marked. All past the block's end are.
  [[nodiscard]] std::uint64_t marks_from(std::size_t at) const {
    return words::load(marks_ + at / 8) >> at % 8 & words::first_bytes(marks_at_once / 8);
  }

 private:
  [[nodiscard]] std::size_t next_mark(std::size_t at) const {
    for (;; at += marks_at_once) {
      if (const std::uint64_t marks = marks_from(at)) return at + std::countr_zero(marks);
    }
  }
  [[nodiscard]] std::size_t record_end(std::size_t at, const Dialect& dialect) const;
  [[nodiscard]] std::size_t field_end(std::size_t at, std::size_t limit, std::string_view delimiter) const;
  [[nodiscard]] std::size_t take_quoted(std::size_t at, const Dialect& dialect, Row& row, TextField& field) const;

  std::string_view text_;
  const char* marks_;
  Arena& arena_;
};

}  // namespace xmlmap
