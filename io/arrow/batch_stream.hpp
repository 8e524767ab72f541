#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "io/arrow/abi.hpp"

namespace xmlmap {

[[nodiscard]] std::vector<std::string> arrow_field_names(const ArrowSchema& structure);

/// A stream of record batches, cut into slices that threads decode. Its rows count from 1.
class BatchStream {
 public:
  struct Slice {
    std::shared_ptr<ArrowOwner<ArrowArray>> batch;
    std::int64_t first = 0;  ///< in the batch, past its offset
    std::int64_t rows = 0;
    std::uint64_t first_row = 0;  ///< in the stream
  };

  BatchStream(ArrowOwner<ArrowArrayStream> stream, std::string name);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const ArrowSchema& schema() const { return *schema_.operator->(); }

  /// Nothing at the end. The slice is kept until it is taken. One thread at a time.
  [[nodiscard]] std::optional<Slice> next();
  /// Any thread.
  [[nodiscard]] Slice take(std::uint64_t first_row) const;

 private:
  void check(int status);

  ArrowOwner<ArrowArrayStream> stream_;
  ArrowOwner<ArrowSchema> schema_;
  std::string name_;
  Slice rest_{.first_row = 1};
  bool has_ended_ = false;
  mutable std::mutex mutex_;
  mutable std::map<std::uint64_t, Slice> slices_;
};

}  // namespace xmlmap
