#include "io/validate/fault_text.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include <cctype>

#include "model/schema/schema.hpp"
#include "model/utf8.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t longest_fault_text = 500;

/// What stands between `before` and the next `after`; empty if there is no such place.
std::string between(const std::string& text, std::string_view before, std::string_view after) {
  const std::size_t start = text.find(before);
  if (start == std::string::npos) return "";
  const std::size_t from = start + before.size();
  return text.substr(from, text.find(after, from) - from);
}

SchemaFault::Kind kind_of(int code, TagSide side) {
  using Kind = SchemaFault::Kind;
  if (code >= XML_SCHEMAV_CVC_DATATYPE_VALID_1_2_1 && code <= XML_SCHEMAV_CVC_DATATYPE_VALID_1_2_3) return Kind::value;
  if (code >= XML_SCHEMAV_CVC_FACET_VALID && code <= XML_SCHEMAV_CVC_ENUMERATION_VALID) return Kind::value;
  switch (code) {
    case XML_SCHEMAV_ELEMENT_CONTENT:
      return side == TagSide::start ? Kind::unexpected : Kind::missing;
    case XML_SCHEMAV_CVC_COMPLEX_TYPE_4:
    case XML_SCHEMAV_CVC_TYPE_2:  // an abstract type, for want of xsi:type
      return Kind::missing;
    case XML_SCHEMAV_CVC_AU:
    case XML_SCHEMAV_CVC_ELT_3_1:
    case XML_SCHEMAV_CVC_ELT_3_2_1:
    case XML_SCHEMAV_CVC_ELT_3_2_2:
    case XML_SCHEMAV_CVC_ELT_4_2:
    case XML_SCHEMAV_CVC_ELT_4_3:
    case XML_SCHEMAV_CVC_ELT_5_2_2_2_1:
    case XML_SCHEMAV_CVC_ELT_5_2_2_2_2:
      return Kind::value;
    default:
      return Kind::other;
  }
}

/// libxml2 writes a name as {uri}local. A pattern's {1,3} has no letter after the brace.
std::string without_namespaces(std::string text, const Schema& schema) {
  for (std::size_t open = text.find('{'); open != std::string::npos; open = text.find('{', open + 1)) {
    const std::size_t close = text.find('}', open);
    const bool starts_name = open > 0 && (text[open - 1] == ' ' || text[open - 1] == '\'');
    if (close != std::string::npos && starts_name && std::isalpha(static_cast<unsigned char>(text[open + 1])) != 0) {
      text.erase(open, close + 1 - open);
    }
  }
  if (schema.is_dtd()) boost::replace_all(text, dtd_colon_in_xsd, ":");
  return text;
}

std::string content_fault_text(const std::string& words, const Tag& element, SchemaFault::Kind kind) {
  const std::string expected = between(words, "( ", " )");
  const std::string wanted = (expected.find(',') == std::string::npos ? "" : "one of ") + expected;
  if (kind == SchemaFault::Kind::missing) return expected.empty() ? "a child is missing" : wanted + " is missing";
  if (expected.empty()) return "the schema allows no such element here";
  if (expected == element.local)
    return fmt::format("the schema wants it in another namespace than \"{}\"", element.uri);
  return "the schema expects " + wanted + " here";
}

/// Without libxml2's "[facet 'length']" and full stop, and cut if a value makes it long.
std::string plain_sentence(std::string words) {
  if (words.starts_with("[facet")) words.erase(0, words.find("] ") + 2);
  if (words.ends_with('.')) words.pop_back();
  if (words.size() > 1 && std::islower(static_cast<unsigned char>(words[1])) != 0) {
    words[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(words[0])));
  }
  if (words.size() <= longest_fault_text) return words;
  constexpr std::size_t half = longest_fault_text / 2;
  const std::size_t end_start = whole_characters(words, words.size() - half).size();
  return fmt::format("{}…{}", whole_characters(words, half), words.substr(end_start));
}

}  // namespace

std::string fault_subject(const Tag& element, std::string_view attribute) {
  return fmt::format("{}{}{}{}", element.parent ? element.parent->qualified + '/' : "", element.qualified,
                     attribute.empty() ? "" : "/@", attribute);
}

SchemaFault fault_of(const xmlError& error, const Tag& element, TagSide side, const Schema& schema) {
  SchemaFault fault{.kind = kind_of(error.code, side), .element = &element};
  std::string words = without_namespaces(message_of(error), schema);
  if (const std::size_t colon = words.find("': "); words.starts_with("Element '") && colon != std::string::npos) {
    fault.attribute = between(words.substr(0, colon), "attribute '", "'");
    words.erase(0, colon + 3);
  }
  if (error.code == XML_SCHEMAV_CVC_COMPLEX_TYPE_4) {
    fault.attribute = between(words, "'", "'");
    words = "the schema requires it, but it is missing";
  } else if (error.code == XML_SCHEMAV_ELEMENT_CONTENT) {
    words = content_fault_text(words, element, fault.kind);
  } else if (error.code == XML_SCHEMAV_CVC_ELT_1 && element.parent == nullptr) {
    words = fmt::format("{} declares no such root{}", schema.source, element.uri.empty() ? "" : " in " + element.uri);
  }
  fault.message = fault_subject(element, fault.attribute) + ": " + plain_sentence(std::move(words));
  fault.attribute.erase(0, fault.attribute.find(':') + 1);
  return fault;
}

}  // namespace xmlmap
