#pragma once

#include <nlohmann/json_fwd.hpp>

#include <span>
#include <string>

#include "mapper/run.hpp"

namespace xmlmap::cli {

/// The lines of the summary on the most frequent few; empty if nothing was left behind.
[[nodiscard]] std::string left_behind_text(std::span<const Summary::LeftBehind> entries);
/// All of them, for the report.
[[nodiscard]] nlohmann::ordered_json left_behind_json(std::span<const Summary::LeftBehind> entries);

}  // namespace xmlmap::cli
