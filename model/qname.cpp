#include "model/qname.hpp"

#include <algorithm>

namespace xmlmap {

std::optional<QName> parse_qname(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  const std::size_t colon = text.find(':');
  const QName name{.prefix = text.substr(0, colon == text.npos ? 0 : colon), .local = text.substr(colon + 1)};
  const auto ends_name = [&](char c) { return c == ':' || c == '/' || is_blank(c); };
  if (colon == 0 || name.local.empty() || std::ranges::any_of(name.local, ends_name)) return std::nullopt;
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
