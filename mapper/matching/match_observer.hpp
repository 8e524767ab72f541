#pragma once

#include <span>

#include "mapper/matching/plan/states.hpp"
#include "mapper/matching/row_builder.hpp"

namespace xmlmap::flattening {

/// Hears what an automaton decides, so that other code can act on a mapping's meaning without working it out again.
///
/// For each element the calls are `before_start_tag`, then its rows and matches, `after_start_tag`, those for its
/// children, `before_end_tag`, the closing of its rows, and `after_end_tag`. The calls for an element that is held for
/// XPath all come when it ends.
class MatchObserver {
 public:
  using Handle = RowBuilder::Handle;

  virtual void before_start_tag(const Tag& tag, const State& state) = 0;
  virtual void after_start_tag(std::span<const Attribute> attributes) = 0;
  virtual void before_end_tag() = 0;
  virtual void after_end_tag() = 0;

  /// A row of `node.opens` starts. That of a condition lasts until its element's end decides the predicates.
  virtual void open_row(const PlanNode& node, Handle row, Handle parent) = 0;
  /// The row's cells are final, and can be read during this call. If a condition does not `hold`, the match of its
  /// element and all matches inside that are void.
  virtual void close_row(Handle row, bool holds) = 0;

  /// `node` has a `source`. Its values go to `row`.
  virtual void match_element(const PlanNode& node, Handle row) = 0;
  virtual void match_attribute(const PlanNode& node, Handle row, const XmlName& name) = 0;

 protected:
  ~MatchObserver() = default;
};

}  // namespace xmlmap::flattening
