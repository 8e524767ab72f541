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
  /// A call of `count` or `sum`.
  [[nodiscard]] virtual Term total_of(const Syntax& call) = 0;
};

/// Parses and checks an expression, and adds it to the builder's program.
[[nodiscard]] Term compile_expression(const ExpressionText& source, ExpressionNames& names, ProgramBuilder& builder);

}  // namespace xmlmap
