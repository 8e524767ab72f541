#include "mapper/building/link/routes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace xmlmap::building {
namespace {

bool is_loop(const Level* level) { return level->kind == Level::Kind::loop; }

/// The levels around `level`, the document first.
std::vector<const Level*> levels_around(const Level& level) {
  std::vector<const Level*> around;
  for (const Level* outer = level.parent; outer != nullptr; outer = outer->parent) around.push_back(outer);
  std::ranges::reverse(around);
  return around;
}

/// What the order of an input's rows says about one of its tables.
struct LineOrder {
  bool follows_parent = false;  ///< a row belongs to the latest row of its parent table
  bool leads_children = false;
  bool needs_no_generated_key = false;
};

LineOrder line_order_of(const Input& input, std::size_t index) {
  if (input.medium == Medium::records)
    return {.follows_parent = true, .leads_children = true, .needs_no_generated_key = true};
  // Folded tables come in one input with their parent.
  if (!input.shapes.back().layout.folded) return {};
  const TableLayout& layout = input.shapes[index].layout;
  return {.follows_parent = index > 0, .leads_children = index == 0, .needs_no_generated_key = !layout.row_number};
}

/// The columns that tell one group or document from another, unless it has a `$key`.
std::vector<FieldId> telling_fields(const Plan& plan, const Level& level) {
  std::vector<FieldId> fields = level.scope->fields;
  std::erase_if(fields, [&](FieldId field) {
    const Field::Role role = plan.mapping.fields[field].role;
    const bool is_whereabouts = role == Field::Role::file || role == Field::Role::line || role == Field::Role::position;
    return role == Field::Role::xpath || plan.mapping.fields[field].first_row ||
           (is_whereabouts && (plan.options.append || !level.scope->key.empty()));
  });
  return fields;
}

std::vector<FieldId> agreeing_fields(const Plan& plan, const Level& level) {
  const std::vector<FieldId>& key = level.scope->key;
  if (level.kind != Level::Kind::group || key.empty()) return {};
  std::vector<FieldId> fields = telling_fields(plan, level);
  std::erase_if(fields, [&](FieldId field) { return std::ranges::count(key, field) > 0; });
  return fields;
}

class RouteMaker {
 public:
  RouteMaker(const Plan& plan, Route& route, LineOrder order)
      : plan_(plan), route_(route), level_(*route.level), order_(order) {}

  void make(bool is_nested_possible) {
    const std::vector<const Level*> around = levels_around(*level_.owner);
    route_.loops_around = std::ranges::count_if(around, is_loop);
    if (route_.purpose == Route::Purpose::none) return;
    const auto after_loops = std::find_if(around.rbegin(), around.rend(), is_loop).base();
    find_enclosing_rows({around.begin(), after_loops});
    if (route_.purpose == Route::Purpose::locate) {
      add({LinkStep::Kind::find, &level_, 0, last_loop_, level_.scope->key});
    } else if (level_.is_recursion()) {
      add({LinkStep::Kind::enclosing, level_.owner, 0, last_loop_, {*level_.scope->enclosing_row}});
      const std::vector<const Level*> all = levels_around(level_);
      add_own({all.begin() + around.size() + 1, all.end()});
    } else {
      add_own({after_loops, around.end()});
    }
    const std::size_t own = targets_[level_.owner];
    if (is_nested_possible) add({LinkStep::Kind::number, &level_, own, last_loop_, {*level_.scope->row_number}});
    if (order_.leads_children && level_.item->holds_levels) add({LinkStep::Kind::line, &level_, own});
    if (route_.purpose == Route::Purpose::write) add_parts(*level_.owner);
  }

 private:
  void add(LinkStep step) {
    const Level* const level = step.level->is_recursion() ? step.level->owner : step.level;
    const bool has_target = step.kind != LinkStep::Kind::number && step.kind != LinkStep::Kind::line;
    route_.steps.push_back(std::move(step));
    if (has_target) targets_[level] = route_.steps.size();
  }

