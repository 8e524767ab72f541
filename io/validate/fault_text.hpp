#pragma once

#include "io/validate/validator.hpp"
#include "model/libxml.hpp"

namespace xmlmap {

/// A validity error of libxml2's in our terms. It came at the start or at the end of `element`.
enum class TagSide { start, end };
[[nodiscard]] SchemaFault fault_of(const xmlError& error, const Tag& element, TagSide side, const Schema& schema);

/// "Amt" or "Amt/@Ccy" with the parent's name before it, as a message starts.
[[nodiscard]] std::string fault_subject(const Tag& element, std::string_view attribute);

}  // namespace xmlmap
