#include "io/preview.hpp"

#include "cli/reporter.hpp"
#include "cli/xml_arguments.hpp"
#include "io/files/output.hpp"

namespace xmlmap::cli {
namespace {

class PreviewCommand final : public Command {
 public:
  void define(CLI::App& app) override {
    arguments_.add_inputs(app);
    reporter_.add_options(app);
    arguments_.add_other_options(app);
  }

  ExitStatus run() override {
    constexpr std::uint64_t usual_rows = 10;
    FlattenOptions& options = arguments_.options;
    options.limit = options.limit.value_or(usual_rows);
    const auto open = [&](std::vector<TableLayout> layouts) {
      return preview_sink(std::move(layouts), *options.limit, standard_output());
    };
    return reporter_.run(options, false, [&] {
      Summary summary = arguments_.flatten_to([&](const Mapping&) { return FlattenTarget{Medium::files, open}; });
      // The counts would be those of the part that was read.
      summary.tables.clear();
      summary.documents = 0;
      return summary;
    });
  }

 private:
  XmlArguments arguments_;
  Reporter reporter_;
};

const Listed<PreviewCommand> preview_command(30, "preview", "The first rows of each table; writes nothing",
                                             "  xmlmap preview orders.xml\n"
                                             "  xmlmap preview orders.xml --rows line\n"
                                             "  xmlmap preview orders.xml -m orders.yaml --table lines --limit 30");

}  // namespace
}  // namespace xmlmap::cli
