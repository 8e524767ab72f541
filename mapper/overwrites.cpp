#include "mapper/overwrites.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

namespace xmlmap {

void refuse_overwrites(const Mapping& mapping, std::span<const std::string> inputs, std::vector<std::string> outputs,
                       const RunOptions& options) {
  namespace fs = std::filesystem;
  std::vector<fs::path> read = mapping.schema_files;
  for (const std::string& input : inputs) read.insert(read.end(), {input, input.substr(input.find('=') + 1)});
  read.emplace_back(mapping.source);
  for (const Lookup& lookup : mapping.lookups) read.insert(read.end(), {lookup.file, lookup.mapping});
  if (options.rejects) outputs.push_back(*options.rejects);

  std::error_code ignored;
  std::set<fs::path> written;
  for (const std::string& output : outputs) {
    if (output.empty() || output == "-" || fs::is_other(output, ignored)) continue;
    const auto is_it = [&](const fs::path& input) { return fs::equivalent(input, output, ignored); };
    if (fs::is_regular_file(output, ignored) && std::ranges::any_of(read, is_it)) {
      throw Error(ErrorCode::usage, {output}, "the run reads this file, and would overwrite it",
                  "write to another name or folder");
    }
    if (!written.insert(fs::weakly_canonical(fs::absolute(output), ignored)).second && !ignored) {
      throw Error(ErrorCode::usage, {output}, "two outputs would go to this file", "give each a name of its own");
    }
  }
}

std::vector<std::string> files_replaced_at(const Destination& destination, const Mapping& mapping) {
  const std::string& location = destination.location;
  if (medium_of(location, mapping.has_record_codes()) == Medium::database) return {};
  std::error_code ignored;
  if (!location.ends_with('/') && !std::filesystem::is_directory(location, ignored)) return {location};
  std::vector<std::string> files;
  for (const Table& table : mapping.tables) {
    const std::string name = table.name + '.' + (destination.format.empty() ? "csv" : destination.format);
    if (table.output) files.push_back(std::filesystem::path(location) / name);
  }
  return files;
}

}  // namespace xmlmap
