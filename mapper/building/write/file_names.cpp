#include "mapper/building/write/file_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "io/files/names.hpp"
#include "mapper/building/write/outputs.hpp"

namespace xmlmap::building {
namespace {

bool names_folder(const std::string& location) {
  std::error_code absent;
  return location.ends_with('/') || std::filesystem::is_directory(location, absent);
}

std::string safe_in_a_name(std::string_view value) {
  std::string name;
  for (const char byte : value) {
    const bool is_unsafe = byte == '/' || static_cast<unsigned char>(byte) < ' ' || (byte == '.' && name.empty());
    name += is_unsafe ? fmt::format("%{:02X}", static_cast<unsigned char>(byte)) : std::string(1, byte);
  }
  return name;
}

}  // namespace

bool FileNames::is_pattern(const std::string& location) {
  return names_folder(location) || location.find('}', location.find('{')) != std::string::npos;
}

FileNames::FileNames(const Plan& plan, const std::string& pattern) : plan_(plan) {
  std::size_t done = 0;
  for (std::size_t open = pattern.find('{'), close = 0; (close = pattern.find('}', open)) != std::string::npos;
       open = pattern.find('{', done)) {
    add_part(pattern.substr(done, open - done), pattern.substr(open + 1, close - open - 1));
    done = close + 1;
  }
  ending_ = pattern.substr(done);
  if (names_folder(pattern)) use_file_column(std::exchange(ending_, ""));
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
  }
  name += ending_;
  if (!used_.insert(name).second) {
    throw Error(ErrorCode::data, place, fmt::format("an earlier document, with other values, is named {} too", name),
                "correct the document-level values that differ, or add that column or {n} to the name");
  }
  return name;
}

}  // namespace xmlmap::building
