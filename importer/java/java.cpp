#include "importer/java/java.hpp"

#include <fmt/core.h>

#include <cctype>

#include "importer/script/words.hpp"

namespace xmlmap::importing {
namespace {

Value number_literal(std::string digits) {
  const bool is_whole = digits.find_first_of(".eEfFdD") == std::string::npos;
  digits.erase(digits.find_last_not_of("lLfFdD") + 1);
  if (digits.ends_with('.')) digits += '0';
  if (!is_whole)
    return {.sql = "double(" + digits + ')', .kind = TypeKind::floating, .nullable = false, .constant = digits};
  if (digits.size() > 1 && digits.starts_with('0')) throw Untranslatable(digits + " is an octal number");
  return {.sql = digits, .kind = TypeKind::integer, .nullable = false, .constant = digits};
}

TypeKind wider_kind(const Value& left, const Value& right) {
  if (left.is_null() || right.is_null()) return left.is_null() ? right.kind : left.kind;
  return Type{left.kind}.is_number() && Type{right.kind}.is_number() ? std::max(left.kind, right.kind) : left.kind;
}

class JavaTranslator {
 public:
  explicit JavaTranslator(const JavaScope& scope) : scope_(scope) {}

  [[nodiscard]] Value translate(const Java& java) const {
    constexpr std::size_t longest = 1 << 16;
    Value value = by_kind(java);
    if (value.sql.size() > longest) throw Untranslatable("the expression is too long");
    return value;
  }

 private:
  [[nodiscard]] Value by_kind(const Java& java) const {
    using enum Java::Kind;
    switch (java.kind) {
      case text:
      case character:
        return text_literal(java.text);
      case number:
        return number_literal(java.text);
      case name:
      case node:
        return named(java);
      case call:
        return called(java);
      case creation:
        return translate_call("new", java.text, operands_of(java, 0));
      case cast:
        return cast_to(java.text, translate(java.operands[0]));
      case operation:
        break;
    }
    const std::vector<Value> operands = operands_of(java, 0);
    if (operands.size() == 2) return infix(java, operands[0], operands[1]);
    if (java.text == "!")
      return operands[0].nullable ? condition("not " + operands[0].operand()) : is_not_true(operands[0]);
    if (java.text == "-") {
      const std::optional<std::string>& digits = operands[0].constant;
      return {'-' + operands[0].operand(), operands[0].kind, operands[0].nullable, digits ? '-' + *digits : digits};
    }
    return {fmt::format("if({}, {}, {})", operands[0].sql, operands[1].sql, operands[2].sql),
            wider_kind(operands[1], operands[2]), operands[1].nullable || operands[2].nullable};
  }

  [[nodiscard]] std::vector<Value> operands_of(const Java& java, std::size_t first) const {
    std::vector<Value> values;
    for (std::size_t i = first; i < java.operands.size(); ++i) values.push_back(translate(java.operands[i]));
    return values;
  }

  [[nodiscard]] std::optional<Value> find(const Java& java) const {
    if (java.text == "null") return Value{};
    if (java.text == "true" || java.text == "false") return Value{java.text, TypeKind::boolean, false, java.text};
    if (java.text.ends_with("BigDecimal.ZERO")) return Value{"0", TypeKind::decimal, false};
    if (java.text.ends_with("BigDecimal.ROUND_HALF_UP") || java.text.ends_with("RoundingMode.HALF_UP"))
      return text_literal("HALF_UP");
    const std::optional<std::string> variable = variable_in(java);
    return scope_.value_of ? scope_.value_of(variable ? "context." + *variable : java.text) : std::nullopt;
  }

  [[nodiscard]] Value named(const Java& java) const {
    if (std::optional<Value> value = find(java)) return std::move(*value);
    throw Untranslatable(variable_in(java).value_or(java.text) + " is not known here");
  }

