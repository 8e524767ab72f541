// The grammar of expressions.

#include <fmt/core.h>

#include <algorithm>

#include "model/support/nearest.hpp"
#include "model/xpath/error.hpp"
#include "model/xpath/limits.hpp"
#include "model/xpath/syntax/type_parser.hpp"

namespace xmlmap::xpath {
namespace {

using Kind = Syntax::Kind;

/// How tightly an operator binds, from the loosest to the tightest.
enum class Precedence { any_of, all_of, equality, order, range, sum, product, union_of, intersection, operand };

struct BinaryOperator {
  std::string_view spelling;
  Precedence precedence;
  Kind kind;
  Operator operation = Operator::equal;
};

// A mark comes before those that it starts with.
constexpr BinaryOperator binary_operators[] = {
    {"or", Precedence::any_of, Kind::any_of},
    {"and", Precedence::all_of, Kind::all_of},
    {"=", Precedence::equality, Kind::comparison, Operator::equal},
    {"!=", Precedence::equality, Kind::comparison, Operator::not_equal},
    {"<<", Precedence::order, Kind::node_comparison, Operator::less},
    {">>", Precedence::order, Kind::node_comparison, Operator::greater},
    {"<=", Precedence::order, Kind::comparison, Operator::less_or_equal},
    {">=", Precedence::order, Kind::comparison, Operator::greater_or_equal},
    {"<", Precedence::order, Kind::comparison, Operator::less},
    {">", Precedence::order, Kind::comparison, Operator::greater},
    {"is", Precedence::order, Kind::node_comparison, Operator::equal},
    {"eq", Precedence::order, Kind::value_comparison, Operator::equal},
    {"ne", Precedence::order, Kind::value_comparison, Operator::not_equal},
    {"lt", Precedence::order, Kind::value_comparison, Operator::less},
    {"le", Precedence::order, Kind::value_comparison, Operator::less_or_equal},
    {"gt", Precedence::order, Kind::value_comparison, Operator::greater},
    {"ge", Precedence::order, Kind::value_comparison, Operator::greater_or_equal},
    {"to", Precedence::range, Kind::range},
    {"+", Precedence::sum, Kind::arithmetic, Operator::plus},
    {"-", Precedence::sum, Kind::arithmetic, Operator::minus},
    {"*", Precedence::product, Kind::arithmetic, Operator::times},
    {"div", Precedence::product, Kind::arithmetic, Operator::divide},
    {"idiv", Precedence::product, Kind::arithmetic, Operator::integer_divide},
    {"mod", Precedence::product, Kind::arithmetic, Operator::modulo},
    {"|", Precedence::union_of, Kind::union_of},
    {"union", Precedence::union_of, Kind::union_of},
    {"intersect", Precedence::intersection, Kind::intersection},
    {"except", Precedence::intersection, Kind::difference},
};

struct NamedAxis {
  std::string_view name;
  Axis axis;
};
constexpr NamedAxis named_axes[] = {{"child", Axis::child},
                                    {"attribute", Axis::attribute},
                                    {"self", Axis::self},
                                    {"descendant", Axis::descendant},
                                    {"descendant-or-self", Axis::descendant_or_self},
                                    {"following-sibling", Axis::following_sibling},
                                    {"following", Axis::following},
                                    {"namespace", Axis::namespaces},
                                    {"parent", Axis::parent},
                                    {"ancestor", Axis::ancestor},
                                    {"ancestor-or-self", Axis::ancestor_or_self},
                                    {"preceding-sibling", Axis::preceding_sibling},
                                    {"preceding", Axis::preceding}};

/// Puts a new node of that kind in the place of `inner`, which becomes its first part.
Syntax& wrap(Syntax& inner, Kind kind) {
  std::vector<Syntax> parts;
  parts.reserve(2);
  const std::size_t offset = parts.emplace_back(std::move(inner)).offset;
  return inner = {.kind = kind, .parts = std::move(parts), .offset = offset};
}

/// Each rule fills a node that is new, so that deep nesting takes little stack.
class Parser {
 public:
  Parser(std::string_view text, const ParseOptions& options)
      : cursor_(text), types_(cursor_, options), follows_version_1_(options.mode != Mode::standard) {}

