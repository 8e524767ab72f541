#include "model/qname.hpp"

#include <algorithm>

namespace xmlmap {

std::optional<QName> parse_qname(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  text = text.substr(0, text.find_last_not_of(blanks) + 1);
  const std::size_t colon = text.find(':');
  const QName name{.prefix = text.substr(0, colon == text.npos ? 0 : colon), .local = text.substr(colon + 1)};
  if (colon == 0 || name.local.empty() || name.local.find_first_of(":/ \t\r\n") != text.npos) return std::nullopt;
  return name;
}

bool holds_qnames(const Mapping& mapping, const Field& field, const Step& step) {
  if (field.role != Field::Role::value || mapping.namespaces.ignore || mapping.namespaces.bindings.empty())
    return false;
  const bool is_xsi_type = step.kind == Step::Kind::attribute && step.names.size() == 1 &&
                           step.names[0].local == "type" && step.names[0].uri == xsi_namespace;
  return is_xsi_type || field.format == qname_format;
}

std::optional<std::string_view> prefix_in_table(const Namespaces& namespaces, std::string_view prefix,
                                                std::string_view uri) {
  const std::vector<Namespaces::Binding>& bindings = namespaces.bindings;
  if (!uri.empty()) uri = namespaces.first_listed(uri);
  const auto same_prefix = std::ranges::find(bindings, prefix, &Namespaces::Binding::prefix);
  if (uri.empty() || (same_prefix != bindings.end() && same_prefix->uri == uri)) return prefix;
  const auto same_uri = std::ranges::find(bindings, uri, &Namespaces::Binding::uri);
  if (same_uri != bindings.end()) return same_uri->prefix;
  return same_prefix == bindings.end() ? std::optional(prefix) : std::nullopt;
}

}  // namespace xmlmap
