#pragma once

#include <string>
#include <vector>

#include "importer/script/rows.hpp"

namespace xmlmap::importing {

/// Rows with no tree yet, over the documents in one column of `input`. They have its columns `kept`.
[[nodiscard]] Rows rows_in_documents(Script& script, const std::string& reader, const Rows& input,
                                     const std::string& column, const std::vector<std::string>& kept);

}  // namespace xmlmap::importing
