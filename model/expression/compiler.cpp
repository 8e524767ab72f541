#include "model/expression/compiler.hpp"

#include <algorithm>
#include <set>

#include "model/expression/logic.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

/// Turns SQL's special forms into calls of functions.
class ExpressionCompiler {
 public:
  ExpressionCompiler(ExpressionNames& names, ProgramBuilder& builder) : names_(names), builder_(builder) {}

  Term compile(const Syntax& syntax) {
    switch (syntax.kind) {
      case Syntax::Kind::number:
        return number(syntax);
      case Syntax::Kind::text:
        return cast(builder_.text(syntax.text, syntax.offset), {});
      case Syntax::Kind::truth:
        return builder_.constant(Value(syntax.text == "true"), {TypeKind::boolean}, syntax.offset);
      case Syntax::Kind::null:
        return {builder_.constant({}, {}, syntax.offset).id, {}, syntax.offset, true};
      case Syntax::Kind::name:
        return names_.value_of(syntax);
      default:
        return special_form(syntax);
    }
  }

 private:
  Term call(const std::string& name, std::vector<Term> operands, const Syntax& syntax) {
    static const std::set<std::string_view> ordering = {"<", "<=", ">", ">=", "greatest", "least"};
    const auto may_be_number = [](const Term& term) {
      return term.type.is_verbatim() && !term.is_stated_text && !term.untyped;
    };
    if (ordering.contains(name) && operands.size() > 1 && std::ranges::all_of(operands, may_be_number)) {
      operands[0] = call_function(builder_, "in one order", operands, syntax.offset);
    }
    return call_function(builder_, name, std::move(operands), syntax.offset);
  }

  Term cast(const Term& term, const Type& type) {
    Term result = builder_.convert(term, type);
    result.is_stated_text = type.is_verbatim();
    return result;
  }

  Term number(const Syntax& syntax) {
    const std::string& text = syntax.text;
    const bool is_whole = text.find('.') == std::string::npos &&
                          (text.size() < 19 || (text.size() == 19 && text <= "9223372036854775807"));
    const bool has_exponent = text.find_first_of("eE") != std::string::npos;
    return builder_.convert(builder_.text(text, syntax.offset), {has_exponent ? TypeKind::floating
                                                                 : is_whole   ? TypeKind::integer
                                                                              : TypeKind::decimal});
  }

  Term special_form(const Syntax& syntax) {
    const std::string& name = syntax.text;
    const std::vector<Syntax>& parts = syntax.operands;
    if (syntax.is_aggregate()) return names_.aggregate_of(syntax);
    if (name == "row_number" || name == "document_number") return names_.number_of(syntax);
    if (name == "cast") return cast(compile(parts[0]), type_named(parts[1]));
    if (name == "extract") return call(lower_case(parts[0].text), {compile(parts[1])}, parts[0]);
    if (name == "interval") builder_.fail(syntax.offset, "an interval must follow a date or time and a + or -");
    if ((name == "+" || name == "-") && parts.size() == 2 && parts[1].kind == Syntax::Kind::call &&
        parts[1].text == "interval") {
      return shifted(syntax);
    }

    std::vector<Term> operands;
    add_operands(syntax, operands);
    if (name == "case" || name == "case of") return branches(std::move(operands), syntax);
    if (name == "between" && operands.size() == 3) {
      return call("and",
                  {call(">=", {operands[0], operands[1]}, syntax), call("<=", {operands[0], operands[2]}, syntax)},
                  syntax);
    }
    if (name == "ilike") {
      for (Term& operand : operands) operand = call("lower", {operand}, syntax);
      return call("like", std::move(operands), syntax);
    }
    if (const auto type = Type::from_name(name); type && operands.size() == 1) {
      return cast(operands[0], *type);
    }
    return call(name, std::move(operands), syntax);
  }

  /// a || b || c is one call, which copies each part once.
  void add_operands(const Syntax& syntax, std::vector<Term>& operands) {
    for (const Syntax& part : syntax.operands) {
      if (syntax.text == "||" && part.kind == Syntax::Kind::call && part.text == "||") {
        add_operands(part, operands);
      } else {
        operands.push_back(compile(part));
      }
    }
  }

  Type type_named(const Syntax& name) {
    if (const std::optional<Type> type = Type::from_name(lower_case(name.text))) return *type;
    builder_.fail(name.offset, "unknown type " + in_quotes(name.text), type_hint(name.text));
  }

  Term shifted(const Syntax& syntax) {
    const Syntax& interval = syntax.operands[1];
    Term count = builder_.convert(compile(interval.operands[0]), {TypeKind::integer}, true);
    if (syntax.text == "-") count = call("-", {count}, syntax);
    return call("date_add", {compile(syntax.operands[0]), count, compile(interval.operands[1])}, syntax);
  }

  Term branches(std::vector<Term> operands, const Syntax& syntax) {
    std::optional<Term> subject;
    if (syntax.text == "case of") {
      subject = operands.front();
      operands.erase(operands.begin());
    }
    std::vector<Term*> results;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (i % 2 == 1 || i + 1 == operands.size()) {
        results.push_back(&operands[i]);
      } else {
        operands[i] = subject ? call("=", {*subject, operands[i]}, syntax) : builder_.condition(operands[i]);
      }
    }
    const std::optional<Type> type = builder_.unify(results);
    Operation operation{.type = type.value_or(Type{}), .kernel = choose_branches};
    for (const Term& operand : operands) operation.operands.push_back(operand.id);
    Term result = builder_.add(std::move(operation), syntax.offset);
    result.untyped = !type;
    return result;
  }

  ExpressionNames& names_;
  ProgramBuilder& builder_;
};

}  // namespace

Term compile_expression(const Syntax& syntax, ExpressionNames& names, ProgramBuilder& builder) {
  return ExpressionCompiler(names, builder).compile(syntax);
}

}  // namespace xmlmap
