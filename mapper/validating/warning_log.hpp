#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "mapper/validating/check.hpp"

namespace xmlmap::validating {

/// The findings that fail nothing, for a run's summary: of each rule, how many there are, and the first few. Any
/// thread may add one, and their order does not matter.
class WarningLog {
 public:
  struct Example {
    Place place;
    Fault fault;
  };

  void add(const Fault& fault, Place place);
  [[nodiscard]] bool empty() const { return rules_.empty(); }
  /// By falling offset, for a caller that works out their places afterwards.
  [[nodiscard]] std::vector<Example*> examples_last_first();
  /// One for each rule.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  struct Rule {
    std::uint64_t count = 0;
    std::vector<Example> examples;
  };
  std::mutex mutex_;
  std::map<std::string, Rule> rules_;
};

}  // namespace xmlmap::validating
