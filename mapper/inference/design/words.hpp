#pragma once

#include <string>
#include <string_view>

#include "mapper/inference/survey/values.hpp"

namespace xmlmap::inference {

/// "XMLHttpRequest-ID" is xml_http_request_id. Latin letters lose their accents. Never empty.
[[nodiscard]] std::string snake_case(std::string_view name);

/// `outer` and `inner` as one name, without saying twice what the one ends in and the other starts with.
[[nodiscard]] std::string joined(const std::string& outer, const std::string& inner);

/// At most `size` bytes: the longest words are cut first.
[[nodiscard]] std::string abbreviated(const std::string& name, std::size_t size);

/// True if a common database would want it in quotes, or Windows would refuse it as a file's name.
[[nodiscard]] bool is_reserved(std::string_view name);

/// True for such as id and name, which anything may have.
[[nodiscard]] bool is_vague(std::string_view name);

/// The type for the values of an element or attribute `name` of the element `owner`. An identifier is text, since the
/// next one may start with a zero, and the next price may have decimal places.
[[nodiscard]] TypeKind column_kind(const Values& values, std::string_view name, std::string_view owner);

}  // namespace xmlmap::inference
