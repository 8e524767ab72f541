#include "mapper/matching/plan/states.hpp"

#include <algorithm>

#include "mapper/matching/left_behind/counter.hpp"
#include "mapper/matching/names.hpp"
#include "mapper/matching/plan/edges_by_value.hpp"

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

const NameTest* find_namesake(const XmlName& name, const State& parent) {
  for (const PlanNode* from : parent.nodes) {
    for (const PlanNode* to : candidates_for(name.local, *from)) {
      if (to->kind != PlanNode::Kind::element || to->source == nullptr || to->source->only_ignores()) continue;
      const auto found = std::ranges::find(to->step.names, name.local, &NameTest::local);
      if (found != to->step.names.end()) return &*found;
    }
  }
  return nullptr;
}

State::Leaf leaf_with_no_key(const State& state) {
  if (state.whole == Coverage::left) return State::Leaf::left;
  if (state.whole == Coverage::depends) return State::Leaf::by_edge;
  if (state.edges.empty()) return State::Leaf::ignore;
  const bool is_on_the_way = std::ranges::count(state.nodes, 0U, &PlanNode::family) > 0;
  return state.text == Coverage::left && is_on_the_way ? State::Leaf::left_text : State::Leaf::by_edge;
}

}  // namespace

bool States::matches(const NameTest& test, const XmlName& name, const std::string& root_uri) const {
  return name_matches(test, {name.prefix(), name.local, name.uri}, plan_.mapping().namespaces, root_uri);
}

const State& States::inside(const std::vector<const PlanNode*>& nodes, const std::string* root_uri) {
  State state;
  for (const PlanNode* node : nodes) add_with_unnamed(*node, state.nodes);
  state.root_uri = root_uri != nullptr ? &*root_uris_.insert(*root_uri).first : nullptr;
  if (finds_losses_ && root_uri != nullptr) classify_text(state);
  return keep(std::move(state));
}

const State& States::work_out(const XmlName& name, const State& parent, PlanNode::Kind kind) {
  const bool is_attribute = kind == PlanNode::Kind::attribute;
  State state;
  const Tag* const around = is_attribute ? nullptr : static_cast<const Tag&>(name).parent;
  const bool is_root = parent.root_uri == nullptr || (around != nullptr && around->holds_document);
  state.root_uri = !is_root ? parent.root_uri : &*root_uris_.insert(name.uri).first;
  state.is_nil = is_attribute && name.local == "nil" && name.uri == xsi_namespace;
  state.is_held = parent.root_uri == nullptr && plan_.document().is_held;
  state.is_held_anyway = parent.root_uri == nullptr && plan_.document().is_held_anyway;
  for (const PlanNode* from : parent.nodes) {
    for (const PlanNode* to : candidates_for(name.local, *from)) {
      const auto fits = [&](const NameTest& test) { return matches(test, name, *state.root_uri); };
      if ((to->kind == PlanNode::Kind::attribute) != is_attribute || std::ranges::none_of(to->step.names, fits))
        continue;
      state.edges.push_back({from, to});
      state.is_held |= to->is_held || to->shape->is_held;
      state.is_held_anyway |= to->is_held_anyway || to->shape->is_held_anyway;
      add_with_unnamed(*to->shape, state.nodes);
    }
  }
  if (finds_losses_ && !plan_.is_named_in_xpath(name.local))
    is_attribute ? classify_attribute(name, parent, state) : classify_element(name, parent, state);
  state.parent_has_any = std::ranges::any_of(parent.nodes, [](const PlanNode* from) { return from->any != nullptr; });
  const bool may_be_any = !is_attribute && std::ranges::any_of(parent.nodes, [&](const PlanNode* from) {
    const auto claims = [&](const Edge& edge) { return edge.from == from && edge.to->kind == PlanNode::Kind::element; };
    return from->any != nullptr && std::ranges::none_of(state.edges, claims);
  });
  const bool is_wrong_root = parent.root_uri == nullptr && state.edges.empty();
  if (allow_shortcuts_ && !may_be_any && !is_wrong_root && !state.is_held) find_shortcut(state);
  if (state.whole == Coverage::left || state.leaf == State::Leaf::left_text) LossCounter::prepare(name);
  State& kept = keep(std::move(state));
  name.memo = &kept;
  return kept;
}

