#include "studio/server/files/open_files.hpp"

#include <algorithm>
#include <set>

#include "io/files/input.hpp"
#include "io/files/names.hpp"
#include "io/files/stored_file.hpp"
#include "io/tables/formats.hpp"
#include "model/schema/schema.hpp"
#include "studio/server/files/cached.hpp"

namespace xmlmap::studio {
namespace {

namespace fs = std::filesystem;

std::string first_bytes(const std::string& path, std::size_t count) {
  ByteBuffer bytes;
  open_input(path)->read_more(bytes, count);
  return std::string(bytes.view());
}

FileKind kind_of_file(const std::string& path) {
  if (is_schema_file(path)) return FileKind::schema;
  const std::string extension = format_extension(path);
  if (extension == ".sch") return FileKind::rules;
  if (fs::is_directory(path) || extension == ".xml" || extension == ".zip" || extension == ".tar" ||
      extension == ".p7m" || extension == ".pdf") {
    return FileKind::sample;
  }
  if (kind_of(path) != LocationKind::file) return FileKind::table;
  // XML goes by many endings. What may stand before its first bracket: a byte-order mark, blanks, half a character.
  const std::string head = first_bytes(path, 256);
  const std::size_t first = head.find_first_not_of(std::string_view("\xEF\xBB\xBF\xFF\xFE \t\r\n\0", 10));
  return first != std::string::npos && head[first] == '<' ? FileKind::sample : FileKind::table;
}

bool is_text_table(const std::string& path) {
  const StreamFormat* const format = format_named_by(path);
  return kind_of(path) == LocationKind::file && (format == nullptr || !format->is_binary);
}

}  // namespace

OpenFiles::OpenFiles() : roots_{fs::canonical(fs::current_path())} {}

void OpenFiles::add_given(const std::string& path) {
  if (!fs::exists(path)) throw cannot_open(path);
  if (!fs::is_directory(path) && !fs::is_regular_file(path)) {
    throw Error(ErrorCode::usage, {path}, "the studio reads its files many times, so it cannot take a pipe",
                "save it as a file first");
  }
  allow_picking_beside(path);
  std::vector<std::string> tables;
  for (const std::string& name : fs::is_directory(path) ? list_folder(path) : std::vector<std::string>()) {
    if (format_extension(name) == ".xml" || extension_of(name) == ".p7m") return add(path);
    if (format_named_by(name) != nullptr) tables.push_back(fs::path(path) / name);
  }
  for (const std::string& table : tables) add(table);
  if (tables.empty()) add(path);
}

void OpenFiles::allow_picking_beside(const fs::path& file) {
  roots_.push_back(fs::weakly_canonical(fs::is_directory(file) ? file : fs::absolute(file).parent_path()));
}

void OpenFiles::add(const std::string& path) {
  const auto is_same = [&](const File& file) { return fs::weakly_canonical(file.path) == fs::weakly_canonical(path); };
  if (std::ranges::none_of(files_, is_same)) files_.push_back({path, kind_of_file(path)});
}

bool OpenFiles::can_pick(const fs::path& path) const {
  std::error_code absent;
  const fs::path real = fs::canonical(path, absent);
  const auto is_hidden_or_outside = [](const fs::path& part) { return part != "." && part.native().starts_with('.'); };
  return !absent && (fs::is_directory(real) || fs::is_regular_file(real)) &&
         std::ranges::any_of(roots_, [&](const fs::path& root) {
           return std::ranges::none_of(real.lexically_relative(root), is_hidden_or_outside);
         });
}

void OpenFiles::require_pickable(const fs::path& path) const {
  if (can_pick(path)) return;
  throw Error(ErrorCode::usage, {path}, "is not among the files that this studio can open",
              "name it on the command line of xmlmap studio");
}

Json OpenFiles::browse(const std::string& folder) const {
  const fs::path place = folder.empty() ? roots_.front() : fs::path(folder);
  require_pickable(place);
  const fs::path real = fs::canonical(place);
  Json entries = Json::array();
  const auto list_entry = [&](const std::string& name, const fs::path& path) {
    if (!can_pick(path)) return;
    const bool is_folder = fs::is_directory(path);
    entries.push_back(
        {{"name", name}, {"path", path}, {"folder", is_folder}, {"size", is_folder ? 0 : fs::file_size(path)}});
  };
  if (real != real.root_path()) list_entry("..", real.parent_path());
  for (const fs::path& root : std::set(roots_.begin(), roots_.end())) {
    if (root != real && !can_pick(root.parent_path())) list_entry(root, root);
  }
  for (const std::string& name : list_folder(real)) list_entry(name, real / name);
  return {{"folder", real}, {"entries", entries}};
}

std::string OpenFiles::picked(const std::string& path) const {
  require_pickable(path);
  if (fs::is_directory(path)) throw Error(ErrorCode::usage, {path}, "is a folder", "pick the files in it");
  return fs::proximate(path);
}

void OpenFiles::close(const std::string& path) {
  std::erase_if(files_, [&](const File& file) { return file.path == path; });
}

std::vector<std::string> OpenFiles::of_kind(FileKind kind) const {
  std::vector<std::string> paths;
  for (const File& file : files_) {
    if (file.kind == kind) paths.push_back(file.path);
  }
  return paths;
}

FileKind OpenFiles::kind_of_open(const std::string& path) const {
  const auto file = std::ranges::find(files_, path, &File::path);
  if (file == files_.end()) throw Error(ErrorCode::usage, {path}, "is not open");
  return file->kind;
}

Json OpenFiles::list(const fs::path& mapping_folder) const {
  Json list = Json::array();
  for (const auto& [path, kind] : files_) {
    list.push_back(
        {{"path", path},
         {"kind", kind == FileKind::sample   ? "sample"
                  : kind == FileKind::schema ? "schema"
                  : kind == FileKind::rules  ? "rules"
                                             : "table"},
         {"isText", kind == FileKind::sample || (kind == FileKind::table && is_text_table(path))},
         {"stamp", stamp_of({path})},
         {"fromMapping", fs::path(path).is_absolute() ? fs::path(path) : fs::proximate(path, mapping_folder)}});
  }
  return list;
}

}  // namespace xmlmap::studio
