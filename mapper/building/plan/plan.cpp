#include "mapper/building/plan/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "mapper/building/plan/late_work.hpp"
#include "mapper/building/plan/written_tree.hpp"
#include "mapper/building/write/prolog.hpp"
#include "mapper/building/write/tags.hpp"
#include "model/schema/apply.hpp"

namespace xmlmap::building {
namespace {

using Role = Field::Role;

void add_all(std::vector<Slot>& to, const std::vector<Slot>& slots) { to.insert(to.end(), slots.begin(), slots.end()); }

class Planner {
 public:
  explicit Planner(Plan& plan) : plan_(plan), mapping_(plan.mapping) {
    plan_.scope_levels.resize(mapping_.scopes.size());
    plan_.field_items.resize(mapping_.fields.size());
    plan_.constants.resize(2 * mapping_.fields.size());
  }

  void plan() {
    choose_paths(plan_.tree);
    Reasons unused;
    add_item(plan_.tree, nullptr, 0, unused);
    for (Level& level : plan_.levels) {
      if (level.is_recursion()) copy_shape(level);
    }
    for (Item& item : plan_.items) order_by_position(item);
    plan_groups(plan_);
    for (Level& level : plan_.levels) {
      if (!level.is_recursion()) continue;
      level.stored = level.owner->stored;
      level.computes_late = level.owner->computes_late;
    }
  }

 private:
  /// What a branch holds that may be a reason to write it.
  struct Reasons {
    std::vector<Slot> columns;
    std::vector<Slot> flags;
    std::vector<Slot> constants;
    std::vector<Slot> read_only;
  };

  /// Of a column's paths, build writes the first that the schema allows. Fields are numbered as they are written.
  /// A path under a `$when` is written whenever that holds, and takes no part in the choice.
  void choose_paths(const Node& node, bool is_conditional = false) {
    is_conditional |= node.has_condition;
    const auto rank = [&](FieldId id) { return std::pair(mapping_.fields[id].is_outside_schema, id); };
    for (const FieldId id : node.fields) {
      if (is_conditional) {
        conditional_paths_.insert(id);
        continue;
      }
      FieldId& chosen = written_paths_.emplace(mapping_.column_of(id), id).first->second;
      chosen = std::ranges::min(chosen, id, {}, rank);
    }
    for (const Node& child : node.children) choose_paths(child, is_conditional && !node.opens_scope);
  }

  Item& add_item(const Node& node, Level* level, std::size_t depth, Reasons& outer) {
    Item& item = plan_.items.emplace_back(Item{.node = &node, .kind = node.step.kind});
    item.id = plan_.items.size() - 1;
    item.has_open_name = node.step.is_element() && (node.step.names.size() > 1 || node.step.names.front().local == "*");
    if (node.step.is_element()) ++depth;
    if (level == nullptr || node.opens_scope ||
        (item.id > 1 && node.step.is_element() && field(node, Role::position))) {
      level = &add_level(item, level, std::exchange(depth, 0));
    }
    Reasons reasons;
    add_fields(item, reasons);
    if (node.constant) add_constant(item, reasons);
    for (const Node& child : node.children) adopt(item, add_item(child, level, depth, reasons));
    drop_computed_attributes(item, reasons);
    item.end = plan_.items.size();
    if ((item.is_escaped = node.is_escaped)) mark_escaped_roots(item);
    find_rivals(item);
    if (node.condition) {
      store_field(plan_, *node.condition);
      reasons = {.flags = {*node.condition}};
    }
    settle_rules(item, reasons);
    if (!node.opens_scope) {
      add_all(outer.columns, reasons.columns);
      add_all(outer.read_only, reasons.read_only);
      add_all(outer.flags, reasons.flags);
      add_all(outer.constants, reasons.constants);
    }
    return item;
  }

  [[nodiscard]] std::optional<FieldId> field(const Node& node, Role role) const {
    return mapping_.field_on(node, role);
  }
  Level& level_of(ScopeId scope) { return plan_.levels[plan_.scope_levels[scope]->id]; }

  Level& add_level(Item& item, const Level* parent, std::size_t depth) {
    const Node& node = *item.node;
    if (plan_.levels.size() == std::numeric_limits<std::uint16_t>::max()) {
      throw Error(ErrorCode::limit, node.place, "build takes at most 65535 loops, groups and positions");
    }
    const Scope& scope = mapping_.scopes[node.scope];
    Level& level = plan_.levels.emplace_back(Level{.item = &item, .scope = &scope, .parent = parent, .depth = depth});
    level.id = plan_.levels.size() - 1;
    level.scope_id = node.scope;
    level.place = item.id;
    level.rooted = item.id <= 1;
    if (!level.rooted) level.position = field(node, Role::position);
    item.level = &level;
    if (parent != nullptr && !node.opens_scope) {
      level.kind = Level::Kind::part;
      level_of(node.scope).parts.push_back(&level);
    } else if (node.like) {
      level.kind = Level::Kind::loop;
      level_of(node.scope).recursion = &level;
    } else {
      open_scope(level, node.scope);
    }
    level.owner = plan_.scope_levels[node.scope];
    return level;
  }

