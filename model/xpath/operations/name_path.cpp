// Several steps by name at once. Most paths are of this kind, and most of those in rule sets find nothing.

#include <array>

#include "model/xpath/evaluate/conversions.hpp"
#include "model/xpath/operations/operations.hpp"

namespace xmlmap::xpath {
namespace {

/// One search of a document for a path.
template <class Visit>
class NameSearch {
 public:
  NameSearch(const NamePath& path, Context& context, Node from, const Visit& visit)
      : path_(path), document_(*from.document), index_(context.index_of(document_)), from_(from.index), visit_(visit) {}

  bool run(bool keeps_order) {
    if (!find_keys()) return false;
    const NodeIndex end = document_.end(from_);
    const std::size_t last = path_.steps.size() - 1;
    const NodeIndex most_nodes_to_scan = path_.starts_at_any_depth ? 100 : 4'000;
    // Among many nodes the search starts at the step whose name is the rarest.
    std::optional<std::size_t> rarest;
    std::span<const NodeIndex> candidates;
    for (std::size_t step = 0; step <= last && end - from_ > most_nodes_to_scan; ++step) {
      if (keys_[step].count > 1) continue;
      const std::span<const NodeIndex> nodes = index_.nodes_with(keys_[step].keys[0], from_ + 1, end);
      if (rarest && nodes.size() >= candidates.size()) continue;
      rarest = step;
      candidates = nodes;
    }
    if (!path_.starts_at_any_depth && rarest.value_or(0) == 0) return descend(from_, 0);
    if (rarest && keeps_order && path_.starts_at_any_depth && *rarest < last && any_nest(candidates)) rarest.reset();
    if (!rarest) {
      for (NodeIndex node = from_ + 1; node < end; ++node) {
        if (fits(node, last) && is_reached(node, last) && descend(node, last + 1)) return true;
      }
      return false;
    }
    return std::ranges::any_of(candidates,
                               [&](NodeIndex node) { return is_reached(node, *rarest) && descend(node, *rarest + 1); });
  }

 private:
  struct StepKeys {
    std::array<NameKey, NamePath::most_names> keys;
    std::size_t count;
  };

  /// False if the document has none of the names of some step.
  bool find_keys() {
    for (std::size_t step = path_.steps.size(); step-- > 0;) {
      StepKeys& found = keys_[step];
      found.count = 0;
      for (const TestedNameId name : path_.steps[step]) {
        if (const NameKey key = index_.key_of(name); key != DocumentIndex::no_key) found.keys[found.count++] = key;
      }
      if (found.count == 0) return false;
    }
    return true;
  }

  [[nodiscard]] bool any_nest(std::span<const NodeIndex> nodes) const {
    const auto holds = [&](NodeIndex outer, NodeIndex next) { return next < document_.end(outer); };
    return std::adjacent_find(nodes.begin(), nodes.end(), holds) != nodes.end();
  }

  [[nodiscard]] bool fits(NodeIndex node, std::size_t step) const {
    const StepKeys& wanted = keys_[step];
    const NameKey key = document_.key(node);
    if (wanted.count == 1) return key == wanted.keys[0];
    return std::count(wanted.keys.begin(), wanted.keys.begin() + wanted.count, key) > 0;
  }

  /// True if the steps before lead to the node.
  [[nodiscard]] bool is_reached(NodeIndex node, std::size_t step) const {
    while (step-- > 0) {
      node = document_.parent(node);
      if (node == from_ || !fits(node, step)) return false;
    }
    return path_.starts_at_any_depth || document_.parent(node) == from_;
  }

  bool descend(NodeIndex node, std::size_t step) {
    if (step == path_.steps.size()) return visit_(Item(Node{&document_, node}));
    if (keys_[step].count == 1) {
      if (const auto children = index_.children_with(keys_[step].keys[0], node)) {
        return std::ranges::any_of(*children, [&](NodeIndex child) { return descend(child, step + 1); });
      }
    }
    for (NodeIndex child = node + 1, end = document_.end(node); child < end; child = document_.end(child)) {
      if (fits(child, step) && descend(child, step + 1)) return true;
    }
    return false;
  }

  const NamePath& path_;
  const Document& document_;
  DocumentIndex& index_;
  NodeIndex from_;
  const Visit& visit_;
  std::array<StepKeys, NamePath::most_steps> keys_;
};

class NamePathExpression final : public Expression {
 public:
  explicit NamePathExpression(const NamePath& path) : Expression("names", {}, Yield::nodes), path_(path) {
    distinguish(path.starts_at_any_depth ? 1 : 0);
    for (const std::vector<TestedNameId>& names : path.steps) {
      for (const TestedNameId name : names) distinguish(std::uint64_t{name} << 8 | names.size());
    }
    traits_.uses.level = 0;
    traits_.is_ordered = traits_.stays_inside = true;
    traits_.is_flat = traits_.has_one_origin = !path.starts_at_any_depth;
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    return NameSearch(path_, context, context_node(focus), visit).run(true);
  }
  bool any(Context& context, const Focus& focus, Visitor visit) const override {
    return NameSearch(path_, context, context_node(focus), visit).run(false);
  }
  bool test(Context& context, const Focus& focus) const override {
    return NameSearch(path_, context, context_node(focus), [](const Item&) { return true; }).run(false);
  }

 private:
  NamePath path_;
};

}  // namespace

NewExpression make_name_path(const NamePath& path) { return std::make_unique<NamePathExpression>(path); }

}  // namespace xmlmap::xpath
