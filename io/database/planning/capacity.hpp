#pragma once

#include <optional>

#include "io/database/planning/target.hpp"

namespace xmlmap {

/// The values that a column of an existing table is sure to give back, going by its declared type. This only saves
/// time: about any other value the database itself is asked, so a type that is not known here is never refused for
/// that. Immutable; threads share it.
class ColumnCapacity {
 public:
  ColumnCapacity(Product product, const Type& type, const TargetColumn& column);

  [[nodiscard]] bool holds_all() const { return holds_all_; }
  /// `cell` is not null. False means that it is not known.
  [[nodiscard]] bool surely_holds(Cell cell) const;

 private:
  struct Numbers {
    std::size_t whole_digits = 0;
    std::size_t places = 0;
    std::size_t digits = SIZE_MAX;
    bool has_sign = true;
  };
  struct Declaration;

  void learn_sqlite(const Declaration& declared);
  void learn_server_text(const Declaration& declared);
  void learn_server_number(const Declaration& declared);
  [[nodiscard]] bool holds_text(std::string_view text) const;
  [[nodiscard]] bool holds_number(Cell cell, const Numbers& numbers) const;
  [[nodiscard]] bool holds_moment(std::string_view text) const;

  Product product_;
  Type type_;
  const TargetColumn& column_;
  bool holds_all_ = false;
  bool holds_finite_doubles_ = false;
  bool holds_uuids_ = false;
  std::optional<std::size_t> text_bytes_;
  bool is_padded_ = false;
  bool is_unicode_ = true;
  std::optional<Numbers> numbers_;
  std::optional<TypeKind> moments_;
};

}  // namespace xmlmap
