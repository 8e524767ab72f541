#include "mapper/check.hpp"

#include "cli/command.hpp"
#include "cli/options.hpp"
#include "io/files/output.hpp"
#include "mapper/open_mapping.hpp"
#include "mapper/overwrites.hpp"
#include "mapper/sign_off.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::cli {
namespace {

class CheckCommand final : public Command {
 public:
  void define(CLI::App& app) override {
    app.add_option("MAPPING", mapping_, "The mapping file")->required();
    app.add_option("-o,--output", page_,
                   "Write a page for sign-off: the linked tables, and each source with its target")
        ->type_name("FILE.html");
    add_override_options(app, overrides_);
    add_limit_options(app, overrides_.limits);
  }

  ExitStatus run() override {
    const Mapping mapping = open_mapping(mapping_, overrides_);
    const std::string explanation = check(mapping);
    if (!page_.empty()) write_page(mapping);
    standard_output()->write(explanation);
    return done;
  }

 private:
  void write_page(const Mapping& mapping) const {
    const std::string extension = lower_case(std::filesystem::path(page_).extension().string());
    if (extension != ".html" && extension != ".htm") {
      throw Error(ErrorCode::usage, {page_}, "check writes a web page, so the name must end in .html",
                  "use -o mapping.html");
    }
    OverwriteGuard(mapping, {}, {}).check(WrittenFile::at(page_));
    OutputFiles outputs;
    const std::unique_ptr<ByteSink> sink = outputs.create(page_);
    sink->write(sign_off_page(mapping));
    sink->finish();
    outputs.publish();
  }

  std::string page_;
  std::string mapping_;
  MappingOverrides overrides_;
};

const Listed<CheckCommand> check_command(50, "check", "A mapping's mistakes, or else its tree and tables",
                                         "  xmlmap check orders.yaml\n"
                                         "  xmlmap check orders.yaml -o orders.html");

}  // namespace
}  // namespace xmlmap::cli
