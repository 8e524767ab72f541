#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/table.hpp"

namespace xmlmap {

struct SqlToken {
  enum class Kind { number, text, word, quoted_name, symbol, end };

  Kind kind = Kind::end;
  std::string text;  ///< without quotes
  std::size_t offset = 0;
  std::string lower;  ///< a word in lower case, or a symbol; else empty
};

/// The last token is an `end`. Throws a mapping error if a quote is not closed.
[[nodiscard]] std::vector<SqlToken> sql_tokens(const ExpressionText& source);

}  // namespace xmlmap