  Syntax whole() {
    Syntax syntax;
    list(syntax);
    if (!cursor_.at_end()) cursor_.fail_expecting("an operator, or the end");
    return syntax;
  }

 private:
  void enter() {
    if (++depth_ <= deepest_nesting) return;
    throw XPathError("XPDY0130", fmt::format("it nests more than {} deep", deepest_nesting), "split it into parts",
                     cursor_.offset());
  }

  /// A chain of operators nests to the left, which `depth_` does not see.
  void count_link() {
    if (++links_ <= 2 * longest_chain) return;
    throw XPathError("XPDY0130", fmt::format("it has more than {} calculations", 2 * longest_chain),
                     "split it into parts", cursor_.offset());
  }

  void list(Syntax& out) {
    single(out);
    if (cursor_.peek() == ',') wrap(out, Kind::sequence);
    while (cursor_.take(",")) single(out.parts.emplace_back());
  }

  void single(Syntax& out) {
    enter();
    out.offset = cursor_.offset();
    const std::string_view word = cursor_.word();
    if ((word == "for" || word == "some" || word == "every") && cursor_.peek_past_word() == '$') {
      cursor_.advance(word.size());
      binding(out, word == "for" ? Kind::for_each : word == "some" ? Kind::some : Kind::every);
    } else if (word == "let" && cursor_.peek_past_word() == '$') {
      cursor_.fail("XPath 2.0 has no let", "write for $name in VALUE return …, which binds one item");
    } else if (word == "if" && cursor_.peek_past_word() == '(') {
      condition(out);
    } else {
      operation(out, Precedence::any_of);
    }
    --depth_;
  }

  void variable_name(Syntax& out) {
    out.offset = cursor_.offset();
    cursor_.expect("$");
    out.text = cursor_.take_name();
    if (out.text.empty()) cursor_.fail_expecting("the name of a variable");
    out.name = types_.resolve(out.text, "", out.offset);
  }

  void binding(Syntax& out, Kind kind) {
    enter();
    out.kind = kind;
    variable_name(out);
    cursor_.expect_word("in");
    out.parts.resize(2);
    single(out.parts[0]);
    if (cursor_.take(",")) {
      binding(out.parts[1], kind);
    } else {
      cursor_.expect_word(kind == Kind::for_each ? "return" : "satisfies");
      single(out.parts[1]);
    }
    --depth_;
  }

  void condition(Syntax& out) {
    out.kind = Kind::condition;
    out.parts.resize(3);
    cursor_.expect_word("if");
    cursor_.expect("(");
    list(out.parts[0]);
    cursor_.expect(")");
    cursor_.expect_word("then");
    single(out.parts[1]);
    if (!cursor_.take_word("else")) cursor_.fail_expecting("else", "write else () if there is no other value");
    single(out.parts[2]);
  }

  [[nodiscard]] const BinaryOperator* next_operator() const {
    const char next = cursor_.peek();
    if (next == ')' || next == ']' || next == ',' || next == '\0' || cursor_.rest().starts_with("||")) return nullptr;
    const BinaryOperator* found = nullptr;
    for (const BinaryOperator& candidate : binary_operators) {
      if (candidate.spelling[0] != next || !cursor_.rest().starts_with(candidate.spelling)) continue;
      if (cursor_.word().empty() || cursor_.word() == candidate.spelling) return &candidate;
      // Engines for XPath 1.0 take `a div2` and `a mod-1`, since no name can stand here.
      const char after = cursor_.peek(candidate.spelling.size());
      if (follows_version_1_ && (after == '-' || after == '.' || (after >= '0' && after <= '9'))) found = &candidate;
    }
    return found;
  }

