#include "model/expression/syntax.hpp"

#include <fmt/core.h>
#include <tao/pegtl.hpp>

#include <algorithm>
#include <iterator>
#include <utility>

#include "model/nearest.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t deepest_expression = 200;

/// The finished parts of an expression, and the calls that still gather theirs.
struct SyntaxStack {
  struct OpenCall {
    std::string name;
    std::size_t offset = 0;
    std::size_t first = 0;  ///< its first operand among `parts`
    bool negated = false;
  };

  void open(std::string name, const char* at, std::size_t operands_before) {
    if (calls.size() > deepest_expression) fail_too_deep(offset_of(at));
    calls.push_back({std::move(name), offset_of(at), parts.size() - operands_before});
  }

  void close() {
    OpenCall call = std::move(calls.back());
    calls.pop_back();
    if (!call.name.empty()) wrap(std::move(call.name), call.offset, call.first);
    if (call.negated) wrap("not", call.offset, call.first);
  }

  void wrap(std::string name, std::size_t offset, std::size_t first) {
    Syntax call{Syntax::Kind::call, std::move(name), offset};
    std::move(parts.begin() + first, parts.end(), std::back_inserter(call.operands));
    for (const Syntax& operand : call.operands) call.height = std::max(call.height, operand.height + 1);
    if (call.height > deepest_expression) fail_too_deep(offset);
    parts.resize(first);
    parts.push_back(std::move(call));
  }

  [[nodiscard]] std::size_t offset_of(const char* at) const { return at - source.text.data(); }

  [[noreturn]] void fail_too_deep(std::size_t offset) const {
    fail_in(source, offset, fmt::format("the expression is more than {} operations deep", deepest_expression),
            "compute a part of it under a name of its own");
  }

  [[noreturn]] void fail_expecting(const char* at, std::string_view expected) const {
    const std::string_view rest = std::string_view(source.text).substr(offset_of(at));
    const char* hint = rest.empty()             ? "inside {…}, put an expression that holds a comma in double quotes"
                       : rest.starts_with("&&") ? "write and"
                       : rest.starts_with(',')  ? "a number is written as 1000.50"
                       : rest.starts_with('=')  ? "equality is a single ="
                                                : "";
    fail_in(source, offset_of(at),
            fmt::format("expected {}{}", expected, rest.empty() ? ", but the expression ends" : ""), hint);
  }

  const ExpressionText& source;
  std::vector<Syntax> parts;
  std::vector<OpenCall> calls;
};

/// The text between a pair of quotes, in which two stand for one.
std::string unquoted(std::string_view text) {
  if (!text.starts_with('\'') && !text.starts_with('"')) return std::string(text);
  std::string inside;
  for (std::size_t at = 1; at + 1 < text.size(); at += text[at] == text[0] ? 2 : 1) inside += text[at];
  return inside;
}

