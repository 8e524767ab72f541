#include "cli/options.hpp"

namespace xmlmap::cli {
namespace {

const CLI::Validator whole_number(
    [](const std::string& text) {
      const bool fits = !text.empty() && text.size() < 19 && text.find_first_not_of("0123456789") == std::string::npos;
      return fits ? std::string() : "expected a whole number, found " + in_quotes(text);
    },
    "");

template <class Number>
CLI::Option* add_number(CLI::App& app, const char* name, Number& number, const char* meaning) {
  const auto store = [&number](const std::string& text) { number = std::stoull(text); };
  return app.add_option_function<std::string>(name, store, meaning)->type_name("N")->check(whole_number);
}

CLI::Option* add_size(CLI::App& app, const char* name, std::size_t& bytes, const char* meaning) {
  return add_number(app, name, bytes, meaning)->type_name("SIZE")->transform(CLI::AsSizeValue(false).description(""));
}

}  // namespace

void add_override_options(CLI::App& app, MappingOverrides& overrides) {
  const char* group = "Instead of the mapping's";
  const auto set = [&overrides](const std::vector<std::string>& pairs) {
    for (const std::string& pair : pairs) {
      const std::size_t equals = pair.find('=');
      if (equals == std::string::npos) throw CLI::ValidationError("--set", "expected NAME=VALUE");
      overrides.parameters[pair.substr(0, equals)] = pair.substr(equals + 1);
    }
  };
  app.add_option_function<std::vector<std::string>>("--set", set, "A parameter (repeatable)")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false)
      ->group(group);
  app.add_option("--schema", overrides.schema_files, "An XSD (repeatable) or a DTD")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->group(group);
  app.add_option("--rules", overrides.rules.files, "A Schematron file (repeatable)")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->group(group);
  app.add_option("--phase", overrides.rules.phase, "Of the rules")->type_name("NAME")->group(group);
  app.add_option("--delimiter", overrides.delimiter, "Between the fields of text files")->group(group);
  app.add_option("--encoding", overrides.encoding, "Of text files, such as windows-1252")->group(group);
  app.add_option("--decimal", overrides.decimal, "The decimal mark in text files")->group(group);
}

void add_row_options(CLI::App& app, RunOptions& options) {
  app.add_option("--table", options.tables, "Only this table (repeatable)")->type_name("NAME")->allow_extra_args(false);
  add_number(app, "--limit", options.limit, "At most N rows of each outermost table, with their children");
  CLI::Option* rejects =
      app.add_option("--rejects", options.rejects, "Go on past bad rows, and list them here (-: standard error)")
          ->type_name("FILE");
  add_number(app, "--max-rejects", options.max_rejects, "Fail if there are more")->needs(rejects);
}

void add_resource_options(CLI::App& app, RunOptions& options) {
  const char* group = "Resources and limits";
  add_number(app, "--threads", options.threads, "Default: all cores")->group(group);
  add_size(app, "--memory", options.memory, "Rows beyond this wait on disk (256M)")->group(group);
  app.add_option("--temp-dir", options.temp_dir, "Where they wait")->type_name("DIR")->group(group);
  add_limit_options(app, options.limits);
}

void add_limit_options(CLI::App& app, Limits& limits) {
  const char* group = "Resources and limits";
  add_number(app, "--max-depth", limits.depth, "Nested elements (2000)")->group(group);
  add_number(app, "--max-attributes", limits.attributes, "Attributes on one element (10000)")->group(group);
  add_size(app, "--max-value", limits.value_bytes, "One text, tag, field or line (256M)")->group(group);
  add_number(app, "--max-entity-expansion", limits.entity_expansion, "Times that entities may grow a document (10)")
      ->group(group);
  add_number(app, "--max-archive-expansion", limits.archive_expansion, "Times that unpacking may grow a file (2000)")
      ->group(group);
  add_number(app, "--max-archive-depth", limits.archive_depth, "Archives and envelopes inside each other (8)")
      ->group(group);
  add_number(app, "--max-names", limits.names, "Distinct names, where all are remembered (200000)")->group(group);
  add_number(app, "--max-tables", limits.tables, "Tables of an inferred mapping (5000)")->group(group);
  add_number(app, "--max-columns", limits.columns, "Columns of an inferred mapping (100000)")->group(group);
  add_number(app, "--max-aliases", limits.aliases, "Values that a mapping's aliases stand for (100000)")->group(group);
  add_number(app, "--max-mapping-depth", limits.mapping_depth, "Levels of a mapping (400)")->group(group);
}

CLI::Option* add_conflict_option(CLI::App& app, OnConflict& on_conflict) {
  const auto store = [&on_conflict](const std::string& word) {
    on_conflict = word == "keep" ? OnConflict::keep : OnConflict::update;
  };
  return app.add_option_function<std::string>("--on-conflict", store, "If a key exists with other values")
      ->check(CLI::IsMember({"keep", "update"}))
      ->type_name("");
}

}  // namespace xmlmap::cli
