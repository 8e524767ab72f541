#pragma once

#include <string>
#include <vector>

#include "mapper/matching/left_behind/log.hpp"
#include "mapper/matching/plan/states.hpp"
#include "mapper/run.hpp"

namespace xmlmap::flattening {

/// The state of the document, and then that of each name of a key that is not cut.
[[nodiscard]] std::vector<const State*> states_along(const LossKey& key, States& states);

/// The entries of the log in the mapping's terms, the most frequent first.
[[nodiscard]] std::vector<Summary::LeftBehind> report_left_behind(const Plan& plan, const LossLog& log);

/// What --strict says. It uses only the last element of `key`, so it is the same for any reader.
[[nodiscard]] Misfit refusal_of(const std::string& key);

}  // namespace xmlmap::flattening
