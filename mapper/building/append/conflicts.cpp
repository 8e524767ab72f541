#include "mapper/building/append/conflicts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/xml_writer/markup.hpp"
#include "mapper/building/link/row_packer.hpp"
#include "mapper/building/store/existing_payload.hpp"
#include "mapper/building/write/tags.hpp"

namespace xmlmap::building {
namespace {

std::string shown_value(Cell value) { return value.is_null() ? "none" : in_quotes(value.text()); }

bool is_changed(const Conflicts::Pair& pair, std::optional<Slot> slot) {
  return slot && pair.given[*slot] != pair.found[*slot];
}

bool is_same_name(const Step& step, Cell a, Cell b) {
  const std::optional<PickedName> first = pick_name(step, a.text());
  const std::optional<PickedName> second = pick_name(step, b.text());
  return first && second && first->index == second->index && first->local == second->local;
}

}  // namespace

Conflicts::Conflicts(const Plan& plan, const Routes& routes)
    : plan_(plan),
      outline_(plan, routes),
      scopes_of_columns_(plan.constants.size()),
      conditional_(plan.mapping.scopes.size()) {
  for (const Item& item : plan.items) {
    if (item.node->condition) conditional_[item.node->scope].push_back(&item);
  }
  for (const Scope& scope : plan.mapping.scopes) {
    for (const FieldId id : scope.fields) scopes_of_columns_[id] = &scope;
  }
}

Cell Conflicts::found_condition(const Item& item, std::string_view outline) const {
  return boolean_cell(!outline.empty() && range_at(outline, *outline_[item].index).is_present);
}

std::optional<BadRow> Conflicts::complete_row(const Pair& pair, std::string_view amendment) const {
  const Level& level = pair.level;
  const AmendmentPayload payload(level, amendment);
  for (std::size_t i = 0; i < level.scope->fields.size(); ++i) {
    const FieldId field = level.scope->fields[i];
    if (payload.is_given[i] == 0) pair.given[field] = pair.found[field];
  }
  std::string groups;
  append_group_identities(groups, plan_, level, pair.found.data());
  if (groups == payload.groups || plan_.options.on_conflict == OnConflict::keep) return std::nullopt;
  return BadRow{.table = level.scope->name,
                .column = names_of(plan_.mapping, level.scope->key),
                .reason = "the document has this key in another group",
                .hint = "correct the row, or use --on-conflict keep",
                .data = shown_record(level, amendment)};
}

Conflicts::Outcome Conflicts::resolve(const Pair& pair) {
  arena_.clear();
  const OnConflict policy = plan_.options.on_conflict;
  Outcome outcome;
  for (const Item* item : conditional_items(pair.level))
    pair.given[*item->node->condition] = found_condition(*item, pair.outline);
  std::vector<FieldId> unchanged;
  for (const FieldId id : pair.level.scope->fields) {
    const Item* const item = plan_.field_items[id];
    const bool is_different = item != nullptr && is_changed(pair, id) && differs(pair, *item, id);
    outcome.differs |= is_different;
    if (!is_different || policy == OnConflict::keep) {
      unchanged.push_back(id);
      continue;
    }
    const Field& field = plan_.mapping.fields[id];
    const bool renames = field.role == Field::Role::name && !pair.found[id].is_null() && !pair.given[id].is_null();
    if (field.role == Field::Role::namespace_uri) return {.fault = fault(pair, id, "append cannot change a namespace")};
    if (renames || field.role == Field::Role::any || field.many == Field::Many::join)
      return {.fault = fault(pair, id, "append cannot replace a $name, an $any or a list")};
    if (policy != OnConflict::update) return {.fault = fault(pair, id, nullptr)};
  }
  for (const FieldId id : unchanged) pair.given[id] = pair.found[id];
  if (!outcome.differs || policy != OnConflict::update) return outcome;
  if (const Obstacle obstacle = find_obstacle(pair, *pair.level.item, range_at(pair.outline, OutlinePlan::own)))
    outcome.fault = fault(pair, changed_field(pair, *obstacle.item).value(), obstacle.reason);
  return outcome;
}

/// For values that are not spelt alike: true if flatten would give another one, were the element built from the row.
bool Conflicts::differs(const Pair& pair, const Item& item, FieldId id) {
  const Field& field = plan_.mapping.fields[id];
  Cell given = pair.given[id];
  Cell found = pair.found[id];
  if (field.first_row && plan_.mapping.scopes[field.scope].kind != Scope::Kind::loop) return false;
  if (field.role == Field::Role::position) return false;
  if (field.role == Field::Role::namespace_uri) return !given.is_null();
  if (field.role == Field::Role::name) return item.name && !is_same_name(item.node->step, given, found);
  if (field.role == Field::Role::present) {
    if (found.text() != "true") return given.text() == "true";
    const bool may_hold_rows = item.holds_levels && !opens_scope(item);
    return !is_written(pair, item) && !(may_hold_rows && range_at(pair.outline, *outline_[item].index).has_children);
  }
  if (given.is_null() || found.is_null()) {
    if (given.size() + found.size() > 0) return true;
    const bool has_no_element = item.kind == Step::Kind::text || item.kind == Step::Kind::any;
    return !has_no_element && (found.is_null() || item.nil || !is_written(pair, item));
  }
  if (field.type.is_markup() && item.kind != Step::Kind::attribute) {
    return markup_digest(given.text(), plan_.root_bindings, plan_.options.limits) !=
           markup_digest(found.text(), plan_.root_bindings, plan_.options.limits);
  }
  if (field.many == Field::Many::join) {
    ListPieces given_pieces(given, field);
    ListPieces found_pieces(found, field);
    for (Cell piece = given_pieces.next(); piece == found_pieces.next(); piece = given_pieces.next()) {
      if (piece.is_null()) return false;
    }
    return true;
  }
  if (!ValueReader(field.type, Spelling()).read(found, arena_)) return true;
  std::string given_key;
  std::string found_key;
  append_key(given_key, field.type, given);
  append_key(found_key, field.type, found);
  return given_key != found_key;
}

/// True if the row's own values make build write the item.
bool Conflicts::is_written(const Pair& pair, const Item& item) const {
  const auto value_at = [&](Slot slot) {
    return pair.given[slot].is_null() ? plan_.constants[slot].cell : pair.given[slot];
  };
  return opens_scope(item) || item.id == 1 || item.always || is_cued(item, value_at) ||
         std::ranges::any_of(item.read_only_cues, [&](Slot slot) { return !pair.given[slot].is_null(); }) ||
         (item.next_numbered != nullptr && is_written(pair, *item.next_numbered));
}

/// A changed column of the row at or inside `item`.
std::optional<FieldId> Conflicts::changed_field(const Pair& pair, const Item& item) const {
  for (std::size_t index = item.id; index < item.end; ++index) {
    const Item& inner = plan_.items[index];
    if (is_changed_column(pair, inner.held_value())) return inner.held_value();
    for (const FieldId id : inner.node->fields) {
      if (&inner == plan_.field_items[id] && is_changed_column(pair, id)) return id;
    }
  }
  return std::nullopt;
}

bool Conflicts::is_changed_column(const Pair& pair, std::optional<Slot> slot) const {
  return is_changed(pair, slot) && scopes_of_columns_[*slot] == pair.level.scope;
}

/// Follows the edits that `Splicer` would make.
Conflicts::Obstacle Conflicts::find_obstacle(const Pair& pair, const Item& item, const SourceRange& range) const {
  const bool is_document = item.kind == Step::Kind::document;
  if ((!range.is_present && !is_document) || !changed_field(pair, item)) return {};
  if (range.is_shared) return {&item, "another key of the mapping matches the same element"};
  if (!is_written(pair, item)) {
    if (can_be_removed(item, range)) return obstacle_to_removal(pair, item, range);
    const auto is_own = [&](FieldId id) { return is_changed(pair, plan_.mapping.column_of(id)); };
    if (std::ranges::any_of(item.node->fields, is_own))
      return {&item, range.is_repeated ? "the document has it more than once" : "it holds data that the row does not"};
  }
  if (const Obstacle obstacle = obstacle_to_value(pair, item, range)) return obstacle;
  for (const std::vector<const Item*>* inside : {&item.attributes, &item.children}) {
    for (const Item* child : *inside) {
      if (opens_scope(*child)) continue;
      const SourceRange inner = range_at(pair.outline, *outline_[*child].index);
      if (const Obstacle obstacle = find_obstacle(pair, *child, inner)) return obstacle;
    }
  }
  return {};
}

Conflicts::Obstacle Conflicts::obstacle_to_value(const Pair& pair, const Item& item, const SourceRange& range) const {
  const std::optional<Slot> slot = text_holder(item).held_value();
  if (!is_changed_column(pair, slot)) return {};
  if (!outline_.takes_updates(item, pair.outline)) return {};
  if (!text_holder(item).spelling.keeps(pair.given[*slot])) return {&item, "its $format would lose part of it"};
  const std::optional<Slot> fixed = item.text != nullptr ? item.text->fallback : item.fallback;
  if (fixed && !pair.given[*slot].is_null() && pair.found[*slot] == plan_.constants[*fixed].cell)
    return {&item, "a predicate or the schema fixes this value"};
  const Field::Many many = plan_.mapping.fields[*slot].many;
  const bool takes_one = many != Field::Many::refuse && many != Field::Many::same;
  if (range.is_repeated && !takes_one) return {&item, "the document has it more than once"};
  const bool is_text = item.content == Item::Content::text || item.content == Item::Content::cdata;
  if (is_text && (range.has_children || range.has_comment)) return {&item, "its text stands among other markup"};
  return {};
}

Conflicts::Obstacle Conflicts::obstacle_to_removal(const Pair& pair, const Item& item, const SourceRange& range) const {
  if (range.end == 0) return {&item, "the DTD supplies it"};
  if (range.has_later_namesake) return {&item, "a later element would take its number"};
  const Item& parent = *outline_[item].parent;
  if (parent.kind != Step::Kind::sequence) return {};
  const bool starts_row =
      std::none_of(parent.children.begin(), parent.children.begin() + outline_[item].order,
                   [&](const Item* earlier) { return range_at(pair.outline, *outline_[*earlier].index).is_present; });
  if (!starts_row && !range_at(pair.outline, OutlinePlan::own).borders_on_next_row) return {};
  return {&item, "without it, the row would read as one with its neighbour"};
}

BadRow Conflicts::fault(const Pair& pair, FieldId id, const char* obstacle) const {
  const Field& field = plan_.mapping.fields[id];
  std::string reason = field.type.is_markup() ? "the document has other markup"
                                              : fmt::format("the document has {}, and the row has {}",
                                                            shown_value(pair.found[id]), shown_value(pair.given[id]));
  if (obstacle != nullptr) reason += fmt::format("; it cannot be updated, since {}", obstacle);
  return {
      .table = pair.level.scope->name,
      .column = field.name,
      .reason = std::move(reason),
      .hint = obstacle == nullptr ? "use --on-conflict keep or update" : "use --on-conflict keep, or edit the document",
      .data = std::string(pair.given[id].text())};
}

}  // namespace xmlmap::building
