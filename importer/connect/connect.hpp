#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "importer/import.hpp"
#include "model/error.hpp"

namespace xmlmap::importing {

/// A field of Connect ETL's /XMLEXTRACT, or the layout that holds them all.
struct ExtractField {
  std::string name;  ///< empty for a mere list
  std::string alias;
  bool is_not_nullable = false;
  bool is_normalized = false;
  std::vector<ExtractField> fields;
};

struct Task {
  std::vector<ExtractField> extracts;
  std::vector<std::string> other_options;
};

/// Throws an `Error` with the line of the first mistake.
[[nodiscard]] Task parse_task(std::string_view text, const std::string& source);

[[nodiscard]] Import translate_task(std::string_view text, const std::filesystem::path& file,
                                    const std::vector<std::filesystem::path>& schema_files, const Limits& limits);

}  // namespace xmlmap::importing
