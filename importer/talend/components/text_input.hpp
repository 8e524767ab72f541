#pragma once

#include "importer/talend/translation.hpp"

namespace xmlmap::importing {

/// `text:` for a file that Talend reads: lines may be short or long, and an empty field is an empty string.
[[nodiscard]] YamlDraft dialect_for_reading(const Options& component);

/// The file that an option names, without the lines of HEADER and FOOTER.
[[nodiscard]] ShellWord file_without_margins(const Translation& translation, const std::string& option);

}  // namespace xmlmap::importing
