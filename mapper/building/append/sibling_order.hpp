#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "mapper/building/append/survey/outline.hpp"
#include "mapper/matching/plan/states.hpp"

namespace xmlmap::building {

/// Says where an element of the document stands among the children of an item, by the order of the tree and the schema.
class SiblingOrder {
 public:
  struct Position {
    std::string qualified;
    std::string uri;
    /// The children that have the element's name, predicates aside, or that are an unnamed loop with such a child.
    std::vector<const Item*> namesakes;
    /// The children that belong before the element, and that an append may have to add. The first are the start of one
    /// list for all elements, so that a wide parent is gone through once, and not for each of its elements.
    std::span<const Item* const> first_predecessors;
    std::vector<const Item*> other_predecessors;
  };

  /// `items` has the item of each node of the automaton's plan, or null.
  SiblingOrder(const Plan& plan, const OutlinePlan& outline, const std::vector<const Item*>& items)
      : namespaces_(plan.mapping.namespaces), outline_(outline), items_(items), known_(plan.items.size()) {}

  /// `state` is the automaton's for the element. The result lasts until the next call.
  [[nodiscard]] const Position& of(const Tag& tag, const flattening::State& state, const Item& parent);

 private:
  struct Known {
    std::unordered_map<std::string, Position> by_name;
    const Position* latest = nullptr;
    std::vector<const Item*> children;  ///< those that an append may have to add, by their place
    const Item* any = nullptr;
  };
  [[nodiscard]] Position work_out(const Tag& tag, const flattening::State& state, const Item& parent,
                                  const Known& known) const;

  const Namespaces& namespaces_;
  const OutlinePlan& outline_;
  const std::vector<const Item*>& items_;
  std::vector<Known> known_;  ///< by parent
};

}  // namespace xmlmap::building
