#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>

#include <algorithm>

#include "importer/connect/connect.hpp"
#include "importer/script/words.hpp"

namespace xmlmap::importing {
namespace {

class TaskParser {
 public:
  TaskParser(std::string_view text, const std::string& source) : text_(text), source_(source) {
    at_ = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    advance();
  }

  Task parse() {
    Task task;
    while (token_.kind != Token::end) {
      if (token_.kind == Token::option && token_.text == "/XMLEXTRACT") {
        advance();
        task.extracts.push_back(field(0));
        if (task.extracts.back().name.empty()) fail("the name of a layout");
        if (token_.kind != Token::option && token_.kind != Token::end) fail("the next option");
        continue;
      }
      if (token_.kind == Token::option) task.other_options.push_back(token_.text);
      advance();
    }
    return task;
  }

 private:
  struct Token {
    enum Kind { end, option, name, word, mark } kind = end;
    std::string text;
    std::size_t start = 0;
  };

  [[noreturn]] void fail(std::string_view wanted) const {
    const std::uint64_t line = 1 + std::ranges::count(text_.substr(0, token_.start), '\n');
    throw Error(
        ErrorCode::malformed, {source_, line},
        fmt::format("expected {}, found {}", wanted, token_.kind == Token::end ? "the end" : in_quotes(token_.text)),
        "a field is [I\"Name\"] [ALIAS other] [NOTNULLABLE] [{ field, ... }] [NORMALIZE]");
  }

  /// A doubled quote stands for one.
  std::string quoted() {
    const char quote = text_[at_];
    std::string content;
    for (;;) {
      const std::size_t close = text_.find(quote, at_ + 1);
      if (close == std::string_view::npos) fail("a closing quote");
      content += text_.substr(at_ + 1, close - at_ - 1);
      at_ = close + 1;
      if (!text_.substr(at_).starts_with(quote)) return content;
      content += quote;
    }
  }

  void skip_blanks() {
    for (;;) {
      at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
      if (!text_.substr(at_).starts_with("/*")) return;
      at_ = std::min(text_.find("*/", at_ + 2), text_.size() - 2) + 2;
    }
  }

  void advance() {
    skip_blanks();
    const std::string_view rest = text_.substr(at_);
    token_ = {.start = at_};
    if (rest.empty()) return;
    if (rest.starts_with("I\"") || rest.starts_with("i\"") || rest[0] == '"') {
      at_ += rest[0] == '"' ? 0 : 1;
      token_ = {Token::name, quoted(), token_.start};
      return;
    }
    const bool is_mark = rest[0] == '{' || rest[0] == '}' || rest[0] == ',';
    token_.text = rest.substr(0, is_mark ? 1 : rest.find_first_of(" \t\r\n{},\""));
    at_ += token_.text.size();
    const bool is_option = rest[0] == '/' && std::all_of(token_.text.begin() + 1, token_.text.end(), is_word_character);
    token_.kind = is_mark ? Token::mark : is_option ? Token::option : Token::word;
    if (is_option) boost::to_upper(token_.text);
  }

  bool take(std::string_view keyword) {
    if (token_.kind == Token::name || boost::to_upper_copy(token_.text) != keyword) return false;
    advance();
    return true;
  }

  [[nodiscard]] bool is_at_name() const {
    return token_.kind == Token::name ||
           (token_.kind == Token::word && !has_word("ALIAS NOTNULLABLE NORMALIZE", boost::to_upper_copy(token_.text)));
  }

  std::string name() {
    if (!is_at_name()) fail("a name");
    std::string text = token_.text;
    advance();
    return text;
  }

  ExtractField field(int depth) {
    constexpr int deepest = 100;
    if (depth > deepest) fail("at most 100 levels");
    ExtractField result;
    if (is_at_name()) result.name = name();
    if (take("ALIAS")) result.alias = name();
    result.is_not_nullable = take("NOTNULLABLE");
    if (take("{")) {
      do {
        result.fields.push_back(field(depth + 1));
      } while (take(","));
      if (!take("}")) fail("a comma or }");
    }
    if (result.name.empty() && result.fields.empty()) fail("a field");
    result.is_normalized = take("NORMALIZE");
    return result;
  }

  std::string_view text_;
  const std::string& source_;
  std::size_t at_ = 0;
  Token token_;
};

}  // namespace

Task parse_task(std::string_view text, const std::string& source) { return TaskParser(text, source).parse(); }

}  // namespace xmlmap::importing
