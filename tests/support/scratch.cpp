#include "tests/support/scratch.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "tests/support/locations.hpp"

namespace xmlmap::test {

std::string read_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw system_error(path, "cannot read");
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

Scratch::Scratch(const std::filesystem::path& parent) {
  std::string pattern = parent / "xmlmap-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw system_error(pattern, "cannot create");
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view content) const {
  const std::filesystem::path file = path(name);
  std::filesystem::create_directories(file.parent_path());
  if (!(std::ofstream(file, std::ios::binary) << content << std::flush)) throw system_error(file, "cannot write");
  return file;
}

Scratch::Outcome Scratch::run(const std::string& command) const {
  const Scratch streams;
  const std::string line = fmt::format("cd '{}' && PATH='{}':$PATH bash -o pipefail '{}' </dev/null >'{}' 2>'{}'",
                                       path(), binary_folder().string(), streams.write("command", command),
                                       streams.path("out"), streams.path("err"));
  const int status = std::system(line.c_str());
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), streams.read("out"), streams.read("err")};
}

}  // namespace xmlmap::test
