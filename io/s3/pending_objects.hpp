#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/bytes.hpp"

namespace xmlmap::s3 {

/// The outputs of `OutputFiles` that go to a store. Each appears whole or not at all, but a store cannot make several
/// appear in one step. Uploads that were not put in place are aborted when this ends. Threads as for `OutputFiles`.
class PendingObjects {
 public:
  /// `first` is the place for a mistake in the settings.
  PendingObjects(const std::string& first, const std::filesystem::path& temp_dir, const std::atomic<bool>* cancel);
  ~PendingObjects();
  PendingObjects(const PendingObjects&) = delete;
  PendingObjects& operator=(const PendingObjects&) = delete;

  [[nodiscard]] std::unique_ptr<ByteSink> create(const std::string& address);
  /// A temporary file, which `get_ready` uploads.
  [[nodiscard]] std::filesystem::path stage(const std::string& address);
  void remove(const std::string& address);
  /// For one that was created: it is to replace only the object with this ETag or, for "", none.
  void expect_version(const std::string& address, std::string version);

  /// Only with `keeps_old_ones`, which downloads those, can anything be taken back.
  void get_ready(bool keeps_old_ones);
  void put_in_place();
  /// After a failure: the objects that are not as they were, for a message.
  [[nodiscard]] std::vector<std::string> take_back();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace xmlmap::s3
