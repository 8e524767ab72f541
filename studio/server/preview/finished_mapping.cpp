#include "studio/server/preview/finished_mapping.hpp"

#include "model/schema/apply.hpp"
#include "studio/server/preview/report.hpp"

namespace xmlmap::studio {

MappingOverrides stand_ins_for(const Mapping& mapping, const std::vector<std::string>& open_rules) {
  MappingOverrides overrides{.as_written = true};
  for (const auto& [name, value] : mapping.parameters) {
    if (!value) overrides.parameters[name] = name;
  }
  if (mapping.rules.files.empty()) overrides.rules.files.assign(open_rules.begin(), open_rules.end());
  return overrides;
}

void mention(const MappingOverrides& stand_ins, Json& preview) {
  std::string& command = preview["command"].get_ref<std::string&>();
  for (const auto& parameter : stand_ins.parameters) {
    preview["notes"].push_back(
        {{"text", "the parameter " + parameter.first + " has no value, so its name stands in for one"},
         {"places", Json::array()}});
    command += " --set " + parameter.first + "=VALUE";
  }
  for (const std::filesystem::path& file : stand_ins.rules.files) command += ' ' + command_line({"--rules", file});
}

Mapping finished(const Mapping& drawn, const MappingOverrides& overrides, const LoadedSchema* schema) {
  Mapping mapping = parse_mapping(drawn.yaml, drawn.source, overrides);
  if (!mapping.schema_files.empty()) mapping.schema = schema->schema();
  apply_schema(mapping);
  return mapping;
}

Json misfit_with(const LoadedSchema& schema, Mapping mapping) try {
  if (mapping.tree.children.empty()) return nullptr;
  mapping.schema = schema.schema();
  mapping.schema_files = {mapping.schema->source};
  apply_schema(mapping);
  return nullptr;
} catch (const Error& error) {
  return problem_of(error);
}

}  // namespace xmlmap::studio
