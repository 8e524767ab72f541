#pragma once

#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "model/table.hpp"
#include "model/value/cell.hpp"

namespace xmlmap {

/// `code "a" and day "2027-01-04"`
[[nodiscard]] std::string key_text(const Join& join, std::span<const Cell> key);

/// An example of the keys that a join did not find. It is the least, so that it does not depend on threads, nor on how
/// often a row is run. Threads share it.
class MissedKeys {
 public:
  /// `least` is the calling thread's own record, which spares it the lock for nearly all keys.
  void add(const Join& join, std::span<const Cell> key, std::vector<std::string>& least);
  /// Empty if all were found.
  [[nodiscard]] std::string example() const;

 private:
  mutable std::mutex mutex_;
  std::vector<std::string> least_;
  std::string example_;
};

}  // namespace xmlmap
