#pragma once

#include <cstdint>

#include "model/error.hpp"
#include "model/limits.hpp"

// The errors for an input past one of its limits.

namespace xmlmap {

[[nodiscard]] Error too_deep(const Limits& limits, Place place);
[[nodiscard]] Error too_many_attributes(const Limits& limits, Place place);
[[nodiscard]] Error too_long(const Limits& limits, Place place);
[[nodiscard]] Error too_much_expansion(const Limits& limits, Place place);
[[nodiscard]] Error too_many_names(const Limits& limits, Place place);
[[nodiscard]] Error too_many_tables(const Limits& limits, Place place);
[[nodiscard]] Error too_many_columns(const Limits& limits, Place place);
[[nodiscard]] Error too_many_aliases(const Limits& limits, Place place);
[[nodiscard]] Error mapping_too_deep(const Limits& limits, Place place);

/// Counts what entities and defaults add to a document.
class Expansion {
 public:
  /// False once that is past `Limits::entity_expansion` for a document of which `read` bytes are read.
  [[nodiscard]] bool add(std::size_t bytes, std::uint64_t read, const Limits& limits) {
    constexpr std::uint64_t always_allowed = 10'000'000;
    added_ += bytes;
    return added_ <= always_allowed || added_ / (read + 1) < limits.entity_expansion;
  }
  [[nodiscard]] std::uint64_t added() const { return added_; }

 private:
  std::uint64_t added_ = 0;
};

}  // namespace xmlmap
