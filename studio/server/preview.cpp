#include "studio/server/preview.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "io/tables/open.hpp"

namespace xmlmap::studio {

PreviewFolder::PreviewFolder() {
  std::string name = std::filesystem::temp_directory_path() / "xmlmap-studio-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw system_error(name, "cannot make a temporary folder");
  path_ = name;
}

PreviewFolder::~PreviewFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

RunOptions PreviewFolder::run_options(const PreviewOptions& options) const {
  return {.limit = options.rows, .rejects = path_ / "rejects.csv", .control = options.control};
}

Json PreviewFolder::rejects(std::uint64_t most) const {
  const FoundTable file = open_table_file(path_ / "rejects.csv", {.delimiter = ","}, {}, {});
  Json rejects = Json::array();
  std::map<std::string, std::uint64_t> counts;
  for (RowBatch batch; file.source->next(batch);) {
    for (std::size_t row = 0; row < batch.tables.front().size(); ++row) {
      const std::span<const Cell> cells = batch.tables.front().row(row);
      if (++counts[std::string(cells[2].text())] > most) continue;
      Json& reject = rejects.emplace_back();
      for (std::size_t i = 0; i < cells.size(); ++i) reject[file.layout.columns[i].name] = cells[i].text();
    }
  }
  return rejects;
}

std::string command_line(const std::vector<std::string>& words) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || std::string_view("-_./=").find(static_cast<char>(byte)) != std::string_view::npos;
  };
  std::string line;
  for (const std::string& word : words) {
    std::string quoted = "'";
    for (const char byte : word) quoted += byte == '\'' ? R"('\'')" : std::string(1, byte);
    line += (line.empty() ? "" : " ") + (std::ranges::all_of(word, is_plain) ? word : quoted + '\'');
  }
  return line;
}

}  // namespace xmlmap::studio
