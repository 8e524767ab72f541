#include "cli/xml_arguments.hpp"

#include "cli/options.hpp"
#include "mapper/open_mapping.hpp"

namespace xmlmap::cli {

void XmlArguments::add_inputs(CLI::App& app) {
  app.add_option("INPUT", inputs, "XML files, folders, archives, or - for standard input")->required()->type_name("");
  app.add_option("-m,--mapping", mapping_file, "Without one, it is inferred from the input")->type_name("FILE");
}

void XmlArguments::add_other_options(CLI::App& app) {
  add_row_options(app, options);
  app.add_flag("--strict", options.strict, "An element or attribute that the mapping lacks is a bad row");
  app.add_flag("--validate", options.validate, "Check the input against the schema");
  app.add_option("--root", inference.root, "The root element, when inferring from a schema")->type_name("NAME");
  app.add_option("--query", options.query, "The rows of a database that hold the documents")->type_name("SQL");
  add_override_options(app, overrides);
  add_resource_options(app, options);
}

Summary XmlArguments::flatten_to(const std::function<FlattenTarget(const Mapping&)>& target_for,
                                 const std::string& location) const {
  for (const std::string& input : inputs) {
    if (!input.ends_with(".yaml") && !input.ends_with(".yml")) continue;
    throw Error(ErrorCode::usage, {input}, "a mapping is no input", "write -m before it");
  }
  if (mapping_file.empty()) return infer_and_flatten(inputs, inference, overrides, target_for, options, location);
  MappingOverrides limited = overrides;
  limited.limits = options.limits;
  const Mapping mapping = open_mapping(mapping_file, limited);
  return flatten(mapping, inputs, target_for(mapping), options);
}

}  // namespace xmlmap::cli
