#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/table.hpp"

namespace xmlmap {

/// An expression as written. Operators and SQL's special forms are calls too: `a + b` calls "+", `case` has its
/// conditions and results by turns and then its `else`, and `cast` has the type's name as a text.
struct Syntax {
  enum class Kind { number, text, truth, null, name, call };

  Kind kind = Kind::null;
  std::string text;        ///< a literal's value, a name, or a function in lower case
  std::size_t offset = 0;  ///< in the source
  std::vector<Syntax> operands;
  std::string qualifier;  ///< what stands before the dot of a name
  std::size_t height = 1;

  // Of an aggregate, which has no operands for `count(*)`.
  bool distinct = false;
  bool has_filter = false;  ///< the condition of `filter (where …)` is the last operand
  std::size_t end = 0;      ///< in the source

  /// `count`, `sum`, `min`, `max`, `avg` or `string_agg`.
  [[nodiscard]] bool is_aggregate() const;
  /// A name with its qualifier.
  [[nodiscard]] std::string full_name() const { return qualifier.empty() ? text : qualifier + '.' + text; }
};

/// Throws a mapping error that points into the expression.
[[nodiscard]] Syntax parse_expression(const ExpressionText& source);

/// Throws a mapping error that shows the expression, with a mark under `offset`.
[[noreturn]] void fail_in(const ExpressionText& source, std::size_t offset, const std::string& cause,
                          std::string hint = {});

}  // namespace xmlmap
