#include "mapper/rows/missed_keys.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace xmlmap {

std::string key_text(const Join& join, std::span<const Cell> key) {
  std::string text;
  for (std::size_t i = 0; i < key.size(); ++i) {
    text += fmt::format("{}{} {}", i == 0 ? "" : " and ", join.by[i].first,
                        key[i].is_null() ? "null" : in_quotes(key[i].text()));
  }
  return text;
}

void MissedKeys::add(const Join& join, std::span<const Cell> key, std::vector<std::string>& least) {
  if (std::ranges::any_of(key, &Cell::is_null)) return;
  if (!least.empty() && !std::ranges::lexicographical_compare(key, least, std::less<>(), &Cell::text)) return;
  least.clear();
  for (const Cell cell : key) least.emplace_back(cell.text());
  const std::lock_guard lock(mutex_);
  if (!least_.empty() && least_ <= least) return;
  least_ = least;
  example_ = key_text(join, key);
}

std::string MissedKeys::example() const {
  const std::lock_guard lock(mutex_);
  return example_;
}

}  // namespace xmlmap
