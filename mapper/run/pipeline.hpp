#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "mapper/run.hpp"

namespace xmlmap {

/// Takes items through stages on several threads, with a bounded number under way.
/// The caller keeps an item for each of `slots()` and any scratch state for each of `threads()`.
class Pipeline {
 public:
  enum class Order {
    any,       ///< several items at once
    as_taken,  ///< one at a time, in the order in which the source gave them
  };
  struct Stage {
    Order order = Order::any;
    std::function<void(std::size_t slot, std::size_t thread)> work;
  };
  /// Fills the item in `slot`; false at the end. One thread at a time.
  using Source = std::function<bool(std::size_t slot)>;

  explicit Pipeline(const RunOptions& options);

  [[nodiscard]] std::size_t threads() const { return threads_; }
  [[nodiscard]] std::size_t slots() const { return threads_ == 1 ? 1 : 2 * threads_; }

  /// Returns when all items are through. The calling thread works too, and others start only once there is a second
  /// item. If several items throw, the earliest one's exception comes out, after the items before it are through.
  void run(const Source& source, const std::vector<Stage>& stages) const;

 private:
  std::size_t threads_;
  const std::atomic<bool>* cancel_;
};

}  // namespace xmlmap
