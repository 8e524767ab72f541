#include "studio/server/files/mapping_file.hpp"

#include <fmt/core.h>

#include <fstream>

#include "io/files/input.hpp"
#include "io/files/names.hpp"
#include "io/files/output.hpp"
#include "io/text/reading/text_input.hpp"

namespace xmlmap::studio {
namespace {

std::string revision_of(const std::optional<std::string>& text) {
  return text ? fmt::format("{}-{:x}", text->size(), std::hash<std::string>()(*text)) : "";
}

/// The page would save other bytes in the place of those that it cannot show.
void require_utf8(const std::string& yaml, const std::string& path) {
  Arena arena;
  try {
    check_utf8(arena.copy(yaml).text(), path, 1);
  } catch (const Error& error) {
    throw Error(ErrorCode::mapping, error.place(), error.cause(), "save the mapping as UTF-8");
  }
}

void stage_text(OutputFiles& files, const std::filesystem::path& path, const std::string& text,
                OutputFiles::IfTaken if_taken) {
  std::ofstream stream(files.stage(path, if_taken), std::ios::binary);
  if (!(stream << text).flush()) throw system_error(path, "cannot write");
}

}  // namespace

MappingFile::MappingFile(const std::optional<std::filesystem::path>& path)
    : path_(path.value_or("mapping.yaml")), is_named_(path.has_value()) {}

std::optional<std::string> MappingFile::text() const {
  if (!is_named_ || !std::filesystem::exists(path_)) return std::nullopt;
  return read_whole(path_);
}

std::string MappingFile::yaml() const {
  std::string yaml = text().value_or("");
  require_utf8(yaml, path_);
  return yaml;
}

Json MappingFile::read() const {
  const std::optional<std::string> yaml = text();
  Json view = {{"path", path_}, {"named", is_named_}, {"yaml", ""}, {"revision", revision_of(yaml)}};
  try {
    require_utf8(yaml.value_or(""), path_);
    view["yaml"] = yaml.value_or("");
  } catch (const Error& error) {
    view["problem"] = problem_of(error);
  }
  return view;
}

bool MappingFile::save(const std::string& yaml, const std::string& revision) const {
  OutputFiles files;
  const std::optional<std::string> old = text();
  if (old && revision_of(old) != revision) return false;
  stage_text(files, path_, yaml, old ? OutputFiles::IfTaken::replace : OutputFiles::IfTaken::refuse);
  files.publish(OutputFiles::Sync::to_disk);
  return true;
}

MappingFile MappingFile::saved_as(const std::string& yaml, const std::string& name) const {
  if (name.find_first_of(std::string_view("/\0", 2)) != std::string::npos || name.starts_with('.') ||
      !is_mapping_file(name)) {
    throw Error(ErrorCode::usage, {}, in_quotes(name) + " is no name for a mapping",
                "give a name that ends in .yaml, with no folder");
  }
  MappingFile copy(path_.parent_path() / name);
  if (std::filesystem::is_symlink(copy.path_) || !copy.save(yaml, "")) {
    throw Error(ErrorCode::usage, {}, name + " exists already", "choose another name");
  }
  return copy;
}

bool is_mapping_file(const std::string& path) { return extension_of(path) == ".yaml" || extension_of(path) == ".yml"; }

}  // namespace xmlmap::studio
