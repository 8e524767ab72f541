#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "io/tables.hpp"
#include "mapper/run.hpp"
#include "model/load/load.hpp"

// Options that several commands take.

namespace xmlmap::cli {

/// --set, --schema, --delimiter, --encoding and --decimal.
void add_override_options(CLI::App& app, MappingOverrides& overrides);

/// --table, --limit, --rejects and --max-rejects.
void add_row_options(CLI::App& app, RunOptions& options);

/// --threads, --memory, --temp-dir and the limits.
void add_resource_options(CLI::App& app, RunOptions& options);

/// For a command that runs nothing: the limits on what it reads.
void add_limit_options(CLI::App& app, Limits& limits);

CLI::Option* add_conflict_option(CLI::App& app, OnConflict& on_conflict);

}  // namespace xmlmap::cli
