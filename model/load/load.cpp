#include "model/load/load.hpp"

#include <fmt/core.h>

#include <ctime>
#include <fstream>
#include <numeric>
#include <utility>

#include "model/load/control_records.hpp"
#include "model/load/draft.hpp"
#include "model/load/mapping_files.hpp"
#include "model/load/namespaces.hpp"
#include "model/load/tables.hpp"
#include "model/load/text_keys.hpp"
#include "model/load/unfinished.hpp"
#include "model/schema/apply.hpp"
#include "model/support/nearest.hpp"
#include "model/value/moment.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t widest_indent = 16;

std::string present_time() {
  Moment moment{.offset = 0, .zulu = true};
  Arena arena;
  static_cast<void>(moment.set_seconds(std::time(nullptr)));
  return std::string(moment.write(TypeKind::datetime, arena).text());
}

void read_parameters(const Yaml* map, const MappingOverrides& overrides, Mapping& mapping) {
  mapping.parameters["now"] = present_time();
  for (const YamlEntry& entry : map ? std::span(map->entries) : std::span<const YamlEntry>()) {
    check_name(entry.key, "parameter", entry.place);
    const bool has_value = entry.value.kind != Yaml::Kind::nothing;
    mapping.parameters[entry.key] = has_value ? std::optional(scalar_of(entry, "a text")) : std::nullopt;
  }
  for (const auto& [name, value] : overrides.parameters) {
    if (!mapping.parameters.contains(name)) {
      std::vector<std::string> names;
      for (const auto& parameter : mapping.parameters) names.push_back(parameter.first);
      throw Error(ErrorCode::usage, {mapping.source}, "there is no parameter " + in_quotes(name),
                  suggestion(name, names));
    }
    mapping.parameters[name] = value;
  }
}

XmlFormat read_xml_format(const Yaml& map) {
  const Keys keys(Section::xml, map);
  XmlFormat format;
  format.indent = keys.number("indent").value_or(format.indent);
  if (format.indent > widest_indent) {
    fail_at(keys.place("indent"), fmt::format("indent can be {} at most", widest_indent));
  }
  format.encoding = keys.text("encoding").value_or(format.encoding);
  format.declaration = keys.flag("declaration").value_or(format.declaration);
  format.standalone = keys.flag("standalone");
  if (format.standalone && !format.declaration) {
    fail_at(keys.place("standalone"), "standalone is part of the declaration", "remove `declaration: false`");
  }
  format.newline = read_newline(keys, format.newline);
  format.two_tags = keys.word<bool>("empty-elements").value_or(false);
  format.prefixes = keys.flag("prefixes").value_or(true);
  format.doctype = keys.text("doctype").value_or("");
  format.stylesheet = keys.text("stylesheet").value_or("");
  format.cdata_marks = keys.flag("cdata-marks").value_or(false);
  return format;
}

/// Puts the parameters' values in place of {NAME}. Other braces stay.
std::string with_parameters(std::string_view text, const Mapping& mapping, Lookup& lookup) {
  std::string filled;
  while (!text.empty()) {
    const std::size_t end = text.starts_with('{') ? text.find('}') : std::string_view::npos;
    const auto parameter =
        end == std::string_view::npos ? mapping.parameters.end() : mapping.parameters.find(text.substr(1, end - 1));
    const std::string_view taken = text.substr(0, parameter == mapping.parameters.end() ? 1 : end + 1);
    if (taken.size() > 1 && !parameter->second) lookup.unset_parameters.push_back(parameter->first);
    filled += taken.size() > 1 ? parameter->second.value_or(std::string(taken)) : taken;
    text.remove_prefix(taken.size());
  }
  return filled;
}

