#include "mapper/building/append/outline.hpp"

#include <algorithm>

#include "mapper/building/plan/written_tree.hpp"

namespace xmlmap::building {
namespace {

bool lies_inside(const Item& item, const Item& outer) { return item.id > outer.id && item.id < outer.end; }

const Item* item_at(std::span<const Item* const> items, Step::Kind kind, const NameTest& name) {
  const auto found = std::ranges::find(items, Step{kind, {name}}, [](const Item* item) { return item->node->step; });
  return found == items.end() ? nullptr : *found;
}

}  // namespace

std::uint32_t Styles::text_id(std::string_view text) {
  if (const auto found = text_ids_.find(text); found != text_ids_.end()) return found->second;
  texts_.emplace_back(text);
  return text_ids_[texts_.back()] = texts_.size() - 1;
}

std::uint32_t Styles::context_id(const NamespaceContext& context) {
  std::string key = context.unbound_uri;
  for (const NamespaceDeclaration& binding : context.bindings) key += '\0' + binding.prefix + '=' + binding.uri;
  const auto [entry, is_new] = context_ids_.emplace(key, contexts_.size());
  if (is_new) contexts_.push_back(context);
  return entry->second;
}

OutlinePlan::OutlinePlan(const Plan& plan, const Routes& routes)
    : plan_(plan), routes_(routes), items_(plan.items.size()), levels_(plan.levels.size()) {
  for (const Item& item : plan.items) describe(item);
  for (const Level& level : plan.levels) {
    if (level.owner == &level) plan_level(level);
  }
}

void OutlinePlan::describe(const Item& item) {
  const bool is_like = item.level != nullptr && item.level->is_recursion();
  const Node& node = *(is_like ? item.level->owner->item : &item)->node;
  ItemRole& role = items_[item.id];
  role.column = plan_.mapping.field_on(node, item.kind == Step::Kind::any ? Field::Role::any : Field::Role::value);
  role.is_read = role.column && is_needed(*role.column);
  role.name = plan_.mapping.field_on(node, Field::Role::name);
  role.present = plan_.mapping.field_on(node, Field::Role::present);

  std::ranges::copy_if(item.children, std::back_inserter(role.unnamed_children),
                       [](const Item* child) { return child->node->step.is_unnamed(); });

  const std::vector<ValuePredicate>& predicates = item.node->step.values;
  for (std::size_t index = 0; index < predicates.size(); ++index) {
    if (predicates[index].elements.empty() && predicates[index].attribute) continue;
    role.tests_descendants = true;
    const Item* holder = &item;
    for (const NameTest& name : predicates[index].elements) {
      if (holder != nullptr) holder = item_at(holder->children, Step::Kind::child, name);
    }
    if (holder != nullptr && predicates[index].attribute) {
      holder = item_at(holder->attributes, Step::Kind::attribute, *predicates[index].attribute);
    }
    if (holder != nullptr) items_[holder->id].decides.emplace_back(&item, index);
  }
}

/// The other columns of a row that is only a parent need not be read.
bool OutlinePlan::is_needed(FieldId field) const {
  const Level& level = *plan_.scope_levels[plan_.mapping.fields[field].scope];
  const auto is_key = [&](const Scope& scope) { return std::ranges::count(scope.key, field) > 0; };
  const auto refers_to_it = [&](const Item& item) { return item.value == field && &item != plan_.field_items[field]; };
  return level.kind != Level::Kind::loop || routes_.is_given(level) || plan_.programs ||
         std::ranges::any_of(plan_.mapping.scopes, is_key) || std::ranges::any_of(plan_.items, refers_to_it) ||
         std::ranges::count(plan_.measures, field, &Measure::field) > 0;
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

  role.is_tested = items_[level.item->id].tests_descendants;
  role.items = role.outline = {level.item};
  add_items(*level.item, role, plan_.options.on_conflict == OnConflict::update || !level.parts.empty());
}

void OutlinePlan::add_items(const Item& parent, LevelRole& role, bool may_update) {
  std::vector<const Item*> inside = parent.attributes;
  if (parent.text != nullptr) inside.push_back(parent.text);
  inside.insert(inside.end(), parent.children.begin(), parent.children.end());
  for (const Item* item : inside) {
    ItemRole& own_role = items_[item->id];
    own_role.index = role.items.size();
    role.items.push_back(item);
    const bool holds_total = std::any_of(plan_.items.begin() + item->id, plan_.items.begin() + item->end, is_total);
    if (may_update || holds_total || item->id == 1 || item->level != nullptr || item->holds_levels) {
      own_role.spot = role.outline.size();
      role.outline.push_back(item);
    }
    if (!opens_scope(*item)) add_items(*item, role, may_update);
    own_role.index_end = role.items.size();
  }
}

}  // namespace xmlmap::building
