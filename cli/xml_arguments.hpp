#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "mapper/infer_and_flatten.hpp"

namespace xmlmap::cli {

/// --recursive and --include.
void add_folder_options(CLI::App& app, RunOptions& options);
/// Those, --repair and --xml-encoding.
void add_xml_input_options(CLI::App& app, RunOptions& options);

/// What `flatten` and `preview` share: the inputs, and the mapping or how to infer one.
struct XmlArguments {
  std::vector<std::string> inputs;
  std::string mapping_file;
  MappingOverrides overrides;
  InferOptions inference;
  FlattenOptions options;

  void add_inputs(CLI::App& app);
  void add_other_options(CLI::App& app);
  void refuse_mappings_among_inputs() const;
  /// `location` is where the tables go, which may have a mapping already.
  Summary flatten_to(const std::function<FlattenTarget(const Mapping&)>& target_for,
                     const std::string& location = {}) const;
};

}  // namespace xmlmap::cli
