#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/bytes.hpp"
#include "io/files/file_status.hpp"

namespace xmlmap {

/// One version of an object, or a range of it, read in order.
class Download : public ByteSource {
 public:
  /// Of the whole object.
  [[nodiscard]] virtual const FileStatus& status() const = 0;
};

struct DownloadOptions {
  std::uint64_t begin = 0;
  std::uint64_t end = UINT64_MAX;
  const std::atomic<bool>* cancel = nullptr;
};

/// Inputs that have an address, SCHEME://…, in place of a path. Any thread may call it. It throws if it cannot tell.
class Store {
 public:
  virtual ~Store() = default;

  /// As `status_of`.
  [[nodiscard]] virtual std::optional<FileStatus> status_at(const std::string& address) const = 0;
  /// As `is_named_as_folder`, which a run calls often.
  [[nodiscard]] virtual bool names_folder(const std::string& address) const = 0;
  /// In any order, each with its status.
  [[nodiscard]] virtual std::vector<FolderEntry> entries_below(const std::string& address) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Download> open(const std::string& address,
                                                       const DownloadOptions& options) const = 0;
};

/// A mounted one, or S3. Null for a path, and for any other address.
[[nodiscard]] std::shared_ptr<const Store> store_of(std::string_view address);

/// One to mount where nothing is to be read: it throws a usage error with these words.
[[nodiscard]] std::shared_ptr<const Store> refusing_store(std::string cause, std::string hint);

/// While it lasts, all runs of the process read the addresses that start with `prefix`, such as "hdfs://", from
/// `store`.
class MountedStore {
 public:
  MountedStore(std::string prefix, std::shared_ptr<const Store> store);
  ~MountedStore();
  MountedStore(const MountedStore&) = delete;
  MountedStore& operator=(const MountedStore&) = delete;

 private:
  friend std::shared_ptr<const Store> store_of(std::string_view address);

  std::string prefix_;
  std::shared_ptr<const Store> store_;
};

}  // namespace xmlmap
