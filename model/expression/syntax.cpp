#include "model/expression/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "model/expression/tokens.hpp"
#include "model/support/utf8.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t deepest_expression = 200;

/// Recursive descent, with a function for each level of binding, the loosest first.
class ExpressionParser {
 public:
  explicit ExpressionParser(const ExpressionText& source) : source_(source), tokens_(sql_tokens(source)) {}

  Syntax whole() {
    Syntax syntax = expression();
    if (peek().kind != Kind::end) fail_expecting("an operator");
    return syntax;
  }

 private:
  using Kind = SqlToken::Kind;
  using Words = std::initializer_list<std::string_view>;
  using Level = Syntax (ExpressionParser::*)();

  [[nodiscard]] const SqlToken& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  [[nodiscard]] bool is_at(Words words, std::size_t ahead = 0) const {
    return std::ranges::find(words, peek(ahead).lower) != words.end();
  }
  const SqlToken& next() { return tokens_[at_++]; }

  bool take(std::string_view word) {
    const bool is_there = is_at({word});
    at_ += is_there ? 1 : 0;
    return is_there;
  }
  void need(std::string_view word, std::string_view expected = {}) {
    if (!take(word)) fail_expecting(!expected.empty() ? expected : word == ")" ? "a closing parenthesis" : word);
  }

  [[noreturn]] void fail_expecting(std::string_view expected) const {
    const bool at_end = peek().kind == Kind::end;
    const char* hint = at_end         ? "inside {…}, put an expression that holds a comma in double quotes"
                       : is_at({"&"}) ? "write and"
                       : is_at({","}) ? "a number is written as 1000.50"
                       : is_at({"="}) ? "equality is a single ="
                                      : "";
    fail_in(source_, peek().offset, fmt::format("expected {}{}", expected, at_end ? ", but the expression ends" : ""),
            hint);
  }

  void check_depth(std::size_t depth, std::size_t offset) const {
    if (depth <= deepest_expression) return;
    fail_in(source_, offset, fmt::format("the expression is more than {} operations deep", deepest_expression),
            "compute a part of it under a name of its own");
  }

  Syntax nested(Level level) {
    check_depth(++depth_, peek().offset);
    Syntax syntax = (this->*level)();
    --depth_;
    return syntax;
  }

  void add(Syntax& call, Syntax operand) const {
    call.height = std::max(call.height, operand.height + 1);
    check_depth(call.height, call.offset);
    call.operands.push_back(std::move(operand));
  }

  /// A call of the next token, with no operands yet.
  Syntax begin_call() {
    const SqlToken& token = next();
    return {Syntax::Kind::call, token.lower, token.offset};
  }

  Syntax prefixed(Level operand) {
    Syntax call = begin_call();
    add(call, nested(operand));
    return call;
  }

  Syntax infix(Syntax left, Level right) {
    Syntax call = begin_call();
    add(call, std::move(left));
    add(call, (this->*right)());
    return call;
  }

  Syntax chain(Words operators, Level operand) {
    Syntax left = (this->*operand)();
    while (is_at(operators)) left = infix(std::move(left), operand);
    return left;
  }

  Syntax expression() { return nested(&ExpressionParser::disjunction); }
  Syntax disjunction() { return chain({"or"}, &ExpressionParser::conjunction); }
  Syntax conjunction() { return chain({"and"}, &ExpressionParser::negation); }
  Syntax negation() { return is_at({"not"}) ? prefixed(&ExpressionParser::negation) : test(); }

  Syntax test() {
    Syntax left = joined();
    if (is_at({"=", "<>", "!=", "<", "<=", ">", ">="})) return infix(std::move(left), &ExpressionParser::joined);
    bool negated = is_at({"in", "like", "ilike", "between"}, 1) && take("not");
    if (!is_at({"is", "in", "like", "ilike", "between"})) return left;
    Syntax call = begin_call();
    add(call, std::move(left));
    if (call.text == "is") negated = take("not");
    finish_test(call);
    if (!negated) return call;
    Syntax opposite{Syntax::Kind::call, "not", call.offset};
    add(opposite, std::move(call));
    return opposite;
  }

  void finish_test(Syntax& call) {
    if (call.text == "in") {
      need("(", "a list in parentheses");
      add_list(call);
    } else if (call.text != "is") {
      add(call, joined());
      if (call.text == "between") need("and");
      if (call.text == "between" || take("escape")) add(call, joined());
    } else if (take("null")) {
      call.text = "is null";
    } else {
      need("distinct", "null, or distinct from");
      need("from");
      call.text = "is distinct from";
      add(call, joined());
    }
  }

  void add_list(Syntax& call) {
    add(call, expression());
    while (take(",")) add(call, expression());
    need(")");
  }

