#include "model/xpath/syntax/cursor.hpp"

#include <fmt/core.h>

#include "model/support/xml_names.hpp"
#include "model/xpath/error.hpp"

namespace xmlmap::xpath {
namespace {

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

std::string_view leading_word(std::string_view text) {
  if (text.starts_with(':')) return {};
  const std::string_view name = leading_name(text);
  return name.substr(0, name.find(':'));
}

}  // namespace

void Cursor::advance(std::size_t bytes) {
  at_ += bytes;
  for (;;) {
    const char c = peek();
    if (c == ' ' || c == '\n' || c == '\t' || c == '\r') {
      ++at_;
    } else if (c == '(' && peek(1) == ':') {
      pass_comment();
    } else {
      break;
    }
  }
  word_ = leading_word(rest());
}

void Cursor::pass_comment() {
  std::size_t depth = 0;
  std::size_t at = at_;
  do {
    if (at >= text_.size()) fail("a comment is not closed", "end it with :)");
    const std::string_view pair = text_.substr(at, 2);
    depth += pair == "(:" ? 1 : pair == ":)" ? -1 : 0;
    at += pair == "(:" || pair == ":)" ? 2 : 1;
  } while (depth > 0);
  at_ = at;
}

bool Cursor::at_number() const { return is_decimal_digit(peek(peek() == '.' ? 1 : 0)); }

char Cursor::peek_past_word() const {
  Cursor ahead = *this;
  ahead.advance(word_.size());
  return ahead.peek();
}

bool Cursor::take(std::string_view mark) {
  if (peek() != mark[0] || !rest().starts_with(mark)) return false;
  advance(mark.size());
  return true;
}

bool Cursor::take_word(std::string_view word) {
  if (word_ != word) return false;
  advance(word.size());
  return true;
}

void Cursor::expect(std::string_view mark) {
  if (!take(mark)) fail_expecting(mark);
}

void Cursor::expect_word(std::string_view word) {
  if (!take_word(word)) fail_expecting(word);
}

std::string_view Cursor::take_name(bool allows_wildcards) {
  const auto part_size = [&](std::size_t ahead) {
    return allows_wildcards && peek(ahead) == '*' ? 1 : leading_word(rest().substr(ahead)).size();
  };
  std::size_t size = part_size(0);
  if (size > 0 && peek(size) == ':' && !(peek() == '*' && peek(2) == '*')) {
    if (const std::size_t local = part_size(size + 1); local > 0) size += 1 + local;
  }
  const std::string_view name = rest().substr(0, size);
  advance(size);
  return name;
}

std::string_view Cursor::take_number() {
  std::size_t size = 0;
  const auto pass_digits = [&] {
    while (is_decimal_digit(peek(size))) ++size;
  };
  pass_digits();
  if (peek(size) == '.') ++size;
  pass_digits();
  if ((peek(size) | 0x20) == 'e') {
    const std::size_t sign = peek(size + 1) == '+' || peek(size + 1) == '-' ? 1 : 0;
    if (is_decimal_digit(peek(size + 1 + sign))) size += 1 + sign;
    pass_digits();
  }
  const std::string_view number = rest().substr(0, size);
  advance(size);
  return number;
}

std::string Cursor::take_string() {
  const char quote = peek();
  std::string value;
  for (std::size_t from = at_ + 1;;) {
    const std::size_t end = text_.find(quote, from);
    if (end == std::string_view::npos) fail("a string is not closed", fmt::format("end it with {}", quote));
    value += text_.substr(from, end - from);
    if (end + 1 == text_.size() || text_[end + 1] != quote) {
      advance(end + 1 - at_);
      return value;
    }
    value += quote;
    from = end + 2;
  }
}

void Cursor::fail(const std::string& cause, std::string hint) const {
  throw XPathError("XPST0003", cause, std::move(hint), at_);
}

void Cursor::fail_expecting(std::string_view what, std::string hint) const {
  // What people bring from other languages, from later versions of XPath, and from word processors.
  constexpr std::pair<std::string_view, std::string_view> cures[] = {
      {"||", "join strings with concat(a, b), and conditions with or"},
      {"&&", "write and"},
      {"=>", "XPath 2.0 has no =>; write f(a, b) for a => f(b)"},
      {"=", "write = once to compare"},
      {"!", "write not(a) to negate, and for $x in a return b for a ! b"},
      {"%", "write mod"},
      {"AND", "write and in lower case"},
      {"OR", "write or in lower case"},
      {"‘", "put strings between straight quotes: 'text'"},
      {"’", "put strings between straight quotes: 'text'"},
      {"“", "put strings between straight quotes: 'text'"},
      {"\u00A0", "type a plain space for the no-break space here"},
  };
  for (const auto& [start, cure] : cures) {
    if (hint.empty() && rest().starts_with(start)) hint = cure;
  }
  fail(fmt::format("expected {}", what), std::move(hint));
}

}  // namespace xmlmap::xpath