  void open_scope(Level& level, ScopeId scope) {
    plan_.scope_levels[scope] = &level;
    if (level.scope->kind == Scope::Kind::loop) level.kind = Level::Kind::loop;
    if (level.scope->kind == Scope::Kind::group) level.kind = Level::Kind::group;
    for (const FieldId id : level.scope->fields) {
      if (mapping_.fields[id].role != Role::xpath) level.stored.push_back(id);
    }
  }

  void add_fields(Item& item, Reasons& reasons) {
    for (const FieldId path : item.node->fields) {
      const Field& column = mapping_.fields[path];
      if (column.role == Role::file || column.role == Role::line || column.role == Role::xpath) continue;
      const FieldId id = mapping_.column_of(path);
      const bool is_written = conditional_paths_.contains(path) || written_paths_.at(id) == path;
      if (is_written && plan_.field_items[id] == nullptr) plan_.field_items[id] = &item;
      (!is_written ? reasons.read_only : column.role == Role::present ? reasons.flags : reasons.columns).push_back(id);
      if (column.role == Role::name && item.has_open_name) item.name = id;
      if (column.role == Role::namespace_uri) plan_.root_namespace = id;
      if (column.role != Role::value && column.role != Role::any) continue;
      (is_written ? item.value : item.read_only_value) = id;
      item.spelling = ValueWriter(column.type, {.pattern = column.format});
      if (column.type.is_markup() && item.kind != Step::Kind::attribute) {
        item.content = column.type.kind == TypeKind::xml ? Item::Content::whole_markup : Item::Content::inner_markup;
      }
    }
  }

  void add_constant(Item& item, Reasons& reasons) {
    const Slot slot = constant_slot(*item.node);
    if (item.value) {
      item.fallback = slot;
      return;
    }
    item.value = slot;
    if (item.node->constant->is_data) {
      reasons.columns.push_back(slot);
    } else if (!item.node->required_by_schema) {
      reasons.constants.push_back(slot);
    }
    if (slot < mapping_.fields.size()) {
      item.spelling = ValueWriter(mapping_.fields[slot].type, {.pattern = mapping_.fields[slot].format});
    }
  }

  /// A computed attribute of a value, such as its currency, is no reason to write the element without that value.
  static void drop_computed_attributes(const Item& item, Reasons& reasons) {
    const bool has_value = item.held_value() || item.text != nullptr;
    for (const Item* attribute : item.attributes) {
      if (!has_value || !attribute->node->constant || !attribute->node->constant->is_data) continue;
      reasons.columns.erase(std::find(reasons.columns.rbegin(), reasons.columns.rend(), attribute->value).base() - 1);
    }
  }

  Slot constant_slot(const Node& node) {
    const Constant& constant = *node.constant;
    if (constant.kind == Constant::Kind::field) {
      store_field(plan_, constant.field);
      return constant.field;
    }
    const Slot slot = plan_.constants.size();
    plan_.constants.emplace_back();
    const std::string& text = constant.kind == Constant::Kind::text ? constant.text : mapping_.parameter(constant.text);
    if (const auto reason = why_not_xml_text(text)) throw Error(ErrorCode::mapping, node.place, *reason);
    plan_.constants[slot] = {plan_.arena.copy(text), text.find_first_of("<>&\"\t\r\n") == std::string::npos};
    return slot;
  }

  void adopt(Item& parent, const Item& child) {
    parent.holds_levels |= child.holds_levels || child.level != nullptr;
    if (child.kind == Step::Kind::attribute) {
      parent.attributes.push_back(&child);
      const NameTest& name = child.node->step.names.front();
      parent.may_keep_space |= name.prefix == "xml" && name.local == "space";
    } else if (child.kind == Step::Kind::text) {
      parent.text = &child;
    } else {
      if (child.node->step.position) link_numbered(parent, child);
      parent.children.push_back(&child);
    }
  }

  void mark_escaped_roots(const Item& parent) {
    for (const Item* child : parent.children) {
      if (child->node->step.is_unnamed()) mark_escaped_roots(*child);
      plan_.items[child->id].is_escaped_root = !child->node->step.is_unnamed();
    }
  }

