#include "mapper/overwrites.hpp"

#include <algorithm>
#include <filesystem>

#include "io/files/names.hpp"
#include "mapper/open_mapping.hpp"
#include "model/load/load.hpp"
#include "model/schema/files.hpp"
#include "model/schema/schema.hpp"

namespace xmlmap {
namespace {

std::vector<std::string> locations_named_by(const Mapping& mapping) {
  std::vector<std::string> locations{mapping.source};
  locations.insert(locations.end(), mapping.schema_files.begin(), mapping.schema_files.end());
  locations.insert(locations.end(), mapping.rules.files.begin(), mapping.rules.files.end());
  if (mapping.schema) {
    std::ranges::copy(files_of(*mapping.schema), std::back_inserter(locations));
    locations.push_back(std::filesystem::path(mapping.schema->source).replace_filename("catalog.xml"));
  }
  for (const Lookup& lookup : mapping.lookups) {
    locations.insert(locations.end(), {lookup.file, lookup.mapping, lookup.database});
  }
  std::erase(locations, "");
  return locations;
}

/// An object has one name only, so the store need not be asked.
std::optional<FileStatus> identify(const std::string& location) {
  return is_in_store(location) ? FileStatus(location) : regular_file_at(location);
}

void add_files_read_by(const Mapping& mapping, std::vector<FileId>& seen_mappings, std::vector<std::string>& files) {
  std::ranges::copy_if(locations_named_by(mapping), std::back_inserter(files),
                       [](const std::string& location) { return identify(location).has_value(); });
  for (const Lookup& lookup : mapping.lookups) {
    const std::optional<FileStatus> own = identify(lookup.mapping);
    if (!own) continue;
    if (is_folder(lookup.file)) std::ranges::copy(documents_in_folder(lookup.file), std::back_inserter(files));
    if (std::ranges::count(seen_mappings, own->id) > 0) continue;
    seen_mappings.push_back(own->id);
    try {
      add_files_read_by(open_mapping(lookup.mapping, {.limits = mapping.limits}), seen_mappings, files);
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

std::vector<std::string> files_read_by(const Mapping& mapping) {
  std::vector<FileId> seen_mappings;
  std::vector<std::string> files;
  add_files_read_by(mapping, seen_mappings, files);
  return files;
}

OverwriteGuard::OverwriteGuard(const Mapping& mapping, std::vector<FileId> inputs, const RunOptions& options)
    : read_(std::move(inputs)) {
  for (const std::string& location : files_read_by(mapping)) {
    if (const std::optional<FileStatus> file = identify(location)) read_.push_back(file->id);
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
  Output output{file, is_in_store(file.path) ? identify(file.path) : status_of(file.path)};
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
