#pragma once

#include <filesystem>
#include <span>

#include "model/schema/schema.hpp"

namespace xmlmap {

void read_xsds(std::span<const std::filesystem::path> files, Schema& schema);
void read_dtd(const std::filesystem::path& file, Schema& schema);

/// An XSD that allows what the DTD in `schema` does, once names are changed by `dtd_name_in_xsd`.
[[nodiscard]] std::string dtd_as_xsd(const Schema& schema);

}  // namespace xmlmap
