#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/mapping.hpp"
#include "model/xpath/syntax/syntax.hpp"
#include "model/xpath/values/item.hpp"

namespace xmlmap::flattening {

/// Holds if some node at the end of `path` passes, as a comparison does in XPath.
struct NodeTest {
  enum class Kind { exists, comparison, contains, starts_with };

  std::vector<Step> path;  ///< down from the element; empty for the element itself
  Kind kind = Kind::exists;
  xpath::Operator comparison = xpath::Operator::equal;
  std::string text;
  std::optional<xpath::Item> number;  ///< set if numbers are compared

  [[nodiscard]] bool passes(std::string_view value) const;
};

/// Holds if one of its tests does, or if `is_negated` and none does.
struct Clause {
  std::vector<NodeTest> tests;
  bool is_negated = false;

  [[nodiscard]] bool is_decided_by_start_tag() const;
};

/// The predicates of a step, in a form that is decided while the element streams by.
struct Filter {
  std::vector<Clause> clauses;
  std::optional<std::size_t> position;  ///< among the siblings for which all clauses hold
};

/// None if the node's predicates need XPath itself.
[[nodiscard]] std::optional<Filter> filter_of(const Node& node, const Mapping& mapping);

}  // namespace xmlmap::flattening
