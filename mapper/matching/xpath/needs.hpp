#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "mapper/matching/plan/filter.hpp"
#include "mapper/matching/xpath/projection_plan.hpp"
#include "model/mapping.hpp"

namespace xmlmap::flattening {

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
  /// For each other node: how many of its predicates count the siblings that they have seen.
  std::map<const Node*, std::uint32_t> counters;

  /// Each element that one of these nodes matches is read into a tree first. With each, the first reason.
  std::map<const Node*, std::string> held;
  /// The same where the document has no projection. With one, outer paths are answered from that.
  std::map<const Node*, std::string> projected;
  ProjectionPlan projection;
  /// The columns and steps whose outer paths may be answered so.
  std::set<const Field*> projected_fields;
  std::set<const Node*> projected_predicates;

  XPathNeeds(const Mapping& mapping, const Node& tree);
};

}  // namespace xmlmap::flattening
