#ifdef XMLMAP_STUDIO

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/command.hpp"
#include "model/error.hpp"

namespace xmlmap::cli {
namespace {

class StudioCommand final : public Command {
 public:
  void define(CLI::App& app) override {
    app.add_option("FILE", files_, "The mapping (*.yaml, which may be new), XML samples, an XSD or DTD, and tables");
    app.add_option("--port", port_, "Listen on this port of 127.0.0.1 (any free one)")
        ->type_name("N")
        ->check(CLI::Range(0, 65535).description(""));
    app.add_flag("--no-open", stays_closed_, "Only print the address");
  }

  ExitStatus run() override {
    const std::string program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("xmlmap-studio");
    std::vector<std::string> words = {program, std::to_string(port_), stays_closed_ ? "no-open" : "open"};
    words.insert(words.end(), files_.begin(), files_.end());
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    ::execv(program.c_str(), arguments.data());
    throw system_error(program, "cannot start", "install it beside xmlmap, as `cmake --install` and the packages do");
  }

 private:
  std::vector<std::string> files_;
  int port_ = 0;
  bool stays_closed_ = false;
};

const Listed<StudioCommand> studio_command(70, "studio", "Draw a mapping in the browser",
                                           "  xmlmap studio orders.yaml orders.xml\n"
                                           "  xmlmap studio invoice.yaml invoice.xsd invoices.csv lines.csv");

}  // namespace
}  // namespace xmlmap::cli

#endif
