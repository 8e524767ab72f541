#pragma once

#include <string_view>
#include <vector>

namespace xmlmap {

struct XPathToken {
  enum class Kind {
    name_test,  ///< `name`, `p:name`, `*`, `p:*`
    axis,       ///< a name before `::`, or `@`
    function,   ///< a name before `(`, node types such as `text` included
    variable,   ///< the name after `$`
    literal,
    number,
    operation,    ///< `and`, `or`, `div`, `mod`, comparisons, arithmetic and `|`
    punctuation,  ///< `/`, `//`, `.`, `..`, `::`, `,` and brackets
  };
  Kind kind = Kind::punctuation;
  std::string_view text;  ///< a view of the expression

  [[nodiscard]] bool is(std::string_view mark) const { return kind == Kind::punctuation && text == mark; }
};

/// Splits an XPath 1.0 expression, which need not be a correct one.
[[nodiscard]] std::vector<XPathToken> xpath_tokens(std::string_view expression);

}  // namespace xmlmap
