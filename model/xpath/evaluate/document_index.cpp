#include "model/xpath/evaluate/document_index.hpp"

#include <algorithm>
#include <numeric>

namespace xmlmap::xpath {

void DocumentIndex::refresh() {
  serial_ = document_.serial();
  if (names_epoch_ != document_.names_epoch()) {
    keys_.clear();
  } else if (name_count_ != document_.name_count()) {
    std::ranges::replace(keys_, no_key, unknown_key);
  }
  names_epoch_ = document_.names_epoch();
  name_count_ = document_.name_count();
  key_starts_.clear();
  if (!children_.empty()) children_ = decltype(children_)();
  key_tables_.clear();
}

NameKey DocumentIndex::find_key(TestedNameId name) {
  keys_.resize(names_.size(), unknown_key);
  const TestedName& tested = names_[name];
  return keys_[name] = document_.find_key(tested.kind, tested.uri, tested.local).value_or(no_key);
}

void DocumentIndex::sort_nodes_by_key() {
  // Text nodes are half of all, and no name finds them.
  const auto is_named = [&](NodeIndex node) { return document_.name_id(node) != 0; };
  key_starts_.assign(document_.key_limit() + 2, 0);
  for (NodeIndex node = 0; node < document_.size(); ++node) {
    if (is_named(node)) ++key_starts_[document_.key(node) + 2];
  }
  std::partial_sum(key_starts_.begin(), key_starts_.end(), key_starts_.begin());
  nodes_by_key_.resize(key_starts_.back());
  for (NodeIndex node = 0; node < document_.size(); ++node) {
    if (is_named(node)) nodes_by_key_[key_starts_[document_.key(node) + 1]++] = node;
  }
}

std::span<const NodeIndex> DocumentIndex::nodes_with(NameKey key, NodeIndex begin, NodeIndex end) {
  if (key_starts_.empty()) sort_nodes_by_key();
  return nodes_between({nodes_by_key_.data() + key_starts_[key], nodes_by_key_.data() + key_starts_[key + 1]}, begin,
                       end);
}

std::optional<std::span<const NodeIndex>> DocumentIndex::indexed_children(NameKey key, NodeIndex parent) {
  constexpr int searches_that_a_sort_costs = 8;
  Children& children = children_[parent];
  const auto key_of_node = [&](NodeIndex node) { return document_.key(node); };
  if (children.searches < searches_that_a_sort_costs) {
    if (++children.searches < searches_that_a_sort_costs) return std::nullopt;
    std::vector<std::uint64_t> pairs;
    for (NodeIndex child = parent + 1; child < document_.end(parent); child = document_.end(child)) {
      if (document_.name_id(child) != 0) pairs.push_back(std::uint64_t{document_.key(child)} << 32 | child);
    }
    std::ranges::stable_sort(pairs);
    children.by_key.assign(pairs.begin(), pairs.end());
  }
  return std::span<const NodeIndex>(std::ranges::lower_bound(children.by_key, key, {}, key_of_node),
                                    std::ranges::upper_bound(children.by_key, key, {}, key_of_node));
}

std::span<const NodeIndex> nodes_between(std::span<const NodeIndex> nodes, NodeIndex begin, NodeIndex end) {
  if (!nodes.empty() && nodes.front() < begin) nodes = {std::ranges::lower_bound(nodes, begin), nodes.end()};
  if (!nodes.empty() && nodes.back() >= end) nodes = {nodes.begin(), std::ranges::lower_bound(nodes, end)};
  return nodes;
}

}  // namespace xmlmap::xpath
