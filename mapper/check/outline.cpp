#include "mapper/check/outline.hpp"

#include <fmt/core.h>

#include "mapper/validating/check.hpp"
#include "model/support/utf8.hpp"

namespace xmlmap {
namespace {

std::size_t width_of(std::string_view text) { return count_characters(text); }

Outline outline_assertions(const Mapping& mapping) {
  Outline outline;
  for (const Direction direction : {Direction::flatten, Direction::build}) {
    const GroupWork& work = mapping.groups(direction);
    for (const Assertion& assertion : work.assertions) {
      if (assertion.is_stated_total) continue;
      const ScopeId scope = mapping.fields[assertion.holds].scope;
      const Computation& condition =
          *std::ranges::find(work.scopes[scope].compute, assertion.holds, &Computation::field);
      std::vector<std::string> line = {scope == document_scope ? "the document" : mapping.scopes[scope].name,
                                       assertion.message, on_one_line(condition.expression.text), "only on flatten"};
      const auto same = std::ranges::find(outline, line);
      if (direction == Direction::build) line.back() = "only on build";
      same != outline.end() ? same->pop_back() : outline.push_back(line);
    }
  }
  return outline;
}

Outline outline_rules(const Mapping& mapping) {
  Outline outline;
  for (const std::string& line : validating::describe_rules(mapping.rules, mapping.limits)) outline.push_back({line});
  return outline;
}

}  // namespace

std::string section(std::string_view title, const Outline& outline) {
  if (outline.empty()) return {};
  constexpr std::size_t widest_column = 60;
  std::vector<std::size_t> widths;
  for (const auto& cells : outline) {
    widths.resize(std::max(widths.size(), cells.size()));
    for (std::size_t i = 0; i + 1 < cells.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(width_of(cells[i]), widest_column));
    }
  }
  std::string text = fmt::format("\n{}\n", title);
  for (const auto& cells : outline) {
    std::string line;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      line += "  " + cells[i] + std::string(widths[i] - std::min(widths[i], width_of(cells[i])), ' ');
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string work_sections(const Mapping& mapping) {
  return section("Tables", outline_tables(mapping)) + section("Assertions", outline_assertions(mapping)) +
         section("Rules", outline_rules(mapping));
}

}  // namespace xmlmap
