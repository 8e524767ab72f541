#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "model/expression/program.hpp"
#include "model/table.hpp"

namespace xmlmap {

/// A checked part of an expression.
struct Term {
  OperationId id = 0;
  Type type;
  std::size_t offset = 0;       ///< in the source
  bool untyped = false;         ///< `null` or `error(…)`, which stand in for any type
  bool is_stated_text = false;  ///< a text literal or a cast to text, as opposed to a value that was given no type
};

/// Adds operations to a program. It works out at once what is constant, and does not repeat a conversion.
/// Faults in constants and wrong types are mapping errors that point into `source`.
class ProgramBuilder {
 public:
  explicit ProgramBuilder(Program& program) : program_(program) {}

  /// Returns the source that it had.
  const ExpressionText* set_source(const ExpressionText* source) { return std::exchange(source_, source); }
  [[nodiscard]] const ExpressionText& source() const { return *source_; }
  [[noreturn]] void fail(std::size_t offset, const std::string& cause, std::string hint = {}) const;

  [[nodiscard]] Term add(Operation operation, std::size_t offset);
  [[nodiscard]] Term constant(Value value, Type type, std::size_t offset);
  [[nodiscard]] Term text(std::string_view text, std::size_t offset);
  /// Unset unless the term is constant.
  [[nodiscard]] const Value* constant_of(const Term& term) const;

  /// Between a value and the cell that holds its plain form.
  [[nodiscard]] Term from_cell(const Term& cell, const Type& type);
  [[nodiscard]] Term to_cell(const Term& term);
  /// As `cast` does; with `only_whole`, a fraction is a fault where it would be rounded to an integer.
  [[nodiscard]] Term convert(const Term& term, const Type& type, bool only_whole = false);
  /// The term as a boolean, if it is one or a text.
  [[nodiscard]] Term condition(const Term& term);
  /// Gives all the terms the one type that holds them, and returns it; nothing if all are untyped.
  std::optional<Type> unify(std::span<Term* const> terms);

 private:
  [[nodiscard]] Term add_once(const Term& operand, void (*kernel)(const Batch&), const Type& type, int option = 0);
  [[nodiscard]] Term read_text(const Term& term, const Type& type);
  void fold(Operation& operation, std::size_t offset);

  Program& program_;
  const ExpressionText* source_ = nullptr;
  std::map<std::tuple<OperationId, std::uintptr_t, std::string, int>, OperationId> conversions_;
};

/// Picks the way to call a function that suits the operands best, and converts them.
[[nodiscard]] Term call_function(ProgramBuilder& builder, const std::string& name, std::vector<Term> operands,
                                 std::size_t offset);

}  // namespace xmlmap
