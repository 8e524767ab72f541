#include "importer/java/java_syntax.hpp"

#include <boost/locale/encoding_utf.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "importer/script/words.hpp"
#include "model/error.hpp"

namespace xmlmap::importing {
namespace {

/// From the loosest binding to the tightest.
constexpr std::array<std::string_view, 6> java_operators = {"||", "&&", "== !=", "<= >= < >", "+ -", "* / %"};

class JavaParser {
 public:
  explicit JavaParser(std::string_view source) : rest_(source) {}

  std::vector<Java> whole_list() {
    std::vector<Java> items = list();
    skip_blanks();
    if (!rest_.empty()) fail();
    return items;
  }

 private:
  using enum Java::Kind;

  [[noreturn]] void fail() const {
    throw Untranslatable(rest_.empty() ? "the Java ends too early"
                                       : "the Java is not understood at " + in_quotes(rest_));
  }

  /// Bounds the depth of the tree, for all that walk it.
  Java make(Java::Kind kind, std::string word, std::vector<Java> operands = {}) {
    count_part();
    return {kind, std::move(word), std::move(operands)};
  }
  void count_part() {
    constexpr int most_parts = 2000;
    if (++parts_ > most_parts) throw Untranslatable("the expression is too long");
  }

  void skip_past(std::string_view end) {
    const std::size_t at = rest_.find(end, 2);
    rest_.remove_prefix(at == std::string_view::npos ? rest_.size() : at + end.size());
  }

  void skip_blanks() {
    for (;;) {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
      if (!rest_.starts_with("//") && !rest_.starts_with("/*")) return;
      skip_past(rest_[1] == '/' ? "\n" : "*/");
    }
  }

  bool take(std::string_view mark) {
    skip_blanks();
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(mark.size());
    return true;
  }
  void expect(std::string_view mark) {
    if (!take(mark)) fail();
  }

  std::string take_prefix(std::size_t size) {
    std::string prefix(rest_.substr(0, size));
    rest_.remove_prefix(prefix.size());
    return prefix;
  }

  std::string word() {
    skip_blanks();
    const auto is_letter = [](char byte) { return is_word_character(byte) || (byte & 0x80) != 0; };
    if (rest_.empty() || !is_letter(rest_[0])) fail();
    return take_prefix(std::ranges::find_if_not(rest_, is_letter) - rest_.begin());
  }

  std::vector<Java> list() {
    std::vector<Java> items;
    do {
      items.push_back(expression());
    } while (take(","));
    return items;
  }

  Java expression() {
    constexpr int deepest = 60;
    if (++depth_ > deepest) throw Untranslatable("the expression is nested too deeply");
    Java value = infix(0);
    if (take("?")) {
      Java if_true = expression();
      expect(":");
      value = make(operation, "?", {std::move(value), std::move(if_true), expression()});
    }
    --depth_;
    return value;
  }

  Java infix(std::size_t level) {
    if (level == java_operators.size()) return prefixed();
    const std::vector<std::string> marks = parts_of(java_operators[level], " ");
    for (Java left = infix(level + 1);;) {
      const auto mark = std::ranges::find_if(marks, [&](const std::string& candidate) { return take(candidate); });
      if (mark == marks.end()) return left;
      left = make(operation, *mark, {std::move(left), infix(level + 1)});
    }
  }

  Java prefixed() {
    count_part();
    if (rest_.starts_with("++") || rest_.starts_with("--")) fail();
    if (take("!")) return make(operation, "!", {prefixed()});
    if (take("-")) return make(operation, "-", {prefixed()});
    Java value = primary();
    while (take(".")) value = member(std::move(value));
    return value;
  }

  Java member(Java owner) {
    const std::string member_name = word();
    if (take("(")) return with_arguments(make(call, member_name, {std::move(owner)}));
    if (owner.kind != name) fail();
    owner.text += '.' + member_name;
    return owner;
  }

  Java with_arguments(Java callee) {
    if (take(")")) return callee;
    for (Java& argument : list()) callee.operands.push_back(std::move(argument));
    expect(")");
    return callee;
  }

  Java primary() {
    if (take("\"")) return make(text, quoted('"'));
    if (take("'")) return make(character, quoted('\''));
    if (take("(")) return bracketed();
    if (take("[")) {
      std::string path = take_prefix(rest_.find(']'));
      expect("]");
      std::erase(path, ' ');
      return make(node, path);
    }
    if (!rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9') {
      return make(number, take_prefix(rest_.find_first_not_of("0123456789.eElLfFdD")));
    }
    std::string first = word();
    if (first != "new") return make(name, first);
    do {
      first = word();
    } while (take("."));
    expect("(");
    return with_arguments(make(creation, first));
  }

  Java bracketed() {
    constexpr std::string_view types =
        "String Object Integer int Long long Short short Float float Double double BigDecimal Boolean boolean Date";
    Java inside = expression();
    expect(")");
    const std::string type = inside.text.substr(inside.text.rfind('.') + 1);
    const bool is_type =
        inside.kind == name && has_word(types, type) && (type == inside.text || inside.text.starts_with("java."));
    return is_type ? make(cast, type, {prefixed()}) : inside;
  }

  std::string quoted(char quote) {
    std::string content;
    while (!rest_.starts_with(quote)) {
      if (rest_.empty()) fail();
      content += rest_.starts_with('\\') ? escape() : take_prefix(1);
    }
    rest_.remove_prefix(1);
    return content;
  }

  std::string escape() {
    constexpr std::string_view letters = "ntrbf\"'\\";
    constexpr std::string_view meanings = "\n\t\r\b\f\"'\\";
    if (const std::size_t at = rest_.size() > 1 ? letters.find(rest_[1]) : letters.npos; at != letters.npos) {
      rest_.remove_prefix(2);
      return {meanings[at]};
    }
    std::u16string units;
    while (rest_.starts_with("\\u") && rest_.size() >= 6) {
      std::uint16_t unit = 0;
      if (std::from_chars(&rest_[2], rest_.data() + 6, unit, 16).ptr != rest_.data() + 6 || unit == 0) fail();
      units += static_cast<char16_t>(unit);
      rest_.remove_prefix(6);
    }
    if (units.empty()) fail();
    return boost::locale::conv::utf_to_utf<char>(units);
  }

  std::string_view rest_;
  int depth_ = 0;
  int parts_ = 0;
};

std::string constant_text(const Java& java) {
  using enum Java::Kind;
  if (java.kind == text || java.kind == character || java.kind == number) return java.text;
  if (java.kind == operation && java.text == "-" && java.operands.size() == 1)
    return '-' + constant_text(java.operands[0]);
  if (java.kind == operation && java.text == "+" && (java.operands[0].kind == text || java.operands[1].kind == text)) {
    return constant_text(java.operands[0]) + constant_text(java.operands[1]);
  }
  throw Untranslatable("only a constant can stand here");
}

}  // namespace

Java parse_java(std::string_view source) {
  std::vector<Java> items = JavaParser(source).whole_list();
  if (items.size() > 1) throw Untranslatable("it is a list, not one expression");
  return std::move(items.front());
}

std::string java_constant(std::string_view source) { return constant_text(parse_java(source)); }

std::vector<std::string> java_constants(std::string_view source) {
  std::vector<std::string> texts;
  for (const Java& item : JavaParser(source).whole_list()) texts.push_back(constant_text(item));
  return texts;
}

}  // namespace xmlmap::importing
