#pragma once

#include <filesystem>
#include <string>

#include "model/limits.hpp"
#include "model/schema/xsd/node.hpp"
#include "model/support/libxml.hpp"

// libxml2's readers for the files of a schema, held to the limits. Each needs a `LocalFiles` around it, throws a limit
// error, and returns false or null for any other fault.

namespace xmlmap {

/// Fills `xsd`, which has its path.
[[nodiscard]] bool parse_xsd_file(XsdFile& xsd, const std::string& bytes, const Limits& limits);
[[nodiscard]] std::shared_ptr<const xmlDtd> parse_dtd_file(const std::filesystem::path& file, const Limits& limits);

}  // namespace xmlmap
