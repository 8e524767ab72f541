#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "tests/support/scratch.hpp"

namespace xmlmap::test {

/// What users would see at each name: permissions and content, without the times that differ from run to run.
using State = std::map<std::string, std::string>;

/// A database's rows count, and not its bytes. Like any reader, this makes SQLite take back an unfinished load.
[[nodiscard]] State state_of(const Scratch& folder);
[[nodiscard]] std::string all_rows_in(const std::string& database);

/// True for the hidden files and folders that a run works with.
[[nodiscard]] bool is_working_file(const std::string& path);
/// Takes them out of `state`, and returns their names.
std::string take_working_files(State& state);

/// The names at which two states differ, each with a space after it.
[[nodiscard]] std::string differences(const State& one, const State& other);

}  // namespace xmlmap::test
