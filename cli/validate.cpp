#include "mapper/validate.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <optional>

#include "cli/options.hpp"
#include "cli/progress_bar.hpp"
#include "cli/signals.hpp"
#include "cli/xml_arguments.hpp"
#include "io/files/output.hpp"
#include "mapper/open_mapping.hpp"

namespace xmlmap::cli {
namespace {

std::string finding_as_json(const Finding& finding) {
  using Json = nlohmann::ordered_json;
  Json object = {{"source", finding.source}, {"line", finding.line},          {"path", finding.path},
                 {"rule", finding.rule},     {"level", finding.level_name()}, {"message", finding.message}};
  if (!finding.diagnostics.empty()) object["diagnostics"] = finding.diagnostics;
  return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string verdict_text(const ValidateSummary& summary) {
  std::string text = counted(summary.documents, "document");
  text += summary.invalid == 0 ? ", valid" : fmt::format(", {} not valid", summary.invalid);
  text += summary.findings == 0 ? "\n" : fmt::format(": {}\n", counted(summary.findings, "finding"));
  for (const std::string& note : summary.notes) text += fmt::format("note: {}\n", note);
  return text;
}

class ValidateCommand final : public Command {
 public:
  void define(CLI::App& app) override {
    app.add_option("INPUT", inputs_, "XML files, folders, archives, or - for standard input")
        ->required()
        ->type_name("");
    app.add_option("--schema", options_.schema_files, "An XSD (repeatable) or a DTD")
        ->type_name("FILE")
        ->allow_extra_args(false);
    app.add_option("--rules", options_.rule_files, "A Schematron file (repeatable)")
        ->type_name("FILE")
        ->allow_extra_args(false);
    app.add_option("--phase", options_.phase, "Of the rules")->type_name("NAME");
    app.add_option("-m,--mapping", mapping_file_, "For its schema and rules, and for documents in a column")
        ->type_name("FILE");
    app.add_option("--query", options_.query, "The rows of a database that hold the documents")->type_name("SQL");
    app.add_option("--format", format_, "Of the findings")
        ->check(CLI::IsMember({"text", "jsonl", "svrl"}))
        ->type_name("");
    app.add_flag("-q,--quiet", quiet_, "No progress bar and no summary");
    add_folder_options(app, options_);
    add_resource_options(app, options_);
  }

  ExitStatus run() override {
    std::optional<Mapping> mapping;
    if (!mapping_file_.empty()) {
      MappingOverrides overrides;
      overrides.limits = options_.limits;
      options_.mapping = &mapping.emplace(open_mapping(mapping_file_, overrides));
    }
    options_.control = &cancel_on_signals();
    std::optional<ProgressBar> bar;
    if (!quiet_ && isatty(STDERR_FILENO)) bar.emplace(options_.control->progress);

    const bool is_on_terminal = isatty(STDOUT_FILENO) != 0;
    const std::unique_ptr<ByteSink> output = standard_output();
    std::string lines;
    const auto write = [&](std::string_view text) {
      lines += text;
      if (is_on_terminal) bar.reset();
      constexpr std::size_t enough_to_write = 64 << 10;
      if (is_on_terminal || lines.size() >= enough_to_write) output->write(std::exchange(lines, {}));
    };
    const auto print = [&](const Finding& finding) {
      if (format_ == "jsonl") write(finding_as_json(finding) + '\n');
      if (format_ == "text") write(Place{finding.source, finding.line}.text() + ": " + finding.text() + '\n');
    };
    if (format_ == "svrl") options_.write_svrl = write;
    ValidateSummary summary;
    try {
      summary = validate(inputs_, print, options_);
    } catch (const Error&) {
      output->write(lines);
      throw;
    }
    output->write(lines);
    bar.reset();
    if (!quiet_) std::fputs(verdict_text(summary).c_str(), stderr);
    return summary.invalid > 0 ? bad_data : done;
  }

 private:
  std::vector<std::string> inputs_;
  std::string mapping_file_;
  std::string format_ = "text";
  bool quiet_ = false;
  ValidateOptions options_;
};

const Listed<ValidateCommand> validate_command(
    25, "validate", "Check XML against a schema and rules",
    "  xmlmap validate payments.xml --schema pain.001.001.09.xsd\n"
    "  xmlmap validate inbox/ --schema v2.xsd --schema v8.xsd --format jsonl\n"
    "  xmlmap validate invoices/ --rules EN16931-UBL-validation.sch --rules peppol.sch");

}  // namespace
}  // namespace xmlmap::cli
