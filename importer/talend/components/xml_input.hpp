#pragma once

#include <string>

#include "importer/script/rows.hpp"

namespace xmlmap::importing {

/// Rows with no tree yet, over the documents in one column of `input`. They have its other columns.
[[nodiscard]] Rows rows_in_documents(Script& script, const Rows& input, const std::string& column);

}  // namespace xmlmap::importing
