#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/inference/survey/values.hpp"

namespace xmlmap::inference {

/// `words` has a space before and after each.
[[nodiscard]] bool is_listed(std::string_view words, std::string_view word);

/// "XMLHttpRequest-ID" is xml_http_request_id. Latin letters lose their accents. Never empty.
[[nodiscard]] std::string snake_case(std::string_view name);

/// The words of a name in snake case.
[[nodiscard]] std::vector<std::string> words_of(const std::string& name);
[[nodiscard]] std::string name_of(std::span<const std::string> words);
/// What all of `names` end in, or else start with, apart from numbers: "date" for start_date and end_date2.
[[nodiscard]] std::string shared_words(const std::vector<std::string>& names);

/// `outer` and `inner` as one name, without saying twice what the one ends in and the other starts with.
[[nodiscard]] std::string joined(const std::string& outer, const std::string& inner);

/// At most `size` bytes: the longest words are cut first.
[[nodiscard]] std::string abbreviated(const std::string& name, std::size_t size);

/// True if a common database would want it in quotes, or Windows would refuse it as a file's name.
[[nodiscard]] bool is_reserved(std::string_view name);

/// True for such as id, name and type_code, which anything may have.
[[nodiscard]] bool is_vague(std::string_view name);

/// The type for the values of an element or attribute `name` of the element `owner`. An identifier is text, since the
/// next one may start with a zero, and the next price may have decimal places.
[[nodiscard]] TypeKind column_kind(const Values& values, std::string_view name, std::string_view owner);

}  // namespace xmlmap::inference
