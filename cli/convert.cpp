#include "mapper/convert.hpp"

#include <algorithm>
#include <utility>

#include "cli/build_options.hpp"
#include "cli/command.hpp"
#include "cli/options.hpp"
#include "cli/reporter.hpp"
#include "cli/xml_arguments.hpp"
#include "io/tables/open.hpp"
#include "mapper/open_mapping.hpp"
#include "model/error.hpp"

namespace xmlmap::cli {
namespace {

class ConvertCommand final : public Command {
 public:
  void define(CLI::App& app) override {
    app.add_option("INPUT", inputs_, "With --from, XML or multi-record files; without, tables as for build")
        ->required();
    CLI::Option* const from = app.add_option("--from", from_, "The mapping that reads the input")->type_name("FILE");
    app.add_option("--to", to_, "The mapping that writes the output")->type_name("FILE")->required();
    app.add_option("-o,--output", output_.location, "A file, or a pattern such as 'out/{id}.xml' (standard output)")
        ->type_name("FILE");
    app.add_flag("--strict", options_.strict, "Data that --from leaves behind is a bad row")->needs(from);
    app.add_flag("--validate", options_.validate_input, "Check the input against the schema and rules of --from")
        ->needs(from);
    app.add_option("--query", options_.query, "The rows of a database that hold the documents")
        ->type_name("SQL")
        ->needs(from);
    add_build_options(app, options_);
    add_xml_input_options(app, options_);
    add_override_options(app, overrides_);
    add_resource_options(app, options_);
    reporter_.add_options(app);
  }

  ExitStatus run() override {
    overrides_.limits = options_.limits;
    return reporter_.run(options_, is_standard_stream(output_.location), [&] {
      if (from_.empty()) return convert_tables();
      const auto [for_input, for_output] = divided_overrides();
      return convert(open_mapping(from_, for_input), inputs_, open_mapping(to_, for_output), output_, options_);
    });
  }

 private:
  /// The settings of text files are about the tables, and leave a multi-record file as its mapping has it.
  [[nodiscard]] Summary convert_tables() {
    Mapping to = open_mapping(to_, overrides_);
    if (to.has_record_codes() && (overrides_.delimiter || overrides_.encoding || overrides_.decimal)) {
      if (std::exchange(overrides_.delimiter, std::nullopt)) options_.table_files.delimiter = to.text.delimiter;
      options_.table_files.encoding = std::exchange(overrides_.encoding, std::nullopt);
      options_.table_files.decimal = std::exchange(overrides_.decimal, std::nullopt);
      to = open_mapping(to_, overrides_);
    }
    return convert(inputs_, to, output_, options_);
  }

  /// A parameter goes to each mapping that has it, and the schema and rules to the output. The settings of text files
  /// are about the input if that is one, and else about the output.
  [[nodiscard]] std::pair<MappingOverrides, MappingOverrides> divided_overrides() const {
    const MappingOverrides bare{.as_written = true, .limits = options_.limits};
    const Mapping from = open_mapping(from_, bare);
    const Mapping to = open_mapping(to_, bare);
    MappingOverrides input = overrides_;
    MappingOverrides output = overrides_;
    input.schema_files.clear();
    input.rules = {};
    std::erase_if(input.parameters, [&](const auto& entry) { return !from.parameters.contains(entry.first); });
    // One that neither has stays, to be refused.
    std::erase_if(output.parameters, [&](const auto& entry) {
      return !to.parameters.contains(entry.first) && input.parameters.contains(entry.first);
    });
    const bool reads_text = from.embedded || is_record_file(from, inputs_.front());
    MappingOverrides& other = reads_text ? output : input;
    other.delimiter = other.encoding = other.decimal = std::nullopt;
    return {input, output};
  }

  std::vector<std::string> inputs_;
  std::string from_;
  std::string to_;
  BuildOutput output_;
  ConvertOptions options_;
  MappingOverrides overrides_;
  Reporter reporter_;
};

const Listed<ConvertCommand> convert_command(
    22, "convert", "XML, a multi-record file or tables to XML or a multi-record file",
    "  xmlmap convert theirs.xml --from theirs.yaml --to ours.yaml -o ours.xml\n"
    "  xmlmap convert camt.xml --from camt.yaml --to bai2.yaml -o statement.bai\n"
    "  xmlmap convert entries=pay.csv --to nacha.yaml -o pay.ach\n");

}  // namespace
}  // namespace xmlmap::cli