Lookup read_lookup(const YamlEntry& entry, const std::filesystem::path& folder, const Mapping& mapping) {
  check_name(entry.key, "lookup", entry.place);
  const Keys keys(Section::lookup, entry.value);
  if (keys.text("file").has_value() == keys.text("database").has_value()) {
    fail_at(entry.place, "a lookup needs either a file or a database",
            "{file: F.csv}, {file: F.xml, mapping: M.yaml} or {database: URL, query: SQL}");
  }
  for (const auto& [key, needed] : {std::pair{"mapping", "file"},
                                    {"text", "file"},
                                    {"table", "mapping"},
                                    {"compute", "summarize"},
                                    {"query", "database"},
                                    {"database", "query"}}) {
    if (keys.find(key) && !keys.find(needed)) {
      fail_at(keys.place(key), fmt::format("{} needs {} beside it", key, needed));
    }
  }
  Lookup lookup{.name = entry.key,
                .place = entry.place,
                .table = keys.text("table").value_or(""),
                .query = keys.text("query").value_or("")};
  if (const auto file = keys.text("file")) lookup.file = located(with_parameters(*file, mapping, lookup), folder);
  if (lower_case(lookup.file.extension().string()) == ".xml" && !keys.find("mapping")) {
    fail_at(entry.place, "a lookup in an XML file needs a mapping",
            "add mapping: FILE.yaml; xmlmap infer can write one");
  }
  if (const auto file = keys.text("mapping")) lookup.mapping = located(*file, folder);
  if (const auto database = keys.text("database")) {
    lookup.database = located(with_parameters(*database, mapping, lookup), folder);
  }
  if (const Yaml* text = keys.find("text")) lookup.text = read_text_format(*text, {});
  return lookup;
}

Embedded read_embedded(const Yaml& map, Mapping& mapping) {
  const Keys keys(Section::embedded, map);
  Embedded embedded{.column = keys.text("column").value_or(""), .separator = keys.text("separator").value_or("")};
  if (embedded.column.empty() == embedded.separator.empty()) {
    fail_at(map.place, "embedded needs either a column or a separator");
  }
  for (const Yaml& name : keys.items("keep")) {
    if (embedded.column.empty()) fail_at(name.place, "keep needs column beside it");
    const TypedName kept = parse_typed_name(name.text, name.place);
    if (lower_case(kept.name) == lower_case(embedded.column)) {
      fail_at(name.place, kept.name + " holds the documents, so it cannot be kept too");
    }
    embedded.keep.push_back(mapping.fields.size());
    mapping.fields.push_back(
        {.name = kept.name, .type = kept.type.value_or(Type{}), .role = Field::Role::kept, .place = name.place});
  }
  mapping.scopes[document_scope].fields = embedded.keep;
  return embedded;
}

/// Finds clashes among the columns now, and not only when a run asks for a table.
void check_shapes(const Mapping& mapping) {
  std::vector<TableId> tables(mapping.tables.size());
  std::iota(tables.begin(), tables.end(), 0);
  std::erase_if(tables, [&](TableId table) { return !mapping.tables[table].output; });
  static_cast<void>(
      table_shapes(mapping, tables, Direction::flatten, mapping.has_record_codes() ? Medium::records : Medium::files));
}

void read_settings(const Keys& top, const std::filesystem::path& folder, const MappingOverrides& overrides, Stage stage,
                   Mapping& mapping) {
  read_parameters(top.find("params"), overrides, mapping);
  if (const Yaml* value = top.find("namespaces")) mapping.namespaces = read_namespaces(*value);
  if (const Yaml* value = top.find("text")) mapping.text = read_text_format(*value, {});
  if (const Yaml* value = top.find("xml")) mapping.xml = read_xml_format(*value);
  if (const Yaml* value = top.find("embedded")) mapping.embedded = read_embedded(*value, mapping);
  mapping.repair = top.word<Repair>("repair").value_or(mapping.repair);
  if (const Yaml* value = top.find("lookups")) {
    for (const YamlEntry& entry : value->entries) {
      if (!is_summary_lookup(entry)) mapping.lookups.push_back(read_lookup(entry, folder, mapping));
    }
  }
  for (const Yaml& file : top.items("schema")) mapping.schema_files.push_back(located(file.text, folder));
  if (!overrides.schema_files.empty()) mapping.schema_files = overrides.schema_files;
  if (stage == Stage::finished && !overrides.as_written) prefer_version_of_schema(mapping);
  for (const Yaml& file : top.items("rules")) mapping.rules.files.push_back(located(file.text, folder));
  mapping.rules.phase = top.text("phase").value_or("");
  if (!overrides.rules.files.empty()) mapping.rules = overrides.rules;
  if (!overrides.rules.phase.empty()) mapping.rules.phase = overrides.rules.phase;
}

