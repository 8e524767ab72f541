#include "mapper/check.hpp"

#include "cli/command.hpp"
#include "cli/options.hpp"
#include "io/files/output.hpp"
#include "mapper/open_mapping.hpp"

namespace xmlmap::cli {
namespace {

class CheckCommand final : public Command {
 public:
  void define(CLI::App& app) override {
    app.add_option("MAPPING", mapping_, "The mapping file")->required();
    add_override_options(app, overrides_);
    add_limit_options(app, overrides_.limits);
  }

  ExitStatus run() override {
    standard_output()->write(check(open_mapping(mapping_, overrides_)));
    return done;
  }

 private:
  std::string mapping_;
  MappingOverrides overrides_;
};

const Listed<CheckCommand> check_command(50, "check", "A mapping's mistakes, or else its tree and tables",
                                         "  xmlmap check orders.yaml");

}  // namespace
}  // namespace xmlmap::cli
