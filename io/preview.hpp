#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "io/rows.hpp"
#include "model/layout.hpp"

namespace xmlmap {

/// Keeps the first `rows` of each table, and on `commit` writes them aligned, for people to read.
[[nodiscard]] std::unique_ptr<TableSink> preview_sink(std::vector<TableLayout> layouts, std::uint64_t rows,
                                                      std::unique_ptr<ByteSink> stream);

}  // namespace xmlmap
