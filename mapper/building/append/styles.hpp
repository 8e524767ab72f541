#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/building/write/tags.hpp"

namespace xmlmap::building {

/// Values that each have a number, in the order in which they were first given.
template <class Value>
class Numbered {
 public:
  /// `key` is the same for equal values.
  [[nodiscard]] std::uint32_t id_of(std::string_view key, const auto& value) {
    if (const auto found = ids_.find(key); found != ids_.end()) return found->second;
    entries_.push_back({Value(value), ids_.emplace(key, entries_.size()).first});
    return entries_.size() - 1;
  }
  [[nodiscard]] const Value& operator[](std::uint32_t id) const { return entries_[id].value; }
  [[nodiscard]] std::uint32_t size() const { return entries_.size(); }
  void truncate(std::uint32_t size) {
    for (; entries_.size() > size; entries_.pop_back()) ids_.erase(entries_.back().id);
  }

 private:
  using Ids = std::map<std::string, std::uint32_t, std::less<>>;
  struct Entry {
    Value value;
    typename Ids::iterator id;
  };
  Ids ids_;
  std::vector<Entry> entries_;
};

/// The margins, names and namespace contexts that a document has, each once. Margin 0 and name 0 are empty.
class Styles {
 public:
  Styles() { static_cast<void>(margin_id("") + name_id("")); }

  [[nodiscard]] std::uint32_t margin_id(std::string_view margin) { return margins_.id_of(margin, margin); }
  [[nodiscard]] std::uint32_t name_id(std::string_view name) { return names_.id_of(name, name); }
  [[nodiscard]] std::uint32_t context_id(const NamespaceContext& context) {
    std::string key = context.unbound_uri;
    for (const NamespaceDeclaration& binding : context.bindings) key += '\0' + binding.prefix + '=' + binding.uri;
    for (const auto& listed : context.listed_uris) key += '\0' + listed.second;
    return contexts_.id_of(key, context);
  }
  [[nodiscard]] const std::string& margin(std::uint32_t id) const { return margins_[id]; }
  [[nodiscard]] const std::string& name(std::uint32_t id) const { return names_[id]; }
  [[nodiscard]] const NamespaceContext& context(std::uint32_t id) const { return contexts_[id]; }

  /// Each record may have prefixes of its own, so the names and contexts of one that is not kept can be given back.
  struct Mark {
    std::uint32_t names = 0;
    std::uint32_t contexts = 0;
  };
  [[nodiscard]] Mark mark() const { return {.names = names_.size(), .contexts = contexts_.size()}; }
  void go_back_to(const Mark& mark) {
    names_.truncate(mark.names);
    contexts_.truncate(mark.contexts);
  }

 private:
  Numbered<std::string> margins_;
  Numbered<std::string> names_;
  Numbered<NamespaceContext> contexts_;
};

}  // namespace xmlmap::building