void read_mapping(const std::filesystem::path& folder, const MappingOverrides& overrides, Stage stage,
                  Mapping& mapping) {
  if (mapping.yaml.starts_with('<')) {
    fail_at({mapping.source, 1}, "this is XML, but a mapping is YAML",
            "xmlmap infer makes a mapping from a sample or a schema");
  }
  const Yaml root = parse_yaml(mapping.yaml, mapping.source, mapping.limits);
  const Keys top(Section::top, root);
  mapping.scopes.push_back({.place = top.place("tree")});
  read_settings(top, folder, overrides, stage, mapping);

  if (stage == Stage::unfinished && !top.find("tree")) return;
  const std::unique_ptr<Draft> draft = draft_tree(top.required("tree"), mapping);
  read_tree(*draft, mapping, stage);
  link_keys(*draft, mapping);
  read_tables(top, *draft, mapping);
  finish_text_layouts(mapping, overrides);
  check_shapes(mapping);
  read_control_records(top, overrides, mapping);
}

/// Text that was pasted from a page brings these, and they look like any other space.
bool has_no_break_space(std::string_view text, std::uint64_t line) {
  for (; line > 1; --line) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  return text.substr(0, text.find('\n')).find("\u00A0") != std::string_view::npos;
}

Mapping parse_text(std::string yaml, const std::filesystem::path& file, const MappingOverrides& overrides,
                   Stage stage) {
  Mapping mapping{.source = file.string(), .yaml = std::move(yaml), .limits = overrides.limits};
  try {
    read_mapping(file.parent_path(), overrides, stage, mapping);
  } catch (const Error& error) {
    const Place& place = error.place();
    if (error.code() == ErrorCode::limit) throw;
    if (place.source != mapping.source || place.line == 0 || !has_no_break_space(mapping.yaml, place.line)) throw;
    fail_at(place, error.cause(), "this line has a no-break space (U+00A0); type a plain space instead");
  }
  return mapping;
}

}  // namespace

Mapping parse_mapping(std::string yaml, const std::filesystem::path& file, const MappingOverrides& overrides) {
  Mapping mapping = parse_text(std::move(yaml), file, overrides, Stage::finished);
  if (!overrides.as_written) apply_schema(mapping);
  return mapping;
}

Mapping parse_unfinished_mapping(std::string yaml, const std::filesystem::path& file) {
  return parse_text(std::move(yaml), file, {}, Stage::unfinished);
}

Mapping load_mapping(const std::filesystem::path& file, const MappingOverrides& overrides) {
  std::ifstream stream(file, std::ios::binary);
  std::string yaml;
  std::string piece(std::size_t{1} << 16, '\0');
  while (stream && yaml.size() <= longest_mapping) {
    stream.read(piece.data(), static_cast<std::streamsize>(piece.size()));
    yaml.append(piece, 0, stream.gcount());
  }
  if (yaml.size() > longest_mapping) {
    fail_at({file.string()}, fmt::format("a mapping can have {} MB at most", longest_mapping >> 20));
  }
  if (!stream.eof()) fail_at({file.string()}, system_error({}, "cannot read the mapping").cause());
  return parse_mapping(std::move(yaml), file, overrides);
}

}  // namespace xmlmap
