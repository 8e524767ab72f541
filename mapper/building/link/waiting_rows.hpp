#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "mapper/building/store/record_store.hpp"

namespace xmlmap::building {

/// `$like` rows whose enclosing row has not come yet, and the rows that wait for those.
class WaitingRows {
 public:
  /// The hashes of a row's own number and of the one that it waits for. They only decide the order of `retry`.
  struct Numbers {
    std::uint32_t own = 0;
    std::uint32_t enclosing = 0;
  };

  explicit WaitingRows(Workspace& workspace) : workspace_(workspace) {}

  /// `saved` is padded.
  void add(std::uint64_t ordinal, Numbers numbers, std::string_view saved);
  [[nodiscard]] bool empty() const { return rows_ == nullptr; }
  /// Hands back each row, which may be added again. Outer rows come first, so one round links a chain of any length.
  void retry(const std::function<void(std::string_view saved)>& resume);

 private:
  [[nodiscard]] std::unique_ptr<RecordStore> outer_first(RecordStore& rows) const;

  Workspace& workspace_;
  std::unique_ptr<RecordStore> rows_;  ///< by ordinal
  std::size_t count_ = 0;
  ByteBuffer key_;
  ByteBuffer payload_;
};

}  // namespace xmlmap::building
