#include "io/files/prefetcher.hpp"

#include <algorithm>
#include <future>
#include <unordered_map>
#include <utility>

#include "io/cancel.hpp"
#include "io/files/store.hpp"
#include "io/s3/request_pool.hpp"

namespace xmlmap {
namespace {

constexpr std::uint64_t largest_prefetched = 2 << 20;

class FetchedObject final : public Download {
 public:
  explicit FetchedObject(Download& download) : status_(download.status()) {
    download.read_more(bytes_, status_.size + 1);
    unread_ = MemorySource(bytes_.view());
  }

  [[nodiscard]] const FileStatus& status() const override { return status_; }
  std::size_t read(std::span<char> room) override { return unread_.read(room); }

 private:
  FileStatus status_;
  ByteBuffer bytes_;
  MemorySource unread_{{}};
};

/// Null if the object has been replaced by a large one since it was listed.
std::unique_ptr<Download> fetch_whole(const Store& store, const std::string& address, const std::atomic<bool>* cancel) {
  const std::unique_ptr<Download> download = store.open(address, {.cancel = cancel});
  return download->status().size > largest_prefetched ? nullptr : std::make_unique<FetchedObject>(*download);
}

}  // namespace

struct Prefetcher::Objects {
  using Fetch = std::packaged_task<std::unique_ptr<Download>()>;
  struct Object {
    std::string address;
    std::uint64_t size = 0;
    bool was_requested = false;
    std::future<std::unique_ptr<Download>> content;
  };

  /// What was fetched for the object, if anything; `fetches` gets those that are to start now.
  std::future<std::unique_ptr<Download>> take(std::size_t index, std::vector<std::shared_ptr<Fetch>>& fetches) {
    constexpr std::size_t objects_ahead = 16;
    constexpr std::uint64_t most_held = 64 << 20;
    const std::lock_guard lock(mutex);
    all[index].was_requested = true;
    if (all[index].content.valid()) held_bytes -= all[index].size;
    for (Object& next : std::span(all).subspan(index, std::min(objects_ahead + 1, all.size() - index))) {
      if (held_bytes + next.size > most_held || std::exchange(next.was_requested, true)) continue;
      held_bytes += next.size;
      fetches.push_back(std::make_shared<Fetch>([store = store_of(next.address), &next, cancel = pool.stopping()] {
        return fetch_whole(*store, next.address, cancel);
      }));
      next.content = fetches.back()->get_future();
    }
    return std::move(all[index].content);
  }

  std::vector<Object> all;
  std::unordered_map<std::string, std::size_t> index_of;
  std::mutex mutex;
  std::uint64_t held_bytes = 0;
  s3::RequestPool pool;
};

Prefetcher::Prefetcher() = default;
Prefetcher::~Prefetcher() = default;

void Prefetcher::add(const std::string& path, std::uint64_t size) {
  if (size > largest_prefetched || !is_in_store(path)) return;
  if (!objects_) objects_ = std::make_unique<Objects>();
  if (objects_->index_of.emplace(path, objects_->all.size()).second) objects_->all.push_back({path, size});
}

std::unique_ptr<StoredFile> Prefetcher::open(const std::string& path, const InputOptions& options) {
  if (objects_ && objects_->index_of.contains(path)) {
    std::vector<std::shared_ptr<Objects::Fetch>> fetches;
    std::future<std::unique_ptr<Download>> content = objects_->take(objects_->index_of.at(path), fetches);
    for (const auto& fetch : fetches) objects_->pool.submit([fetch] { (*fetch)(); }, options.cancel);
    while (content.valid() && content.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
      stop_if_cancelled(options.cancel);
    }
    // A cancelled thread drops the fetches that it was to start.
    stop_if_cancelled(options.cancel);
    if (std::unique_ptr<Download> object = content.valid() ? content.get() : nullptr) {
      return std::make_unique<StoredFile>(path, std::move(object), options.progress);
    }
  }
  return std::make_unique<StoredFile>(path, options.progress, options.cancel);
}

}  // namespace xmlmap