  void find_enclosing_rows(std::span<const Level* const> levels) {
    for (const Level* level : levels) {
      if (!is_loop(level) || (order_.follows_parent && level != levels.back())) continue;
      add(order_.follows_parent ? LinkStep{LinkStep::Kind::parent_line, level}
                                : LinkStep{LinkStep::Kind::find, level, 0, last_loop_, level->scope->key});
      last_loop_ = route_.steps.size();
    }
  }

  void add_own(std::span<const Level* const> groups) {
    for (const Level* group : groups) {
      const std::size_t parent = targets_[group->parent];
      add({.kind = LinkStep::Kind::group,
           .level = group,
           .parent = parent,
           .scope = parent,
           .key = identity_of(plan_, *group),
           .agreeing = agreeing_fields(plan_, *group)});
      add_parts(*group);
    }
    route_.lead = route_.steps.size();
    for (const LinkStep& step : route_.steps) {
      route_.lead_slots.insert(route_.lead_slots.end(), step.key.begin(), step.key.end());
      route_.lead_slots.insert(route_.lead_slots.end(), step.agreeing.begin(), step.agreeing.end());
    }
    // A generated key that no other table carries says nothing.
    const bool is_found_by_key = !order_.needs_no_generated_key || !has_generated_key(*level_.scope);
    add({LinkStep::Kind::row, &level_, targets_[level_.parent], last_loop_,
         is_found_by_key ? level_.scope->key : std::vector<FieldId>()});
  }

  void add_parts(const Level& owner) {
    for (const Level* part : owner.parts)
      add({LinkStep::Kind::own_part, part, targets_[part->parent], targets_[part->parent]});
  }

  const Plan& plan_;
  Route& route_;
  const Level& level_;
  LineOrder order_;
  std::map<const Level*, std::size_t> targets_;
  std::size_t last_loop_ = 0;
};

/// The fields whose values the row's records hold, but for those that are computed late.
std::vector<FieldId> ruled_fields(const Plan& plan, const Route& route) {
  std::vector<FieldId> fields;
  for (const LinkStep& step : route.steps) {
    const bool makes_record =
        step.kind == LinkStep::Kind::row || (step.kind == LinkStep::Kind::group && step.level->owner == step.level);
    const std::vector<FieldId>& own = makes_record ? step.level->scope->fields : step.key;
    fields.insert(fields.end(), own.begin(), own.end());
  }
  for (const Computation& computation : plan.mapping.tables[*route.level->scope->table].build.compute) {
    if (plan.is_late(computation)) std::erase(fields, plan.mapping.origin_of(computation.field));
  }
  return fields;
}

}  // namespace

std::vector<FieldId> identity_of(const Plan& plan, const Level& level) {
  if (level.kind == Level::Kind::part) return {};
  if (level.kind == Level::Kind::loop)
    return has_generated_key(*level.scope) ? std::vector<FieldId>() : level.scope->key;
  return level.scope->key.empty() ? telling_fields(plan, level) : level.scope->key;
}

Routes::Routes(const Plan& plan, std::span<const Input> inputs)
    : plan_(plan), given_(plan.levels.size()), consecutive_users_(plan.levels.size()) {
  const std::vector<TableId> picked = picked_tables(plan);
  for (const Input& input : inputs) {
    for (const TableShape& shape : input.shapes) {
      given_[plan.level_of(shape.table).id] = std::ranges::count(picked, shape.table) > 0;
    }
  }
  for (const Input& input : inputs) {
    std::vector<Feed>& feeds = feeds_.emplace_back();
    for (std::size_t index = 0; index < input.shapes.size(); ++index) feeds.push_back(make_feed(input, index));
  }
}

Route::Purpose Routes::purpose_of(const Level& level) const {
  if (given_[level.id]) return Route::Purpose::write;
  return has_given_inside(level) ? Route::Purpose::locate : Route::Purpose::none;
}

