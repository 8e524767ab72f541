#pragma once

#include "importer/talend/translation.hpp"

namespace xmlmap::importing {

/// Reports each option of the component that is set, unless it is known to be followed or to have no effect on the
/// output. So an option from a version that we have not seen is never passed over in silence.
void report_unfollowed_options(const Translation& translation);

}  // namespace xmlmap::importing
