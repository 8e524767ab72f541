#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "model/error.hpp"

namespace xmlmap::xpath {

/// An expression that is wrong in itself, or that fails on a document. `what()` is the cause alone, since only the
/// caller knows the file and line.
class XPathError : public std::runtime_error {
 public:
  /// `code` is a string literal.
  XPathError(std::string_view code, const std::string& cause, std::string hint = {},
             std::optional<std::size_t> offset = {})
      : std::runtime_error(cause), code_(code), hint_(std::move(hint)), offset_(offset) {}

  /// The standard's name for it, such as XPST0003 or FORG0001.
  [[nodiscard]] std::string_view code() const { return code_; }
  /// True if the expression went past one of the limits in `model/xpath/limits.hpp`.
  [[nodiscard]] bool is_limit() const { return code_ == "XPDY0130"; }
  /// The cure; it may be empty.
  [[nodiscard]] const std::string& hint() const { return hint_; }
  /// In bytes from the start of the expression. Errors of parsing and compiling have one.
  [[nodiscard]] std::optional<std::size_t> offset() const { return offset_; }

  /// The same as an error of the product, whose cause quotes `expression` from where it is wrong.
  [[nodiscard]] Error at(ErrorCode code, Place place, std::string_view expression) const;

 private:
  std::string_view code_;
  std::string hint_;
  std::optional<std::size_t> offset_;
};

}  // namespace xmlmap::xpath