bool Routes::has_given_inside(const Level& level) const {
  return std::ranges::any_of(plan_.levels, [&](const Level& inner) {
    return given_[inner.id] && inner.item->id > level.item->id && inner.item->id < level.item->end;
  });
}

Route& Routes::add_route(const Level& level, Route::Purpose purpose) {
  if (routes_.size() == UINT16_MAX) throw Error(ErrorCode::limit, {}, "build takes at most 65535 input tables");
  Route& route = routes_.emplace_back(Route{static_cast<std::uint16_t>(routes_.size()), &level, purpose});
  by_id_.push_back(&route);
  return route;
}

Feed Routes::make_feed(const Input& input, std::size_t index) {
  const TableShape& shape = input.shapes[index];
  const Level& level = plan_.level_of(shape.table);
  const Route::Purpose purpose = purpose_of(level);
  Feed feed{shape.table};
  std::vector<bool>& has = feed.has;
  has.resize(plan_.mapping.fields.size());
  for (std::size_t column = 0; column < shape.fields.size(); ++column) {
    if (!shape.fields[column] || !input.source->has_column(index, column)) continue;
    feed.loads.push_back({column, *shape.fields[column]});
    has[*shape.fields[column]] = true;
  }
  for (const Computation& computation : plan_.mapping.tables[shape.table].build.compute) {
    has[plan_.mapping.origin_of(computation.field)] = true;
  }

  const bool nests = purpose == Route::Purpose::write && level.recursion != nullptr &&
                     has[*level.scope->enclosing_row] && has[*level.scope->row_number];
  LineOrder order = line_order_of(input, index);
  order.needs_no_generated_key |= level.scope->optional && !has[*level.scope->row_number] && !has_given_inside(level);
  const auto make_route = [&](const Level& own) {
    Route& route = add_route(own, purpose);
    RouteMaker(plan_, route, order).make(nests);
    route.rules = ValueRules(plan_, own, ruled_fields(plan_, route));
    if (purpose != Route::Purpose::none) check_placeable(route, has, input.medium);
    return &route;
  };
  feed.route = make_route(level);
  if (nests) feed.nested_route = make_route(*level.recursion);
  return feed;
}

void Routes::check_placeable(const Route& route, const std::vector<bool>& has, Medium medium) {
  const Scope& own = *route.level->scope;
  for (const Level* outer : levels_around(*route.level->owner)) {
    if (!is_loop(outer) || given_[outer->id]) continue;
    const std::string& name = outer->scope->name;
    const std::string cause = fmt::format("the rows of {} belong to rows of {}, which are not given", own.name, name);
    if (!plan_.options.append) throw Error(ErrorCode::usage, {}, cause, "add --table " + name);
    if (identity_of(plan_, *outer).empty()) {
      throw Error(ErrorCode::usage, outer->scope->place, cause, "give that loop a $key, to find them in the document");
    }
  }
  for (const LinkStep& step : route.steps) {
    const Scope& scope = *step.level->scope;
    if (step.kind == LinkStep::Kind::group && step.level->kind == Level::Kind::group && scope.consecutive) {
      const Level* const other = std::exchange(consecutive_users_[step.level->id], route.level);
      if (other != nullptr && other != route.level && medium != Medium::records) {
        throw Error(ErrorCode::mapping, scope.place,
                    fmt::format("rows of {} and of {} are never neighbours", other->scope->name, own.name),
                    "use `$group: true`, or make the group a $loop");
      }
    }
    if (step.kind != LinkStep::Kind::find && step.kind != LinkStep::Kind::row) continue;
    for (const FieldId field : step.key) {
      if (has[field] || plan_.mapping.fields[field].default_value) continue;
      throw Error(ErrorCode::mapping, plan_.mapping.tables[*own.table].place,
                  fmt::format("the table {} lacks {}, which is the key of {}", own.name,
                              plan_.mapping.fields[field].name, scope.name),
                  "add it to the table's `columns`");
    }
  }
}

}  // namespace xmlmap::building
