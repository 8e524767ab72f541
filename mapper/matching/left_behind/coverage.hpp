#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>

#include "io/xml/events.hpp"
#include "mapper/matching/plan/plan.hpp"

// Which parts of a document a mapping keeps. The automaton applies these rules to the matches that an element has.
// `coverage_of` applies them beforehand to all the nodes that it may match, which most often settles the question.

namespace xmlmap::flattening {

enum class Coverage : std::uint8_t {
  kept,     ///< or inside something that is left behind as a whole
  left,     ///< provided that the element around it has a match
  depends,  ///< on predicates, or on the value
};

/// What one node does with something.
enum class Keeps { no, maybe, yes };

/// Nodes of one family match or fail together, and those of family 0 always match.
template <class Rule>
[[nodiscard]] Coverage coverage_of(std::span<const PlanNode* const> nodes, const Rule& rule) {
  std::map<std::uint32_t, Keeps> families;
  for (const PlanNode* node : nodes) families[node->family] = std::max(families[node->family], rule(*node));
  const auto all_are = [&](Keeps keeps) {
    return std::ranges::all_of(families, [&](const auto& family) { return family.second == keeps; });
  };
  if (all_are(Keeps::yes) || (families.contains(0) && families[0] == Keeps::yes)) return Coverage::kept;
  return all_are(Keeps::no) ? Coverage::left : Coverage::depends;
}

/// For the text of an element, or the value of an attribute. `maybe` means if it is the node's constant.
[[nodiscard]] inline Keeps keeps_value(const PlanNode& node) {
  return node.is_ignored || node.takes_value ? Keeps::yes : node.fixed_value != nullptr ? Keeps::maybe : Keeps::no;
}

/// An element on the way to a `//name` is not itself left behind, unless it is inside a row that the way does not
/// lead to. `rows_around` is the most that a key of its parent has.
[[nodiscard]] inline bool carrier_keeps(const PlanNode& carrier, std::uint32_t rows_around) {
  return carrier.is_ignored || carrier.rows_around >= rows_around;
}

/// `xsi:nil`, `xsi:schemaLocation` and the like are no data.
[[nodiscard]] inline bool is_bookkeeping(const XmlName& attribute) {
  return attribute.uri == xsi_namespace && attribute.local != "type";
}

}  // namespace xmlmap::flattening
