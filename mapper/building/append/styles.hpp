#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/building/write/tags.hpp"

namespace xmlmap::building {

/// The margins, names and namespace contexts that a document has, each once. Text 0 is empty.
class Styles {
 public:
  [[nodiscard]] std::uint32_t text_id(std::string_view text) {
    if (const auto found = text_ids_.find(text); found != text_ids_.end()) return found->second;
    texts_.emplace_back(text);
    return text_ids_[texts_.back()] = texts_.size() - 1;
  }
  [[nodiscard]] std::uint32_t context_id(const NamespaceContext& context) {
    std::string key = context.unbound_uri;
    for (const NamespaceDeclaration& binding : context.bindings) key += '\0' + binding.prefix + '=' + binding.uri;
    for (const auto& listed : context.listed_uris) key += '\0' + listed.second;
    const auto [entry, is_new] = context_ids_.emplace(key, contexts_.size());
    if (is_new) contexts_.push_back(context);
    return entry->second;
  }
  [[nodiscard]] const std::string& text(std::uint32_t id) const { return texts_[id]; }
  [[nodiscard]] const NamespaceContext& context(std::uint32_t id) const { return contexts_[id]; }

 private:
  std::vector<std::string> texts_ = {""};
  std::map<std::string, std::uint32_t, std::less<>> text_ids_ = {{"", 0}};
  std::vector<NamespaceContext> contexts_;
  std::map<std::string, std::uint32_t> context_ids_;
};

}  // namespace xmlmap::building
