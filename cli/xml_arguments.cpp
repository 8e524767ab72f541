#include "cli/xml_arguments.hpp"

#include "cli/options.hpp"
#include "mapper/open_mapping.hpp"

namespace xmlmap::cli {
namespace {

constexpr const char* input_group = "XML input";

}  // namespace

void add_folder_options(CLI::App& app, RunOptions& options) {
  app.add_flag("--recursive", options.recursive, "Read subfolders too")->group(input_group);
  app.add_option("--include", options.include, "In folders and archives, only such files (repeatable)")
      ->type_name("GLOB")
      ->allow_extra_args(false)
      ->group(input_group);
}

void add_xml_input_options(CLI::App& app, RunOptions& options) {
  add_folder_options(app, options);
  const auto store = [&options](const std::string& word) {
    options.repair = word == "none" ? Repair::none : word == "safe" ? Repair::safe : Repair::all;
  };
  app.add_option_function<std::string>("--repair", store, "How much is mended in XML that is not well-formed (safe)")
      ->check(CLI::IsMember({"none", "safe", "all"}))
      ->type_name("")
      ->group(input_group);
  app.add_option("--xml-encoding", options.xml_encoding, "The real encoding, whatever the XML declares")
      ->type_name("NAME")
      ->group(input_group);
}

void XmlArguments::add_inputs(CLI::App& app) {
  app.add_option("INPUT", inputs, "XML files, folders, archives, signed files, PDFs, or - for standard input")
      ->required()
      ->type_name("");
  app.add_option("-m,--mapping", mapping_file, "Without one, it is inferred from the input")->type_name("FILE");
  app.add_option("--rows", inference.rows, "With no mapping: one wide table, with a row for each such element")
      ->type_name("ELEMENT")
      ->excludes("--mapping");
}

void XmlArguments::add_other_options(CLI::App& app) {
  add_row_options(app, options);
  app.add_flag("--strict", options.strict, "Data that the mapping leaves behind is a bad row");
  app.add_flag("--validate", options.validate, "Check the input against the schema and the rules");
  app.add_option("--root", inference.root, "The root element, when inferring from a schema")->type_name("NAME");
  app.add_option("--query", options.query, "The rows of a database that hold the documents")->type_name("SQL");
  add_xml_input_options(app, options);
  add_override_options(app, overrides);
  // Rules serve nothing else, so to name them is to ask for the check.
  for (const char* name : {"--rules", "--phase"})
    app.get_option(name)->each([&](const auto&) { options.validate = true; });
  add_resource_options(app, options);
}

void XmlArguments::refuse_mappings_among_inputs() const {
  for (const std::string& input : inputs) {
    if (!input.ends_with(".yaml") && !input.ends_with(".yml")) continue;
    throw Error(ErrorCode::usage, {input}, "a mapping is no input", "write -m before it");
  }
}

Summary XmlArguments::flatten_to(const std::function<FlattenTarget(const Mapping&)>& target_for,
                                 const std::string& location) const {
  refuse_mappings_among_inputs();
  if (mapping_file.empty()) return infer_and_flatten(inputs, inference, overrides, target_for, options, location);
  MappingOverrides limited = overrides;
  limited.limits = options.limits;
  const Mapping mapping = open_mapping(mapping_file, limited);
  return flatten(mapping, inputs, target_for(mapping), options);
}

}  // namespace xmlmap::cli
