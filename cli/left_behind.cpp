#include "cli/left_behind.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace xmlmap::cli {

std::string left_behind_text(std::span<const Summary::LeftBehind> entries) {
  constexpr std::size_t most_shown = 5;
  if (entries.empty()) return {};
  const auto shown = entries.first(std::min(entries.size(), most_shown));
  std::string text = "note: the mapping left behind\n";
  for (const Summary::LeftBehind& entry : shown) {
    text += fmt::format("  {}{}: {}, first at {}\n", entry.path, entry.remark.empty() ? "" : " (" + entry.remark + ')',
                        counted(entry.count, "time"), entry.first.text());
  }
  if (const std::size_t more = entries.size() - shown.size(); more > 0) {
    const bool is_complete = !entries.back().first.source.empty();
    text += fmt::format("  and {}{}; see --report FILE\n", is_complete ? "" : "at least ", counted(more, "more path"));
  }
  return text + fmt::format("  hint{}: {}\n", entries.size() > 1 ? " for the first" : "", entries.front().hint);
}

nlohmann::ordered_json left_behind_json(std::span<const Summary::LeftBehind> entries) {
  auto list = nlohmann::ordered_json::array();
  for (const Summary::LeftBehind& entry : entries) {
    list.push_back({{"path", entry.path},
                    {"count", entry.count},
                    {"source", entry.first.source},
                    {"line", entry.first.line},
                    {"remark", entry.remark},
                    {"hint", entry.hint}});
  }
  return list;
}

}  // namespace xmlmap::cli
