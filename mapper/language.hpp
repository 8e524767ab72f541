#pragma once

#include <string>

// The mapping language described for editors and for people, from the loader's own table of keys.

namespace xmlmap {

/// A JSON Schema (draft 7). It knows keys and the kinds of their values; only the loader finds every mistake.
[[nodiscard]] std::string mapping_json_schema();

/// Markdown: a table of keys for each kind of map.
[[nodiscard]] std::string mapping_reference();

}  // namespace xmlmap
