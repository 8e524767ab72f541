#pragma once

#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace xmlmap {

/// A mapping, or a part of one, that a program puts together: a text, a list, or a map that keeps its keys in order.
/// References to its parts stay valid as it grows.
class YamlDraft {
 public:
  YamlDraft() = default;
  YamlDraft(std::string text) : text_(std::move(text)) {}
  YamlDraft(const char* text) : text_(text) {}
  explicit YamlDraft(const std::vector<std::string>& items);

  /// Adds the key if it is missing.
  YamlDraft& operator[](const std::string& key);
  YamlDraft& at(const std::vector<std::string>& path);
  [[nodiscard]] bool has(std::string_view key) const;
  /// Adds a key that is known to be new.
  YamlDraft& add(std::string key, YamlDraft value);
  /// Makes this a list.
  YamlDraft& add(YamlDraft item);
  [[nodiscard]] bool empty() const { return !text_ && entries_.empty(); }

  /// Puts keys of a mapping's tree into their short forms, with the directives of each node first.
  void shorten_tree();
  /// The entries, each line after `indent` spaces.
  [[nodiscard]] std::string lines(std::size_t indent) const;
  /// As the text of a whole mapping, with its keys in the usual order and its tree shortened.
  [[nodiscard]] std::string yaml() const;

  enum class Layout { by_width, lines, braces };
  Layout layout = Layout::by_width;
  std::string comment;  ///< for a text: at the end of its line

 private:
  struct Entry;
  class Writer;

  std::optional<std::string> text_;
  std::list<Entry> entries_;
  bool is_list_ = false;
};

struct YamlDraft::Entry {
  std::string key;
  YamlDraft value;
};

}  // namespace xmlmap
