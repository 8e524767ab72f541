#include "mapper/building/append/sibling_order.hpp"

#include <algorithm>

#include "model/schema/apply.hpp"

namespace xmlmap::building {
namespace {

std::size_t place_among_siblings(const Item* item) { return item->level == nullptr ? item->id : item->level->place; }

}  // namespace

const SiblingOrder::Position& SiblingOrder::of(const Tag& tag, const flattening::State& state, const Item& parent) {
  Known& known = known_[parent.id];
  if (known.latest != nullptr && known.latest->qualified == tag.qualified && known.latest->uri == tag.uri)
    return *known.latest;
  const Item& shape = parent.level != nullptr && parent.level->is_recursion() ? *parent.level->owner->item : parent;
  if (known.latest == nullptr) {
    for (const Item* child : shape.children) {
      if (child->kind == Step::Kind::any) known.any = child;
      if (outline_[*child].index) known.children.push_back(child);
    }
    std::ranges::stable_sort(known.children, {}, place_among_siblings);
  }
  // A document may have any number of names.
  if (known.by_name.size() > 2 * shape.children.size() + 1000) known.by_name.clear();
  const auto [entry, is_new] = known.by_name.try_emplace(tag.qualified);
  if (is_new || entry->second.uri != tag.uri) entry->second = work_out(tag, state, shape, known);
  return *(known.latest = &entry->second);
}

SiblingOrder::Position SiblingOrder::work_out(const Tag& tag, const flattening::State& state, const Item& parent,
                                              const Known& known) const {
  Position position{.qualified = tag.qualified, .uri = tag.uri};
  for (const flattening::Edge& edge : state.edges) {
    const Item* item = items_[edge.to->index];
    if (item == nullptr) continue;
    while (outline_[*item].parent != &parent && outline_[*item].parent->node->step.is_unnamed())
      item = outline_[*item].parent;
    if (outline_[*item].parent == &parent) position.namesakes.push_back(item);
  }
  std::ranges::sort(position.namesakes, {}, &Item::id);
  const Item* const own = position.namesakes.empty() ? known.any : position.namesakes.back();
  std::size_t first_place = own == nullptr ? 0 : place_among_siblings(own);
  const std::size_t own_place = first_place;
  for (const Item* namesake : position.namesakes) first_place = std::min(first_place, place_among_siblings(namesake));

  auto child = std::ranges::lower_bound(known.children, first_place, {}, place_among_siblings);
  position.first_predecessors = {known.children.begin(), child};
  // Only a schema can put a later child first.
  for (; child != known.children.end() && (parent.node->content || place_among_siblings(*child) < own_place); ++child) {
    const bool is_earlier =
        place_among_siblings(*child) < own_place && std::ranges::count(position.namesakes, *child) == 0;
    if (is_earlier || goes_before(*parent.node, *(*child)->node, namespaces_.first_listed(tag.uri), tag.qualified))
      position.other_predecessors.push_back(*child);
  }
  return position;
}

}  // namespace xmlmap::building
