#include "mapper/language.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <vector>

#include "model/load/keys.hpp"

namespace xmlmap {
namespace {

struct SectionName {
  Section section;
  std::string_view id;
  std::string_view title;
};

constexpr auto section_names = std::to_array<SectionName>({
    {Section::top, "mapping", "At the top"},
    {Section::directive, "node", "In `tree`"},
    {Section::table, "table", "In each of `tables`"},
    {Section::column, "column", "In each of a table's `columns`"},
    {Section::repeat, "repeat", "In a table's `repeat`"},
    {Section::row_work, "work", "In a table's `flatten` and `build`"},
    {Section::join, "join", "In each `join`"},
    {Section::lookup, "lookup", "In each of `lookups`"},
    {Section::text, "text", "In `text`"},
    {Section::xml, "xml", "In `xml`"},
    {Section::embedded, "embedded", "In `embedded`"},
});

std::string json_text(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

std::vector<std::string> words_of(const Key& key) {
  std::vector<std::string> words;
  std::istringstream list{std::string(key.words)};
  for (std::string word; list >> word;) words.push_back(word);
  return words;
}

std::string reference_to(std::string_view id) { return fmt::format(R"({{"$ref": "#/definitions/{}"}})", id); }

std::string one_or_list(const std::string& item) {
  return fmt::format(R"("anyOf": [{0}, {{"type": "array", "items": {0}}}])", item);
}

/// For a key whose value is made of further sections.
std::optional<std::string> nested_schema(const Key& key) {
  const auto is = [](std::string_view id) { return fmt::format(R"("allOf": [{}])", reference_to(id)); };
  const auto named = [](std::string_view id) {
    return fmt::format(R"("type": ["object", "null"], "additionalProperties": {})", reference_to(id));
  };
  if (key.name == "columns") {
    return one_or_list(fmt::format(R"({{"anyOf": [{}, {}]}})", reference_to("scalar"), reference_to("column")));
  }
  if (key.name == "join") return one_or_list(reference_to("join"));
  if (key.kind != Key::Kind::map) return std::nullopt;
  if (key.name == "tree" || key.name == "$sequence" || key.name == "$choice") return is("node");
  if (key.name == "tables") return named("table");
  if (key.name == "lookups") return named("lookup");
  if (key.name == "flatten" || key.name == "build") return is("work");
  if (std::ranges::count(section_names, key.name, &SectionName::id) > 0) return is(key.name);
  return std::nullopt;
}

std::string value_schema(const Key& key) {
  if (std::optional<std::string> nested = nested_schema(key)) return *nested;
  switch (key.kind) {
    case Key::Kind::text:
      return fmt::format(R"("allOf": [{}])", reference_to("scalar"));
    case Key::Kind::flag:
      return R"("type": "boolean")";
    case Key::Kind::number:
      return R"("type": "integer", "minimum": 0)";
    case Key::Kind::word: {
      std::vector<std::string> values;
      for (const std::string& word : words_of(key)) {
        values.push_back(json_text(word));
        if (word == "true" || word == "false" || word.find_first_not_of("0123456789") == std::string::npos) {
          values.push_back(word);
        }
      }
      return fmt::format(R"("enum": [{}])", fmt::join(values, ", "));
    }
    case Key::Kind::texts:
      return one_or_list(reference_to("scalar"));
    case Key::Kind::map:
      return R"("type": ["object", "null"])";
    default:
      return R"("type": ["object", "array", "string", "number", "boolean"])";
  }
}

std::string section_schema(const SectionName& name) {
  std::vector<std::string> properties;
  std::vector<std::string> patterns;
  for (const Key& key : all_keys()) {
    if (key.section != name.section) continue;
    const bool takes_name = key.name == "$sequence" || key.name == "$choice";
    (takes_name ? patterns : properties)
        .push_back(fmt::format(R"({}: {{"description": {}, {}}})",
                               json_text(takes_name ? fmt::format("^\\{} ", key.name) : key.name),
                               json_text(key.description), value_schema(key)));
  }
  if (name.section == Section::directive) {
    patterns.push_back(fmt::format(R"("^[^$]": {{"anyOf": [{}, {}]}})", reference_to("scalar"), reference_to("node")));
  }
  constexpr std::string_view layout = R"(    "{}": {{
      "type": ["object", "null"],
      "additionalProperties": false,
      "patternProperties": {{{}}},
      "properties": {{
        {}
      }}
    }})";
  return fmt::format(layout, name.id, fmt::join(patterns, ", "), fmt::join(properties, ",\n        "));
}

std::string value_in_words(const Key& key) {
  constexpr std::array kinds = {"text", "`true`, `false`", "number", "", "text, or a list", "map",
                                "list", "text or map"};
  if (key.kind != Key::Kind::word) return kinds.at(static_cast<std::size_t>(key.kind));
  return fmt::format("`{}`", fmt::join(words_of(key), "`, `"));
}

}  // namespace

std::string mapping_json_schema() {
  std::vector<std::string> sections;
  std::ranges::transform(section_names, std::back_inserter(sections), section_schema);
  constexpr std::string_view layout = R"({{
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "xmlmap mapping",
  "type": "object",
  "required": ["tree"],
  "allOf": [{}],
  "definitions": {{
    "scalar": {{"type": ["string", "number", "boolean", "null"]}},
{}
  }}
}}
)";
  return fmt::format(layout, reference_to("mapping"), fmt::join(sections, ",\n"));
}

std::string mapping_reference() {
  std::string page =
      "# Keys of a mapping\n\nEvery key that the loader takes; [mapping.md](mapping.md) explains them. "
      "`xmlmap generate keys` writes this page.\n";
  for (const SectionName& name : section_names) {
    page += fmt::format("\n## {}\n\n| Key | Value | Meaning |\n|---|---|---|\n", name.title);
    for (const Key& key : all_keys()) {
      if (key.section == name.section) {
        page += fmt::format("| `{}` | {} | {} |\n", key.name, value_in_words(key), key.description);
      }
    }
  }
  return page;
}

}  // namespace xmlmap
