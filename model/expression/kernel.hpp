#pragma once

#include <memory>
#include <new>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/expression/program.hpp"

// What it takes to write a function. A new one is a line in one of the lists at the end, and the code for one row.

namespace xmlmap {

/// One operation's work on some rows.
struct Batch {
  const Operation& operation;
  OperationId id;
  TypeKind operand_kind;  ///< of the first
  std::span<const Value* const> operands;
  Value* results;
  std::size_t count;
  Arena& arena;
};

/// One row of a batch.
class Operands {
 public:
  Operands(const Batch& batch, std::size_t row) : batch_(batch), row_(row) {}

  [[nodiscard]] std::size_t size() const { return batch_.operands.size(); }
  [[nodiscard]] const Value& operator[](std::size_t index) const { return batch_.operands[index][row_]; }
  [[nodiscard]] std::string_view text(std::size_t index) const { return (*this)[index].cell.text(); }
  [[nodiscard]] const Decimal& exact(std::size_t index) const { return (*this)[index].exact; }
  [[nodiscard]] std::int64_t integer(std::size_t index) const { return exact(index).to_integer().value_or(0); }

  [[nodiscard]] TypeKind kind() const { return batch_.operand_kind; }
  [[nodiscard]] const Type& result_type() const { return batch_.operation.type; }
  template <class Option = int>
  [[nodiscard]] Option option() const {
    return static_cast<Option>(batch_.operation.option);
  }
  template <class Prepared>
  [[nodiscard]] const Prepared& prepared() const {
    return *static_cast<const Prepared*>(batch_.operation.prepared.get());
  }
  [[nodiscard]] Arena& arena() const { return batch_.arena; }

  [[nodiscard]] Value fault(const char* reason, Cell found = {}) const { return {{reason, found}, batch_.id}; }
  /// The number, or a fault if there is none or it is too large for the result's type.
  [[nodiscard]] Value checked(const std::optional<Decimal>& number) const {
    if (!number) return fault("the result has more than 38 digits");
    if (result_type().kind == TypeKind::integer && !number->to_integer()) {
      return fault("the result is too large for an integer");
    }
    return Value(*number);
  }

 private:
  const Batch& batch_;
  std::size_t row_;
};

using RowFunction = Value (*)(const Operands&);

/// The kernel of a function that deals with nulls and faults itself.
template <RowFunction function>
[[gnu::flatten]] void lenient(const Batch& batch) {
  for (std::size_t row = 0; row < batch.count; ++row) new (batch.results + row) Value(function({batch, row}));
}

/// The first operand that is a fault, else null.
[[nodiscard, gnu::noinline]] Value unset_operand(const Batch& batch, std::size_t row);

/// The kernel of a function that gives the fault or null of any operand that is one.
template <RowFunction function>
[[gnu::flatten]] void strict(const Batch& batch) {
  const Value* const first = batch.operands.front();
  const Value* const last = batch.operands.back();
  const std::size_t size = batch.operands.size();
  for (std::size_t row = 0; row < batch.count; ++row) {
    bool all_set = first[row].is_set() && last[row].is_set();
    for (std::size_t i = 1; i + 1 < size; ++i) all_set = all_set && batch.operands[i][row].is_set();
    new (batch.results + row) Value(all_set ? function({batch, row}) : unset_operand(batch, row));
  }
}

/// One way to call a function.
struct Function {
  std::string_view name;
  /// A letter for each operand; those after `?` may be left out, and the one before `*` may be repeated.
  ///
  ///     t  text, or anything as text    n  integer or decimal    d  date or datetime    b  boolean
  ///     k  text that is constant        i  a whole number        D  date                x  one type for all x
  ///     M  datetime, T  time            f  double                h  time or datetime    m  date, time or datetime
  std::string_view operands;
  /// t, i, f, b, x, D, T or M as above; n decimal; e integer if all operands are, else decimal;
  /// r decimal with the places that the second operand gives; 0 the first operand's type.
  char result = 't';
  void (*kernel)(const Batch&) = nullptr;
  int option = 0;
  /// Compiles the operand of kind k. Throws `std::invalid_argument` with the cause.
  void (*prepare)(Operation& operation, std::string_view constant, TypeKind first_kind) = nullptr;
};

[[nodiscard]] std::vector<Function> logic_functions();
[[nodiscard]] std::vector<Function> number_functions();
[[nodiscard]] std::vector<Function> text_functions();
[[nodiscard]] std::vector<Function> pattern_functions();
[[nodiscard]] std::vector<Function> date_functions();

}  // namespace xmlmap
