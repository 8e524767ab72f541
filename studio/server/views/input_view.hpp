#pragma once

#include <vector>

#include "studio/server/files/table_inputs.hpp"
#include "studio/server/json.hpp"

namespace xmlmap::studio {

/// The inputs with their fields, an example of each, and the columns that read them.
[[nodiscard]] Json input_view(const std::vector<TableInput>& inputs, const Mapping& mapping,
                              const std::vector<TableShape>& shapes);

/// Those that a call of the page brings.
[[nodiscard]] InputChoices input_choices(const Json& arguments);

}  // namespace xmlmap::studio
