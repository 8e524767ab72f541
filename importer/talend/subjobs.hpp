#pragma once

#include <filesystem>

#include "importer/import.hpp"
#include "importer/talend/job.hpp"

namespace xmlmap::importing {

/// Each subjob becomes a step of the script, in the order of the job's triggers.
[[nodiscard]] Import translate_job(const Job& job, const std::filesystem::path& file);

}  // namespace xmlmap::importing
