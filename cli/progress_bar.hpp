#pragma once

#include <string>
#include <thread>

#include "io/files/input.hpp"

namespace xmlmap::cli {

/// Shows how far the input is read on standard error while it lives, and then wipes its line.
/// A run that ends within a blink shows nothing.
class ProgressBar {
 public:
  explicit ProgressBar(const ReadProgress& progress);

 private:
  std::jthread painter_;
};

}  // namespace xmlmap::cli
