#pragma once

#include <compare>

#include "model/value/cell.hpp"
#include "model/value/type.hpp"

namespace xmlmap {

/// Says which of two values of a column is the later version. One thread.
class VersionComparer {
 public:
  explicit VersionComparer(const Type& type) : type_(type) {}

  /// Numbers and moments compare by value, and so does text if both are such; a time with no offset counts as UTC.
  /// Any value is later than a stored null. Other text is unordered unless it is equal, and so is an incoming null.
  [[nodiscard]] std::partial_ordering compare(Cell incoming, Cell stored);

 private:
  [[nodiscard]] std::partial_ordering compare_as(TypeKind kind, Cell incoming, Cell stored);

  Type type_;
  Arena arena_;
};

}  // namespace xmlmap
