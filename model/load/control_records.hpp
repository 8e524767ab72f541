#pragma once

#include "model/load/keys.hpp"
#include "model/load/load.hpp"

namespace xmlmap {

/// True for the keys of a table that has `header-of` or `trailer-of`, and so is none of the mapping's `tables`.
[[nodiscard]] bool is_header_or_trailer(const Keys& table);

void check_name_of_header_or_trailer(const YamlEntry& table, const Mapping& mapping);

/// Sets `Mapping::controls` from such entries of `tables` and from those with `check`, once all else is read.
void read_control_records(const Keys& top, const MappingOverrides& overrides, Mapping& mapping);

}  // namespace xmlmap
