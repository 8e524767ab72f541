#include "model/expression/evaluator.hpp"

#include <algorithm>

#include "model/expression/kernel.hpp"

namespace xmlmap {

Value unset_operand(const Batch& batch, std::size_t row) {
  const auto faulty = std::ranges::find_if(batch.operands, [&](const Value* values) { return values[row].is_fault(); });
  return faulty == batch.operands.end() ? Value() : (*faulty)[row];
}

Evaluator::Evaluator(const Program& program, std::span<const OperationId> results)
    : program_(program), slots_(program.operations.size()) {
  const std::vector<OperationId> needed = program.needed_for(results);
  values_.resize(needed.size() * most_rows);
  for (std::size_t slot = 0; slot < needed.size(); ++slot) {
    const OperationId id = needed[slot];
    const Operation& operation = program.operations[id];
    slots_[id] = slot;
    if (operation.kind == Operation::Kind::constant) {
      std::fill_n(values(id), most_rows, operation.constant);
    } else if (operation.kind == Operation::Kind::computed) {
      Call& call = calls_.emplace_back(Call{id});
      for (const OperationId operand : operation.operands) call.operands.push_back(values(operand));
    } else {
      sources_.push_back(id);
    }
  }
}

void Evaluator::run(std::size_t rows, Arena& arena) {
  for (const Call& call : calls_) {
    const Operation& operation = program_.operations[call.id];
    const TypeKind kind = program_.operations[operation.operands[0]].type.kind;
    operation.kernel({operation, call.id, kind, call.operands, values(call.id), rows, arena});
  }
}

}  // namespace xmlmap
