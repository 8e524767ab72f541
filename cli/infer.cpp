#include "mapper/infer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/options.hpp"
#include "cli/reporter.hpp"
#include "cli/xml_arguments.hpp"
#include "io/files/output.hpp"
#include "mapper/open_mapping.hpp"
#include "mapper/overwrites.hpp"
#include "mapper/run/xml_reading.hpp"
#include "model/schema/schema.hpp"

namespace xmlmap::cli {
namespace {

class InferCommand final : public Command {
 public:
  void define(CLI::App& app) override {
    app.add_option("FILE", files_, "Samples, in any form that flatten reads; XSDs or a DTD; or both kinds");
    CLI::Option* output = app.add_option("-o,--output", output_, "The mapping to write (standard output)");
    CLI::Option* extend = app.add_option("--extend", extended_, "Add to this mapping what the samples bring");
    output->type_name("MAPPING");
    extend->type_name("MAPPING")->excludes(output);
    app.add_option("--schema", options_.schema_files, "A schema whose name ends in neither .xsd nor .dtd is an XSD")
        ->type_name("FILE")
        ->allow_extra_args(false);
    app.add_option("--root", options_.root, "The root element, if there are several")
        ->type_name("NAME")
        ->excludes(extend);
    app.add_option("--depth", options_.depth, "Keep as markup what lies more than N levels below the root")
        ->type_name("N")
        ->check(CLI::Range(0, 1'000'000).description(""));
    app.add_option("--rows", options_.rows, "One wide table, with a row for each such element")
        ->type_name("ELEMENT")
        ->excludes(extend);
    reporter_.add_options(app);
    add_xml_input_options(app, options_);
    add_resource_options(app, options_);
  }

  ExitStatus run() override {
    std::ranges::copy_if(files_, std::back_inserter(options_.schema_files), is_schema_file);
    std::erase_if(files_, is_schema_file);
    if (files_.empty() && options_.schema_files.empty()) {
      throw Error(ErrorCode::usage, {}, "infer needs a sample or a schema", "xmlmap infer orders.xml -o orders.yaml");
    }
    return reporter_.run(options_, output_ == "-" && extended_.empty(), [&] {
      const std::unique_ptr<DocumentSource> samples = open_documents(files_, options_.input_options());
      refuse_overwrites(*samples);
      Repairs repairs;
      options_.repairs_made = &repairs;
      Summary summary{.notes = extended_.empty() ? write_new(*samples) : extend(*samples)};
      std::ranges::copy(samples->notes(), std::back_inserter(summary.notes));
      report_repairs(repairs, summary);
      options_.around_publishing(summary, [&] { outputs_.publish(); });
      return summary;
    });
  }

 private:
  void refuse_overwrites(const DocumentSource& samples) const {
    Mapping named;
    named.source = extended_;
    named.schema_files = options_.schema_files;
    OverwriteGuard guard(named, samples.files(), options_);
    if (extended_.empty()) guard.check(WrittenFile::at(output_));
  }

  std::vector<std::string> write_new(DocumentSource& samples) {
    if (!is_in_store(output_)) options_.mapping_folder = std::filesystem::path(output_).parent_path();
    InferredMapping inferred = infer(samples, options_);
    std::ranges::copy(write_text(inferred.yaml), std::back_inserter(inferred.notes));
    return inferred.notes;
  }

  std::vector<std::string> write_text(const std::string& yaml) {
    if (output_ == "-") {
      standard_output()->write(yaml);
      return {};
    }
    if (const std::optional<FileStatus> file = regular_file_at(output_); file && file->size > 0) {
      ByteBuffer present;
      open_input(output_)->read_more(present, yaml.size() + 1);
      if (present.view() == yaml) return {output_ + " is up to date"};
      throw Error(ErrorCode::data, {output_}, "this file exists, and is not the mapping that infer would write",
                  fmt::format("add to it with --extend {}, or remove it first", output_));
    }
    replace_file(output_, yaml);
    return {"wrote " + output_};
  }

  std::vector<std::string> extend(DocumentSource& samples) {
    const Mapping mapping = open_mapping(extended_, {.schema_files = options_.schema_files, .limits = options_.limits});
    ExtendedMapping extended = extend_mapping(mapping, samples, options_);
    if (extended.yaml != mapping.yaml) replace_file(extended_, extended.yaml);
    extended.notes.insert(extended.notes.begin(), extended_ + ": " + counted(extended.new_columns, "new column"));
    return extended.notes;
  }

  void replace_file(const std::string& path, const std::string& text) {
    const std::unique_ptr<ByteSink> sink = outputs_.create(path);
    sink->write(text);
    sink->finish();
  }

  std::vector<std::string> files_;
  std::string output_ = "-";
  std::string extended_;
  InferOptions options_;
  OutputFiles outputs_;
  Reporter reporter_;
};

const Listed<InferCommand> infer_command(40, "infer", "A mapping from samples, an XSD or a DTD",
                                         "  xmlmap infer orders.xml -o orders.yaml\n"
                                         "  xmlmap infer invoice.xsd samples/ -o invoice.yaml\n"
                                         "  xmlmap infer new.xml --extend orders.yaml");

}  // namespace
}  // namespace xmlmap::cli
