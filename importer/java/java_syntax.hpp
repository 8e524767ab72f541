#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace xmlmap::importing {

/// A Java expression, as far as jobs use the language.
struct Java {
  enum class Kind {
    text,  ///< a string, with its escapes undone
    character,
    number,
    name,       ///< with its dots: `row1.price`, `null`
    node,       ///< what stands in the brackets of `[row1.doc:/a/b]`, without spaces
    call,       ///< of the method `text` on the first operand, which may name a class
    creation,   ///< `new text(…)`
    cast,       ///< to the type `text`
    operation,  ///< the operator `text` on one operand, on two, or for `?` on three
  };

  Kind kind = Kind::name;
  std::string text;
  std::vector<Java> operands;
};

/// These throw `Untranslatable`.
[[nodiscard]] Java parse_java(std::string_view source);
/// The text of a literal, or of strings that are joined with `+`.
[[nodiscard]] std::string java_constant(std::string_view source);
/// The same for each of a list with commas.
[[nodiscard]] std::vector<std::string> java_constants(std::string_view source);

}  // namespace xmlmap::importing