  void find_rivals(const Item& parent) {
    const auto item_of = [&](std::size_t child) {
      const auto found = std::ranges::find(parent.children, &parent.node->children[child], &Item::node);
      return found == parent.children.end() || (*found)->node->opens_scope ? nullptr : &plan_.items[(*found)->id];
    };
    std::vector<std::pair<std::size_t, std::size_t>> pairs = exclusive_children(*parent.node);
    for (std::size_t later = 0; parent.kind == Step::Kind::choice && later < parent.node->children.size(); ++later) {
      for (std::size_t earlier = 0; earlier < later; ++earlier) pairs.emplace_back(earlier, later);
    }
    for (const auto& [earlier, later] : pairs) {
      if (item_of(earlier) != nullptr && item_of(later) != nullptr) item_of(later)->rivals.push_back(item_of(earlier));
    }
  }

  void link_numbered(const Item& parent, const Item& child) {
    for (const Item* sibling : parent.children) {
      const bool is_last =
          sibling->next_numbered == nullptr && are_numbered_alike(sibling->node->step, child.node->step);
      if (is_last) plan_.items[sibling->id].next_numbered = &child;
    }
  }

  void settle_rules(Item& item, const Reasons& reasons) {
    const Node& node = *item.node;
    const bool has_data = !reasons.columns.empty() || !reasons.flags.empty();
    const bool is_only_read = !has_data && !reasons.read_only.empty();
    item.always = !node.condition && (node.required_by_schema || (node.null != Node::Null::omit && !is_only_read));
    item.nil = node.null == Node::Null::nil && node.step.is_element();
    item.cues = has_data || is_only_read ? reasons.columns : reasons.constants;
    item.read_only_cues = reasons.read_only;
    item.flags = reasons.flags;
    if (node.cdata && item.content == Item::Content::text) item.content = Item::Content::cdata;
    if (!node.step.is_element()) return;
    if (item.level == nullptr && item.id != 1) find_lists(item);
    item.is_plain_leaf = node.children.empty() && item.value && item.lists.empty() && !item.has_open_name &&
                         item.cues.size() == 1 && item.cues.front() == item.value &&
                         item.content == Item::Content::text && item.spelling.is_plain();
  }

  void find_lists(Item& item) const {
    std::vector<const Item*> holders = item.attributes;
    holders.insert(holders.end(), {&item, item.text});
    for (const Item* holder : holders) {
      const std::optional<FieldId> column = holder && holder->value ? field(*holder->node, Role::value) : std::nullopt;
      if (column && mapping_.fields[*column].many == Field::Many::join)
        item.lists.push_back(mapping_.column_of(*column));
    }
  }

  /// A `$like` keeps its own name and place, and has the rest from its loop.
  void copy_shape(Level& level) {
    Item& item = plan_.items[level.item->id];
    const Item own = std::exchange(item, *level.owner->item);
    item.node = own.node;
    item.kind = own.kind;
    item.id = own.id;
    item.end = own.end;
    item.level = own.level;
    item.is_escaped_root = own.is_escaped_root;
    item.has_open_name = own.has_open_name;
    if (!own.has_open_name) {
      item.name.reset();
    } else if (!(item.name = field(*level.owner->item->node, Role::name))) {
      throw Error(ErrorCode::mapping, own.node->place, "nothing says which name to write", "add $name to its loop");
    }
    if (!level.position) level.position = field(*level.owner->item->node, Role::position);
  }

  void order_by_position(const Item& parent) {
    std::optional<ItemId> first;
    for (const Item* child : parent.children) {
      if (child->level == nullptr || !child->level->position) continue;
      if (!first) first = child->id;
      plan_.levels[child->level->id].place = *first;
    }
  }

  Plan& plan_;
  const Mapping& mapping_;
  std::map<FieldId, FieldId> written_paths_;  ///< by column
  std::set<FieldId> conditional_paths_;
};

}  // namespace

Plan::Plan(const Mapping& the_mapping, const BuildOptions& the_options)
    : mapping(the_mapping),
      options(the_options),
      tree(written_tree(the_mapping, the_options.root)),
      programs(mapping, Direction::build, options) {
  Planner(*this).plan();
  root_bindings = bindings_for_root(*this);
  const std::string root_uri = root().node->step.names.front().uri.value_or("");
  const std::vector<std::string>* const list = mapping.namespaces.list_with(root_uri);
  root_uris = list != nullptr ? *list : std::vector{root_uri};
  prolog = prolog_of(mapping);
}

std::optional<std::size_t> Plan::version_named(std::string_view uri) const {
  const auto found = std::ranges::find(root_uris, uri);
  return found == root_uris.end() ? std::nullopt : std::optional<std::size_t>(found - root_uris.begin());
}

std::vector<TableId> Plan::tables() const {
  std::vector<TableId> written;
  for (const Level* level : scope_levels) {
    if (level != nullptr && level->kind == Level::Kind::loop) written.push_back(*level->scope->table);
  }
  return written;
}

}  // namespace xmlmap::building
