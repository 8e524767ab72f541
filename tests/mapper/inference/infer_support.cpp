#include "tests/mapper/inference/infer_support.hpp"

#include "model/load/yaml.hpp"

namespace xmlmap::test {
namespace {

std::string keys_of(const Yaml& map) {
  std::string text;
  for (const YamlEntry& entry : map.entries) {
    text += (text.empty() ? "" : ", ") + entry.key +
            (entry.value.is_map() ? '{' + keys_of(entry.value) + '}' : ": " + entry.value.text);
  }
  return text;
}

}  // namespace

std::string tree_of(const std::string& yaml) { return keys_of(parse_yaml(yaml, "mapping.yaml").entries.back().value); }

}  // namespace xmlmap::test
