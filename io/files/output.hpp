#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "io/bytes.hpp"
#include "io/files/file_status.hpp"
#include "io/files/packed/compress.hpp"
#include "model/error.hpp"

namespace xmlmap {

namespace s3 {
class PendingObjects;
}

[[nodiscard]] std::unique_ptr<ByteSink> standard_output();

/// Removes the unfinished files of all `OutputFiles`. A signal handler may call it, and must then end the process.
void discard_outputs_at_exit();

/// The one failure after which a destination may not be as it was. Its message says what is known.
class OutputInDoubt : public Error {
 public:
  using Error::Error;
};

/// Files that appear whole or not at all. Until `publish` they have no name, or lie in a `StagingFolder`, and the
/// folders that they need are not made. One thread, but each sink may be written on another.
///
/// A destination may be an object, s3://BUCKET/KEY. A store cannot swap several at once, and keeps no old one to put
/// back. So if some have appeared when another fails, they stay, and the failure is an `OutputInDoubt` that names them.
class OutputFiles {
 public:
  /// Objects wait in `temp_dir`; empty: the system's. Once `*cancel` is set, waiting for a store ends.
  explicit OutputFiles(std::filesystem::path temp_dir, const std::atomic<bool>* cancel = nullptr);
  OutputFiles() : OutputFiles(std::filesystem::path()) {}
  ~OutputFiles();
  OutputFiles(const OutputFiles&) = delete;
  OutputFiles& operator=(const OutputFiles&) = delete;

  /// Starts a file; `finish()` on the sink closes it. A name that ends in .gz, .zst or the like is compressed. A file
  /// that is replaced keeps its permissions, a link is followed, and a device or named pipe is written directly. One
  /// destination twice is an error.
  [[nodiscard]] std::unique_ptr<ByteSink> create(const std::filesystem::path& destination);
  /// The same, whatever the name ends in.
  [[nodiscard]] std::unique_ptr<ByteSink> create(const std::filesystem::path& destination, Packing packing);

  enum class IfTaken { replace, refuse };
  /// The same for a library that writes files itself: the path that it is to write.
  [[nodiscard]] std::filesystem::path stage(const std::filesystem::path& destination,
                                            IfTaken if_taken = IfTaken::replace);

  /// A store has no locks. So for an object that was created, this has `publish` fail unless what it replaces is still
  /// as `status` says, or still missing. It does nothing for a file.
  void replace_only(const std::string& destination, const std::optional<FileStatus>& status);

  /// Has `publish` take a file away.
  void remove(const std::filesystem::path& file);
  /// Has `publish` wait until no other run is putting files into `folder`, and then call `check`, which may throw.
  void lock_while_publishing(std::filesystem::path folder, std::function<void()> check);

  enum class Sync { no, to_disk };
  /// Every sink must be finished. `then` is called once the files are in place. If it or any step before it fails, all
  /// is put back as it was, unless the failure is an `OutputInDoubt`. For that, with `then`, old objects are
  /// downloaded.
  void publish(Sync sync = Sync::no, const std::function<void()>& then = {});

 private:
  struct State;
  /// Null for a file.
  [[nodiscard]] s3::PendingObjects* objects_for(const std::string& destination);

  std::filesystem::path temp_dir_;
  const std::atomic<bool>* cancel_;
  std::unique_ptr<State> state_;
};

}  // namespace xmlmap
