#include "model/support/libxml_limits.hpp"

#include <libxml/dict.h>

#include <algorithm>

namespace xmlmap {
namespace {

std::size_t count_quoted_values(std::string_view tag) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = tag.find_first_of("\"'>", at)) != tag.npos && tag[at] != '>'; ++at, ++count) {
    if ((at = tag.find(tag[at], at + 1)) == tag.npos) break;
  }
  return count;
}

}  // namespace

bool LibxmlLimits::allows_attributes_in(std::string_view text) const {
  constexpr std::size_t shortest_attribute = 5;
  for (std::size_t start = text.find('<'); start != text.npos;) {
    const std::size_t next = text.find('<', start + 1);
    const std::string_view tag = text.substr(start + 1, next - start - 1);
    const bool may_have_too_many =
        tag.size() / shortest_attribute > limits_.attributes && tag[0] != '!' && tag[0] != '?';
    if (may_have_too_many && count_quoted_values(tag) > limits_.attributes) return false;
    start = next;
  }
  return true;
}

bool LibxmlLimits::allows_attribute_of(std::string_view element) {
  return ++declared_attributes_[std::string(element)] <= limits_.attributes;
}

bool LibxmlLimits::allows_names_of(const xmlParserCtxt& parser) const {
  // It starts with xml, xmlns and the namespace of the first.
  constexpr int own_names = 3;
  return static_cast<std::size_t>(std::max(xmlDictSize(parser.dict) - own_names, 0)) <= limits_.names;
}

}  // namespace xmlmap
