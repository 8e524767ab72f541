#include "mapper/language.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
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
    {Section::summarize, "summarize", "In `summarize`"},
    {Section::join, "join", "In each `join`"},
    {Section::lookup, "lookup", "In each of `lookups`"},
    {Section::text, "text", "In `text`"},
    {Section::xml, "xml", "In `xml`"},
    {Section::embedded, "embedded", "In `embedded`"},
});

using Json = nlohmann::ordered_json;

Json reference_to(std::string_view id) { return {{"$ref", fmt::format("#/definitions/{}", id)}}; }
Json all_of(std::string_view id) { return {{"allOf", Json::array({reference_to(id)})}}; }
Json scalar_or(std::string_view id) { return {{"anyOf", {reference_to("scalar"), reference_to(id)}}}; }
Json one_or_list(const Json& item) { return {{"anyOf", {item, {{"type", "array"}, {"items", item}}}}}; }
Json any_map() { return {{"type", {"object", "null"}}}; }

Json map_of(const Json& value) {
  Json map = any_map();
  map["additionalProperties"] = value;
  return map;
}

bool takes_name(const Key& key) { return key.name == "$sequence" || key.name == "$choice"; }

Json map_schema(const Key& key) {
  if (key.name == "tree" || takes_name(key)) return all_of("node");
  if (key.name == "tables") return map_of(reference_to("table"));
  if (key.name == "lookups") return map_of(reference_to("lookup"));
  if (key.name == "flatten" || key.name == "build") return all_of("work");
  return std::ranges::count(section_names, key.name, &SectionName::id) > 0 ? all_of(key.name) : any_map();
}

/// An editor reads true and 1 as a boolean and a number, unless they are in quotes.
Json choices_schema(const Key& key) {
  Json values = Json::array();
  for (const std::string& word : key.choices()) {
    values.push_back(word);
    if (Json::accept(word)) values.push_back(Json::parse(word));
  }
  return {{"enum", values}};
}

Json value_schema(const Key& key) {
  switch (key.kind) {
    case Key::Kind::text:
      return all_of("scalar");
    case Key::Kind::flag:
      return {{"type", "boolean"}};
    case Key::Kind::number:
      return {{"type", "integer"}, {"minimum", 0}};
    case Key::Kind::word:
      return choices_schema(key);
    case Key::Kind::texts:
      return one_or_list(reference_to("scalar"));
    case Key::Kind::map:
      return map_schema(key);
    case Key::Kind::entries:
      return one_or_list(key.name == "columns" ? scalar_or("column") : reference_to(key.name));
    default:
      return {{"type", {"object", "array", "string", "number", "boolean"}}};
  }
}

Json section_schema(Section section) {
  Json schema = map_of(false);
  for (const Key& key : all_keys()) {
    if (key.section != section) continue;
    Json& property = takes_name(key) ? schema["patternProperties"][fmt::format("^\\{} ", key.name)]
                                     : schema["properties"][std::string(key.name)];
    property["description"] = key.description;
    property.update(value_schema(key));
  }
  if (section == Section::directive) schema["patternProperties"]["^[^$]"] = scalar_or("node");
  return schema;
}

std::string value_in_words(const Key& key) {
  constexpr std::array kinds = {"text", "`true`, `false`", "number", "", "text, or a list", "map",
                                "list", "text or map"};
  if (key.kind != Key::Kind::word) return kinds.at(static_cast<std::size_t>(key.kind));
  return fmt::format("`{}`", fmt::join(key.choices(), "`, `"));
}

}  // namespace

std::string mapping_json_schema() {
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"},
                 {"title", "xmlmap mapping"},
                 {"type", "object"},
                 {"required", {"tree"}}};
  schema.update(all_of("mapping"));
  Json& definitions = schema["definitions"];
  definitions["scalar"]["type"] = {"string", "number", "boolean", "null"};
  for (const SectionName& name : section_names) definitions[std::string(name.id)] = section_schema(name.section);
  return schema.dump(2) + '\n';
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
