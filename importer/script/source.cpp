#include "importer/script/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace xmlmap::importing {

InputFile::InputFile(ShellWord name, std::function<void()> add_commands)
    : name_(std::move(name)), add_commands_(std::make_shared<std::function<void()>>(std::move(add_commands))) {}

const ShellWord& InputFile::made() const {
  if (add_commands_ && *add_commands_) std::exchange(*add_commands_, nullptr)();
  return name_;
}

const TableField* TextTable::field(const std::string& name) const {
  const auto found = std::ranges::find(fields, name, &TableField::name);
  return found == fields.end() ? nullptr : &*found;
}

void TextTable::describe(YamlDraft& node, YamlDraft& mapping, const std::string& loop) const {
  if (fields.empty()) node["$present"] = present_column;
  for (const auto& [name, kind] : fields) {
    node[name]["$column"] = declared(name, kind);
    if (!has_header) mapping["tables"][loop]["columns"].add(name);
  }
  if (!text.empty()) mapping["tables"][loop]["text"] = text;
}

Source::Source(const std::string& reader, InputFile input)
    : file(std::move(input)), mapping{reader, fmt::format("Reads the input of {}.", reader)} {}

Source::Source(const std::string& reader, InputFile input, TextTable layout, Names field_names)
    : Source(reader, std::move(input)) {
  mapping.purpose = fmt::format("Reads the rows of {}: build puts them into XML, and flatten works on that.", reader);
  names = std::move(field_names);
  YamlDraft& row = mapping.yaml["tree"]["rows"]["row"];
  const std::string loop = add_loop(row, "rows");
  free_loops.clear();
  layout.describe(row, mapping.yaml, loop);
  table = std::move(layout);
}

std::string Source::add_loop(YamlDraft& node, std::string_view wish) {
  node["$loop"] = loops.emplace_back(names.fresh_table(wish));
  free_loops.insert(loops.back());
  return loops.back();
}

Run Source::start_run(Script& script, bool is_complete) {
  const ShellWord& input = file.made();
  // A run opens the lookups of all tables, so a new lookup must stay out of the file that earlier runs use.
  const std::size_t lookups = mapping.arguments.size();
  const bool needs_file = std::exchange(saved_lookups_, lookups) != lookups || saved_.file.empty();
  saved_ = is_complete ? script.save(mapping)
                       : script.save_as(needs_file ? script.fresh_file(mapping.name, "yaml") : saved_.file, mapping);
  if (table && !table_as_xml_) {
    table_as_xml_ = script.temporary_file(mapping.name, "xml");
    script.add_run({.command = "build",
                    .inputs = {ShellWord::literal(loops.front() + '=') + input},
                    .mappings = {{saved_.file}},
                    .output = table_as_xml_,
                    .goes_on = goes_on});
  }
  return {.command = "flatten", .inputs = {table_as_xml_.value_or(input)}, .mappings = {saved_}, .goes_on = goes_on};
}

std::string declared(const std::string& name, TypeKind kind) {
  return kind == TypeKind::text ? name : name + ' ' + Type{kind}.name();
}

}  // namespace xmlmap::importing
