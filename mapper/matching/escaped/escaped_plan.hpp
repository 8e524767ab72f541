#pragma once

#include "mapper/matching/plan/plan.hpp"

namespace xmlmap::flattening {

/// Throws a mapping error if XPath is evaluated under an `$escaped` key. XPath sees such an element's text as text.
void refuse_xpath_in_escaped(const Plan& plan);

}  // namespace xmlmap::flattening
