#ifdef XMLMAP_STUDIO

#include <fmt/core.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>

#include "cli/command.hpp"
#include "studio/server/server.hpp"

namespace xmlmap::cli {
namespace {

bool open_browser(std::string address) {
  // The browser gets a session of its own, so that Ctrl+C here leaves it open, and none of our standard output.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

  std::string program = "xdg-open";
  const std::array<char*, 3> words = {program.data(), address.data(), nullptr};
  pid_t child = 0;
  const int failure = posix_spawnp(&child, words[0], &actions, &attributes, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return failure == 0;
}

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
    // Blocked before any thread starts, so that only the wait below gets them.
    sigset_t endings;
    sigemptyset(&endings);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&endings, signal);
    pthread_sigmask(SIG_BLOCK, &endings, nullptr);

    studio::Server server(files_, port_);
    fmt::print("{}\n", server.address());
    std::fflush(stdout);
    const bool is_opened = !stays_closed_ && open_browser(server.one_time_address());
    fmt::print(stderr, "{} Ctrl+C ends the studio.\n",
               is_opened ? "Opening this address in your browser." : "Open this address in a browser.");
    int signal = 0;
    sigwait(&endings, &signal);
    pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);
    return done;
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
