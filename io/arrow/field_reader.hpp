#pragma once

#include <cstdint>
#include <optional>

#include "io/arrow/abi.hpp"
#include "io/database/connection.hpp"

namespace xmlmap {

/// Spells the values of one Arrow field, as near to their plain form as they allow. Immutable; threads share it.
class FieldReader {
 public:
  /// Nothing for a type that does not hold single values. `wanted` decides whether a timestamp at midnight is a date.
  [[nodiscard]] static std::optional<FieldReader> of(const ArrowSchema& field, TypeKind wanted);

  [[nodiscard]] Cell read(const ArrowArray& array, std::int64_t row, Arena& arena) const;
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
  [[nodiscard]] Cell spell_decimal(const char* bytes, Arena& arena) const;
  [[nodiscard]] Cell spell_moment(std::int64_t ticks, Arena& arena) const;

  StoredColumn stored_;
  Layout layout_;
  std::optional<Layout> dictionary_index_;
  TypeKind wanted_ = TypeKind::text;
  bool trims_zeros_ = false;
  std::int64_t ticks_per_second_ = 0;  ///< 0 if it counts days
};

}  // namespace xmlmap
