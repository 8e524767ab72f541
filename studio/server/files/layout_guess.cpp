#include "studio/server/files/layout_guess.hpp"

#include <algorithm>
#include <span>

#include "io/text/reading/find_dialect.hpp"

namespace xmlmap::studio {
namespace {

bool is_filled(const std::string& cell) { return cell.find_first_not_of(' ') != std::string::npos; }
bool is_figure(const std::string& cell) { return cell.find_first_of("0123456789") == 0; }
std::size_t count_filled(const Line& line) { return std::ranges::count_if(line, is_filled); }
bool is_split(const Line& line) { return line.size() > 1; }

/// The number of its fields up to the last filled one.
std::size_t extent_of(const Line& line) { return line.rend() - std::find_if(line.rbegin(), line.rend(), is_filled); }

/// Each line starts with a short code, and the first line is no header: its code recurs, or the widths differ.
bool look_like_records(std::span<const Line> lines) {
  constexpr std::size_t longest_code = 8;
  const auto has_code = [](const Line& line) { return !line.front().empty() && line.front().size() <= longest_code; };
  if (!std::ranges::all_of(lines, has_code) || std::ranges::none_of(lines, is_split)) return false;
  const Line& first = lines.front();
  const auto others = lines.subspan(1);
  const std::size_t other_widths =
      std::ranges::count_if(others, [&](const Line& line) { return line.size() != first.size(); });
  return others.size() < 4 * other_widths ||
         std::ranges::any_of(others, [&](const Line& line) { return line.front() == first.front(); });
}

/// Few lines have a delimiter, and most are padded with blanks or are as long as the first.
bool look_fixed(const Lines& lines) {
  constexpr std::size_t shortest_record = 20;
  const auto is_record = [&](const Line& line) {
    const std::string& text = line.front();
    return !is_split(line) && (text.find("  ") != std::string::npos ||
                               (text.size() >= shortest_record && text.size() == lines.front().front().size()));
  };
  return 2 * static_cast<std::size_t>(std::ranges::count_if(lines, is_record)) > lines.size();
}

}  // namespace

std::string guess_delimiter(const TextInput& input, const TextFormat& text, char usual) {
  std::string best;
  std::pair<std::size_t, std::size_t> best_score;
  for (const std::string& delimiter : delimiters_to_try(text, usual)) {
    const Lines lines = split_head(input, text, delimiter);
    std::pair<std::size_t, std::size_t> score(std::ranges::count_if(lines, is_split), 0);
    for (const Line& line : lines) score.second += line.size();
    if (!best.empty() && score <= best_score) continue;
    best = delimiter;
    best_score = score;
  }
  return best;
}

std::size_t guess_header(const Lines& lines) {
  if (lines.size() < 2) return 0;
  std::vector<std::size_t> extents(lines.size());
  std::ranges::transform(lines, extents.begin(), extent_of);
  std::ranges::sort(extents, std::greater());
  // The widest line alone may be a row with a stray value.
  const std::size_t width = extents[1];
  auto header = std::ranges::find_if(
      lines, [&](const Line& line) { return extent_of(line) >= width && 2 * count_filled(line) >= width; });
  if (header == lines.end()) return 0;
  // A line that names groups of columns has gaps, and the names of the columns follow it.
  const auto next = header + 1;
  if (next != lines.end() && count_filled(*next) > count_filled(*header) && std::ranges::none_of(*next, is_figure))
    ++header;
  return header - lines.begin();
}

FileLayout guess_layout(const Lines& lines) {
  if (lines.empty()) return {};
  if (look_fixed(lines)) return {FileLayout::Kind::fixed};
  const std::size_t header = guess_header(lines);
  // Titles make the widths differ too, but then a plain table follows, whose first cells vary in length.
  const auto has_code_as_long = [&](const Line& line) { return line.front().size() == lines.front().front().size(); };
  const bool is_records = look_like_records(lines) && (look_like_records(std::span(lines).subspan(header)) ||
                                                       std::ranges::all_of(lines, has_code_as_long));
  return {is_records ? FileLayout::Kind::records : FileLayout::Kind::header, header};
}

}  // namespace xmlmap::studio
