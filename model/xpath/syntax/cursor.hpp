#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace xmlmap::xpath {

/// Reads the words and marks of an expression, and passes over the white space and comments after each. What a word
/// means depends on where it stands, so the parser asks for what it expects. A copy serves to look ahead.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : text_(text) { advance(0); }

  [[nodiscard]] std::size_t offset() const { return at_; }
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  [[nodiscard]] bool at_end() const { return at_ == text_.size(); }
  /// The next byte, or zero.
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  /// The name without a colon that comes next, if any.
  [[nodiscard]] std::string_view word() const { return word_; }
  [[nodiscard]] bool at_number() const;
  /// The byte after the next word and the space that follows it.
  [[nodiscard]] char peek_past_word() const;

  bool take(std::string_view mark);
  bool take_word(std::string_view word);
  void expect(std::string_view mark);
  void expect_word(std::string_view word);

  /// `name` or `prefix:name`, in which either part may be `*` if `allows_wildcards`. Empty if none comes next.
  std::string_view take_name(bool allows_wildcards = false);
  std::string_view take_number();
  /// The value of the quoted text that comes next.
  std::string take_string();
  void advance(std::size_t bytes);

  /// Throws a syntax error at this place.
  [[noreturn]] void fail(const std::string& cause, std::string hint = {}) const;
  [[noreturn]] void fail_expecting(std::string_view what, std::string hint = {}) const;

 private:
  void pass_comment();

  std::string_view text_;
  std::size_t at_ = 0;
  std::string_view word_;
};

}  // namespace xmlmap::xpath
