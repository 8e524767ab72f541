#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "io/files/output.hpp"
#include "mapper/run.hpp"
#include "model/error.hpp"

namespace xmlmap {

/// "table.column: reason", with as much as is known.
[[nodiscard]] std::string cause_of(const BadRow& row);

/// Decides what a bad row does to a run, and writes the rejects file. One thread at a time.
class Rejects {
 public:
  explicit Rejects(const RunOptions& options);

  /// True if bad rows let the run go on.
  [[nodiscard]] bool allowed() const { return is_allowed_; }
  /// Throws a `bad_row` error if rejects are not allowed, or this is one more than the most allowed.
  void add(const BadRow& row);
  [[nodiscard]] std::uint64_t count() const { return count_; }

  /// After the last row.
  void finish();
  /// Puts the file in place and calls `then`; if that fails, the file is taken back.
  void publish_with(const std::function<void()>& then) { files_.publish(OutputFiles::Sync::no, then); }

 private:
  bool is_allowed_;
  std::function<void(const BadRow&)> take_;
  OutputFiles files_;
  std::unique_ptr<ByteSink> sink_;
  std::string unwritten_;
  std::optional<std::uint64_t> most_;
  std::uint64_t count_ = 0;
};

}  // namespace xmlmap
