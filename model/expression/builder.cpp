#include "model/expression/builder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/expression/conversions.hpp"
#include "model/expression/syntax.hpp"

namespace xmlmap {
namespace {

std::optional<Type> common_type(const Type& a, const Type& b) {
  if (a == b) return a;
  if (a.is_verbatim() && b.is_verbatim()) return Type{};
  if (a.is_verbatim() || b.is_verbatim()) {
    const Type& other = a.is_verbatim() ? b : a;
    return is_exact(other.kind) ? Type{TypeKind::decimal} : other;
  }
  if (a.is_number() && b.is_number()) {
    return Type{is_exact(a.kind) && is_exact(b.kind) ? TypeKind::decimal : TypeKind::floating};
  }
  if (a.is_temporal() && b.is_temporal() && a.kind != TypeKind::time && b.kind != TypeKind::time) {
    return Type{TypeKind::datetime};
  }
  return std::nullopt;
}

}  // namespace

void ProgramBuilder::fail(std::size_t offset, const std::string& cause, std::string hint) const {
  fail_in(*source_, offset, cause, std::move(hint));
}

Term ProgramBuilder::add(Operation operation, std::size_t offset) {
  const Term term{static_cast<OperationId>(program_.operations.size()), operation.type, offset};
  program_.operations.push_back(std::move(operation));
  fold(program_.operations.back(), offset);
  return term;
}

void ProgramBuilder::fold(Operation& operation, std::size_t offset) {
  std::vector<const Value*> operands;
  for (const OperationId id : operation.operands) operands.push_back(constant_of({id}));
  if (operands.empty() || std::ranges::count(operands, nullptr) > 0) return;
  const auto id = static_cast<OperationId>(program_.operations.size() - 1);
  const TypeKind kind = program_.operations[operation.operands[0]].type.kind;
  operation.kernel({operation, id, kind, operands, &operation.constant, 1, *program_.constants});
  // Other faults stay for the rows that reach them, as in a branch that a parameter guards.
  const bool is_misfit = operation.constant.is_fault() && operation.constant.fault.reason == nullptr;
  if (is_misfit) fail(offset, program_.explain(operation.constant).reason);
  operation = {.kind = Operation::Kind::constant, .type = operation.type, .constant = operation.constant};
}

Term ProgramBuilder::constant(Value value, Type type, std::size_t offset) {
  return add({.kind = Operation::Kind::constant, .type = type, .constant = value}, offset);
}

Term ProgramBuilder::text(std::string_view text, std::size_t offset) {
  return constant(Value(program_.constants->copy(text)), {}, offset);
}

const Value* ProgramBuilder::constant_of(const Term& term) const {
  const Operation& operation = program_.operations[term.id];
  return operation.kind == Operation::Kind::constant ? &operation.constant : nullptr;
}

Term ProgramBuilder::add_once(const Term& operand, void (*kernel)(const Batch&), const Type& type, int option) {
  const std::tuple key(operand.id, reinterpret_cast<std::uintptr_t>(kernel), type.name(), option);
  if (const auto known = conversions_.find(key); known != conversions_.end()) {
    return {known->second, type, operand.offset};
  }
  Operation operation{.type = type, .operands = {operand.id}, .kernel = kernel, .option = option};
  if (kernel == read_cells) {
    operation.prepared = std::make_shared<const ValueReader>(type, Spelling{.as_typed_by_people = true});
  }
  const Term term = add(std::move(operation), operand.offset);
  conversions_.emplace(key, term.id);
  return term;
}

Term ProgramBuilder::from_cell(const Term& cell, const Type& type) {
  return is_held_as_cell(type) ? Term{cell.id, type, cell.offset} : add_once(cell, parse_cells, type);
}

Term ProgramBuilder::to_cell(const Term& term) {
  if (term.untyped || is_held_as_cell(term.type)) return {term.id, {}, term.offset};
  const Operation& operation = program_.operations[term.id];
  if (operation.kind == Operation::Kind::computed && operation.kernel == parse_cells) {
    return {operation.operands[0], {}, term.offset};
  }
  return add_once(term, write_cells, {});
}

Term ProgramBuilder::read_text(const Term& term, const Type& type) {
  // Surplus places are rounded, as for any other computed value.
  const Type read{type.kind};
  return convert(from_cell(add_once(term, read_cells, read), read), type);
}

Term ProgramBuilder::convert(const Term& term, const Type& type, bool only_whole) {
  if (term.untyped) return add({.type = type, .operands = {term.id}, .kernel = pass_values}, term.offset);
  if (term.type == type) return term;
  if (type.is_verbatim()) return {to_cell(term).id, type, term.offset};
  if (term.type.is_verbatim()) return read_text(term, type);
  if (is_exact(term.type.kind) && type == Type{TypeKind::decimal}) return {term.id, type, term.offset};
  if (!can_convert(term.type, type)) {
    fail(term.offset, fmt::format("this is {}, which cannot become {}", term.type.name(), type.name()));
  }
  return add_once(term, convert_values, type, only_whole ? 1 : 0);
}

Term ProgramBuilder::condition(const Term& term) {
  if (term.type.is_number() || term.type.is_temporal()) {
    fail(term.offset, fmt::format("a condition must be true or false, but this is {}", term.type.name()),
         "compare it with something");
  }
  return convert(term, {TypeKind::boolean});
}

std::optional<Type> ProgramBuilder::unify(std::span<Term* const> terms) {
  std::optional<Type> type;
  for (const Term* term : terms) {
    if (term->untyped) continue;
    const std::optional<Type> common = type ? common_type(*type, term->type) : term->type;
    if (!common) {
      fail(term->offset, fmt::format("this is {}, but it meets {}", term->type.name(), type.value_or(Type{}).name()),
           "convert one with cast(… as TYPE)");
    }
    type = common;
  }
  if (!type) return type;
  for (Term* term : terms) *term = convert(*term, *type);
  return type;
}

}  // namespace xmlmap
