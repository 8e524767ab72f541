#include "model/xpath/evaluate/value_index.hpp"

#include "model/xpath/values/cast.hpp"

namespace xmlmap::xpath {
namespace {

/// A float equals numbers that differ from each other.
bool is_indexable_number(ItemType type) { return is_number(type) && type != ItemType::single_float; }

}  // namespace

void ValueIndex::add(const Item& value, std::uint32_t place) {
  (is_text(value.type()) ? has_texts_ : is_indexable_number(value.type()) ? has_numbers_ : has_others_) = true;
  repeats_a_place_ |= !entries_.empty() && entries_.back().place == place;
  entries_.push_back({.value = value, .place = place});
}

Item ValueIndex::number_of(const Item& value) {
  if (is_number(value.type())) return value;
  if (mode_ != Mode::standard) return number_value(value, mode_);
  if (value.type() != ItemType::untyped_atomic) return {};
  return try_cast(value, ItemType::double_float, mode_, texts_).value_or(Item());
}

void ValueIndex::fill(Table& table, bool is_by_text) {
  table.heads.assign(2 * entries_.size() + 1, none);
  table.next.assign(entries_.size(), none);
  for (auto at = static_cast<std::uint32_t>(entries_.size()); at-- > 0;) {
    const Item value = is_by_text ? entries_[at].value : number_of(entries_[at].value);
    table.is_complete &= !value.is_absent();
    if (value.is_absent() || is_nan(value)) continue;
    std::uint32_t& head = table.heads[hash_value(value) % table.heads.size()];
    table.next[at] = head;
    head = at;
  }
}

bool ValueIndex::can_find(const Item& probe) {
  if (has_others_) return false;
  if (is_text(probe.type()) ? has_texts_ && has_numbers_ : !is_indexable_number(probe.type())) return false;
  const bool is_by_text = is_text(probe.type()) && !has_numbers_;
  Table& table = is_by_text ? by_text_ : by_number_;
  if (table.heads.empty()) fill(table, is_by_text);
  return is_by_text || (table.is_complete && !number_of(probe).is_absent());
}

}  // namespace xmlmap::xpath
