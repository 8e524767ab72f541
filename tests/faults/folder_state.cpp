#include "tests/faults/folder_state.hpp"

#include <fmt/core.h>

#include <set>

#include "io/database/catalog.hpp"
#include "io/files/packed/archive_reader.hpp"

namespace xmlmap::test {
namespace {

std::string sheets_in(const std::string& workbook) {
  const auto archive = zip_reader(std::make_shared<SeekableFile>(StoredFile(workbook, nullptr)), workbook);
  ByteBuffer parts;
  while (const auto member = archive->next()) {
    // It holds the time of writing.
    if (member->name == "docProps/core.xml") continue;
    while (archive->read_more(parts, 4096)) continue;
  }
  return std::string(parts.view());
}

std::string content_of(const std::filesystem::path& file) {
  if (file.extension() == ".db") return all_rows_in(file);
  if (file.extension() == ".xlsx") return sheets_in(file);
  const std::string content = read_file(file);
  return file.extension() == ".json" ? content.substr(0, content.find("\"seconds\"")) : content;
}

}  // namespace

State state_of(const Scratch& folder) {
  namespace fs = std::filesystem;
  State state;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.path())) {
    const std::string name = entry.path().string().substr(folder.path().size());
    if (entry.is_directory() || is_working_file(name)) {
      state[name] = "";
    } else {
      state[name] = fmt::format("{:o} {}", static_cast<int>(entry.status().permissions()), content_of(entry));
    }
  }
  std::erase_if(state, [&](const auto& entry) { return !folder.has(entry.first); });
  return state;
}

std::string all_rows_in(const std::string& database) {
  const std::unique_ptr<Connection> connection = connect(database);
  std::string text;
  for (const std::string& table : Catalog(*connection).names()) {
    text += table + ":\n";
    std::multiset<std::vector<std::string>> rows;
    // The ledger also holds the time of each load.
    const std::string columns = table == "xmlmap_ledger" ? "sha256, source, row_count" : "*";
    for (auto& row : connection->fetch("SELECT " + columns + " FROM " + connection->dialect().quote(table)))
      rows.insert(std::move(row));
    for (const std::vector<std::string>& row : rows) {
      for (const std::string& cell : row) text += cell + '|';
      text += '\n';
    }
  }
  return text;
}

bool is_working_file(const std::string& path) {
  return contains(path, ".xmlmap-partial-") || path.ends_with(".lock") || path.ends_with(".db-journal");
}

std::string take_working_files(State& state) {
  const State all = state;
  std::erase_if(state, [](const auto& entry) { return is_working_file(entry.first); });
  return differences(all, state);
}

std::string differences(const State& one, const State& other) {
  std::string names;
  for (const auto& [name, content] : one) {
    if (!other.contains(name) || other.at(name) != content) names += name + ' ';
  }
  for (const auto& [name, content] : other) {
    if (!one.contains(name)) names += name + ' ';
  }
  return names;
}

}  // namespace xmlmap::test
