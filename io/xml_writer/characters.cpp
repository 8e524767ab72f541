#include "io/xml/characters.hpp"

#include <fmt/core.h>

#include "io/encoding.hpp"
#include "io/xml_writer/escape.hpp"

namespace xmlmap {
namespace {

std::string forbidden_character(unsigned code) { return fmt::format("XML cannot hold the character U+{:04X}", code); }

bool is_forbidden_control(unsigned char byte) { return byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r'; }

}  // namespace

void append_cdata(ByteBuffer& out, std::string_view text) {
  out.append("<![CDATA[");
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r') {
      out.append("]]>&#13;<![CDATA[");
      continue;
    }
    if (text[at] == '>' && text.substr(0, at).ends_with("]]")) out.append("]]><![CDATA[");
    out.append(text[at]);
  }
  out.append("]]>");
}

std::optional<std::string> why_not_xml_text(std::string_view text) {
  unsigned char all_bits = 0;
  for (const unsigned char byte : text) {
    if (is_forbidden_control(byte)) return forbidden_character(byte);
    all_bits |= byte;
  }
  if (all_bits < 0x80) return std::nullopt;
  if (find_invalid_utf8(text)) return "the text is not UTF-8";
  if (text.find("\uFFFE") != std::string_view::npos) return forbidden_character(0xFFFE);
  if (text.find("\uFFFF") != std::string_view::npos) return forbidden_character(0xFFFF);
  return std::nullopt;
}

bool is_local_name(std::string_view name) {
  return !why_not_xml_text(name) && !name.empty() && leading_name(name) == name &&
         name.find(':') == std::string_view::npos;
}

}  // namespace xmlmap
