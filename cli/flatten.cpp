#include "cli/options.hpp"
#include "cli/reporter.hpp"
#include "cli/xml_arguments.hpp"
#include "io/tables/formats.hpp"
#include "io/tables/open.hpp"
#include "mapper/infer_and_load.hpp"

namespace xmlmap::cli {
namespace {

class FlattenCommand final : public Command {
 public:
  void define(CLI::App& app) override {
    arguments_.add_inputs(app);
    app.add_option("-o,--output", destination_.location, "DIR/, a file, or a database; default: standard output")
        ->type_name("DEST");
    app.add_option("--format", destination_.format, "In a folder or on standard output: " + stream_format_names())
        ->type_name("NAME");
    app.add_flag("--nested", destination_.nested, "JSON Lines with the rows of child tables as arrays");
    CLI::Option* replace = app.add_flag_callback(
        "--replace", [this] { destination_.existing = Destination::Existing::replace; }, "Replace a database's tables");
    CLI::Option* append = app.add_flag_callback(
        "--append", [this] { destination_.existing = Destination::Existing::append; }, "Add to a database's tables");
    append->excludes(replace);
    app.add_option_function<std::string>(
           "--on-conflict", [this](const std::string& word) { read_conflict_word(word); },
           "If a key exists: keep, update, or newer:COLUMN to update from a later version")
        ->type_name("RULE")
        ->needs(append);
    app.add_flag("--once", destination_.once, "Skip the documents that were loaded before")->needs(append);
    app.add_flag("--evolve", destination_.evolve, "Add columns and widen types as the input needs")->needs(append);
    app.add_option("--attachments", arguments_.options.attachments,
                   "Write binary values as files here, and their names in the tables")
        ->type_name("DIR");
    reporter_.add_options(app);
    arguments_.add_other_options(app);
  }

  ExitStatus run() override {
    const auto target_for = [&](const Mapping& mapping) {
      Destination destination = destination_;
      if (arguments_.mapping_file.empty()) destination.mapping = mapping.yaml;
      return target_at(destination, mapping, arguments_.options);
    };
    return reporter_.run(arguments_.options, is_standard_stream(destination_.location), [&] {
      return is_inferred_load() ? load_inferred() : arguments_.flatten_to(target_for, destination_.location);
    });
  }

 private:
  void read_conflict_word(const std::string& word) {
    if (!destination_.set_conflict_rule(word)) {
      throw CLI::ValidationError("--on-conflict", "expected keep, update or newer:COLUMN, found " + in_quotes(word));
    }
  }

  [[nodiscard]] bool is_inferred_load() const {
    return arguments_.mapping_file.empty() && destination_.existing == Destination::Existing::append &&
           medium_of(destination_.location, false) == Medium::database;
  }

  [[nodiscard]] Summary load_inferred() const {
    arguments_.refuse_mappings_among_inputs();
    std::vector<DocumentInput> inputs;
    for (const std::string& path : arguments_.inputs) inputs.push_back({path});
    return infer_and_load(inputs, destination_, arguments_.options, arguments_.inference, arguments_.overrides);
  }

  XmlArguments arguments_;
  Destination destination_;
  Reporter reporter_;
};

const Listed<FlattenCommand> flatten_command(
    10, "flatten", "XML to tables",
    "  xmlmap flatten orders.xml -o out/\n"
    "  xmlmap flatten inbox/ -m orders.yaml -o orders.db --rejects bad.csv\n"
    "  xmlmap flatten inbox/ -m orders.yaml -o orders.db --append --once --evolve\n"
    "  xmlmap flatten orders.xml -m orders.yaml --table lines > lines.csv");

}  // namespace
}  // namespace xmlmap::cli
