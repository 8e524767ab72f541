#include "mapper/matching/left_behind/log.hpp"

#include <algorithm>
#include <array>

namespace xmlmap::flattening {
namespace {

// A key is a run of names, each a mark, a URI, a mark and a qualified name, and then the loss.
constexpr char starts_element = '\1';
constexpr char starts_attribute = '\2';
constexpr char ends_uri = '\3';

std::string packed_name(char mark, const XmlName& name, const Namespaces& namespaces) {
  const bool has_uri = !namespaces.ignore && (mark == starts_element || !name.uri.empty());
  return mark + std::string(has_uri ? namespaces.first_listed(name.uri) : "") + ends_uri +
         (namespaces.by_prefix ? name.qualified : name.local);
}

std::string end_of_key(std::string key) {
  key.erase(0, key.size() - std::min(key.size(), LossKey::longest));
  return key;
}

}  // namespace

std::string LossKey::pack_path(const Tag& element, const XmlName* attribute, const Namespaces& namespaces) {
  std::string path = attribute != nullptr ? packed_name(starts_attribute, *attribute, namespaces) : "";
  for (const Tag* tag = &element; tag != nullptr && !tag->local.empty() && path.size() < longest; tag = tag->parent)
    path.insert(0, packed_name(starts_element, *tag, namespaces));
  return end_of_key(std::move(path));
}

std::string LossKey::pack(std::string_view path, Loss loss) {
  return end_of_key(std::string(path) + static_cast<char>('a' + static_cast<char>(loss)));
}

LossKey LossKey::unpack(std::string_view key) {
  constexpr std::array marks = {starts_element, starts_attribute};
  LossKey unpacked{.loss = static_cast<Loss>(key.back() - 'a'), .is_cut = key.size() == longest};
  key.remove_suffix(1);
  const auto next_name = [&](std::size_t from) { return key.find_first_of(marks.data(), from, marks.size()); };
  for (std::size_t at = next_name(0); at != std::string_view::npos; at = next_name(at + 1)) {
    const std::string_view name = key.substr(at + 1, next_name(at + 1) - at - 1);
    const std::size_t uri_size = name.find(ends_uri);
    unpacked.names.push_back({.uri = name.substr(0, uri_size),
                              .qualified = name.substr(uri_size + 1),
                              .is_attribute = key[at] == starts_attribute});
  }
  return unpacked;
}

void LossLog::add(const std::string& key, const Entry& entry) {
  if (entries_.size() == most_keys && ShorterFirst()(entries_.rbegin()->first, key)) {
    unlisted_ += entry.count;
    return;
  }
  if (const auto [known, is_new] = entries_.try_emplace(key, entry); !is_new) {
    Place& first = known->second.first;
    known->second.count += entry.count;
    if (entry.first.line < first.line && entry.first.source == first.source) first.line = entry.first.line;
  }
  if (entries_.size() > most_keys) unlisted_ += entries_.extract(std::prev(entries_.end())).mapped().count;
}

void LossLog::add(LossLog&& later) {
  if (empty()) {
    std::swap(*this, later);
    return;
  }
  for (const auto& [key, entry] : later.entries_) add(key, entry);
  unlisted_ += later.unlisted_;
  later = {};
}

LossLog LossLog::inside(const std::string& path, std::uint64_t line) const {
  LossLog log;
  log.unlisted_ = unlisted_;
  for (auto [key, entry] : entries_) {
    if (entry.first.line == 0) entry.first.line = line;
    log.add(end_of_key(path + key), entry);
  }
  return log;
}

}  // namespace xmlmap::flattening
