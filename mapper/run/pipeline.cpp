#include "mapper/run/pipeline.hpp"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>

#include "io/cancel.hpp"
#include "mapper/run/cores.hpp"

namespace xmlmap {
namespace {

/// One run of a pipeline. A thread takes its item as far as it can, while the item's data is in that core's cache.
/// An item that must wait for its turn is left for whichever thread comes by when the turn has come.
class PipelineRun {
 public:
  PipelineRun(const Pipeline::Source& source, const std::vector<Pipeline::Stage>& stages, std::size_t threads,
              std::size_t slots)
      : source_(source), stages_(stages), threads_(threads), items_(slots), next_items_(stages.size()) {}

  void run() {
    work(0);
    for (std::thread& helper : helpers_) helper.join();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  using Lock = std::unique_lock<std::mutex>;
  struct Item {
    enum class State { free, waiting, busy };
    State state = State::free;
    std::uint64_t number = 0;
    std::size_t stage = 0;
    std::size_t thread = 0;  ///< the last to work on it
  };

  void work(std::size_t thread) {
    Lock lock(mutex_);
    while (true) {
      if (Item* waiting = find(thread, [&](const Item& item) { return can_go_on(item); })) {
        advance(*waiting, thread, lock);
      } else if (Item* free = can_take() ? find(thread, is_free) : nullptr) {
        take(*free, thread, lock);
      } else if (ended_ && std::ranges::all_of(items_, is_free)) {
        return changed_.notify_all();
      } else {
        wait(lock);
      }
    }
  }

  static bool is_free(const Item& item) { return item.state == Item::State::free; }
  [[nodiscard]] bool can_take() const { return !ended_ && !taking_; }
  [[nodiscard]] bool is_doomed(const Item& item) const { return failure_ && item.number >= failed_number_; }
  [[nodiscard]] bool is_next(const Item& item) const {
    return stages_[item.stage].order == Pipeline::Order::any || next_items_[item.stage] == item.number;
  }
  [[nodiscard]] bool can_go_on(const Item& item) const {
    return item.state == Item::State::waiting && (is_doomed(item) || is_next(item));
  }

  /// Prefers an item that this thread had before.
  template <class Test>
  Item* find(std::size_t thread, Test fits) {
    Item* found = nullptr;
    for (Item& item : items_) {
      if (fits(item) && (found == nullptr || (item.thread == thread && found->thread != thread))) found = &item;
    }
    return found;
  }

  void take(Item& item, std::size_t thread, Lock& lock) {
    item = {.state = Item::State::busy, .number = taken_++, .thread = thread};
    taking_ = true;
    bool got = false;
    unlocked(item, lock, [&] { got = source_(slot_of(item)); });
    taking_ = false;
    if (!got) {
      ended_ = true;
      return settle(item, Item::State::free);
    }
    if (item.number > 0 && helpers_.size() + 1 < threads_ && !ended_) add_helper();
    announce();
    advance(item, thread, lock);
  }

  void add_helper() {
    try {
      helpers_.emplace_back([this, number = helpers_.size() + 1] { work(number); });
    } catch (const std::system_error&) {
      // A container may allow no more threads, and those that there are can do all the work.
      threads_ = helpers_.size() + 1;
    }
  }

  void advance(Item& item, std::size_t thread, Lock& lock) {
    item.state = Item::State::busy;
    item.thread = thread;
    for (; item.stage < stages_.size() && !is_doomed(item); ++item.stage) {
      if (!is_next(item)) return settle(item, Item::State::waiting);
      unlocked(item, lock, [&] { stages_[item.stage].work(slot_of(item), thread); });
      if (stages_[item.stage].order == Pipeline::Order::as_taken) {
        ++next_items_[item.stage];
        announce();
      }
    }
    settle(item, Item::State::free);
  }

  template <class Work>
  void unlocked(const Item& item, Lock& lock, Work work) {
    std::exception_ptr thrown;
    lock.unlock();
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
    lock.lock();
    if (!thrown || is_doomed(item)) return;
    failure_ = thrown;
    failed_number_ = item.number;
    ended_ = true;
  }

  void settle(Item& item, Item::State state) {
    item.state = state;
    announce();
  }

  void announce() {
    changes_.fetch_add(1, std::memory_order_relaxed);
    changed_.notify_all();
  }

  /// Most waits are shorter than falling asleep and waking up, so spin first.
  void wait(Lock& lock) {
    constexpr int spins = 400;
    const std::uint64_t seen = changes_.load(std::memory_order_relaxed);
    const auto changed = [&] { return changes_.load(std::memory_order_relaxed) != seen; };
    lock.unlock();
    for (int spin = 0; spin < spins && !changed(); ++spin) std::this_thread::yield();
    lock.lock();
    changed_.wait(lock, changed);
  }

  [[nodiscard]] std::size_t slot_of(const Item& item) const { return &item - items_.data(); }

  const Pipeline::Source& source_;
  const std::vector<Pipeline::Stage>& stages_;
  std::size_t threads_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<std::uint64_t> changes_ = 0;
  std::vector<std::thread> helpers_;
  std::vector<Item> items_;
  std::vector<std::uint64_t> next_items_;  ///< for each stage, the number of the item that is next
  std::uint64_t taken_ = 0;
  bool taking_ = false;
  bool ended_ = false;
  std::exception_ptr failure_;
  std::uint64_t failed_number_ = 0;
};

}  // namespace

Pipeline::Pipeline(const RunOptions& options) : cancel_(options.cancel()) {
  // Each thread keeps a few pieces of input under way, with their rows and their output.
  constexpr std::size_t memory_per_thread = 4 << 20;
  const std::size_t affordable = std::max<std::size_t>(options.memory / memory_per_thread, 2);
  threads_ = std::min(options.threads > 0 ? options.threads : usable_cores(), affordable);
}

void Pipeline::run(const Source& source, const std::vector<Stage>& stages) const {
  const Source unless_cancelled = [&](std::size_t slot) {
    stop_if_cancelled(cancel_);
    return source(slot);
  };
  PipelineRun(unless_cancelled, stages, threads_, slots()).run();
}

}  // namespace xmlmap