  Syntax joined() { return chain({"||"}, &ExpressionParser::sum); }
  Syntax sum() { return chain({"+", "-"}, &ExpressionParser::product); }
  Syntax product() { return chain({"*", "/", "%"}, &ExpressionParser::signed_value); }
  Syntax signed_value() { return is_at({"+", "-"}) ? prefixed(&ExpressionParser::signed_value) : value(); }

  Syntax leaf(Syntax::Kind kind) {
    const SqlToken& token = next();
    return {kind, kind == Syntax::Kind::truth ? token.lower : token.text, token.offset};
  }

  Syntax value() {
    if (peek().kind == Kind::number) return leaf(Syntax::Kind::number);
    if (peek().kind == Kind::text) return leaf(Syntax::Kind::text);
    if (is_at({"true", "false"})) return leaf(Syntax::Kind::truth);
    if (is_at({"null"})) return leaf(Syntax::Kind::null);
    if (take("(")) {
      Syntax inside = expression();
      need(")");
      return inside;
    }
    if (is_at({"and", "or", "not", "is", "in", "like", "between", "when", "then", "else", "end"})) {
      fail_expecting("a value");
    }
    if (is_at({"case"})) return branches();
    const bool text_follows = peek(1).kind == Kind::text;
    if (is_at({"date", "time", "datetime"}) && text_follows) return prefixed(&ExpressionParser::value);
    if (is_at({"interval"}) && (text_follows || peek(1).kind == Kind::number || is_at({"("}, 1))) {
      Syntax call = prefixed(&ExpressionParser::value);
      add(call, word_as_text("a unit, such as day"));
      return call;
    }
    return peek().kind == Kind::word && is_at({"("}, 1) ? function() : column();
  }

  Syntax column() {
    const auto is_at_name = [&] { return peek().kind == Kind::word || peek().kind == Kind::quoted_name; };
    if (!is_at_name()) fail_expecting("a value");
    Syntax name = leaf(Syntax::Kind::name);
    if (!take(".")) return name;
    if (!is_at_name()) fail_expecting("a name");
    name.qualifier = std::exchange(name.text, next().text);
    return name;
  }

  Syntax word_as_text(std::string_view expected) {
    if (peek().kind != Kind::word) fail_expecting(expected);
    return leaf(Syntax::Kind::text);
  }

  Syntax function() {
    Syntax call = begin_call();
    need("(");
    if (call.is_aggregate()) {
      finish_aggregate(call);
    } else if (call.text == "cast") {
      add(call, expression());
      need("as");
      add(call, type_name());
      need(")");
    } else if (call.text == "extract") {
      add(call, word_as_text("a part of a date"));
      need("from");
      add(call, expression());
      need(")");
    } else if (!take(")")) {
      add_list(call);
    }
    return call;
  }

  void finish_aggregate(Syntax& call) {
    call.distinct = take("distinct");
    if (call.text == "count" && !call.distinct && take("*")) {
      need(")");
    } else {
      add_list(call);
    }
    call.has_filter = is_at({"("}, 1) && take("filter");
    if (call.has_filter) {
      need("(");
      need("where");
      add(call, expression());
      need(")");
    }
    call.end = tokens_[at_ - 1].offset + 1;
  }

  Syntax type_name() {
    Syntax name = word_as_text("a type");
    if (take("-")) name.text += '-' + word_as_text("a type").text;
    if (!is_at({"("})) return name;
    while (peek().kind != Kind::end && !name.text.ends_with(')')) name.text += next().text;
    return name;
  }

  Syntax branches() {
    Syntax call = begin_call();
    if (!is_at({"when"})) {
      call.text = "case of";
      add(call, expression());
    }
    need("when");
    do {
      add(call, expression());
      need("then");
      add(call, expression());
    } while (take("when"));
    if (take("else")) add(call, expression());
    need("end", "when, else or end");
    return call;
  }

  const ExpressionText& source_;
  std::vector<SqlToken> tokens_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

bool Syntax::is_aggregate() const {
  return kind == Kind::call &&
         (text == "count" || text == "sum" || text == "min" || text == "max" || text == "avg" || text == "string_agg");
}

Syntax parse_expression(const ExpressionText& source) { return ExpressionParser(source).whole(); }

void fail_in(const ExpressionText& source, std::size_t offset, const std::string& cause, std::string hint) {
  const std::string_view text = source.text;
  const std::size_t start = offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
  const auto indent = count_characters(text.substr(start, offset - start));
  Place place = source.place;
  if (place.column != 0) place.column += offset;
  throw Error(ErrorCode::mapping, place,
              fmt::format("{}\n    {}\n    {}^", cause, text.substr(start, text.find('\n', offset) - start),
                          std::string(indent, ' ')),
              std::move(hint));
}

}  // namespace xmlmap
