#include "model/write/yaml_draft.hpp"

#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <span>

#include "model/support/utf8.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t longest_joined_path = 70;
/// YAML wants a "?" before a key of more than 1024 characters.
constexpr std::size_t longest_implicit_key = 1000;
constexpr std::size_t widest_braces = 80;
constexpr std::size_t furthest_comment = 64;

/// In quotes where YAML needs them.
std::string scalar(const std::string& text, bool is_in_braces = false) {
  // Most are column names, and the emitter is slow.
  const bool is_word = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_ ") == std::string::npos;
  if (is_word && !text.empty() && text != "null" && text.front() != ' ' && text.back() != ' ') return text;
  YAML::Emitter out;
  if (!is_in_braces) return (out << text).c_str();
  out << YAML::Flow << YAML::BeginSeq << text << YAML::EndSeq;
  return {out.c_str() + 1, out.size() - 2};
}

/// `$any`, `$sequence NAME` and `$choice NAME` stand among the children.
bool is_directive(const std::string& key) {
  return key.starts_with('$') && key != "$any" && key.find(' ') == std::string::npos;
}

}  // namespace

class YamlDraft::Writer {
 public:
  void write(const YamlDraft& node, std::size_t indent) {
    for (const auto& [key, value] : node.entries_) {
      std::string start = node.is_list_ ? "-" : scalar(key) + ':';
      if (start.size() > longest_implicit_key) {
        lines_.push_back({.indent = indent, .text = "? " + scalar(key)});
        start = ":";
      }
      Line& line = lines_.emplace_back(Line{.indent = indent, .text = start});
      if (fits_one_line(value)) {
        line.text += ' ' + on_one_line(value, false, line.comment);
      } else if (node.is_list_ && !value.is_list_) {
        // A map starts on the line of its dash.
        lines_.pop_back();
        const std::size_t first = lines_.size();
        write(value, indent + 2);
        lines_[first].indent = indent;
        lines_[first].text.insert(0, "- ");
      } else {
        write(value, indent + 2);
      }
    }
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

  static bool fits_one_line(const YamlDraft& node) {
    if (node.text_ || node.entries_.empty()) return true;
    if (node.layout != Layout::by_width) return node.layout == Layout::braces;
    std::size_t width = 0;
    for (const auto& [key, value] : node.entries_) {
      if (!value.text_ || value.text_->find('(') != std::string::npos) return false;
      width += key.size() + value.text_->size() + 4;
    }
    return width <= widest_braces;
  }

  static std::string on_one_line(const YamlDraft& node, bool is_in_braces, std::string& comment) {
    comment += node.comment;
    if (node.text_) return scalar(*node.text_, is_in_braces);
    std::string inside;
    for (const auto& [key, value] : node.entries_) {
      inside += (inside.empty() ? "" : ", ") + (node.is_list_ ? "" : scalar(key, true) + ": ") +
                on_one_line(value, true, comment);
    }
    return node.is_list_ ? '[' + inside + ']' : '{' + inside + '}';
  }

  std::vector<Line> lines_;
};

YamlDraft::YamlDraft(const std::vector<std::string>& items) : is_list_(true) {
  for (const std::string& item : items) add(item);
}

YamlDraft& YamlDraft::operator[](const std::string& key) {
  const auto found = std::ranges::find(entries_, key, &Entry::key);
  return found != entries_.end() ? found->value : add(key, {});
}

YamlDraft& YamlDraft::at(const std::vector<std::string>& path) {
  YamlDraft* node = this;
  for (const std::string& key : path) node = &(*node)[key];
  return *node;
}

bool YamlDraft::has(std::string_view key) const { return std::ranges::count(entries_, key, &Entry::key) > 0; }

YamlDraft& YamlDraft::add(std::string key, YamlDraft value) {
  return entries_.emplace_back(Entry{.key = std::move(key), .value = std::move(value)}).value;
}

YamlDraft& YamlDraft::add(YamlDraft item) {
  is_list_ = true;
  return add({}, std::move(item));
}

void YamlDraft::shorten_tree() {
  entries_.sort([](const Entry& a, const Entry& b) { return is_directive(a.key) && !is_directive(b.key); });
  for (auto& [key, child] : entries_) {
    if (is_directive(key)) continue;
    while (!key.starts_with('$') && key.size() < longest_joined_path && child.entries_.size() == 1 &&
           !child.entries_.front().key.starts_with('$')) {
      Entry only = std::move(child.entries_.front());
      key += only.key.starts_with('/') ? only.key : '/' + only.key;
      child = std::move(only.value);
    }
    child.shorten_tree();
    if (child.entries_.size() == 1 && child.has("$column")) child = YamlDraft(child["$column"]);
  }
}

std::string YamlDraft::lines(std::size_t indent) const {
  Writer writer;
  writer.write(*this, indent);
  return writer.text();
}

std::string YamlDraft::yaml() const {
  constexpr std::string_view order = "params schema namespaces embedded text xml lookups tree tables";
  YamlDraft mapping = *this;
  mapping["tree"].shorten_tree();
  mapping.entries_.sort([&](const Entry& a, const Entry& b) { return order.find(a.key) < order.find(b.key); });
  return mapping.lines(0);
}

}  // namespace xmlmap