void States::classify_element(const XmlName& name, const State& parent, State& state) const {
  const auto is_key = [](const Edge& edge) { return edge.to->kind != PlanNode::Kind::carrier; };
  if (!plan_.mapping().namespaces.ignore && std::ranges::none_of(state.edges, is_key))
    state.namesake = find_namesake(name, parent);
  state.only_keys_keep_it =
      std::ranges::all_of(state.edges, is_key) && std::ranges::none_of(parent.nodes, &PlanNode::is_ignored);
  std::uint32_t fewest_rows = 0;
  std::uint32_t most_rows = 0;
  for (const PlanNode* from : parent.nodes) {
    most_rows = std::max(most_rows, from->rows_around_key());
    if (from->family == 0) fewest_rows = std::max(fewest_rows, from->rows_around_key());
  }
  state.whole = coverage_of(parent.nodes, [&](const PlanNode& from) {
    if (from.is_ignored && state.namesake == nullptr) return Keeps::yes;
    Keeps most = Keeps::no;
    for (const Edge& edge : state.edges) {
      if (edge.from != &from) continue;
      if (is_key(edge)) {
        most = std::max(most, edge.to->has_predicate() ? Keeps::maybe : Keeps::yes);
      } else if (state.namesake == nullptr && carrier_keeps(*edge.to, fewest_rows)) {
        most = std::max(most, carrier_keeps(*edge.to, most_rows) ? Keeps::yes : Keeps::maybe);
      }
    }
    return most;
  });
  if (state.whole != Coverage::left) classify_text(state);
}

void States::classify_text(State& state) {
  state.text = coverage_of(state.nodes, keeps_value);
  state.has_constant = state.text != Coverage::kept && std::ranges::any_of(state.nodes, &PlanNode::fixed_value);
  if (state.has_constant) state.text = Coverage::kept;
}

void States::classify_attribute(const XmlName& name, const State& element, State& state) const {
  if (is_bookkeeping(name) || element.whole == Coverage::left) return;
  state.whole = coverage_of(element.nodes, [&](const PlanNode& node) {
    Keeps most = keeps_unnamed(node, name, state) ? Keeps::yes : Keeps::no;
    for (const Edge& edge : state.edges) most = std::max(most, edge.from == &node ? keeps_value(*edge.to) : Keeps::no);
    return most;
  });
}

bool States::keeps_unnamed(const PlanNode& node, const XmlName& attribute, const State& state) const {
  const auto tests_it = [&](const NodeTest& test) {
    return matches(test.path[0].names[0], attribute, *state.root_uri);
  };
  return node.is_ignored || std::ranges::any_of(node.attribute_clauses, [&](const Clause* clause) {
           return std::ranges::any_of(clause->tests, tests_it);
         });
}

void States::find_shortcut(State& state) {
  std::vector<Edge> edges;
  std::ranges::copy_if(state.edges, std::back_inserter(edges),
                       [](const Edge& edge) { return edge.to->kind != PlanNode::Kind::carrier; });
  state.only_leads_on =
      !state.parent_has_any && !state.has_constant && std::ranges::all_of(state.edges, [&](const Edge& edge) {
        return edge.to->is_simple && edge.to->takes.empty() && std::ranges::count(state.edges, edge.to, &Edge::to) == 1;
      });
  state.has_one_match = state.edges.size() == 1 && edges.size() == 1;
  state.is_plainly_kept = state.whole == Coverage::kept && (state.has_one_match || state.edges.empty());
  if (edges.empty()) state.leaf = leaf_with_no_key(state);
  if (edges.size() != 1 || !edges[0].to->is_simple) return;
  state.edge = edges[0];
  state.slot = state.edge.to->takes.empty() ? nullptr : state.edge.to->takes[0].slot;
  state.leaf = state.slot != nullptr && state.edge.to->opens == nullptr && state.whole == Coverage::kept &&
                       state.text == Coverage::kept && !state.has_constant
                   ? State::Leaf::only_text
                   : State::Leaf::by_edge;
}

State& States::keep(State&& state) {
  auto key = std::tuple(state.edges, state.nodes, state.root_uri, state.is_nil, state.is_held, state.is_held_anyway,
                        state.parent_has_any, state.only_leads_on, state.leaf, state.whole, state.text,
                        state.only_keys_keep_it, state.namesake);
  const auto [kept, is_new] = states_.try_emplace(std::move(key), std::move(state));
  if (is_new) kept->second.by_value = EdgesByValue::index(kept->second.edges, plan_);
  return kept->second;
}

}  // namespace xmlmap::flattening
