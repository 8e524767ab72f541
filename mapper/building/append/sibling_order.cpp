#include "mapper/building/append/sibling_order.hpp"

#include <algorithm>

#include "model/schema/apply.hpp"

namespace xmlmap::building {

const SiblingOrder::Position& SiblingOrder::of(const Tag& tag, const flattening::State& state, const Item& parent) {
  Known& known = known_[parent.id];
  if (known.latest != nullptr && known.latest->qualified == tag.qualified && known.latest->uri == tag.uri)
    return *known.latest;
  const auto [entry, is_new] = known.by_name.try_emplace(tag.qualified);
  const bool is_recursion = parent.level != nullptr && parent.level->is_recursion();
  if (is_new || entry->second.uri != tag.uri)
    entry->second = work_out(tag, state, is_recursion ? *parent.level->owner->item : parent);
  return *(known.latest = &entry->second);
}

SiblingOrder::Position SiblingOrder::work_out(const Tag& tag, const flattening::State& state,
                                              const Item& parent) const {
  Position position{.qualified = tag.qualified, .uri = tag.uri};
  for (const flattening::Edge& edge : state.edges) {
    const Item* item = items_[edge.to->index];
    if (item == nullptr) continue;
    while (outline_[*item].parent != &parent && outline_[*item].parent->node->step.is_unnamed())
      item = outline_[*item].parent;
    if (outline_[*item].parent == &parent) position.namesakes.push_back(item);
  }
  std::ranges::sort(position.namesakes, {}, &Item::id);
  const auto any = std::ranges::find(parent.children, Step::Kind::any, &Item::kind);
  const Item* own = any == parent.children.end() ? nullptr : *any;
  if (!position.namesakes.empty()) own = position.namesakes.back();

  const auto place_of = [](const Item& item) { return item.level == nullptr ? item.id : item.level->place; };
  for (const Item* child : parent.children) {
    const bool is_earlier =
        own != nullptr && place_of(*child) < place_of(*own) && std::ranges::count(position.namesakes, child) == 0;
    if (outline_[*child].index &&
        (is_earlier || goes_before(*parent.node, *child->node, namespaces_.first_listed(tag.uri), tag.qualified)))
      position.predecessors.push_back(child);
  }
  return position;
}

}  // namespace xmlmap::building
