#include "fuzz/xml_mutation.hpp"

#include <random>
#include <string_view>
#include <vector>

namespace xmlmap::fuzz {
namespace {

struct Stretch {
  std::size_t start = 0;
  std::size_t size = 0;
};

/// Where things are, by a look that is quick and often enough right.
struct Landmarks {
  std::vector<Stretch> elements;
  std::vector<Stretch> attributes;
  std::vector<Stretch> values;  ///< of attributes, and of elements with no children

  explicit Landmarks(std::string_view xml) {
    std::vector<std::size_t> open;
    for (std::size_t start = 0, end = 0;
         (start = xml.find('<', end)) != xml.npos && (end = xml.find('>', start)) != xml.npos;) {
      const std::string_view tag = xml.substr(start, end + 1 - start);
      if (tag[1] == '?' || tag[1] == '!') continue;
      if (tag[1] != '/') open.push_back(start);
      note_attributes(tag, start);
      if (tag[1] != '/' && !tag.ends_with("/>")) {
        const std::size_t next = xml.find('<', end);
        if (next != xml.npos && xml.substr(next).starts_with("</")) values.push_back({end + 1, next - end - 1});
      } else if (!open.empty()) {
        elements.push_back({open.back(), end + 1 - open.back()});
        open.pop_back();
      }
    }
  }

  void note_attributes(std::string_view tag, std::size_t offset) {
    for (std::size_t start = tag.find(' '), quote = 0; (quote = tag.find_first_of("'\"", start)) != tag.npos;) {
      const std::size_t end = tag.find(tag[quote], quote + 1);
      if (end == tag.npos) return;
      attributes.push_back({offset + start, end + 1 - start});
      values.push_back({offset + quote + 1, end - quote - 1});
      start = end + 1;
    }
  }
};

std::string as_xml_value(const std::string& value) {
  std::string escaped;
  for (const char byte : value) {
    if (byte == '"' || byte == '\'' || byte == '<' || byte == '>') {
      escaped += "&#" + std::to_string(byte) + ';';
    } else if (byte >= ' ') {
      escaped += byte;
    }
  }
  return escaped;
}

}  // namespace

std::string mutated_xml(std::string xml, unsigned seed, ByteMutation mutated) {
  std::mt19937 random(seed);
  const Landmarks found(xml);
  const unsigned way = random() % 10;
  const std::vector<Stretch>& all = way < 3 ? found.elements : way < 5 ? found.attributes : found.values;
  if (all.empty()) return "";
  const Stretch place = all[random() % all.size()];
  const Stretch other = all[random() % all.size()];
  const std::string copy = xml.substr(other.start, other.size);
  if (way == 0 || way == 3) return xml.erase(place.start, place.size);
  if (way == 1 || way == 4) return xml.insert(place.start, copy);
  return xml.replace(place.start, place.size,
                     way < 7 ? copy : as_xml_value(mutated(xml.substr(place.start, place.size))));
}

}  // namespace xmlmap::fuzz
