#pragma once

#include <algorithm>
#include <mutex>
#include <set>

#include "mapper/matching/states.hpp"

namespace xmlmap::flattening {

/// A sample of the unmatched names that the input really has, which those met on a wrong guess are not. Any thread.
class UnmatchedNameLog {
 public:
  void add(std::set<UnmatchedName> unmatched_names) {
    if (unmatched_names.empty()) return;
    const std::lock_guard lock(mutex_);
    if (unmatched_names_.size() < most_unmatched_names) unmatched_names_.merge(unmatched_names);
  }

  [[nodiscard]] bool wants_any_of(const std::set<UnmatchedName>& unmatched_names) const {
    if (unmatched_names.empty()) return false;
    const std::lock_guard lock(mutex_);
    return unmatched_names_.size() < most_unmatched_names &&
           !std::includes(unmatched_names_.begin(), unmatched_names_.end(), unmatched_names.begin(),
                          unmatched_names.end());
  }

  /// Once the threads are through.
  [[nodiscard]] const std::set<UnmatchedName>& all() const { return unmatched_names_; }

 private:
  mutable std::mutex mutex_;
  std::set<UnmatchedName> unmatched_names_;
};

}  // namespace xmlmap::flattening
