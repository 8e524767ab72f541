#pragma once

#include "mapper/building/plan/plan.hpp"

namespace xmlmap::building {

/// Has the records of the field's scope hold it, if that scope is written.
void store_field(Plan& plan, FieldId field);

/// Plans all that waits for `settle`, once the levels are there: `groups`, `split_level`, and the values that records
/// must hold for that. Throws a mapping or usage error for work that cannot wait so long.
void plan_groups(Plan& plan);

}  // namespace xmlmap::building
