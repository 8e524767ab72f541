#pragma once

#include <algorithm>
#include <mutex>
#include <set>

#include "mapper/flatten/states.hpp"

namespace xmlmap::flattening {

/// A sample of the strangers that the input really has, which those met on a wrong guess are not. Any thread.
class StrangerLog {
 public:
  void add(std::set<Stranger> strangers) {
    if (strangers.empty()) return;
    const std::lock_guard lock(mutex_);
    if (strangers_.size() < most_strangers) strangers_.merge(strangers);
  }

  [[nodiscard]] bool wants_any_of(const std::set<Stranger>& strangers) const {
    if (strangers.empty()) return false;
    const std::lock_guard lock(mutex_);
    return strangers_.size() < most_strangers &&
           !std::includes(strangers_.begin(), strangers_.end(), strangers.begin(), strangers.end());
  }

  /// Once the threads are through.
  [[nodiscard]] const std::set<Stranger>& all() const { return strangers_; }

 private:
  mutable std::mutex mutex_;
  std::set<Stranger> strangers_;
};

}  // namespace xmlmap::flattening
