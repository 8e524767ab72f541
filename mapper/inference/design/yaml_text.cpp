#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "mapper/inference/design/outline.hpp"
#include "model/utf8.hpp"

namespace xmlmap::inference {
namespace {

constexpr std::size_t longest_joined_path = 70;
constexpr std::size_t furthest_comment = 64;

std::string typed_name(const Column& column) {
  return column.kind == TypeKind::text ? column.name : column.name + ' ' + Type{column.kind}.name();
}

bool has_directives(const Branch& branch) {
  return branch.is_loop || branch.is_like || !branch.columns.empty() || !branch.settings.empty();
}

class TreeWriter {
 public:
  void write(const Branch& branch, std::size_t indent, const std::string& path, std::string recursive_table) {
    if (branch.has_like) recursive_table = branch.table;
    if (branch.kind == Branch::Kind::unnamed) {
      add(indent, branch.step + ' ' + branch.table + ':');
      return write_children(branch, indent + 2, recursive_table);
    }
    const std::string key = path + branch.step;
    if (!has_directives(branch) && branch.children.size() == 1 && key.size() < longest_joined_path &&
        !branch.children.front().step.starts_with('$')) {
      return write(branch.children.front(), indent, key + '/', recursive_table);
    }
    const std::string start = (branch.kind == Branch::Kind::any ? key : yaml_scalar(key)) + ':';
    if (branch.is_like) return add(indent, fmt::format("{} {{$like: {}}}", start, recursive_table));
    if (branch.children.empty() && !branch.is_loop && write_on_one_line(branch, indent, start)) return;

    add(indent, start);
    if (branch.is_loop) add(indent + 2, "$loop: " + branch.table);
    for (const Column& column : branch.columns)
      add(indent + 2, column.directive + ": " + typed_name(column), column.comment);
    for (const std::string& setting : branch.settings) add(indent + 2, setting);
    write_children(branch, indent + 2, recursive_table);
  }

  /// Comments line up within each run of lines that have one indentation.
  [[nodiscard]] std::string text() const {
    std::string text;
    for (auto first = lines_.begin(); first != lines_.end();) {
      const auto end =
          std::find_if(first, lines_.end(), [&](const Line& line) { return line.indent != first->indent; });
      std::size_t column = 0;
      for (const Line& line : std::span(first, end)) {
        const std::size_t width = count_characters(line.text);
        if (!line.comment.empty() && width <= furthest_comment) column = std::max(column, width);
      }
      for (; first != end; ++first) {
        text += std::string(first->indent, ' ') + first->text;
        const std::size_t gap = column - std::min<std::size_t>(column, count_characters(first->text)) + 2;
        text += first->comment.empty() ? "\n" : std::string(gap, ' ') + "# " + first->comment + '\n';
      }
    }
    return text;
  }

 private:
  struct Line {
    std::size_t indent = 0;
    std::string text;
    std::string comment;
  };

  void add(std::size_t indent, std::string text, std::string comment = {}) {
    lines_.push_back({indent, std::move(text), std::move(comment)});
  }

  void write_children(const Branch& branch, std::size_t indent, const std::string& recursive_table) {
    for (const Branch& child : branch.children) write(child, indent, "", recursive_table);
  }

  bool write_on_one_line(const Branch& branch, std::size_t indent, const std::string& start) {
    if (branch.columns.size() > 1) return false;
    std::string inside;
    const Column* column = branch.columns.empty() ? nullptr : branch.columns.data();
    if (column) inside = column->directive + ": " + typed_name(*column);
    for (const std::string& setting : branch.settings) inside += (inside.empty() ? "" : ", ") + setting;
    const bool is_short = column && column->directive == "$column" && branch.settings.empty();
    add(indent, start + ' ' + (is_short ? typed_name(*column) : '{' + inside + '}'), column ? column->comment : "");
    return true;
  }

  std::vector<Line> lines_;
};

}  // namespace

std::string yaml_of_children(const Branch& parent, std::size_t indent, const std::string& path) {
  TreeWriter writer;
  for (const Branch& child : parent.children) writer.write(child, indent, path, "");
  return writer.text();
}

std::string yaml_scalar(const std::string& text) {
  const auto is_letter = [](unsigned char c) { return c >= 0x80 || c == '_' || std::isalnum(c) != 0; };
  const auto is_plain = [&](char c) {
    return is_letter(c) || std::string_view("./:@-()").find(c) != std::string_view::npos;
  };
  const bool starts_well = !text.empty() && (is_letter(text[0]) || text[0] == '.' || text[0] == '/');
  if (starts_well && text.back() != ':' && std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ' || c == 0x7F) {
      quoted += fmt::format("\\x{:02X}", int{c});
    } else {
      quoted += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
    }
  }
  return quoted + '"';
}

}  // namespace xmlmap::inference
