#include "model/expression/program.hpp"

#include <algorithm>
#include <set>

#include "model/expression/conversions.hpp"

namespace xmlmap {

std::vector<OperationId> Program::needed_for(std::span<const OperationId> results) const {
  std::set<OperationId> open(results.begin(), results.end());
  std::vector<OperationId> needed;
  while (!open.empty()) {
    needed.push_back(open.extract(std::prev(open.end())).value());
    open.insert(operations[needed.back()].operands.begin(), operations[needed.back()].operands.end());
  }
  std::ranges::reverse(needed);
  return needed;
}

std::vector<FieldId> Program::fields_behind(std::span<const OperationId> results) const {
  std::set<FieldId> fields;
  std::set<std::size_t> open_joins;
  while (true) {
    for (const OperationId id : needed_for(results)) {
      if (operations[id].kind == Operation::Kind::field) fields.insert(operations[id].index);
      if (operations[id].kind == Operation::Kind::lookup) open_joins.insert(operations[id].join);
    }
    if (open_joins.empty()) return {fields.begin(), fields.end()};
    results = joins[open_joins.extract(std::prev(open_joins.end())).value()].keys;
  }
}

const ValueReader* Program::reader_of(OperationId id) const {
  return operations[id].kernel == read_cells ? static_cast<const ValueReader*>(operations[id].prepared.get()) : nullptr;
}

void Program::set_spelling(OperationId source, const Spelling& spelling) {
  for (OperationId id = source; id < operations.size(); ++id) {
    const ValueReader* reader = reader_of(id);
    if (reader == nullptr || operations[id].operands[0] != source || operations[id].operands.size() > 1) continue;
    Spelling own = spelling;
    if (reader->type().kind != TypeKind::date) own.pattern.clear();
    operations[id].prepared = std::make_shared<ValueReader>(reader->type(), std::move(own));
  }
}

Misfit Program::explain(const Value& fault) const {
  const Cell found = fault.fault.found;
  if (fault.fault.reason != nullptr) {
    return {fault.fault.reason + (found.is_null() ? "" : ": " + in_quotes(found.text()))};
  }
  Misfit misfit = reader_of(fault.operation)->misfit(found.text());
  // The converter's cures are settings of files and columns, which only a lookup's text has.
  if (misread_lookup(fault) == nullptr) misfit.hint.clear();
  return misfit;
}

const Operation* Program::misread_lookup(const Value& fault) const {
  if (fault.fault.reason != nullptr) return nullptr;
  const Operation& source = operations[operations[fault.operation].operands[0]];
  return source.kind == Operation::Kind::lookup ? &source : nullptr;
}

}  // namespace xmlmap
