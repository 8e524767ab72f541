#include "mapper/building/append/outline.hpp"

#include <algorithm>

namespace xmlmap::building {
namespace {

bool lies_inside(const Item& item, const Item& outer) { return item.id > outer.id && item.id < outer.end; }

}  // namespace

OutlinePlan::OutlinePlan(const Plan& plan, const Routes& routes)
    : plan_(plan), routes_(routes), items_(plan.items.size()), levels_(plan.levels.size()) {
  for (const Level& level : plan.levels) {
    if (level.owner == &level) plan_level(level);
  }
}

Node OutlinePlan::tree_to_match() const {
  Node tree = plan_.tree;
  drop_unneeded_columns(tree);
  return tree;
}

void OutlinePlan::drop_unneeded_columns(Node& node) const {
  if (node.step.kind != Step::Kind::any) std::erase_if(node.fields, [this](FieldId id) { return !is_needed(id); });
  for (Node& child : node.children) drop_unneeded_columns(child);
}

/// Of a row that is only a parent, most columns need not be read.
bool OutlinePlan::is_needed(FieldId field) const {
  if (plan_.field_items[field] == nullptr || plan_.mapping.fields[field].role == Field::Role::position) return false;
  const Level& level = *plan_.scope_levels[plan_.mapping.fields[field].scope];
  const auto is_key = [&](const Scope& scope) { return std::ranges::count(scope.key, field) > 0; };
  const auto copies_it = [&](const Item& item) { return item.value == field && &item != plan_.field_items[field]; };
  return level.kind != Level::Kind::loop || routes_.is_given(level) || plan_.programs ||
         std::ranges::any_of(plan_.mapping.scopes, is_key) || std::ranges::any_of(plan_.items, copies_it) ||
         std::ranges::count(plan_.measures, field, &Measure::field) > 0;
}

bool OutlinePlan::copies_from_outside(const Level& level) const {
  return std::any_of(plan_.items.begin() + level.item->id, plan_.items.begin() + level.item->end,
                     [&](const Item& item) {
                       if (!item.value || *item.value >= plan_.mapping.fields.size()) return false;
                       const Level* const source = plan_.scope_levels[plan_.mapping.fields[*item.value].scope];
                       return source != nullptr && lies_inside(*level.item, *source->item) &&
                              (source->rooted || routes_.is_given(*source));
                     });
}

void OutlinePlan::plan_level(const Level& level) {
  LevelRole& role = levels_[level.id];
  role.identity = identity_of(plan_, level);
  const auto is_at_or_inside = [&](const Level& inner) {
    return &inner == &level || lies_inside(*inner.item, *level.item);
  };
  const bool has_new_rows = std::ranges::any_of(
      plan_.levels, [&](const Level& inner) { return is_at_or_inside(inner) && routes_.is_given(inner); });
  const bool is_told_apart = level.kind != Level::Kind::loop || !role.identity.empty();
  role.can_be_matched = level.rooted || (has_new_rows && is_told_apart && (*this)[*level.parent].can_be_matched);
  role.is_counted = std::ranges::any_of(plan_.measures, [&](const Measure& measure) {
    return plan_.scope_levels[measure.loop] != nullptr && is_at_or_inside(*plan_.scope_levels[measure.loop]);
  });
  const bool has_keys_inside = std::ranges::any_of(plan_.levels, [&](const Level& inner) {
    return inner.kind == Level::Kind::loop && lies_inside(*inner.item, *level.item) &&
           !identity_of(plan_, inner).empty();
  });
  role.has_carried_key = std::ranges::any_of(role.identity, [&](FieldId field) {
    return &plan_.mapping.scopes[plan_.mapping.fields[field].scope] != level.scope;
  });
  const bool is_looked_up = !level.rooted && !level.scope->consecutive && !role.has_carried_key;
  role.needs_own_match = is_looked_up && (level.kind == Level::Kind::loop || !has_keys_inside);

  const bool updates = plan_.options.on_conflict == OnConflict::update;
  role.renews_copies = updates && copies_from_outside(level);
  role.outline = {level.item};
  add_items(*level.item, role, updates || !level.parts.empty());
}

void OutlinePlan::add_items(const Item& parent, LevelRole& role, bool may_update) {
  std::vector<const Item*> inside = parent.children;
  inside.insert(inside.end(), parent.attributes.begin(), parent.attributes.end());
  for (std::size_t order = 0; order < inside.size(); ++order) {
    const Item& item = *inside[order];
    ItemRole& own_role = items_[item.id] = {.parent = &parent, .order = static_cast<std::uint16_t>(order)};
    if (const auto column = plan_.mapping.field_on(*item.node, Field::Role::value))
      own_role.column = &plan_.mapping.fields[*column];
    const bool holds_total = std::any_of(plan_.items.begin() + item.id, plan_.items.begin() + item.end, is_total);
    if (may_update || holds_total || item.id == 1 || item.level != nullptr || item.holds_levels) {
      own_role.index = role.outline.size();
      role.outline.push_back(&item);
    }
    if (!opens_scope(item)) add_items(item, role, may_update);
    own_role.index_end = role.outline.size();
  }
}

}  // namespace xmlmap::building
