#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/files/input.hpp"
#include "model/limits.hpp"

namespace xmlmap {

/// Lets another thread watch a run, and end it with `ErrorCode::cancelled`.
struct RunControl {
  ReadProgress progress;
  std::atomic<bool> cancel = false;
};

/// What flatten, build and infer have in common. The result never depends on threads or memory.
struct RunOptions {
  std::vector<std::string> tables;  ///< only these; empty: all
  std::optional<std::uint64_t> limit;
  std::optional<std::string> rejects;  ///< a CSV file for bad rows; "-" is standard error
  std::optional<std::uint64_t> max_rejects;

  std::size_t threads = 0;  ///< 0: all cores
  std::size_t memory = std::size_t{256} << 20;
  std::filesystem::path temp_dir;
  Limits limits;
  RunControl* control = nullptr;

  [[nodiscard]] InputOptions input_options() const {
    return {limits, control ? &control->progress : nullptr, temp_dir};
  }
};

struct Summary {
  struct TableCount {
    std::string table;
    std::uint64_t rows = 0;
  };
  std::vector<TableCount> tables;
  std::uint64_t documents = 0;  ///< read by flatten, written by build
  std::uint64_t rejects = 0;
  std::vector<std::string> notes;  ///< what was passed over, and what never matched
};

}  // namespace xmlmap
