#include "io/files/store.hpp"

#include <mutex>

#include "io/s3/objects.hpp"

namespace xmlmap {
namespace {

std::mutex mounts_mutex;
/// The latest first.
std::vector<const MountedStore*> mounts;

}  // namespace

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
