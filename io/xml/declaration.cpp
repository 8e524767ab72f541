#include "io/xml/declaration.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include "io/xml/characters.hpp"
#include "model/error.hpp"

namespace xmlmap {
namespace {

std::string_view after_space(std::string_view text) {
  return text.substr(std::ranges::find_if_not(text, is_xml_space) - text.begin());
}

/// Takes ` name="value"` off the front of `rest`, if that is what stands there.
std::optional<std::string_view> take_setting(std::string_view& rest, std::string_view name) {
  std::string_view text = after_space(rest);
  if (text.size() == rest.size() || !text.starts_with(name)) return std::nullopt;
  text = after_space(text.substr(name.size()));
  if (!text.starts_with('=')) return std::nullopt;
  text = after_space(text.substr(1));
  const std::size_t close = text.starts_with('"') || text.starts_with('\'') ? text.find(text[0], 1) : text.npos;
  if (close == text.npos) return std::nullopt;
  rest = text.substr(close + 1);
  return text.substr(1, close - 1);
}

bool is_version(std::string_view text) {
  return text.size() > 2 && text.starts_with("1.") && text.find_first_not_of("0123456789", 2) == text.npos;
}

bool is_encoding_name(std::string_view text) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) || c == '.' || c == '_' || c == '-'; };
  return !text.empty() && std::isalpha(static_cast<unsigned char>(text[0])) && std::ranges::all_of(text, allowed);
}

}  // namespace

bool starts_with_declaration(std::string_view head) {
  return head.size() > 5 && head.starts_with("<?xml") && is_xml_space(head[5]);
}

XmlDeclaration parse_declaration(std::string_view head, const Place& place) {
  if (!starts_with_declaration(head)) return {};
  std::string_view rest = head.substr(5);
  const auto version = take_setting(rest, "version");
  const auto encoding = take_setting(rest, "encoding");
  const auto standalone = take_setting(rest, "standalone");
  rest = after_space(rest);
  if (!version || !is_version(*version) || (encoding && !is_encoding_name(*encoding)) ||
      (standalone && standalone != "yes" && standalone != "no") || !rest.starts_with("?>")) {
    throw Error(ErrorCode::malformed, place, "the XML declaration is not well-formed",
                R"(write it as <?xml version="1.0" encoding="UTF-8"?>)");
  }
  return {head.size() - rest.size() + 2, std::string(encoding.value_or(""))};
}

}  // namespace xmlmap
