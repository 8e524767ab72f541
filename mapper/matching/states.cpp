#include "mapper/matching/states.hpp"

#include <algorithm>

#include "mapper/matching/names.hpp"

namespace xmlmap::flattening {
namespace {

void add_with_unnamed(const PlanNode& node, std::vector<const PlanNode*>& nodes) {
  if (std::ranges::find(nodes, &node) == nodes.end()) nodes.push_back(&node);
  for (const PlanNode* unnamed : node.unnamed) add_with_unnamed(*unnamed, nodes);
  if (node.guarded != nullptr) add_with_unnamed(*node.guarded->shape, nodes);
}

/// In their order, the children that a local name may match.
std::vector<const PlanNode*> candidates_for(std::string_view local, const PlanNode& parent) {
  if (parent.children_by_name.empty()) return parent.children;
  std::set<std::uint32_t> indexes;
  for (const std::string_view name : {local, std::string_view("*")}) {
    for (auto [at, end] = parent.children_by_name.equal_range(name); at != end; ++at) indexes.insert(at->second);
  }
  std::vector<const PlanNode*> children;
  children.reserve(indexes.size());
  for (const std::uint32_t index : indexes) children.push_back(parent.children[index]);
  return children;
}

}  // namespace

bool States::matches(const NameTest& test, const XmlName& name, const std::string& root_uri) const {
  return name_matches(test, {name.prefix(), name.local, name.uri}, plan_.mapping().namespaces, root_uri);
}

const State& States::inside(const std::vector<const PlanNode*>& nodes, const std::string* root_uri) {
  State state;
  for (const PlanNode* node : nodes) add_with_unnamed(*node, state.nodes);
  state.root_uri = root_uri != nullptr ? &*root_uris_.insert(*root_uri).first : nullptr;
  return keep(std::move(state));
}

const State& States::work_out(const XmlName& name, const State& parent, PlanNode::Kind kind) {
  const bool is_attribute = kind == PlanNode::Kind::attribute;
  State state;
  state.root_uri = parent.root_uri != nullptr ? parent.root_uri : &*root_uris_.insert(name.uri).first;
  state.is_nil = is_attribute && name.local == "nil" && name.uri == xsi_namespace;
  state.is_held = parent.root_uri == nullptr && plan_.document().is_held;
  for (const PlanNode* from : parent.nodes) {
    bool is_known = from->children.empty();
    for (const PlanNode* to : candidates_for(name.local, *from)) {
      const auto fits = [&](const NameTest& test) { return matches(test, name, *state.root_uri); };
      if ((to->kind == PlanNode::Kind::attribute) != is_attribute || std::ranges::none_of(to->step.names, fits))
        continue;
      state.edges.push_back({from, to});
      state.is_held |= to->is_held || to->shape->is_held;
      add_with_unnamed(*to->shape, state.nodes);
      is_known |= to->kind != PlanNode::Kind::carrier;
    }
    if (!is_known && unmatched_names_.size() < most_unmatched_names)
      unmatched_names_.insert({from->index, is_attribute, name.local, name.uri});
  }
  state.parent_has_any = std::ranges::any_of(parent.nodes, [](const PlanNode* from) { return from->any != nullptr; });
  const bool may_be_any = !is_attribute && std::ranges::any_of(parent.nodes, [&](const PlanNode* from) {
    const auto claims = [&](const Edge& edge) { return edge.from == from && edge.to->kind == PlanNode::Kind::element; };
    return from->any != nullptr && std::ranges::none_of(state.edges, claims);
  });
  const bool is_wrong_root = parent.root_uri == nullptr && state.edges.empty();
  if (allow_shortcuts_ && !may_be_any && !is_wrong_root && !state.is_held) find_shortcut(state);
  State& kept = keep(std::move(state));
  name.memo = &kept;
  return kept;
}

void States::find_shortcut(State& state) {
  std::vector<Edge> edges;
  std::ranges::copy_if(state.edges, std::back_inserter(edges),
                       [](const Edge& edge) { return edge.to->kind != PlanNode::Kind::carrier; });
  state.only_leads_on = !state.parent_has_any && std::ranges::all_of(state.edges, [&](const Edge& edge) {
    return edge.to->is_simple && edge.to->takes.empty() && std::ranges::count(state.edges, edge.to, &Edge::to) == 1;
  });
  if (edges.empty()) state.leaf = State::Leaf::ignore;
  if (edges.size() != 1 || !edges[0].to->is_simple) return;
  state.edge = edges[0];
  state.slot = state.edge.to->takes.empty() ? nullptr : state.edge.to->takes[0].slot;
  state.leaf = state.slot != nullptr && state.edge.to->opens == nullptr ? State::Leaf::only_text : State::Leaf::by_edge;
}

State& States::keep(State&& state) {
  auto key = std::tuple(state.edges, state.nodes, state.root_uri, state.is_nil, state.is_held, state.parent_has_any,
                        state.only_leads_on, state.leaf);
  return states_.try_emplace(std::move(key), std::move(state)).first->second;
}

}  // namespace xmlmap::flattening
