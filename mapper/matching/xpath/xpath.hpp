#pragma once

#include <boost/container/small_vector.hpp>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <variant>
#include <vector>

#include "io/xml/characters.hpp"
#include "io/xml/document_builder.hpp"
#include "mapper/matching/plan/plan.hpp"
#include "mapper/matching/xpath/projection.hpp"
#include "model/xpath/evaluator.hpp"

namespace xmlmap::flattening {

/// Holds one element as a tree, and evaluates a mapping's XPath on it. Names mean what they do in the mapping's tree:
/// a plain one matches the default namespace, or else none or the root's. One thread.
class XPath {
 public:
  explicit XPath(const Plan& plan);

  /// Call it before anything is asked about a document with that root.
  void use_root(const std::string& root_uri);
  /// Clears the tree for the next element, whose events then go to `builder`.
  void start_tree() { builder_.clear(); }
  [[nodiscard]] DocumentBuilder& builder() { return builder_; }
  [[nodiscard]] bool is_complete() const { return tree_.open_element() == 0; }
  [[nodiscard]] std::uint64_t open_line() const { return tree_.source(tree_.open_element()).line; }

  /// Of the tree's outermost element in its document.
  struct Location {
    std::uint64_t offset = 0;  ///< of its end tag
    std::size_t depth = 0;
  };
  /// Gives `handler` the events of the complete tree, with their values copied into `arena`. During each start, the
  /// questions below are about that element.
  template <class Handler>
  void replay(Handler& handler, Arena& arena, const Projections& projections, const Location& location);

  /// Whether the step's predicates hold for an element that has its name. `counters` are the node's own, which its
  /// parent's match keeps. A `Misfit` says why they cannot be evaluated.
  [[nodiscard]] std::variant<bool, Misfit> selects(const PlanNode& node, std::uint32_t* counters);
  /// The text of a `$xpath` column, null for no item; or why there is no one value.
  [[nodiscard]] std::variant<Cell, Misfit> value_of(const Field& field, Arena& arena);

 private:
  struct Compiled {
    const xpath::Expression* expression = nullptr;
    std::vector<std::size_t> ancestors;  ///< those that it uses, in `ancestors_`
    bool counts_siblings = false;
  };
  struct Predicates {
    std::vector<Compiled> each;
    /// With `last()`, one expression selects among all the siblings instead.
    const xpath::Expression* among_siblings = nullptr;
    std::uint64_t tree_serial = 0;  ///< that these two are for
    std::unordered_set<xpath::NodeIndex> parents_done;
    std::unordered_set<xpath::NodeIndex> selected;
  };
  /// The variable with which outer paths start, and the node that it has now.
  struct Ancestor {
    std::size_t levels_up = 0;
    xpath::Variable variable;
    std::uint64_t tree_serial = UINT64_MAX;  ///< 0 for no node
    xpath::NodeIndex node = 0;
  };

  void compile_all();
  Compiled compile(const xpath::Syntax& syntax);
  void compile_predicates(const PlanNode& node);
  bool is_among_selected(Predicates& predicates);
  xpath::Focus focus_for(const Compiled& compiled);
  [[nodiscard]] xpath::Node find_ancestor(std::size_t levels_up) const;
  [[nodiscard]] const Tag& tag_of(xpath::NodeIndex element) const {
    return *static_cast<const Tag*>(tree_.source(element).origin);
  }
  template <class Handler>
  void replay_nodes(xpath::NodeIndex first, xpath::NodeIndex end, Handler& handler, Arena& arena);
  [[nodiscard]] std::string markup_of_aside(xpath::NodeIndex node) const;

  const Plan& plan_;
  std::optional<std::string> plain_uri_;  ///< of elements that plain names match
  xpath::Document tree_;
  DocumentBuilder builder_;

  std::unique_ptr<xpath::Program> program_;
  std::optional<xpath::Evaluator> evaluator_;
  std::map<std::string, xpath::Variable> parameters_;
  std::vector<Ancestor> ancestors_;
  std::map<const Field*, Compiled> columns_;
  std::map<const PlanNode*, Predicates> predicates_;

  xpath::NodeIndex element_ = xpath::no_node;  ///< that is being replayed
  const Projection* projection_ = nullptr;
  Location location_;
};

template <class Handler>
void XPath::replay(Handler& handler, Arena& arena, const Projections& projections, const Location& location) {
  projection_ = nullptr;
  for (const auto& projection : projections) {
    if (projection_ == nullptr || projection->begin <= location.offset) projection_ = projection.get();
  }
  location_ = location;
  replay_nodes(1, tree_.size(), handler, arena);
}

/// Whole nodes that are siblings. A handler that takes leaves gets each element with only a text in one call.
template <class Handler>
void XPath::replay_nodes(xpath::NodeIndex first, xpath::NodeIndex end, Handler& handler, Arena& arena) {
  constexpr bool takes_leaves = requires { &Handler::leaf; };
  const xpath::NodeIndex outer_element = element_;
  const xpath::NodeIndex top = first < end ? tree_.parent(first) : 0;
  const auto position_of = [&](xpath::NodeIndex node) { return LinePosition(tree_.source(node).line); };
  boost::container::small_vector<Attribute, 8> attributes;
  xpath::NodeIndex open = top;
  for (xpath::NodeIndex node = first;;) {
    for (; open != top && node == tree_.end(open); open = tree_.parent(open))
      handler.end(tag_of(open), position_of(open));
    if (node == end) break;
    if (tree_.kind(node) == xpath::NodeKind::text) {
      bool is_wanted = true;
      if constexpr (takes_leaves) is_wanted = handler.wants_text() || !is_blank_padded(tree_.text(node));
      if (is_wanted) handler.text(arena.copy(tree_.text(node)).text());
      ++node;
      continue;
    }
    if (tree_.kind(node) != xpath::NodeKind::element) {
      handler.aside(markup_of_aside(node++));
      continue;
    }
    const xpath::NodeIndex element = element_ = node++;
    attributes.clear();
    for (; node < tree_.end(element) && tree_.kind(node) == xpath::NodeKind::attribute; ++node) {
      attributes.push_back({.name = static_cast<const XmlName*>(tree_.source(node).origin),
                            .value = arena.copy(tree_.text(node)).text()});
    }
    const std::span<const Attribute> all(attributes.data(), attributes.size());
    if constexpr (takes_leaves) {
      if (node + 1 == tree_.end(element) && tree_.kind(node) == xpath::NodeKind::text) {
        handler.leaf(tag_of(element), all, arena.copy(tree_.text(node++)).text(), position_of(element));
        continue;
      }
    }
    handler.start(tag_of(element), all, position_of(element));
    open = element;
  }
  element_ = outer_element;
}

}  // namespace xmlmap::flattening
