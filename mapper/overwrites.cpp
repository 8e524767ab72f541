#include "mapper/overwrites.hpp"

#include <algorithm>
#include <filesystem>

#include "mapper/open_mapping.hpp"
#include "model/load/load.hpp"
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

/// Also what the mappings of its lookups read.
void add_files_read_by(const Mapping& mapping, std::vector<FileId>& files) {
  std::vector<std::filesystem::path> new_mappings;
  for (const Lookup& lookup : mapping.lookups) {
    const std::optional<FileStatus> own = regular_file_at(lookup.mapping);
    if (own && std::ranges::count(files, own->id) == 0) new_mappings.push_back(lookup.mapping);
    const std::string folder = lookup.file;
    if (own && is_folder(folder)) std::ranges::copy(open_documents({&folder, 1})->files(), std::back_inserter(files));
  }
  for (const std::string& location : locations_named_by(mapping)) {
    if (const std::optional<FileStatus> file = regular_file_at(location)) files.push_back(file->id);
  }
  for (const std::filesystem::path& file : new_mappings) {
    try {
      add_files_read_by(open_mapping(file, {.limits = mapping.limits}), files);
    } catch (const Error&) {
      // A run that needs this lookup reports the mistake; any other reads nothing through it.
      continue;
    }
  }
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
  add_files_read_by(mapping, read_);
  if (options.rejects) claim({WrittenFile::at(*options.rejects == "-" ? "/dev/stderr" : *options.rejects)});
  for (const std::string& output : options.other_outputs) claim({WrittenFile::at(output)});
}

void OverwriteGuard::check(const WrittenFile& output) const { static_cast<void>(checked(output)); }

void OverwriteGuard::claim(const std::vector<WrittenFile>& outputs) {
  for (const WrittenFile& output : outputs) claimed_.push_back(checked(output));
}

OverwriteGuard::Output OverwriteGuard::checked(const WrittenFile& file) const {
  using enum WrittenFile::Use;
  // An object has one name only, so the store need not be asked.
  Output output{file, is_in_store(file.path) ? FileStatus(file.path) : status_of(file.path)};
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
