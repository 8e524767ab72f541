#pragma once

#include <string>

#include "model/expression/compiler.hpp"
#include "model/names.hpp"
#include "model/work/work_compiler.hpp"

namespace xmlmap {

/// What the names stand for in one expression of a unit.
class WorkNames final : public ExpressionNames {
 public:
  /// How many of its table's joins and computed columns come before the expression.
  struct Visible {
    std::size_t joins = SIZE_MAX;
    std::size_t computed = SIZE_MAX;
  };

  WorkNames(WorkCompiler& compiler, WorkUnit& unit, Visible visible);
  /// For the work of a scope.
  WorkNames(WorkCompiler& compiler, WorkUnit& unit) : WorkNames(compiler, unit, Visible()) {}

  /// `syntax` is the source of the unit's builder, or a part of it.
  [[nodiscard]] Term compile(const Syntax& syntax) { return compile_expression(syntax, *this, unit_.builder); }

  Term value_of(const Syntax& name) override;
  Term aggregate_of(const Syntax& call) override;
  Term number_of(const Syntax& call) override;

 private:
  [[nodiscard]] Term column_value(FieldId id, std::size_t offset);
  [[nodiscard]] Term joined_value(std::size_t join, const Syntax& name);
  [[nodiscard]] Term parameter_value(const Syntax& name);
  [[nodiscard]] Term numbering(Numbering::Kind kind, ScopeId scope, std::string name, std::size_t offset);
  [[noreturn]] void refuse(const Syntax& name) const;

  WorkCompiler& compiler_;
  const Mapping& mapping_;
  WorkUnit& unit_;
  std::size_t joins_;
  ColumnNames columns_;
};

/// Compiles the keys of one of the unit's joins, unless that is done.
void compile_join(WorkCompiler& compiler, WorkUnit& unit, std::size_t index);

/// The field that a join with the rows of `loop` reads for `name`. Throws a mapping error at `place`.
[[nodiscard]] FieldId joined_field(WorkCompiler& compiler, ScopeId loop, const std::string& name, const Place& place);

}  // namespace xmlmap
