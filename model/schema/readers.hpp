#pragma once

#include <filesystem>
#include <span>

#include "model/schema/schema.hpp"

namespace xmlmap {

void read_xsds(std::span<const std::filesystem::path> files, Schema& schema);
void read_dtd(const std::filesystem::path& file, Schema& schema);

}  // namespace xmlmap
