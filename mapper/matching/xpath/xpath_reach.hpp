#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/matching/filter.hpp"
#include "model/mapping.hpp"

namespace xmlmap::flattening {

/// How far outside its context element an XPath expression can look.
struct Reach {
  static constexpr std::size_t whole_document = SIZE_MAX;
  std::size_t levels_up = 0;
  bool counts_siblings = false;  ///< predicates that depend on the element's position
};

[[nodiscard]] Reach reach_of_expression(std::string_view expression);
/// `predicates` are those of one step, brackets included.
[[nodiscard]] Reach reach_of_predicates(std::string_view predicates);

/// What the XPath in a mapping needs of a document.
struct XPathNeeds {
  /// A plain path up or from the root, which is read as the document streams by, like a carried column.
  struct Streamed {
    const Node* anchor = nullptr;  ///< where it turns down
    std::vector<Step> steps;
    bool takes_first = false;  ///< it is written (PATH)[1]
  };
  std::map<FieldId, Streamed> streamed;
  std::set<const Node*> anchors;
  /// For each node whose predicates, if any, are decided as the document streams by.
  std::map<const Node*, Filter> filters;

  /// Each element that one of these nodes matches is read into a tree first. With each, the first reason.
  std::map<const Node*, std::string> held;

  XPathNeeds(const Mapping& mapping, const Node& tree);
};

}  // namespace xmlmap::flattening
