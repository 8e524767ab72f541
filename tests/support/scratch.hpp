#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "model/error.hpp"

namespace xmlmap::test {

[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// A folder that lasts for one test.
class Scratch {
 public:
  Scratch() : Scratch(std::filesystem::temp_directory_path()) {}
  explicit Scratch(const std::filesystem::path& parent);
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] std::string path(std::string_view name = {}) const { return folder_ / name; }
  /// Makes the folders on the way, and returns the path.
  std::string write(std::string_view name, std::string_view content) const;
  [[nodiscard]] std::string read(std::string_view name) const { return read_file(path(name)); }
  [[nodiscard]] bool has(std::string_view name) const { return std::filesystem::exists(path(name)); }

  struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
  };
  /// Runs a bash command in the folder, with this build's xmlmap on the PATH.
  Outcome run(const std::string& command) const;

 private:
  std::filesystem::path folder_;
};

/// The `Error` that `work` throws; fails the test if there is none.
template <class Work>
Error error_of(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error;
  }
  throw std::logic_error("no error was thrown");
}

[[nodiscard]] inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace xmlmap::test
