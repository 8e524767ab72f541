#include "mapper/build.hpp"

#include "cli/build_options.hpp"
#include "cli/command.hpp"
#include "cli/options.hpp"
#include "cli/reporter.hpp"
#include "io/tables/open.hpp"
#include "mapper/open_mapping.hpp"
#include "model/error.hpp"

namespace xmlmap::cli {
namespace {

class BuildCommand final : public Command {
 public:
  void define(CLI::App& app) override {
    app.add_option("INPUT", inputs_, "A folder, file, workbook or database of tables; TABLE=FILE; - for standard input")
        ->required();
    app.add_option("-m,--mapping", mapping_, "The mapping (the one that flatten kept with the tables)")
        ->type_name("FILE");
    app.add_option("-o,--output", output_.location,
                   "A file, a pattern such as 'out/{id}.xml', or DIR/ (standard output)")
        ->type_name("FILE");
    add_build_options(app, options_);
    add_override_options(app, overrides_);
    add_resource_options(app, options_);
    reporter_.add_options(app);
  }

  ExitStatus run() override {
    overrides_.limits = options_.limits;
    return reporter_.run(options_, is_standard_stream(output_.location), [&] {
      const Mapping mapping = mapping_.empty() ? kept_mapping() : open_mapping(mapping_, overrides_);
      return build(mapping, inputs_, output_, options_);
    });
  }

 private:
  [[nodiscard]] Mapping kept_mapping() const {
    for (const std::string& input : inputs_) {
      if (std::optional<StoredMapping> stored = stored_mapping(input)) {
        return parse_mapping(std::move(stored->yaml), stored->name, overrides_);
      }
    }
    throw Error(ErrorCode::usage, {}, "there is no mapping with the tables", "name one with -m MAPPING");
  }

  std::vector<std::string> inputs_;
  std::string mapping_;
  BuildOutput output_;
  BuildOptions options_;
  MappingOverrides overrides_;
  Reporter reporter_;
};

const Listed<BuildCommand> build_command(20, "build", "Tables to XML",
                                         "  xmlmap build tables/ -m orders.yaml -o orders.xml\n"
                                         "  xmlmap build invoices=i.csv lines=l.csv -m invoice.yaml -o 'out/{id}.xml'\n"
                                         "  xmlmap build today.csv -m orders.yaml --append -o orders.xml\n");

}  // namespace
}  // namespace xmlmap::cli
