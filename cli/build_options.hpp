#pragma once

#include "cli/command.hpp"
#include "mapper/build.hpp"

namespace xmlmap::cli {

/// What `build` and `convert` share: how documents are written, and which rows.
void add_build_options(CLI::App& app, BuildOptions& options);

}  // namespace xmlmap::cli
