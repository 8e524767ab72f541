#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "io/bytes.hpp"
#include "model/group_work.hpp"
#include "model/value/convert.hpp"
#include "model/value/decimal.hpp"

namespace xmlmap {

class DistinctValues;

/// An aggregate with the types of its fields, and the room for its distinct values.
struct TypedAggregate : Aggregate {
  Type operand_type;
  Type result_type;
  std::size_t memory = 0;
  std::filesystem::path temp_dir;
};

/// The state of one aggregate over some rows. Those inside a row are gathered apart, and merged into its parent's only
/// once the row is known to be written. Memory: the result, and its `DistinctValues`.
class Accumulator {
 public:
  Accumulator();
  Accumulator(Accumulator&& other) noexcept;
  ~Accumulator();

  void clear();
  /// `value` is in plain form, and is passed over if it is null. The rows themselves are counted with any other.
  void add(const TypedAggregate& aggregate, Cell value);
  /// Adds the rows of `later`, which follow those here.
  void merge(const TypedAggregate& aggregate, const Accumulator& later);

  /// In plain form. Sets `fault` instead if there is no right result.
  [[nodiscard]] Cell result(const TypedAggregate& aggregate, Arena& arena, std::optional<Misfit>& fault) const;

  bool is_unknown = false;    ///< a value could not be read, so the result is null
  bool has_new_rows = false;  ///< not all of its rows are from the document that is appended to

 private:
  enum class Fault : std::uint8_t { none, too_many_digits, two_orders };

  void fold(const TypedAggregate& aggregate, Cell value);
  [[nodiscard]] Cell folded(const TypedAggregate& aggregate, Arena& arena, std::optional<Misfit>& fault) const;
  void add_to_sum(const std::optional<Decimal>& number);
  void keep_extreme(const TypedAggregate& aggregate, Cell value);
  [[nodiscard]] Cell text() const { return text_.empty() ? Cell::empty() : Cell::padded(text_.view()); }

  Fault fault_ = Fault::none;
  std::uint64_t count_ = 0;
  Decimal sum_;
  ByteBuffer text_;                           ///< the least or greatest value, or the values joined
  std::unique_ptr<DistinctValues> distinct_;  ///< they are folded only for the result
};

}  // namespace xmlmap
