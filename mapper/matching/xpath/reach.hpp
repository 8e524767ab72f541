#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/xpath/syntax/syntax.hpp"

namespace xmlmap::flattening {

/// A number of levels up from an element that stands for the document, however deep the element is.
inline constexpr std::size_t whole_document = SIZE_MAX;

/// A path that starts at the root or at an ancestor of the context element, and then only goes down. Such as
/// `/orders/header` or `../note`, it can be answered from a projection of the document.
struct OuterPath {
  std::size_t levels_up = 0;
  /// Local names, down to the element whose whole content it may need; the last may be an attribute's, as `@name`.
  std::vector<std::string> names;
  bool skips_levels = false;  ///< a `//` stands before the names
};

/// What an expression needs of a document. It errs on the side of needing more.
struct Reach {
  /// How far above its context element it can look, but for `outer_paths`; none if it looks at no node.
  std::optional<std::size_t> levels_up;
  std::vector<OuterPath> outer_paths;
  bool uses_position = false;
  bool uses_last = false;
};

/// The start of each outer path in `syntax` becomes the variable that `ancestor_variable` names.
[[nodiscard]] Reach separate_outer_paths(xpath::Syntax& syntax);
/// Counts what outer paths reach, too.
[[nodiscard]] Reach reach_of(xpath::Syntax syntax);

/// True if the expression, as a predicate, may stand for a position.
[[nodiscard]] bool may_be_number(const xpath::Syntax& syntax);

[[nodiscard]] xpath::ExpandedName ancestor_variable(std::size_t levels_up);
/// Nothing for any other variable.
[[nodiscard]] std::optional<std::size_t> levels_up_of(const xpath::ExpandedName& variable);

}  // namespace xmlmap::flattening
