#include "importer/import.hpp"

#include "cli/command.hpp"
#include "cli/options.hpp"
#include "io/files/input.hpp"
#include "io/files/output.hpp"
#include "model/error.hpp"

namespace xmlmap::cli {
namespace {

class ImportCommand final : public Command {
 public:
  void define(CLI::App& app) override {
    app.add_option("FILE", file_, "A Talend job or XML metadata item, or a Connect ETL task")->required();
    app.add_option("-o,--output", folder_, "The folder for the mappings, run.sh and the report")
        ->type_name("DIR")
        ->required();
    app.add_option("--schema", schema_files_, "The DTD or XSD (repeatable) of a task's XML")
        ->type_name("FILE")
        ->allow_extra_args(false);
    add_limit_options(app, limits_);
  }

  ExitStatus run() override {
    const Import result = import_job(read_whole(file_), file_, schema_files_, limits_);
    OutputFiles files;
    for (const auto& [name, content] : result.files) {
      const std::filesystem::path path = folder_ / name;
      if (std::filesystem::exists(path) && read_whole(path) != content) {
        throw Error(ErrorCode::data, {path}, "the file exists, and differs from what the import would write",
                    "choose another folder, or remove this one");
      }
      const std::unique_ptr<ByteSink> sink = files.create(path);
      sink->write(content);
      sink->finish();
    }
    files.publish();
    std::fputs(result.report.c_str(), stderr);
    return result.is_complete ? done : bad_data;
  }

 private:
  std::string file_;
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> schema_files_;
  Limits limits_;
};

const Listed<ImportCommand> import_command(60, "import",
                                           "Mappings and a script from a Talend job or a Connect ETL task",
                                           "  xmlmap import orders_0.1.item -o orders/\n"
                                           "  xmlmap import stock.dxt -o stock/ --schema stock.dtd");

}  // namespace
}  // namespace xmlmap::cli
