#include "mapper/building/append/survey/outline.hpp"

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
  for (const Item& item : plan.items) {
    const std::optional<FieldId> field = plan.mapping.field_on(*text_holder(item).node, Field::Role::value);
    if (field && plan.mapping.fields[*field].has_several_paths && item.kind != Step::Kind::text)
      paths_[plan.mapping.column_of(*field)].push_back(&item);
  }
}

bool OutlinePlan::is_there(const Item& item, std::string_view outline) const {
  const std::optional<std::size_t> index = opens_scope(item) ? own : items_[item.id].index;
  if (!index || outline.empty()) return false;
  const SourceRange range = range_at(outline, *index);
  // An element that may have the column inside it, or that is there for its row, holds the value only if it has text.
  return range.is_present && (range.has_text || (item.children.empty() && !opens_scope(item)));
}

bool OutlinePlan::stands_elsewhere(Slot column, std::string_view outline) const {
  const auto paths = paths_.find(column);
  if (paths == paths_.end()) return false;
  bool is_found = false;
  for (const Item* item : paths->second) {
    if (!is_there(*item, outline)) continue;
    if (text_holder(*item).value) return false;
    is_found = true;
  }
  return is_found;
}

bool OutlinePlan::takes_updates(const Item& item, std::string_view outline) const {
  const Item& holder = text_holder(item);
  if (!holder.value) return holder.read_only_value && is_there(item, outline);
  const bool is_copy = *holder.value >= plan_.field_items.size() || plan_.field_items[*holder.value] != &holder;
  return is_copy || !stands_elsewhere(*holder.value, outline);
}

Node OutlinePlan::tree_to_match() const {
  Node tree = plan_.tree;
  drop_unneeded_columns(tree);
  return tree;
}

void OutlinePlan::drop_unneeded_columns(Node& node) const {
  if (node.step.kind != Step::Kind::any)
    std::erase_if(node.fields, [this](FieldId id) { return !is_needed(plan_.mapping.column_of(id)); });
  for (Node& child : node.children) drop_unneeded_columns(child);
}

/// Of a row that is only a parent, most columns need not be read.
bool OutlinePlan::is_needed(FieldId field) const {
  if (plan_.field_items[field] == nullptr || plan_.mapping.fields[field].role == Field::Role::position) return false;
  const Level& level = *plan_.scope_levels[plan_.mapping.fields[field].scope];
  const auto is_key = [&](const Scope& scope) { return std::ranges::count(scope.key, field) > 0; };
  const auto copies_it = [&](const Item& item) { return item.value == field && &item != plan_.field_items[field]; };
  const auto has_work = [](const Table& table) { return !table.build.empty(); };
  return level.kind != Level::Kind::loop || routes_.is_given(level) ||
         std::ranges::any_of(plan_.mapping.tables, has_work) || std::ranges::any_of(plan_.mapping.scopes, is_key) ||
         std::ranges::any_of(plan_.items, copies_it) || is_totalled(field);
}

bool OutlinePlan::is_totalled(FieldId field) const {
  return std::ranges::any_of(plan_.groups->scopes, [&](const ScopePlan& scope) {
    return std::ranges::count(plan_.groups->fields_read_in(scope), field) > 0;
  });
}

bool OutlinePlan::copies_from_outside(const Level& level) const {
  const auto is_from_outside = [&](FieldId field) {
    const Level* const source = plan_.scope_levels[plan_.mapping.fields[field].scope];
    return source != nullptr && lies_inside(*level.item, *source->item) &&
           (source->rooted || source->kind == Level::Kind::group || routes_.is_given(*source));
  };
  return std::any_of(plan_.items.begin() + level.item->id, plan_.items.begin() + level.item->end,
                     [&](const Item& item) {
                       const bool shows_field = item.value && *item.value < plan_.mapping.fields.size();
                       if (shows_field && !plan_.is_worked_out(*item.value) && is_from_outside(*item.value))
                         return true;
                       const std::optional<Slot> worked_out =
                           shows_field && plan_.is_worked_out(*item.value) ? item.value : item.node->condition;
                       if (!worked_out) return false;
                       // A total's operand may read outer columns too, so any work at or inside this node counts.
                       const ScopeId scope = plan_.mapping.fields[*worked_out].scope;
                       return std::ranges::any_of(plan_.groups->scopes, [&](const ScopePlan& inner) {
                         return plan_.mapping.is_within(inner.id, scope) &&
                                std::ranges::any_of(plan_.groups->fields_read_in(inner), is_from_outside);
                       });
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
  role.is_counted = std::ranges::any_of(plan_.levels, [&](const Level& inner) {
    const ScopePlan& scope = plan_.groups->scopes[inner.scope_id];
    const bool is_numbered = !scope.numberings.empty() || has_any(scope.table_needs, Needs::numbers) ||
                             (scope.has_work && !plan_.mapping.build_groups.numberings.empty());
    return inner.kind != Level::Kind::part && is_at_or_inside(inner) && (scope.counts() || is_numbered);
  });
  const bool has_parts = std::ranges::count(plan_.levels, Level::Kind::part, &Level::kind) > 0;
  role.needs_outline = role.is_counted && (has_parts || !plan_.mapping.build_groups.numberings.empty());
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
    const bool holds_total = std::any_of(
        plan_.items.begin() + item.id, plan_.items.begin() + item.end,
        [&](const Item& inner) { return inner.node->condition || (inner.value && plan_.is_worked_out(*inner.value)); });
    if (may_update || holds_total || item.id == 1 || item.level != nullptr || item.holds_levels) {
      own_role.index = role.outline.size();
      role.outline.push_back(&item);
    }
    if (!opens_scope(item)) add_items(item, role, may_update);
    own_role.index_end = role.outline.size();
  }
}

}  // namespace xmlmap::building