  /// Reads operators that bind at least as tightly as `lowest`.
  void operation(Syntax& out, Precedence lowest) {
    typed_operand(out);
    const BinaryOperator* last = nullptr;
    for (const BinaryOperator* next = next_operator(); next != nullptr && next->precedence >= lowest;
         next = next_operator()) {
      const bool is_comparison = next->precedence == Precedence::equality || next->precedence == Precedence::order;
      const bool follows_comparison =
          last != nullptr && (last->precedence == Precedence::equality || last->precedence == Precedence::order);
      if (is_comparison && follows_comparison && !follows_version_1_) {
        cursor_.fail("a comparison follows a comparison", "join them with and, or put one in parentheses");
      }
      if (next->kind == Kind::range && last != nullptr && last->kind == Kind::range)
        cursor_.fail("a range has two ends");
      cursor_.advance(next->spelling.size());
      const bool takes_many = next->kind == Kind::any_of || next->kind == Kind::all_of || next->kind == Kind::union_of;
      if (!takes_many || last == nullptr || last->kind != next->kind) wrap(out, next->kind).operation = next->operation;
      if (!takes_many && (!is_comparison || follows_comparison)) count_link();
      const Precedence precedence = is_comparison && !follows_version_1_ ? Precedence::order : next->precedence;
      operation(out.parts.emplace_back(), static_cast<Precedence>(static_cast<int>(precedence) + 1));
      last = next;
    }
  }

  void typed_operand(Syntax& out) {
    signed_operand(out);
    if (cursor_.word().empty()) return;
    for (const auto& [word, kind] : {std::pair{"cast", Kind::cast},
                                     {"castable", Kind::castable},
                                     {"treat", Kind::treat},
                                     {"instance", Kind::instance_of}}) {
      if (!cursor_.take_word(word)) continue;
      cursor_.expect_word(kind == Kind::instance_of ? "of" : "as");
      wrap(out, kind).type =
          kind == Kind::cast || kind == Kind::castable ? types_.single_type() : types_.sequence_type();
      name_cast_literal(out);
    }
  }

  /// A QName is cast only from a literal, whose prefix must be resolved here.
  void name_cast_literal(Syntax& cast) {
    if (cast.kind != Kind::cast && cast.kind != Kind::castable) return;
    if (cast.type.atomic != ItemType::qualified_name || cast.parts[0].kind != Kind::string) return;
    Syntax& literal = cast.parts[0];
    try {
      Cursor inside(literal.text);
      const std::string name(inside.take_name());
      if (name.empty() || !inside.at_end()) return;
      std::string uri = types_.resolve_element_name(name, literal.offset).uri;
      literal.text = name;
      wrap(literal, Kind::call).name = {.uri = std::string(function_namespace), .local = "QName"};
      literal.parts.insert(literal.parts.begin(), Syntax{.kind = Kind::string, .text = std::move(uri)});
    } catch (const XPathError&) {
      if (cast.kind == Kind::cast) throw;
    }
  }

  void signed_operand(Syntax& out) {
    out.offset = cursor_.offset();
    const char sign = cursor_.peek();
    if (sign != '-' && sign != '+') return path(out);
    enter();
    cursor_.advance(1);
    out.kind = Kind::sign;
    out.operation = sign == '-' ? Operator::minus : Operator::plus;
    Syntax& operand = out.parts.emplace_back();
    signed_operand(operand);
    if (follows_version_1_ && cursor_.peek() == '|') {
      wrap(operand, Kind::union_of);
      while (cursor_.take("|")) path(operand.parts.emplace_back());
    }
    --depth_;
  }

  [[nodiscard]] bool at_step() const {
    return !cursor_.word().empty() || cursor_.at_number() ||
           std::string_view("*@.($'\"").find(cursor_.peek()) != std::string_view::npos;
  }

  void path(Syntax& out) {
    out.offset = cursor_.offset();
    if (cursor_.peek() == '/') {
      out.kind = Kind::root;
      if (Cursor after = cursor_; cursor_.peek(1) != '/') {
        cursor_.advance(1);
        if (!at_step()) return;
        cursor_ = after;
      }
    } else {
      step(out);
    }
    if (cursor_.peek() == '/') wrap(out, Kind::path).parts.reserve(4);
    while (cursor_.peek() == '/') {
      if (cursor_.peek(1) == '/') {
        out.parts.push_back({.kind = Kind::step, .axis = Axis::descendant_or_self, .offset = cursor_.offset()});
      }
      cursor_.advance(cursor_.peek(1) == '/' ? 2 : 1);
      step(out.parts.emplace_back());
    }
  }

