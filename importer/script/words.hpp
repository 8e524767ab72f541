#pragma once

#include <cstddef>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "model/support/strings.hpp"

namespace xmlmap::importing {

/// Says why something has no counterpart in a mapping. It ends up in the report.
struct Untranslatable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[nodiscard]] std::string stripped(std::string_view text);
[[nodiscard]] std::vector<std::string> parts_of(std::string_view text, std::string_view separator);
[[nodiscard]] std::string joined(const std::vector<std::string>& parts, std::string_view separator);
/// With spaces for control characters, so that it cannot end a comment.
[[nodiscard]] std::string on_one_line(std::string text);

[[nodiscard]] bool is_word_character(char character);
/// True if `word` stands in `text` with no letter, digit or underscore beside it.
[[nodiscard]] bool has_word(std::string_view text, std::string_view word);
/// Of ASCII letters, digits and underscores, and with no digit first.
[[nodiscard]] std::string identifier(std::string_view text);

/// Hands out names that a mapping accepts, that an expression need not quote, and that differ in more than case.
class Names {
 public:
  std::string fresh(std::string_view wish);
  /// For a table, which brings the column NAME_row with it.
  std::string fresh_table(std::string_view wish);
  /// Takes a name as it is.
  void reserve(const std::string& name);
  [[nodiscard]] bool has(const std::string& name) const { return given_.contains(name); }

 private:
  std::set<std::string> given_;
  std::set<std::string> in_lower_case_;
};

}  // namespace xmlmap::importing