  [[nodiscard]] Value called(const Java& java) const {
    if (variable_in(java)) return converted(named(java), TypeKind::text);
    const Java& receiver = java.operands[0];
    if (receiver.kind != Java::Kind::name || find(receiver)) return translate_call("", java.text, operands_of(java, 0));
    const std::string owner = receiver.text.substr(receiver.text.rfind('.') + 1);
    const std::vector<Value> arguments = operands_of(java, 1);
    if (owner != "Numeric" || java.text != "sequence" || arguments.size() != 3) {
      return translate_call(owner, java.text, arguments);
    }
    const std::optional<long long> start = whole_number(arguments[1].constant.value_or(""));
    const std::optional<long long> step = whole_number(arguments[2].constant.value_or(""));
    const auto is_int = [](long long number) { return number == static_cast<std::int32_t>(number); };
    if (!arguments[0].constant || !start || !step || !is_int(*start) || !is_int(*step) || !scope_.next_in_sequence) {
      throw Untranslatable("a sequence needs constant arguments, and a row to count");
    }
    return scope_.next_in_sequence(*arguments[0].constant, *start, *step);
  }

  static Value cast_to(std::string type, const Value& value) {
    type[0] = static_cast<char>(std::toupper(type[0]));
    const TypeKind kind = Column{.type = type == "Int" ? "Integer" : type}.kind();
    if (!Type{kind}.is_number() || kind == value.kind) return value;
    return converted(kind == TypeKind::integer ? Value{"trunc(" + value.sql + ')', value.kind} : value, kind);
  }

  static Value infix(const Java& java, const Value& left, const Value& right) {
    const std::string& mark = java.text;
    if (mark == "&&") return all_of({left, right});
    if (mark == "||") return condition(left.sql + " or " + right.sql, left.nullable || right.nullable);
    if (mark == "==") return equality(left, right);
    if (mark == "!=") return is_not_true(equality(left, right));
    if (mark == "+" && (left.kind == TypeKind::text || right.kind == TypeKind::text)) {
      if (left.constant && right.constant) return text_literal(*left.constant + *right.constant);
      const bool goes_on =
          java.operands[0].kind == Java::Kind::operation && java.operands[0].text == "+" && left.kind == TypeKind::text;
      return {(goes_on ? left.sql : in_string(left).operand()) + " || " + in_string(right).operand(), TypeKind::text,
              false};
    }
    if (!Type{left.kind}.is_number() || !Type{right.kind}.is_number()) {
      throw Untranslatable(fmt::format("{} is translated for numbers only", mark));
    }
    const std::string sql = fmt::format("{} {} {}", left.operand(), mark, right.operand());
    if (mark[0] == '<' || mark[0] == '>') return condition(sql, left.nullable || right.nullable);
    const TypeKind kind = wider_kind(left, right);
    return {mark == "/" && kind == TypeKind::integer ? "integer(trunc(" + sql + "))" : sql, kind,
            left.nullable || right.nullable};
  }

  const JavaScope& scope_;
};

}  // namespace

Value translate_java(std::string_view source, const JavaScope& scope) {
  return stripped(source).empty() ? Value{} : JavaTranslator(scope).translate(parse_java(source));
}

std::optional<std::string> variable_in(const Java& java) {
  constexpr std::string_view context = "context.";
  if (java.kind == Java::Kind::name) {
    if (java.text == "jobName" || java.text == "pid") return java.text;
    if (java.text.starts_with(context)) return java.text.substr(context.size());
  }
  const bool is_getter = java.kind == Java::Kind::call && java.text == "getProperty" && java.operands.size() == 2 &&
                         java.operands[0].text == "context" && java.operands[1].kind == Java::Kind::text;
  return is_getter ? std::optional(java.operands[1].text) : std::nullopt;
}

Value equality(const Value& left, const Value& right) {
  if (left.is_null() || right.is_null())
    return condition((left.is_null() ? right : left).operand() + " is null", false);
  if (left.constant && !right.constant) return equality(right, left);
  const char* test = left.nullable || right.nullable ? " is not distinct from " : " = ";
  return condition(left.operand() + test + right.operand(), false);
}

Value in_string(const Value& value) {
  if (value.kind == TypeKind::datetime || value.kind == TypeKind::xml) {
    throw Untranslatable("Java's own text for a date or a document has no counterpart");
  }
  const Value text = converted(as_written(value), TypeKind::text);
  return value.nullable ? Value{"coalesce(" + text.sql + ", 'null')", TypeKind::text, false} : text;
}

}  // namespace xmlmap::importing
