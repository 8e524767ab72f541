#pragma once

#include "io/arrow/arrow.hpp"

// Tables as Parquet files. Without the module, these throw an error that says how to get it.

namespace xmlmap {

/// Writes each table to its own stream, in the order of `layouts`. `commit` finishes the streams.
/// Memory: a row group of each table; together they take some 128 MB of values.
[[nodiscard]] std::unique_ptr<TableSink> parquet_sink(std::vector<TableLayout> layouts,
                                                      std::vector<std::unique_ptr<ByteSink>> streams,
                                                      const Destination& destination);

/// The batches of a file, for `arrow_source`. A pipe or a compressed file is first copied to a temporary file.
[[nodiscard]] ArrowOwner<ArrowArrayStream> open_parquet(const std::string& path, std::unique_ptr<ByteSource> content,
                                                        const InputOptions& options);

}  // namespace xmlmap
