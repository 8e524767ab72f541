#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/value/convert.hpp"

namespace xmlmap::inference {

/// What the values at one path have in common.
struct Values {
  static constexpr std::size_t longest_example = 1000;

  std::optional<TypeKind> kind;     ///< one that keeps the spelling of each; unset before the first
  std::string example;              ///< the start of the first that is not blank
  bool has_rebound_prefix = false;  ///< one is a QName whose prefix first stood for another namespace
  bool has_large = false;           ///< one fills an example, and so is too large to copy into other rows
  /// No value shorter than this can change anything. It is 0 until the kind and the example are settled.
  std::size_t telling_size = 0;

  [[nodiscard]] bool is_settled() const { return telling_size > 0; }
  void merge(const Values& other);
};

/// Finds whether a text that comes in pieces is base64 as build writes it: on one line, and with no stray bits.
class Base64Check {
 public:
  void add(std::string_view piece);
  [[nodiscard]] bool holds() const;

 private:
  std::size_t size_ = 0;
  std::size_t fillers_ = 0;  ///< the = signs at its end
  char last_digit_ = 'A';
  bool has_fault_ = false;
};

/// Narrows `Values` by one value after another. One thread.
class TypeDetector {
 public:
  /// `text` must be padded like a cell.
  void note(Values& values, std::string_view text) {
    if (text.size() >= values.telling_size && !(values.kind && keeps_spelling(*values.kind, text)))
      reconsider(values, text);
  }

 private:
  bool keeps_spelling(TypeKind kind, std::string_view text);
  void reconsider(Values& values, std::string_view text);

  ValueReader integer_{{TypeKind::integer}};
  ValueReader decimal_{{TypeKind::decimal}};
  ValueReader boolean_{{TypeKind::boolean}};
  ValueReader date_{{TypeKind::date}};
  ValueReader time_{{TypeKind::time}};
  ValueReader datetime_{{TypeKind::datetime}};
  Arena respelt_;
};

}  // namespace xmlmap::inference
