#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "io/arrow/abi.hpp"

// The part that needs Apache Arrow's library is a module, so that only a run with Parquet pays for loading it.
// It links nothing of ours. Its own failures are `std::runtime_error`; what a callback throws passes through.

namespace xmlmap {

class ParquetWriter {
 public:
  virtual ~ParquetWriter() = default;
  virtual void write(ArrowOwner<ArrowArray> batch) = 0;
  virtual void finish() = 0;
};

struct ParquetModule {
  using Write = std::function<void(std::string_view bytes)>;
  /// Fills all of `room`. Any thread.
  using ReadAt = std::function<void(std::uint64_t offset, std::span<char> room)>;

  struct WriterOptions {
    std::size_t group_bytes = 0;
    bool uses_threads = false;  ///< Arrow's, and one of its own, from which `Write` is then called
  };

  std::unique_ptr<ParquetWriter> (*open_writer)(ArrowOwner<ArrowSchema> schema, const WriterOptions& options,
                                                Write write);
  ArrowOwner<ArrowArrayStream> (*open_reader)(std::uint64_t size, ReadAt read_at);
};

extern "C" [[gnu::visibility("default")]] const ParquetModule* xmlmap_parquet_module();

}  // namespace xmlmap
