#include "mapper/building/write/file_names.hpp"

#include <fmt/core.h>
#include <fnmatch.h>
#include <glob.h>

#include <algorithm>
#include <memory>

#include "io/files/file_status.hpp"
#include "io/files/names.hpp"
#include "io/s3/objects.hpp"
#include "mapper/building/write/outputs.hpp"

namespace xmlmap::building {
namespace {

std::string safe_in_a_name(std::string_view value) {
  std::string name;
  for (const char byte : value) {
    const bool is_unsafe = byte == '/' || static_cast<unsigned char>(byte) < ' ' || (byte == '.' && name.empty());
    name += is_unsafe ? fmt::format("%{:02X}", static_cast<unsigned char>(byte)) : std::string(1, byte);
  }
  return name;
}

/// The paths that fit a pattern, in which a null character stands for any part of a name.
std::vector<std::string> paths_like(std::string_view pattern) {
  std::string escaped;
  for (const char c : pattern) escaped += c == '\0' ? "*" : c == '/' ? "/" : std::string{'\\', c};
  if (s3::is_address(pattern)) {
    std::vector<std::string> objects = s3::objects_starting_with(std::string(pattern.substr(0, pattern.find('\0'))));
    std::erase_if(objects, [&](const std::string& key) {
      return ::fnmatch(escaped.c_str(), key.c_str(), FNM_PATHNAME | FNM_PERIOD) != 0;
    });
    return objects;
  }
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, ::globfree);
  if (::glob(escaped.c_str(), 0, nullptr, &found) != 0) return {};
  return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

}  // namespace

bool FileNames::is_pattern(const std::string& location) {
  return is_named_as_folder(location) || location.find('}', location.find('{')) != std::string::npos;
}

FileNames::FileNames(const Plan& plan, const std::string& pattern) : plan_(plan) {
  std::size_t done = 0;
  for (std::size_t open = pattern.find('{'), close = 0; (close = pattern.find('}', open)) != std::string::npos;
       open = pattern.find('{', done)) {
    add_part(pattern.substr(done, open - done), pattern.substr(open + 1, close - open - 1));
    done = close + 1;
  }
  ending_ = pattern.substr(done);
  if (is_named_as_folder(pattern)) use_file_column(std::exchange(ending_, ""));
}

void FileNames::add_part(std::string text, const std::string& name) {
  const std::vector<FieldId> columns = document_columns(plan_);
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const FieldId column : columns) names.push_back(plan_.mapping.fields[column].name);
  const auto found = std::ranges::find(names, name);
  if (name == "n" && (found == names.end() || plan_.options.split)) return parts_.push_back({std::move(text)});
  if (found == names.end()) {
    throw Error(ErrorCode::usage, {}, fmt::format("{{{}}} in the output's name is no document-level column", name),
                names.empty() ? "map it outside every loop and group, or use {n}" : "there are " + some_of(names));
  }
  parts_.push_back({std::move(text), columns_.size()});
  columns_.push_back(columns[found - names.begin()]);
}

void FileNames::use_file_column(const std::string& folder) {
  const std::vector<FieldId> columns = document_columns(plan_);
  const auto file =
      std::ranges::find(columns, Field::Role::file, [&](FieldId id) { return plan_.mapping.fields[id].role; });
  if (file == columns.end()) {
    throw Error(ErrorCode::usage, {}, "the output is a folder, and the root has no $file to name documents by",
                "name a file, or a pattern such as 'out/{id}.xml'");
  }
  is_folder_ = true;
  parts_.push_back({folder.ends_with('/') ? folder : folder + '/', columns_.size()});
  columns_.push_back(*file);
}

bool FileNames::is_numbered() const {
  return std::ranges::any_of(parts_, [](const Part& part) { return !part.column; });
}

std::string FileNames::next(const DocumentStart& start, const Place& place) {
  ++documents_;
  std::string name;
  std::string unnumbered;
  for (const Part& part : parts_) {
    name += part.text;
    const std::string value = part.column ? start.values[*part.column].value_or("") : std::to_string(documents_);
    if (value.empty()) {
      const std::string& column = plan_.mapping.fields[columns_[*part.column]].name;
      throw Error(ErrorCode::data, place, column + " is empty, so the document has no name", "fill it in, or use {n}");
    }
    // A document keeps its name without its old folder, unless another has taken that name.
    const std::string short_name = safe_in_a_name(value.substr(value.rfind('/') + 1));
    const bool is_shortened =
        is_folder_ && &part == &parts_.back() && !short_name.empty() && !used_.contains(name + short_name);
    name += is_shortened ? short_name : safe_in_a_name(value);
    unnumbered += part.text + (part.column ? safe_in_a_name(value) : std::string(1, '\0'));
  }
  name += ending_;
  if (is_numbered()) unnumbered_.insert(unnumbered + ending_);
  if (!used_.insert(name).second) {
    throw Error(ErrorCode::data, place, fmt::format("an earlier document, with other values, is named {} too", name),
                "correct the document-level values that differ, or add that column or {n} to the name");
  }
  return name;
}

std::vector<std::string> FileNames::surplus_parts() const {
  std::vector<std::string> surplus;
  if (!is_numbered()) return surplus;
  const auto name_with = [&](const std::string& filling) {
    std::string name;
    for (const Part& part : parts_) name += part.text + filling;
    return name + ending_;
  };
  if (columns_.empty()) {
    // Only those that go on from the last: 2027.xml beside 1.xml and 2.xml is no part.
    for (std::uint64_t number = documents_ + 1; regular_file_at(name_with(std::to_string(number))); ++number) {
      surplus.push_back(name_with(std::to_string(number)));
    }
    return surplus;
  }
  // Those that differ from a document of this run in their number alone.
  const auto is_renumbered = [&](const std::string& path) {
    for (std::size_t begin = 0; (begin = path.find_first_of("123456789", begin)) != path.npos;) {
      const std::size_t end = std::min(path.find_first_not_of("0123456789", begin), path.size());
      if (unnumbered_.contains(path.substr(0, begin) + '\0' + path.substr(end))) return true;
      begin = end;
    }
    return false;
  };
  for (std::string& path : paths_like(name_with(std::string(1, '\0')))) {
    if (!used_.contains(path) && is_renumbered(path) && regular_file_at(path)) surplus.push_back(std::move(path));
  }
  return surplus;
}

}  // namespace xmlmap::building
