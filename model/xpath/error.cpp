#include "model/xpath/error.hpp"

#include <fmt/core.h>

namespace xmlmap::xpath {

Error XPathError::at(ErrorCode code, Place place, std::string_view expression) const {
  std::string where;
  if (offset_ && *offset_ > 0) {
    where = *offset_ < expression.size() ? ", at " + in_quotes(expression.substr(*offset_)) : ", at its end";
  }
  return {is_limit() ? ErrorCode::limit : code, std::move(place),
          fmt::format("in the XPath {}{}: {}", in_quotes(expression), where, what()), hint_};
}

}  // namespace xmlmap::xpath
