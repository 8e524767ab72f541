#pragma once

#include <vector>

#include "importer/talend/translation.hpp"

namespace xmlmap::importing {

/// `text:` for a file that Talend writes.
[[nodiscard]] YamlDraft dialect_for_writing(const Options& component);

/// The columns of `rows` as a component spells them.
[[nodiscard]] std::vector<NamedValue> written_columns(const Rows& rows, const Component& component);

/// At the end of the step, copies or appends the temporary file `made` to the component's `file`.
void publish_text(Script& script, const Component& component, const ShellWord& made, const ShellWord& file);

}  // namespace xmlmap::importing
