#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "model/limits.hpp"

namespace xmlmap {

struct ImportedFile {
  std::string name;  ///< with no folder
  std::string content;
};

struct Import {
  std::vector<ImportedFile> files;  ///< mappings, their data, run.sh and report.txt
  std::string report;
  bool is_complete = true;  ///< false if the report names something that run.sh refuses to run
};

/// Translates a Talend job, a Talend XML metadata item, or a Connect ETL task, which needs `schema_files`.
/// `file` names `content` in messages. Throws an `Error` if it is none of these.
[[nodiscard]] Import import_job(std::string_view content, const std::filesystem::path& file,
                                const std::vector<std::filesystem::path>& schema_files = {}, const Limits& limits = {});

}  // namespace xmlmap
