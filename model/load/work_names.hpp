#pragma once

#include <map>
#include <optional>
#include <string>

#include "model/expression/compiler.hpp"
#include "model/names.hpp"

namespace xmlmap {

/// The names that the expressions of one table's `flatten` or `build` may use, which grow as the work is read.
class WorkNames final : public ExpressionNames {
 public:
  WorkNames(Mapping& mapping, TableId table, Direction direction, Program& program, ProgramBuilder& builder);

  Term value_of(const Syntax& name) override;
  Term total_of(const Syntax& call) override;

  [[nodiscard]] const ColumnNames& columns() const { return *columns_; }
  /// Call it once the computation is in the table.
  void add_computed(FieldId field, const Term& value);

 private:
  [[nodiscard]] Term field_value(FieldId id, std::size_t offset);
  [[nodiscard]] Term lookup_value(std::size_t join, const Syntax& name);
  [[nodiscard]] Term parameter_value(const Syntax& name);
  [[noreturn]] void refuse(const Syntax& name, const std::string& spelt) const;

  Mapping& mapping_;
  TableId table_;
  Direction direction_;
  Program& program_;
  ProgramBuilder& builder_;
  std::optional<ColumnNames> columns_;
  std::map<FieldId, Term> fields_;
  std::map<std::string, Term> others_;  ///< lookups' columns and totals, as they are spelt
};

}  // namespace xmlmap