  void step(Syntax& out) {
    out.offset = cursor_.offset();
    if (!axis_step(out)) {
      primary(out);
      if (cursor_.peek() == '[') wrap(out, Kind::filter);
    }
    while (cursor_.take("[")) {
      list(out.parts.emplace_back());
      cursor_.expect("]");
    }
  }

  Axis named_axis() {
    const auto* const found = std::ranges::find(named_axes, cursor_.word(), &NamedAxis::name);
    if (found == std::end(named_axes)) {
      std::vector<std::string> names;
      for (const NamedAxis& known : named_axes) names.emplace_back(known.name);
      cursor_.fail(fmt::format("there is no axis {}", cursor_.word()), suggestion(cursor_.word(), names));
    }
    cursor_.advance(found->name.size());
    cursor_.expect("::");
    return found->axis;
  }

  /// False if something else comes next.
  bool axis_step(Syntax& out) {
    bool has_axis = true;
    if (cursor_.take("..")) {
      out.kind = Kind::step;
      out.axis = Axis::parent;
      return true;
    }
    if (cursor_.take("@")) {
      out.axis = Axis::attribute;
    } else if (cursor_.word().empty() && cursor_.peek() != '*') {
      return false;
    } else {
      Cursor after = cursor_;
      after.take_name();
      has_axis = after.rest().starts_with("::");
      if (has_axis) out.axis = named_axis();
      if (!has_axis && after.peek() == '(' && !types_.at_kind_test()) return false;
    }
    out.kind = Kind::step;
    out.test = types_.at_kind_test()
                   ? types_.kind_test()
                   : types_.name_test(out.axis == Axis::attribute ? NodeKind::attribute : NodeKind::element);
    if (!has_axis && out.test.kind == NodeKind::attribute) out.axis = Axis::attribute;
    return true;
  }

  void primary(Syntax& out) {
    const char next = cursor_.peek();
    if (cursor_.at_number()) {
      number(out);
    } else if (next == '\'' || next == '"') {
      out.kind = Kind::string;
      out.text = cursor_.take_string();
    } else if (next == '$') {
      out.kind = Kind::variable;
      variable_name(out);
    } else if (cursor_.take(".")) {
      out.kind = Kind::context_item;
    } else if (cursor_.take("(")) {
      if (cursor_.peek() != ')') list(out);
      cursor_.expect(")");
    } else if (!cursor_.word().empty()) {
      call(out);
    } else {
      cursor_.fail_expecting("a value or a path");
    }
  }

  void number(Syntax& out) {
    out.kind = Kind::number;
    out.text = cursor_.take_number();
    if (!follows_version_1_ && cursor_.offset() == out.offset + out.text.size() && !cursor_.word().empty()) {
      cursor_.fail("a name follows a number at once", "put a space between them");
    }
  }

  void call(Syntax& out) {
    out.kind = Kind::call;
    out.text = cursor_.take_name();
    out.name = types_.resolve(out.text, function_namespace, out.offset);
    cursor_.expect("(");
    if (cursor_.peek() != ')') {
      do {
        single(out.parts.emplace_back());
      } while (cursor_.take(","));
    }
    cursor_.expect(")");
    if (out.name.uri != schema_namespace || out.parts.size() != 1) return;
    if (const std::optional<ItemType> type = atomic_type_named(out.name.local); type && !is_abstract(*type)) {
      out.kind = Kind::cast;
      out.type = {.kind = SequenceType::Kind::atomic, .atomic = *type, .allows_many = false};
      name_cast_literal(out);
    }
  }

  Cursor cursor_;
  TypeParser types_;
  bool follows_version_1_;
  std::size_t depth_ = 0;
  std::size_t links_ = 0;
};

}  // namespace

std::string_view spelling_of(Syntax::Kind kind, Operator operation) {
  const auto* const found = std::ranges::find_if(
      binary_operators, [&](const BinaryOperator& one) { return one.kind == kind && one.operation == operation; });
  return found == std::end(binary_operators) ? "" : found->spelling;
}

Syntax parse(std::string_view expression, const ParseOptions& options) { return Parser(expression, options).whole(); }

}  // namespace xmlmap::xpath
