#pragma once

#include <string>
#include <vector>

#include "mapper/matching/left_behind/log.hpp"
#include "mapper/matching/plan/plan.hpp"

namespace xmlmap::flattening {

/// The lines that would make `name` match in the namespace `uri`.
[[nodiscard]] std::string namespace_cure(const Mapping& mapping, const NameTest& name, const std::string& uri);

/// Notes on the outermost nodes that never matched, each with the nearest name that was left behind there.
/// `matched` goes by node. Throws if a loop found nothing though its name stood there in another namespace.
[[nodiscard]] std::vector<std::string> report_unmatched(const Plan& plan, const std::vector<std::uint32_t>& matched,
                                                        const LossLog& left_behind);

}  // namespace xmlmap::flattening
