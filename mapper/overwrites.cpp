#include "mapper/overwrites.hpp"

#include <algorithm>
#include <filesystem>

#include "model/schema/schema.hpp"

namespace xmlmap {
namespace {

std::vector<std::string> locations_named_by(const Mapping& mapping) {
  std::vector<std::string> locations{mapping.source};
  locations.insert(locations.end(), mapping.schema_files.begin(), mapping.schema_files.end());
  if (mapping.schema) {
    locations.insert(locations.end(), mapping.schema->files.begin(), mapping.schema->files.end());
  }
  for (const Lookup& lookup : mapping.lookups) {
    locations.insert(locations.end(), {lookup.file, lookup.mapping, lookup.database});
  }
  std::erase(locations, "");
  return locations;
}

std::string_view last_name_in(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// Not so for two hard links, each of which is replaced by itself.
bool lead_to_one_name(const std::string& one, const std::string& other) {
  namespace fs = std::filesystem;
  std::error_code unknown;
  const fs::path name = fs::weakly_canonical(fs::absolute(one), unknown);
  return !unknown && name == fs::weakly_canonical(fs::absolute(other), unknown);
}

}  // namespace

OverwriteGuard::OverwriteGuard(const Mapping& mapping, std::vector<FileId> inputs, const RunOptions& options)
    : read_(std::move(inputs)) {
  for (const std::string& location : locations_named_by(mapping)) {
    if (const std::optional<FileStatus> file = regular_file_at(location)) read_.push_back(file->id);
  }
  for (const Lookup& lookup : mapping.lookups) {
    const std::string folder = lookup.file;
    if (lookup.mapping.empty() || !is_folder(folder)) continue;
    std::ranges::copy(open_documents({&folder, 1})->files(), std::back_inserter(read_));
  }
  if (options.rejects) claim({WrittenFile::at(*options.rejects == "-" ? "/dev/stderr" : *options.rejects)});
  for (const std::string& output : options.other_outputs) claim({WrittenFile::at(output)});
}

void OverwriteGuard::check(const WrittenFile& output) const { static_cast<void>(checked(output)); }

void OverwriteGuard::claim(const std::vector<WrittenFile>& outputs) {
  for (const WrittenFile& output : outputs) claimed_.push_back(checked(output));
}

OverwriteGuard::Output OverwriteGuard::checked(const WrittenFile& file) const {
  using enum WrittenFile::Use;
  Output output{file, status_of(file.path)};
  if (output.status && !output.status->is_regular) return output;
  if (output.status && output.use != shared && std::ranges::count(read_, output.status->id) > 0) {
    throw Error(ErrorCode::usage, {output.path}, "the run reads this file, and would overwrite it",
                "write to another name or folder");
  }
  for (const Output& other : claimed_) {
    if (output.use == streamed && other.use == streamed) continue;
    const bool may_be_one = output.status && other.status ? output.status->id == other.status->id
                                                          : last_name_in(output.path) == last_name_in(other.path);
    if (may_be_one && lead_to_one_name(output.path, other.path)) {
      throw Error(ErrorCode::usage, {output.path}, "two outputs would go to this file", "give each a name of its own");
    }
  }
  return output;
}

}  // namespace xmlmap
