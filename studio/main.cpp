// The program that `xmlmap studio` hands over to, as: xmlmap-studio PORT open|no-open FILE...
// It is a program of its own because Debian's cpp-httplib loads OpenSSL, which takes as long as a small job does.

#include <fmt/core.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <vector>

#include "io/files/store.hpp"
#include "model/error.hpp"
#include "studio/server/server.hpp"

namespace xmlmap::studio {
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

void serve(std::span<const std::string> words) {
  if (words.size() < 2 || (words[1] != "open" && words[1] != "no-open")) {
    throw Error(ErrorCode::usage, {"xmlmap-studio"}, "is not meant to be called directly", "run xmlmap studio");
  }
  // Blocked before any thread starts, so that only the wait below gets them.
  sigset_t endings;
  sigemptyset(&endings);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&endings, signal);
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);

  // Opening a mapping must not make the studio connect anywhere.
  const MountedStore no_objects("s3://", refusing_store("the studio reads no objects", "name a local copy"));
  Server server(words.subspan(2), std::stoi(words[0]));
  fmt::print("{}\n", server.address());
  std::fflush(stdout);
  const bool is_opened = words[1] == "open" && open_browser(server.one_time_address());
  fmt::print(stderr, "{} Ctrl+C ends the studio.\n",
             is_opened ? "Opening this address in your browser." : "Open this address in a browser.");
  int signal = 0;
  sigwait(&endings, &signal);
  pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);
}

}  // namespace
}  // namespace xmlmap::studio

int main(int count, char** words) {
  try {
    xmlmap::studio::serve(std::vector<std::string>(words + 1, words + count));
    return 0;
  } catch (const xmlmap::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return error.code() == xmlmap::ErrorCode::usage || error.code() == xmlmap::ErrorCode::mapping ? 2 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "xmlmap: %s\n", error.what());
    return 1;
  }
}
