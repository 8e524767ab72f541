#include "studio/server/views/tree_view.hpp"

#include <algorithm>
#include <deque>

#include "mapper/inference/design/words.hpp"
#include "model/support/nearest.hpp"
#include "model/work/aggregates.hpp"

namespace xmlmap::studio {
namespace {

/// Nodes that are sent though nobody asked for them: of a schema, and of the samples.
constexpr std::size_t nodes_unasked = 600;
constexpr std::size_t sampled_nodes_unasked = 10'000;
constexpr std::size_t most_matches = 100;
constexpr std::size_t nodes_searched_fully = 10'000;
constexpr std::size_t longest_example = 120;

Path path_below(Path path, const std::string& step) {
  path.push_back(step);
  return path;
}

/// Adds the elements around the nearest matches. Far down in a large schema each type is searched only once, which
/// also ends recursion.
void want_matches(Branches& branches, const std::string& search, std::set<Path>& wanted) {
  std::set<const ElementType*> searched;
  std::size_t matches = 0;
  std::size_t nodes = 0;
  for (std::deque<std::pair<Branch, Path>> queue = {{branches.top(), {}}}; !queue.empty(); queue.pop_front()) {
    const auto& [parent, path] = queue.front();
    for (const Branch& child : branches.children(parent)) {
      if (lower_case(child.step).find(search) != std::string::npos) {
        for (Path around = path; !around.empty(); around.pop_back()) wanted.insert(around);
        if (++matches == most_matches) return;
      }
      const bool is_new_type = searched.insert(child.type).second;
      if (++nodes < nodes_searched_fully || is_new_type || child.count > 0 || child.node) {
        queue.emplace_back(child, path_below(path, child.step));
      }
    }
  }
}

bool has_children(const Branch& branch) {
  const auto is_leaf = [](const inference::Shape* shape) {
    return shape->children.empty() && shape->attributes.empty();
  };
  return !std::ranges::all_of(branch.shapes, is_leaf) || (branch.node && !branch.node->children.empty()) ||
         (branch.type && (branch.type->abstract || branch.type->content.is_leaf() ||
                          !branch.type->content.parts.empty() || !branch.type->attributes.empty()));
}

std::string label_of(const Constant& constant, const Mapping& mapping) {
  using enum Constant::Kind;
  if (constant.kind == text) return '"' + constant.text + '"';
  if (constant.kind == parameter) return constant.text;
  return mapping.fields[constant.field].name;
}

void describe_scope(ScopeId scope, const Mapping& mapping, Direction direction, Json& view) {
  view["totals"] = tables_to_total(mapping, scope, direction);
  for (const Assertion& assertion : mapping.groups(direction).assertions) {
    if (!assertion.is_stated_total && mapping.fields[assertion.holds].scope == scope)
      view["assertions"].push_back(assertion.message);
  }
}

void describe_mapped(const Node& node, const Mapping& mapping, Direction direction, Json& view) {
  const bool is_root = std::ranges::any_of(mapping.tree.children, [&](const Node& root) { return &root == &node; });
  if (is_root || (node.opens_scope && !node.like)) describe_scope(node.scope, mapping, direction, view);
  if (node.is_ignored) view["ignored"] = true;
  view["line"] = node.place.line;
  const Scope& scope = mapping.scopes[node.scope];
  if (node.opens_scope && scope.kind == Scope::Kind::loop) view[node.like ? "like" : "loop"] = scope.name;
  if (node.opens_scope && scope.kind == Scope::Kind::group) view["group"] = true;
  if (node.constant) view["constant"] = label_of(*node.constant, mapping);
  for (const FieldId field : node.fields) {
    if (mapping.fields[field].role != Field::Role::value) continue;
    view["column"] = mapping.fields[field].name;
    view["key"] = std::ranges::any_of(mapping.scopes,
                                      [&](const Scope& keyed) { return std::ranges::count(keyed.key, field) > 0; });
  }
}

/// An added element can be given a value for as long as it has nothing but attributes.
bool holds_text(const Branch& branch) {
  if (branch.values || branch.rule || !has_children(branch)) return true;
  const auto is_attribute = [](const Node& child) { return child.step.kind == Step::Kind::attribute; };
  return branch.count == 0 && !branch.type && branch.node && std::ranges::all_of(branch.node->children, is_attribute);
}

Json describe(const Branch& branch, const Mapping& mapping, Direction direction) {
  Json view = {{"step", branch.step}, {"count", branch.count}};
  const auto flag = [&](const char* name, bool is_set) {
    if (is_set) view[name] = true;
  };
  flag("repeats", branch.repeats);
  flag("required", branch.required);
  flag("unknown", branch.count == 0 && !branch.type && !branch.rule && !branch.is_uncharted);
  flag("holdsText", holds_text(branch));
  flag("seenTwice", branch.is_seen_twice);
  flag("conditional", branch.is_conditional);
  flag("ordered", branch.type != nullptr);
  flag("unloaded", has_children(branch));
  if (branch.values && !branch.is_conditional) view["example"] = branch.values->example.substr(0, longest_example);
  if (branch.values && branch.values->kind) {
    view["type"] = Type{inference::column_kind(*branch.values, branch.name.local(), branch.owner)}.name();
  }
  if (branch.rule) view["type"] = Type{branch.rule->kind}.name();
  if (branch.binding) view["binding"] = {{"prefix", branch.binding->prefix}, {"uris", branch.binding->uris}};
  if (branch.node) describe_mapped(*branch.node, mapping, direction, view);
  return view;
}

}  // namespace

std::vector<std::string> tables_to_total(const Mapping& mapping, ScopeId scope, Direction direction) {
  std::vector<std::string> names;
  for (const ScopeId loop : loops_to_total(mapping, scope, direction)) names.push_back(mapping.scopes[loop].name);
  return names;
}

Json tree_view(Branches& branches, const Mapping& mapping, Direction direction, std::set<Path> wanted,
               const std::string& search) {
  if (!search.empty()) want_matches(branches, lower_case(search), wanted);
  for (Path path : std::set(wanted)) {
    for (; !path.empty(); path.pop_back()) wanted.insert(path);
  }
  struct Waiting {
    Branch branch;
    Path path;
    Json* view;
  };
  Json top = Json::object();
  std::size_t sent = 0;
  for (std::deque<Waiting> queue = {{branches.top(), {}, &top}}; !queue.empty(); queue.pop_front()) {
    const auto& [parent, path, view] = queue.front();
    const bool has_room = sent < (parent.count > 0 ? sampled_nodes_unasked : nodes_unasked);
    if (!has_room && !parent.node && !wanted.contains(path)) continue;
    const std::vector<Branch> children = branches.children(parent);
    view->erase("unloaded");
    Json& views = (*view)["children"] = Json::array();
    for (const Branch& child : children) views.push_back(describe(child, mapping, direction));
    for (std::size_t i = 0; i < children.size(); ++i) {
      if (has_children(children[i])) queue.push_back({children[i], path_below(path, children[i].step), &views[i]});
    }
    sent += children.size();
  }
  return std::move(top["children"]);
}

}  // namespace xmlmap::studio
