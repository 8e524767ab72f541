#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/mapping.hpp"
#include "model/xpath/syntax/syntax.hpp"

// XPath as a mapping has it: its prefixes are the mapping's, and its variables the parameters.

namespace xmlmap {

/// Throws a mapping error unless `expression` is XPath whose functions, prefixes and variables are all known.
void check_xpath(const std::string& expression, const Mapping& mapping, const Place& place);

/// For an expression that has passed the check. Its plain element names get `plain_uri`.
[[nodiscard]] xpath::Syntax parse_xpath(std::string_view expression, const Mapping& mapping, const Place& place,
                                        const std::string& plain_uri = {});

/// The same with each prefix as its own namespace, so that `path_as_written` can give its names back.
[[nodiscard]] xpath::Syntax parse_xpath_as_written(std::string_view expression);
/// The namespace that stands for a prefix there, and under `namespaces: as-written`.
[[nodiscard]] std::string_view uri_as_written(std::string_view prefix);
/// For steps that each go down to one name and have no predicate, their text as a mapping's path: `a/p:b/@c`. Empty for
/// any others.
[[nodiscard]] std::string path_as_written(std::span<const xpath::Syntax> steps);

/// The predicates of a mapping's step, as the parts of a step that can be parsed.
[[nodiscard]] inline std::string step_with(std::string_view predicates) { return '*' + std::string(predicates); }

}  // namespace xmlmap
