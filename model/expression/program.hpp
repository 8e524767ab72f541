#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/tree.hpp"
#include "model/value/convert.hpp"
#include "model/value/decimal.hpp"

namespace xmlmap {

/// What an expression gives for one row. Its type says which member holds it: `exact` for integers and decimals,
/// `real` for doubles, `truth` for booleans, and `cell`, in plain form, for the rest.
/// A fault travels as a null does, so a branch that is not taken cannot spoil a row.
struct Value {
  enum class State : std::uint32_t { set, null, fault };
  struct Fault {
    const char* reason;  ///< null: `found` does not fit the operation's reader
    Cell found;
  };

  Value() : truth() {}
  explicit Value(Cell text) : state(text.is_null() ? State::null : State::set), cell(text) {}
  /// Copied part by part, a number goes straight from registers to its place.
  explicit Value(const Decimal& number) : state(State::set), exact(number.units(), number.places()) {}
  explicit Value(double number) : state(State::set), real(number) {}
  explicit Value(bool is_true) : state(State::set), truth(is_true) {}
  Value(Fault cause, std::uint32_t at) : state(State::fault), operation(at), fault(cause) {}

  [[nodiscard]] bool is_set() const { return state == State::set; }
  [[nodiscard]] bool is_null() const { return state == State::null; }
  [[nodiscard]] bool is_fault() const { return state == State::fault; }
  [[nodiscard]] bool is(bool wanted) const { return is_set() && truth == wanted; }

  State state = State::null;
  std::uint32_t operation = 0;  ///< where a fault arose
  union {
    Cell cell;
    Decimal exact;
    double real;
    bool truth;
    Fault fault;
  };
};

struct Batch;
using OperationId = std::uint32_t;

/// One step of a program.
struct Operation {
  enum class Kind {
    computed,
    constant,
    field,   ///< the cell of the field `index`
    lookup,  ///< the cell in column `index` of the match that `join` found
  };

  Kind kind = Kind::computed;
  Type type;
  std::vector<OperationId> operands;
  void (*kernel)(const Batch&) = nullptr;
  int option = 0;                        ///< picks a variant of the kernel
  std::shared_ptr<const void> prepared;  ///< the kernel's compiled pattern or reader

  Value constant;
  std::size_t index = 0;
  std::size_t join = 0;
};

/// The checked expressions of one table's `flatten` or `build`, as operations that follow their operands.
struct Program {
  struct Join {
    std::vector<OperationId> keys;  ///< cells
    std::vector<Type> key_types;
    std::vector<std::string> columns;  ///< those of the lookup that expressions use
  };

  std::vector<Operation> operations;
  std::vector<Join> joins;
  std::vector<OperationId> computed;  ///< a cell for each entry of `compute`
  std::optional<OperationId> where;
  /// Those that it uses but that have no value, so that it cannot run.
  std::vector<std::string> unset_parameters;
  std::shared_ptr<Arena> constants = std::make_shared<Arena>();

  /// The operations that `results` depend on, themselves included, in order.
  [[nodiscard]] std::vector<OperationId> needed_for(std::span<const OperationId> results) const;
  /// The fields that `results` depend on, also through the keys of joins.
  [[nodiscard]] std::vector<FieldId> fields_behind(std::span<const OperationId> results) const;

  /// The reader, if the operation reads a text as another type.
  [[nodiscard]] const ValueReader* reader_of(OperationId id) const;
  /// Says how the texts that `source` gives are spelt, for when they are read as numbers or dates.
  void set_spelling(OperationId source, const Spelling& spelling);
  [[nodiscard]] Misfit explain(const Value& fault) const;
  /// The lookup's column whose text could not be read, if that is the fault.
  [[nodiscard]] const Operation* misread_lookup(const Value& fault) const;
};

}  // namespace xmlmap
