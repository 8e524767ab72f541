#include "cli/build_options.hpp"

#include "cli/options.hpp"

namespace xmlmap::cli {

void add_build_options(CLI::App& app, BuildOptions& options) {
  CLI::Option* const split = app.add_option_function<std::string>(
                                    "--split", [&options](const std::string& text) { options.split_by(text); },
                                    "At most N outermost rows or groups, or rows of TABLE, in each of 'part{n}.xml'")
                                 ->type_name("[TABLE=]N");
  CLI::Option* const append = app.add_flag("--append", options.append, "Merge the rows into the existing document");
  append->excludes(split);
  add_conflict_option(app, options.on_conflict)->needs(append);
  app.add_flag_callback(
      "--no-validate", [&options] { options.validate = false; }, "Do not validate against the schema and the rules");
  app.add_option("--root", options.root, "The root element to write, if the mapping has several")->type_name("NAME");
  app.add_option("--attachments", options.attachments, "The tables' binary columns name files here")->type_name("DIR");
  add_row_options(app, options);
  app.add_option("--rejected-rows", options.rejected_rows,
                 "Write the bad rows and those that went with them, as tables")
      ->type_name("DIR")
      ->needs("--rejects");
  app.add_flag("--nested", options.nested,
               "The input has child tables as arrays; JSON Lines files show that by themselves");
}

}  // namespace xmlmap::cli
