#pragma once

#include <filesystem>
#include <memory>

#include "io/bytes.hpp"

namespace xmlmap {

[[nodiscard]] std::unique_ptr<ByteSink> standard_output();

/// Files that appear whole or not at all. Until `publish` they have no name, or lie in a `StagingFolder`, and the
/// folders that they need are not made. One thread, but each sink may be written on another.
class OutputFiles {
 public:
  OutputFiles();
  ~OutputFiles();
  OutputFiles(const OutputFiles&) = delete;
  OutputFiles& operator=(const OutputFiles&) = delete;

  /// Starts a file; `finish()` on the sink closes it. A name that ends in .gz, .zst or the like is compressed. A file
  /// that is replaced keeps its permissions, a link is followed, and a device or named pipe is written directly. One
  /// destination twice is an error.
  [[nodiscard]] std::unique_ptr<ByteSink> create(const std::filesystem::path& destination);

  enum class IfTaken { replace, refuse };
  /// The same for a library that writes files itself: the path that it is to write.
  [[nodiscard]] std::filesystem::path stage(const std::filesystem::path& destination,
                                            IfTaken if_taken = IfTaken::replace);

  enum class Sync { no, to_disk };
  /// Every sink must be finished. If one file cannot be put in place, those before it are put back.
  void publish(Sync sync = Sync::no);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace xmlmap
