#include "model/xpath/evaluate/stored_value.hpp"

#include <algorithm>

namespace xmlmap::xpath {

void StoredValue::assign(std::span<const Item> items) {
  indexes_.clear();
  items_.assign(items.begin(), items.end());
  std::size_t size = 0;
  is_of_one_document_ = true;
  for (const Item& item : items_) {
    size += item.views_text() ? item.text().size() : 0;
    is_of_one_document_ = is_of_one_document_ && item.is_node() && item.node().document == items_[0].node().document;
  }
  spare_bytes_.resize(size);
  char* out = spare_bytes_.data();
  for (Item& item : items_) {
    if (!item.views_text()) continue;
    const std::string_view text = item.text();
    item = Item::of_text(text.empty() ? "" : std::string_view(out, text.size()), item.type());
    out = std::ranges::copy(text, out).out;
  }
  bytes_.swap(spare_bytes_);
}

StoredValue::Index& StoredValue::index_for(const Expression* key, std::uint64_t stamp) {
  const auto found = std::ranges::find(indexes_, key, &Index::key);
  if (found == indexes_.end()) return indexes_.emplace_back(Index{.key = key, .stamp = stamp});
  if (found->stamp != stamp) *found = {.key = key, .stamp = stamp};
  return *found;
}

}  // namespace xmlmap::xpath
