#pragma once

#include "model/expression/builder.hpp"
#include "model/expression/syntax.hpp"

namespace xmlmap {

/// What the names in an expression stand for.
class ExpressionNames {
 public:
  virtual ~ExpressionNames() = default;
  /// A column, a lookup's column or a parameter.
  [[nodiscard]] virtual Term value_of(const Syntax& name) = 0;
  [[nodiscard]] virtual Term aggregate_of(const Syntax& call) = 0;
  /// A call of `row_number` or `document_number`.
  [[nodiscard]] virtual Term number_of(const Syntax& call) = 0;
};

/// Checks an expression, which is the builder's source or a part of it, and adds it to the builder's program.
[[nodiscard]] Term compile_expression(const Syntax& syntax, ExpressionNames& names, ProgramBuilder& builder);

}  // namespace xmlmap
