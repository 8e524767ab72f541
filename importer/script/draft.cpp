#include "importer/script/draft.hpp"

#include <yaml-cpp/emitter.h>

#include <algorithm>

namespace xmlmap::importing {

Draft::Draft(const std::vector<std::string>& items) : is_list_(true) {
  for (const std::string& item : items) add(item);
}

Draft& Draft::operator[](const std::string& key) {
  const auto found = std::ranges::find(entries_, key, &Entry::key);
  return found != entries_.end() ? found->value : entries_.emplace_back(Entry{key, {}}).value;
}

Draft& Draft::at(const std::vector<std::string>& path) {
  Draft* node = this;
  for (const std::string& key : path) node = &(*node)[key];
  return *node;
}

bool Draft::has(std::string_view key) const { return std::ranges::count(entries_, key, &Entry::key) > 0; }

Draft& Draft::add(Draft item) {
  is_list_ = true;
  return entries_.emplace_back(Entry{{}, std::move(item)}).value;
}

class DraftWriter {
 public:
  std::string write_mapping(Draft mapping) {
    shorten(mapping["tree"]);
    mapping.entries_.sort([](const Draft::Entry& a, const Draft::Entry& b) { return rank(a.key) < rank(b.key); });
    write(mapping, false);
    return std::string(out_.c_str()) + '\n';
  }

 private:
  static std::size_t rank(std::string_view key) {
    return std::string_view("params schema namespaces embedded text xml lookups tree tables").find(key);
  }

  /// `$sequence NAME` and `$choice NAME` stand among the children.
  static bool is_directive(const Draft::Entry& entry) {
    return entry.key.starts_with('$') && entry.key.find(' ') == std::string::npos;
  }

  static void shorten(Draft& node) {
    node.entries_.sort(
        [](const Draft::Entry& a, const Draft::Entry& b) { return is_directive(a) && !is_directive(b); });
    for (auto& [key, child] : node.entries_) {
      if (key.starts_with('$') && key.find(' ') == std::string::npos) continue;
      while (!key.starts_with('$') && child.entries_.size() == 1 && !child.entries_.front().key.starts_with('$')) {
        Draft::Entry only = std::move(child.entries_.front());
        key += only.key.starts_with('/') ? only.key : '/' + only.key;
        child = std::move(only.value);
      }
      shorten(child);
      if (child.entries_.size() == 1 && child.has("$column")) child = Draft(*child["$column"].text_);
    }
  }

  static bool fits_one_line(const Draft& node) {
    constexpr std::size_t widest = 80;
    std::size_t width = 0;
    for (const auto& [key, value] : node.entries_) {
      if (!value.text_ || value.text_->find('(') != std::string::npos) return false;
      width += key.size() + value.text_->size() + 4;
    }
    return width <= widest;
  }

  void write(const Draft& node, bool may_be_inline = true) {
    if (node.text_) {
      out_ << *node.text_;
      return;
    }
    if (may_be_inline && fits_one_line(node)) out_ << YAML::Flow;
    out_ << (node.is_list_ ? YAML::BeginSeq : YAML::BeginMap);
    for (const auto& [key, value] : node.entries_) {
      if (!node.is_list_) out_ << YAML::Key << key << YAML::Value;
      write(value);
    }
    out_ << (node.is_list_ ? YAML::EndSeq : YAML::EndMap);
  }

  YAML::Emitter out_;
};

std::string Draft::yaml() const { return DraftWriter().write_mapping(*this); }

}  // namespace xmlmap::importing
