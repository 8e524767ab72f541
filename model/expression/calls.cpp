#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "model/expression/builder.hpp"
#include "model/expression/conversions.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

const std::vector<Function>& all_functions() {
  static const std::vector<Function> functions = [] {
    std::vector<Function> all;
    for (const auto& list :
         {logic_functions(), number_functions(), text_functions(), pattern_functions(), date_functions()}) {
      all.insert(all.end(), list.begin(), list.end());
    }
    return all;
  }();
  return functions;
}

/// What other dialects of SQL call the same function.
std::string usual_name(const std::string& name) {
  static const std::map<std::string, std::string> usual = {{"ifnull", "coalesce"},
                                                           {"nvl", "coalesce"},
                                                           {"iif", "if"},
                                                           {"substring", "substr"},
                                                           {"char_length", "length"},
                                                           {"instr", "strpos"},
                                                           {"split", "split_part"},
                                                           {"mod", "%"},
                                                           {"ceiling", "ceil"},
                                                           {"pow", "power"},
                                                           {"regexp_matches", "regexp_like"},
                                                           {"regexp_substr", "regexp_extract"},
                                                           {"to_date", "parse_date"}};
  const auto found = usual.find(name);
  return found == usual.end() ? name : found->second;
}

/// The function's letter for each of `count` operands; nothing if it takes another number.
std::optional<std::string> letters_for(const Function& function, std::size_t count) {
  std::string letters(function.operands);
  const bool repeats = std::erase(letters, '*') > 0;
  const std::size_t fewest = std::min(letters.find('?'), letters.size());
  std::erase(letters, '?');
  if (count < fewest || (count > letters.size() && !repeats)) return std::nullopt;
  letters.resize(count, letters.back());
  return letters;
}

Type type_of_letter(char letter) {
  switch (letter) {
    case 'i':
      return {TypeKind::integer};
    case 'n':
      return {TypeKind::decimal};
    case 'f':
      return {TypeKind::floating};
    case 'b':
      return {TypeKind::boolean};
    case 'D':
      return {TypeKind::date};
    case 'T':
      return {TypeKind::time};
    case 'd':
    case 'h':
    case 'm':
    case 'M':
      return {TypeKind::datetime};
    default:
      return {};
  }
}

bool is_taken_as_it_is(TypeKind kind, char letter) {
  const bool takes_date = letter == 'd' || letter == 'm';
  const bool takes_time = letter == 'h' || letter == 'm';
  return letter == 'x' || kind == type_of_letter(letter).kind || (letter == 'n' && kind == TypeKind::integer) ||
         (takes_date && kind == TypeKind::date) || (takes_time && kind == TypeKind::time);
}

bool is_misfit_constant(const ProgramBuilder& builder, const Term& text, const Type& type) {
  const Value* const constant = builder.constant_of(text);
  Cell cell = constant != nullptr && constant->is_set() ? constant->cell : Cell();
  Arena arena;
  return !ValueReader(type, {.as_typed_by_people = true}).read(cell, arena);
}

/// How far-fetched it is to pass the term for that letter; nothing if it cannot be.
std::optional<int> cost_of(const ProgramBuilder& builder, const Term& term, char letter) {
  const Type wanted = type_of_letter(letter);
  if (term.untyped || is_taken_as_it_is(term.type.kind, letter)) return 0;
  if (term.type.is_verbatim()) {
    return (letter == 'n' ? 2 : letter == 'D' ? 3 : 4) + (is_misfit_constant(builder, term, wanted) ? 10 : 0);
  }
  if (wanted.is_verbatim()) return 1;
  if (term.type.is_number() && wanted.is_number()) return letter == 'f' ? 1 : 5;
  if (term.type.kind == TypeKind::date && letter == 'M') return 1;
  return std::nullopt;
}

std::string words_for(char letter) {
  switch (letter) {
    case 'n':
    case 'f':
      return "number";
    case 'k':
      return "constant text";
    case 'x':
      return "value";
    case 'd':
      return "date";
    case 'h':
      return "time";
    case 'm':
      return "date or time";
    default:
      return type_of_letter(letter).name();
  }
}

std::string signature_of(const Function& function) {
  std::string words;
  for (const char letter : function.operands) {
    words += letter == '?' ? "[" : letter == '*' ? ", …" : (words.empty() ? "" : ", ") + words_for(letter);
  }
  return '(' + words + (words.find('[') == std::string::npos ? ")" : "])");
}