// No rule backtracks over an action: once a form is recognised, its parts are `Needed`.
namespace grammar {

using namespace tao::pegtl;

template <std::size_t size>
struct Words {
  constexpr Words(const char (&words)[size]) { std::copy_n(words, size, text); }
  char text[size]{};
};

struct NameCharacter : sor<identifier_other, range<'\x80', '\xFF'>> {};
struct Blank : star<space> {};

template <Words word, std::size_t... index>
constexpr auto spelt(std::index_sequence<index...> /*letters*/) -> istring<word.text[index]...>;
template <Words word>
struct Letters : decltype(spelt<word>(std::make_index_sequence<sizeof word.text - 1>())) {};
template <Words word>
struct Word : seq<Letters<word>, not_at<NameCharacter>, Blank> {};
template <Words symbol>
struct Symbol : seq<Letters<symbol>, Blank> {};

template <Words expected>
struct Refusal : success {};
template <class Rule, Words expected>
struct Needed : sor<Rule, Refusal<expected>> {};

/// Starts a call that takes `before` parts that are already there. Without a name, it is what `Rule` matched.
template <class Rule, std::size_t before, Words name = "">
struct Open : seq<Rule> {};
struct Close : success {};
struct Negate : success {};

struct Expression;
template <class Rule = Expression>
struct Operand : Needed<Rule, "a value"> {};
struct Closing : Needed<Symbol<")">, "a closing parenthesis"> {};

template <char quote>
struct Quoted : seq<one<quote>, star<sor<two<quote>, not_one<quote>>>, Needed<one<quote>, "a closing quote">> {};
struct Number : seq<sor<seq<plus<digit>, opt<one<'.'>, star<digit>>>, seq<one<'.'>, plus<digit>>>,
                    opt<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>>, not_at<NameCharacter>> {};
struct Text : Quoted<'\''> {};
struct Truth : sor<Word<"true">, Word<"false">> {};
struct Null : Word<"null"> {};
struct Reserved : sor<Word<"and">, Word<"or">, Word<"not">, Word<"is">, Word<"in">, Word<"like">, Word<"between">,
                      Word<"when">, Word<"then">, Word<"else">, Word<"end">> {};
struct Name : sor<Quoted<'"'>, plus<NameCharacter>> {};
struct Member : Name {};
/// A word of SQL's that stands for a text: a type, or a part of a date.
struct Term : seq<plus<sor<NameCharacter, one<'-'>>>, opt<one<'('>, star<not_one<')'>>, one<')'>>> {};
struct Unit : plus<alpha> {};

struct List : seq<Operand<>, star<Symbol<",">, Operand<>>, Closing> {};
struct Branches : seq<plus<Word<"when">, Operand<>, Needed<Word<"then">, "then">, Operand<>>,
                      opt<Word<"else">, Operand<>>, Needed<Word<"end">, "when, else or end">, Close> {};
struct Case : sor<seq<Open<seq<Word<"case">, at<Word<"when">>>, 0, "case">, Branches>,
                  seq<Open<Word<"case">, 0, "case of">, Operand<>, Needed<Branches, "when">>> {};
struct Cast : seq<Open<seq<Word<"cast">, Symbol<"(">>, 0, "cast">, Operand<>, Needed<Word<"as">, "as">,
                  Needed<Term, "a type">, Blank, Closing, Close> {};
struct Extract : seq<Open<seq<Word<"extract">, Symbol<"(">>, 0, "extract">, Needed<Unit, "a part of a date">, Blank,
                     Needed<Word<"from">, "from">, Operand<>, Closing, Close> {};
struct Primary;
struct Interval : seq<Open<seq<Word<"interval">, at<sor<digit, one<'\'', '('>>>>, 0, "interval">, Operand<Primary>,
                      Needed<Unit, "a unit, such as day">, Close> {};
struct TypedText : seq<Open<seq<sor<Word<"date">, Word<"time">, Word<"datetime">>, at<one<'\''>>>, 0>, Text, Close> {};
struct Call : seq<Open<seq<identifier, Blank, at<one<'('>>>, 0>, Symbol<"(">, sor<Symbol<")">, List>, Close> {};
struct Group : seq<Open<one<'('>, 0>, Blank, Operand<>, Closing, Close> {};
struct Column : seq<Name, opt<one<'.'>, Needed<Member, "a name">>> {};
struct Primary : seq<sor<Number, Text, Truth, Null, Group,
                         seq<not_at<Reserved>, sor<Case, Cast, Extract, Interval, TypedText, Call, Column>>>,
                     Blank> {};

template <class Operator, class Next>
struct Infix : seq<Open<Operator, 1>, Blank, Operand<Next>, Close> {};
template <class Operator, class Next>
struct Chain : seq<Next, star<Infix<Operator, Next>>> {};

struct Signed : sor<seq<Open<one<'-', '+'>, 0>, Blank, Operand<Signed>, Close>, Primary> {};
struct Product : Chain<one<'*', '/', '%'>, Signed> {};
struct Sum : Chain<one<'+', '-'>, Product> {};
struct Joined : Chain<Letters<"||">, Sum> {};

template <Words word>
struct Negatable : sor<Open<Word<word>, 1, word>, seq<Open<seq<Word<"not">, Word<word>>, 1, word>, Negate>> {};
struct Is : seq<Open<seq<Word<"is">, at<opt<Word<"not">>, Word<"null">>>, 1, "is null">, opt<Word<"not">, Negate>,
                Word<"null">, Close> {};
struct Distinct : seq<Open<Word<"is">, 1, "is distinct from">, opt<Word<"not">, Negate>,
                      Needed<seq<Word<"distinct">, Word<"from">>, "null, or distinct from">, Operand<Joined>, Close> {};
struct In : seq<Negatable<"in">, Needed<Symbol<"(">, "a list in parentheses">, List, Close> {};
struct Like
    : seq<sor<Negatable<"like">, Negatable<"ilike">>, Operand<Joined>, opt<Word<"escape">, Operand<Joined>>, Close> {};
struct Between : seq<Negatable<"between">, Operand<Joined>, Needed<Word<"and">, "and">, Operand<Joined>, Close> {};
struct Comparator : sor<Letters<"<=">, Letters<">=">, Letters<"<>">, Letters<"!=">, one<'<', '>', '='>> {};
struct Test : seq<Joined, opt<sor<Infix<Comparator, Joined>, Is, Distinct, In, Like, Between>>> {};

struct Not : sor<seq<Open<Word<"not">, 0>, Operand<Not>, Close>, Test> {};
struct And : Chain<Word<"and">, Not> {};
struct Expression : Chain<Word<"or">, And> {};
struct Whole : seq<Blank, Operand<>, Needed<eof, "an operator">> {};

template <class Rule>
struct Act : nothing<Rule> {};

template <class Input>
std::string matched_word(const Input& input) {
  const std::string_view text = input.string_view();
  return lower_case(text.substr(0, text.find_first_of(" \t\r\n(")));
}

template <Syntax::Kind kind>
struct Push {
  template <class Input>
  static void apply(const Input& input, SyntaxStack& stack) {
    const bool is_word = kind == Syntax::Kind::truth || kind == Syntax::Kind::null;
    stack.parts.push_back(
        {kind, is_word ? matched_word(input) : unquoted(input.string_view()), stack.offset_of(input.begin())});
  }
};
template <>
struct Act<Number> : Push<Syntax::Kind::number> {};
template <>
struct Act<Text> : Push<Syntax::Kind::text> {};
template <>
struct Act<Term> : Push<Syntax::Kind::text> {};
template <>
struct Act<Unit> : Push<Syntax::Kind::text> {};
template <>
struct Act<Truth> : Push<Syntax::Kind::truth> {};
template <>
struct Act<Null> : Push<Syntax::Kind::null> {};
template <>
struct Act<Name> : Push<Syntax::Kind::name> {};

template <>
struct Act<Member> {
  template <class Input>
  static void apply(const Input& input, SyntaxStack& stack) {
    stack.parts.back().qualifier = std::exchange(stack.parts.back().text, unquoted(input.string_view()));
  }
};

template <class Rule, std::size_t before, Words name>
struct Act<Open<Rule, before, name>> {
  template <class Input>
  static void apply(const Input& input, SyntaxStack& stack) {
    stack.open(name.text[0] == '\0' ? matched_word(input) : name.text, input.begin(), before);
  }
};

template <>
struct Act<Close> {
  static void apply0(SyntaxStack& stack) { stack.close(); }
};

template <>
struct Act<Negate> {
  static void apply0(SyntaxStack& stack) { stack.calls.back().negated = true; }
};

template <Words expected>
struct Act<Refusal<expected>> {
  template <class Input>
  static void apply(const Input& input, SyntaxStack& stack) {
    stack.fail_expecting(input.begin(), expected.text);
  }
};

}  // namespace grammar
}  // namespace

Syntax parse_expression(const ExpressionText& source) {
  SyntaxStack stack{source};
  tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy> input(source.text, "");
  tao::pegtl::parse<grammar::Whole, grammar::Act>(input, stack);
  return std::move(stack.parts.back());
}

void fail_in(const ExpressionText& source, std::size_t offset, const std::string& cause, std::string hint) {
  const std::string_view text = source.text;
  const std::size_t start = offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
  const auto indent =
      std::ranges::count_if(text.substr(start, offset - start), [](char c) { return (c & 0xC0) != 0x80; });
  Place place = source.place;
  if (place.column != 0) place.column += offset;
  throw Error(ErrorCode::mapping, place,
              fmt::format("{}\n    {}\n    {}^", cause, text.substr(start, text.find('\n', offset) - start),
                          std::string(indent, ' ')),
              std::move(hint));
}

}  // namespace xmlmap
