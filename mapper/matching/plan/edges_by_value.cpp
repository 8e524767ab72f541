#include "mapper/matching/plan/edges_by_value.hpp"

namespace xmlmap::flattening {
namespace {

constexpr std::size_t fewest_indexed_values = 4;
/// These are copied for each value.
constexpr std::size_t most_unindexed_edges = 8;

/// The test of `[@name='value']`, if the node's predicates start with one on an attribute in no namespace.
const NodeTest* value_test_of(const PlanNode& node) {
  if (node.attribute_clauses.empty()) return nullptr;
  const Clause& clause = *node.attribute_clauses.front();
  if (clause.is_negated || clause.tests.size() != 1) return nullptr;
  const NodeTest& test = clause.tests.front();
  const bool is_equality = test.kind == NodeTest::Kind::comparison && test.comparison == xpath::Operator::equal;
  return is_equality && !test.number && test.path[0].names[0].uri == "" ? &test : nullptr;
}

}  // namespace

std::shared_ptr<const EdgesByValue> EdgesByValue::index(const std::vector<Edge>& edges, const Plan& plan) {
  if (edges.size() < fewest_indexed_values || plan.mapping().namespaces.ignore) return nullptr;
  const auto index = std::make_shared<EdgesByValue>();
  for (const Edge& edge : edges) {
    const NodeTest* const test = value_test_of(*edge.to);
    if (test != nullptr && index->by_value_.empty()) {
      index->attribute_ = test->path[0].names[0].local;
      index->some_node_ = edge.to->index;
    }
    if (test != nullptr && test->path[0].names[0].local == index->attribute_) {
      index->by_value_.try_emplace(test->text, index->others_).first->second.push_back(edge);
      continue;
    }
    if (index->others_.size() == most_unindexed_edges) return nullptr;
    index->others_.push_back(edge);
    for (auto& [value, some] : index->by_value_) some.push_back(edge);
  }
  return index->by_value_.size() >= fewest_indexed_values ? index : nullptr;
}

const std::vector<Edge>& EdgesByValue::edges_for(std::span<const Attribute> attributes) const {
  for (const auto& [name, value] : attributes) {
    if (name->local != attribute_ || !name->uri.empty()) continue;
    const auto found = by_value_.find(value);
    return found == by_value_.end() ? others_ : found->second;
  }
  return others_;
}

}  // namespace xmlmap::flattening
