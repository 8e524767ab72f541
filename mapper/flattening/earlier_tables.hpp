#pragma once

#include <span>
#include <string>

#include "model/mapping.hpp"

namespace xmlmap::flattening {

/// Generated keys start at 1 in every run, so build would join the rows of an earlier run to those of this one.
/// Throws if `location` is a folder, or a table's file in one, and a table there is not `written` again, but shares
/// such a key with one that is.
void refuse_earlier_tables(const Mapping& mapping, std::span<const std::string> written, const std::string& location);

}  // namespace xmlmap::flattening
