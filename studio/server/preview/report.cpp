#include "studio/server/preview/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

namespace xmlmap::studio {
namespace {

constexpr std::size_t most_rejects = 5000;
constexpr std::size_t most_faults = 500;
constexpr std::size_t most_faults_of_a_kind = 10;

/// /a/p:b[2]/@c gives a, b and @c. An element stands for its text.
std::vector<std::string> local_names(std::string_view path) {
  std::vector<std::string> names;
  while (!path.empty()) {
    const std::string_view step = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(path.size(), step.size() + 1));
    const std::string_view name = step.substr(0, step.find('['));
    if (name.empty() || name == "." || name == "text()") continue;
    const std::size_t colon = name.find(':');
    const bool loses_sign = colon != std::string_view::npos && name.starts_with('@');
    names.push_back(fmt::format("{}{}", loses_sign ? "@" : "", name.substr(colon + 1)));
  }
  return names;
}

/// A note names places as FILE:LINE.
Json note_view(const std::string& note, const std::vector<std::string>& files) {
  Json places = Json::array();
  for (const std::string& file : files) {
    for (std::size_t at = note.find(file + ':'); at != std::string::npos; at = note.find(file + ':', at + 1)) {
      std::uint64_t line = 0;
      std::from_chars(note.data() + at + file.size() + 1, note.data() + note.size(), line);
      if (line > 0 && (at == 0 || note[at - 1] == ' ')) places.push_back({{"source", file}, {"line", line}});
    }
  }
  return {{"text", note}, {"places", places}};
}

Json left_behind_view(const Summary::LeftBehind& entry) {
  return {{"path", entry.path},       {"node", local_names(entry.path)},
          {"count", entry.count},     {"source", entry.first.source},
          {"line", entry.first.line}, {"remark", entry.remark},
          {"hint", entry.hint}};
}

}  // namespace

RunOptions Report::start_run() {
  rejects_.clear();
  rejects_by_table_.clear();
  const auto take = [this](const BadRow& row) {
    if (++rejects_by_table_[row.table] > options_.rows || rejects_.size() == most_rejects) return;
    rejects_.push_back({{"source", row.place.source},
                        {"line", row.place.line},
                        {"table", row.table},
                        {"column", row.column},
                        {"reason", row.reason},
                        {"hint", row.hint},
                        {"data", row.data}});
  };
  return {.rejects = "-", .take_bad_row = take, .control = options_.control};
}

void Report::add_fault(const Finding& finding, const std::string& message, std::span<const std::string> steps) {
  const bool is_error = finding.level == Finding::Level::error;
  errors_ += is_error ? 1 : 0;
  if (faults_.size() == most_faults) return;
  const std::vector<std::string> node = local_names(fmt::format("{}/{}", finding.path, fmt::join(steps, "/")));
  if (++faults_by_kind_[fmt::format("{} {}", finding.rule, fmt::join(node, "/"))] > most_faults_of_a_kind) return;
  faults_.push_back({{"source", finding.source},
                     {"line", finding.line},
                     {"node", node},
                     {"message", message},
                     {"isError", is_error}});
}

Json Report::view() const {
  return {{"rejects", rejects_},    {"rejectCounts", rejects_by_table_}, {"faults", faults_}, {"errorCount", errors_},
          {"notes", Json::array()}, {"leftBehind", Json::array()}};
}

Json Report::whole(const Summary& summary, const std::vector<std::string>& files) const {
  Json result = view();
  result["documents"] = summary.documents;
  result["counts"] = Json::object();
  for (const auto& [table, rows] : summary.tables) result["counts"][table] = rows;
  for (const std::string& note : summary.notes) result["notes"].push_back(note_view(note, files));
  for (const Summary::LeftBehind& entry : summary.left_behind) result["leftBehind"].push_back(left_behind_view(entry));
  return result;
}

Json Report::partial(const std::string& read) const {
  Json result = view();
  result["partial"] = read;
  // A total or an assertion may fail only for the rows that were not read. A bad value stays bad.
  std::erase_if(result["rejects"].get_ref<Json::array_t&>(),
                [](const Json& reject) { return reject["column"].get_ref<const std::string&>().empty(); });
  result["rejectCounts"] = Json::object();
  return result;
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
