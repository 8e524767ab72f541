#pragma once

#include <cstdint>
#include <optional>

#include "io/arrow/abi.hpp"
#include "io/database/connection.hpp"
#include "model/value/convert.hpp"

namespace xmlmap {

/// Spells the values of one Arrow field, as near to their plain form as they allow. Immutable; threads share it.
class FieldReader {
 public:
  /// Why `of` gives nothing, to follow "the column NAME".
  [[nodiscard]] static Misfit refusal(const ArrowSchema& field, TypeKind wanted);
  /// Nothing for a type whose values it cannot tell. `wanted` decides whether a timestamp at midnight is a date.
  [[nodiscard]] static std::optional<FieldReader> of(const ArrowSchema& field, TypeKind wanted);

  [[nodiscard]] Cell read(const ArrowArray& array, std::int64_t row, Arena& arena) const;
  /// True for a float that stands for a whole number or an identifier, and is too large to have kept every digit.
  [[nodiscard]] bool may_be_rounded(Cell value) const;
  [[nodiscard]] const StoredColumn& stored() const { return stored_; }

 private:
  struct Layout {
    enum class Kind { null, bits, signed_number, unsigned_number, floating, offsets, views, fixed_bytes };
    Kind kind = Kind::null;
    std::size_t bytes = 0;
  };

  bool set_format(std::string_view format);
  bool set_decimal(std::string_view numbers);
  bool set_temporal(std::string_view format);
  [[nodiscard]] Cell read_value(const ArrowArray& array, std::int64_t index, Arena& arena) const;
  [[nodiscard]] Cell spell_bytes(std::string_view bytes, Arena& arena) const;
  [[nodiscard]] Cell spell_decimal(const char* bytes, Arena& arena) const;
  [[nodiscard]] Cell spell_moment(std::int64_t ticks, Arena& arena) const;

  StoredColumn stored_;
  Layout layout_;
  std::optional<Layout> dictionary_index_;
  TypeKind wanted_ = TypeKind::text;
  bool trims_zeros_ = false;
  std::optional<int> offset_ = 0;  ///< of a timestamp's zone, in minutes; unset for a place's zone, whose offset varies
  std::int64_t ticks_per_second_ = 0;  ///< 0 if it counts days
};

}  // namespace xmlmap
