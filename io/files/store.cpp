#include "io/files/store.hpp"

#include <mutex>

#include "io/files/names.hpp"
#include "io/s3/objects.hpp"

namespace xmlmap {
namespace {

std::mutex mounts_mutex;
/// The latest first.
std::vector<const MountedStore*> mounts;

class RefusingStore final : public Store {
 public:
  RefusingStore(std::string cause, std::string hint) : cause_(std::move(cause)), hint_(std::move(hint)) {}

  [[nodiscard]] std::optional<FileStatus> status_at(const std::string& address) const override { refuse(address); }
  [[nodiscard]] bool names_folder(const std::string& address) const override { return address.ends_with('/'); }
  [[nodiscard]] std::vector<FolderEntry> entries_below(const std::string& address) const override { refuse(address); }
  [[nodiscard]] std::unique_ptr<Download> open(const std::string& address,
                                               const DownloadOptions& /*options*/) const override {
    refuse(address);
  }

 private:
  [[noreturn]] void refuse(const std::string& address) const {
    throw Error(ErrorCode::usage, {without_password(address)}, cause_, hint_);
  }

  std::string cause_;
  std::string hint_;
};

}  // namespace

std::shared_ptr<const Store> refusing_store(std::string cause, std::string hint) {
  return std::make_shared<RefusingStore>(std::move(cause), std::move(hint));
}

std::shared_ptr<const Store> store_of(std::string_view address) {
  if (address.find("://") == std::string_view::npos) return nullptr;
  const std::lock_guard lock(mounts_mutex);
  for (const MountedStore* mount : mounts) {
    if (address.starts_with(mount->prefix_)) return mount->store_;
  }
  return s3::is_address(address) ? s3::store() : nullptr;
}

MountedStore::MountedStore(std::string prefix, std::shared_ptr<const Store> store)
    : prefix_(std::move(prefix)), store_(std::move(store)) {
  const std::lock_guard lock(mounts_mutex);
  mounts.insert(mounts.begin(), this);
}

MountedStore::~MountedStore() {
  const std::lock_guard lock(mounts_mutex);
  std::erase(mounts, this);
}

}  // namespace xmlmap
