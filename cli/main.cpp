#include <fmt/core.h>

#include <cstdio>
#include <sstream>
#include <vector>

#include "cli/command.hpp"
#include "cli/signals.hpp"
#include "io/files/output.hpp"
#include "model/error.hpp"

namespace xmlmap::cli {
namespace {

ExitStatus status_of(ErrorCode code) {
  if (code == ErrorCode::cancelled) return interrupted;
  return code == ErrorCode::usage || code == ErrorCode::mapping ? wrong_call : bad_data;
}

ExitStatus run_command_line(int count, char** words) {
  CLI::App app("XML to tables and back, from one mapping file.", "xmlmap");
  app.set_version_flag("--version", "xmlmap " XMLMAP_VERSION);
  app.footer("Each command has its own --help, with examples.");
  app.require_subcommand(0, 1);

  std::vector<std::pair<CLI::App*, std::unique_ptr<Command>>> defined;
  for (const auto& [place, entry] : commands()) {
    CLI::App* options = app.add_subcommand(entry.name, entry.summary)->footer("Examples:\n" + entry.examples);
    defined.emplace_back(options, entry.make()).second->define(*options);
  }
  try {
    app.parse(count, words);
  } catch (const CLI::Success& request) {
    std::ostringstream answer;
    app.exit(request, answer);
    standard_output()->write(answer.str());
    return done;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    const std::string command = chosen.empty() ? "xmlmap" : "xmlmap " + chosen.front()->get_name();
    throw Error(ErrorCode::usage, {command}, error.what(), fmt::format("see {} --help", command));
  }
  for (const auto& [options, command] : defined) {
    if (options->parsed()) return command->run();
  }
  std::fputs(app.help().c_str(), stderr);
  return wrong_call;
}

}  // namespace
}  // namespace xmlmap::cli

int main(int count, char** words) {
  xmlmap::cli::turn_stream_faults_into_errors();
  // Unlike fmt::print, stdio does not throw if standard error is gone; the status must still tell what happened.
  try {
    return xmlmap::cli::run_command_line(count, words);
  } catch (const xmlmap::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return xmlmap::cli::status_of(error.code());
  } catch (const std::bad_alloc&) {
    std::fputs("xmlmap: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "xmlmap: %s\n", error.what());
  }
  return xmlmap::cli::bad_data;
}
