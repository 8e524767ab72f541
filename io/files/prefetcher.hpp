#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "io/files/stored_file.hpp"

namespace xmlmap {

/// Opens the files of a run. A store takes longer to answer than a small object takes to read, so opening one starts
/// the downloads of those that come next. Memory: 64 MB of them.
class Prefetcher {
 public:
  Prefetcher();
  ~Prefetcher();
  Prefetcher(const Prefetcher&) = delete;
  Prefetcher& operator=(const Prefetcher&) = delete;

  /// Announces a file, in the order of reading, before any is opened.
  void add(const std::string& path, std::uint64_t size);
  /// Any path, on any thread, and any number of times.
  [[nodiscard]] std::unique_ptr<StoredFile> open(const std::string& path, const InputOptions& options);

 private:
  struct Objects;
  std::unique_ptr<Objects> objects_;  ///< null while there is no small one
};

}  // namespace xmlmap
