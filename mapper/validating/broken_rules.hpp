#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "mapper/validating/check.hpp"

namespace xmlmap::validating {

/// The reason in a reject: every rule that a row breaks, each with the text of its first finding.
class BrokenRules {
 public:
  void add(const Fault& fault) {
    if (std::ranges::count(ids_, fault.rule) > 0) return;
    text_ += (ids_.empty() ? "" : "; ") + fault.brief();
    ids_.push_back(fault.rule);
  }
  [[nodiscard]] bool empty() const { return ids_.empty(); }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::vector<std::string> ids_;
  std::string text_;
};

}  // namespace xmlmap::validating
