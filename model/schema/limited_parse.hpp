#pragma once

#include <filesystem>
#include <string>

#include "model/libxml.hpp"
#include "model/limits.hpp"

// libxml2's readers for the files of a schema, held to the limits. Each needs a `LocalFiles` around it, throws a limit
// error, and returns null for any other fault.

namespace xmlmap {

/// The document has only elements, and no `xs:annotation`.
[[nodiscard]] XmlDocument parse_xsd_file(const std::filesystem::path& file, const std::string& bytes,
                                         const Limits& limits);
[[nodiscard]] std::shared_ptr<const xmlDtd> parse_dtd_file(const std::filesystem::path& file, const Limits& limits);

}  // namespace xmlmap
