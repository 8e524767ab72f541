#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/mapping.hpp"

// Values that are names in a namespace, such as that of xsi:type. Build declares only the mapping's prefixes, so a
// table holds such a value with one of those.

namespace xmlmap {

/// The `$format` of such a column.
inline constexpr std::string_view qname_format = "qname";

struct QName {
  std::string_view prefix;
  std::string_view local;
};
/// Outer white space is passed over. Nothing if `text` has another form.
[[nodiscard]] std::optional<QName> parse_qname(std::string_view text);

/// True if flatten respells the values of `field`, which is on `step`.
[[nodiscard]] bool holds_qnames(const Mapping& mapping, const Field& field, const Step& step);

/// The prefix that a table gives a name which a document has as `prefix` in `uri`. It stays if the mapping knows
/// neither of the two. Nothing if the mapping has no prefix for `uri`, and uses this one for another namespace.
[[nodiscard]] std::optional<std::string_view> prefix_in_table(const Namespaces& namespaces, std::string_view prefix,
                                                              std::string_view uri);

}  // namespace xmlmap
