#pragma once

#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace xmlmap::importing {

/// A mapping, or a part of one, that is being put together: a text, a list, or a map that keeps its keys in order.
/// References to its parts stay valid as it grows.
class Draft {
 public:
  Draft() = default;
  Draft(std::string text) : text_(std::move(text)) {}
  Draft(const char* text) : text_(text) {}
  explicit Draft(const std::vector<std::string>& items);

  /// Adds the key if it is missing.
  Draft& operator[](const std::string& key);
  Draft& at(const std::vector<std::string>& path);
  [[nodiscard]] bool has(std::string_view key) const;
  /// Makes this a list.
  Draft& add(Draft item);
  [[nodiscard]] bool empty() const { return !text_ && entries_.empty(); }

  /// As the text of a mapping, with the tree in its short forms and the directives of each node first.
  [[nodiscard]] std::string yaml() const;

 private:
  friend class DraftWriter;
  struct Entry;

  std::optional<std::string> text_;
  std::list<Entry> entries_;
  bool is_list_ = false;
};

struct Draft::Entry {
  std::string key;
  Draft value;
};

}  // namespace xmlmap::importing