[[noreturn]] void refuse_call(const ProgramBuilder& builder, const std::string& name, const std::vector<Term>& operands,
                              std::size_t offset) {
  std::vector<std::string> names = {"count", "sum", "min", "max", "avg", "string_agg", "row_number", "document_number"};
  std::string ways;
  for (const Function& function : all_functions()) {
    if (std::isalpha(function.name[0]) != 0) names.emplace_back(function.name);
    const std::string way = signature_of(function);
    if (function.name == name && ways.find(way) == std::string::npos) ways += (ways.empty() ? "" : " or ") + way;
  }
  if (ways.empty()) {
    const auto nearest = nearest_word(name, names);
    builder.fail(offset, "unknown function " + name,
                 nearest ? "did you mean " + *nearest + "?" : "docs/expressions.md lists the functions");
  }
  std::string types;
  for (const Term& operand : operands) {
    types += (types.empty() ? "" : ", ") + (operand.untyped ? "null" : operand.type.name());
  }
  builder.fail(offset, fmt::format("{} cannot take ({})", name, types), "it takes " + ways);
}

std::pair<const Function*, std::string> best_function(const ProgramBuilder& builder, const std::string& name,
                                                      const std::vector<Term>& operands) {
  std::pair<const Function*, std::string> best;
  int lowest = INT32_MAX;
  for (const Function& function : all_functions()) {
    const std::optional<std::string> letters =
        function.name == name ? letters_for(function, operands.size()) : std::nullopt;
    if (!letters) continue;
    std::int64_t cost = 0;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      cost += cost_of(builder, operands[i], (*letters)[i]).value_or(INT32_MAX);
    }
    if (cost >= lowest) continue;
    lowest = static_cast<int>(cost);
    best = {&function, *letters};
  }
  return best;
}

Type result_of(const ProgramBuilder& builder, char letter, const std::vector<Term>& operands) {
  const auto is_integer = [](const Term& term) { return term.type.kind == TypeKind::integer; };
  if (letter == '0') return operands[0].type;
  if (letter == 'e') return {std::ranges::all_of(operands, is_integer) ? TypeKind::integer : TypeKind::decimal};
  if (letter != 'r') return type_of_letter(letter);
  const Value* const given = operands.size() > 1 ? builder.constant_of(operands[1]) : nullptr;
  if (operands.size() > 1 && (given == nullptr || !given->is_set())) return {TypeKind::decimal};
  const auto places =
      std::clamp<std::int64_t>(given ? given->exact.to_integer().value_or(0) : 0, 0, Decimal::max_digits);
  return places == 0 && is_integer(operands[0]) ? operands[0].type : Type{TypeKind::decimal, static_cast<int>(places)};
}

void prepare(const ProgramBuilder& builder, const Function& function, std::string_view letters,
             const std::vector<Term>& operands, Operation& operation) {
  const Term& term = operands[letters.find('k')];
  const Value* const constant = builder.constant_of(term);
  if (constant == nullptr) {
    builder.fail(term.offset, "this must be the same for all rows: a text in single quotes, or a parameter");
  }
  try {
    if (constant->is_set()) function.prepare(operation, constant->cell.text(), operands[0].type.kind);
  } catch (const std::invalid_argument& fault) {
    builder.fail(term.offset, fault.what());
  }
}

}  // namespace

Term call_function(ProgramBuilder& builder, const std::string& name, std::vector<Term> operands, std::size_t offset) {
  const auto [function, letters] = best_function(builder, usual_name(name), operands);
  if (function == nullptr) refuse_call(builder, usual_name(name), operands, offset);

  std::vector<Term*> alike;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    Term& operand = operands[i];
    if (letters[i] == 'x') {
      alike.push_back(&operand);
    } else if (operand.untyped || !is_taken_as_it_is(operand.type.kind, letters[i])) {
      operand = builder.convert(operand, type_of_letter(letters[i]), letters[i] == 'i');
    }
  }
  const std::optional<Type> common = builder.unify(alike);

  Operation operation{
      .type = function->result == 'x' ? common.value_or(Type{}) : result_of(builder, function->result, operands),
      .kernel = function->kernel,
      .option = function->option};
  for (const Term& operand : operands) operation.operands.push_back(operand.id);
  if (function->prepare != nullptr) prepare(builder, *function, letters, operands, operation);
  Term result = builder.add(std::move(operation), offset);
  result.untyped = function->result == 'x' && !common;
  return result;
}

}  // namespace xmlmap
