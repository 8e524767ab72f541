#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "mapper/matching/plan/filter.hpp"
#include "mapper/matching/xpath/projection_plan.hpp"
#include "model/mapping.hpp"
#include "model/value/convert.hpp"

namespace xmlmap::flattening {

struct RowLevel;

/// One cell of a level's rows.
struct Slot {
  const Field* field = nullptr;
  std::uint32_t index = 0;
  ValueReader reader;
  bool is_verbatim = true;  ///< a first match is stored as it is
  Field::Many many = Field::Many::refuse;
  std::string_view separator;
  Cell default_value;
  /// When the row ends, the value goes on to this slot of the row around it.
  const Slot* passes_to = nullptr;
  /// Says that a `$keep-parent` loop has a row. Unlike a value, it may be set by rows that another thread reads.
  bool is_flag = false;

  /// True if `cell` holds a first match. An empty one gives way to the value at another path of the column.
  [[nodiscard]] bool is_settled_by(Cell cell) const {
    return !cell.is_null() && (cell.size() > 0 || !field->has_several_paths);
  }
};

/// Where a field's cell is, seen from a row of that level or one inside it.
struct Location {
  const RowLevel* level = nullptr;
  std::uint32_t slot = 0;
};

/// Something that has rows: a scope of the mapping, or a condition. A condition's row gathers what an element brings
/// until its end shows whether `[Code/Id='X']` holds; its values then pass to the row around it, or vanish with it.
struct RowLevel {
  std::uint32_t index = 0;
  const RowLevel* parent = nullptr;
  const Scope* scope = nullptr;  ///< null for a condition
  std::string table;             ///< for messages: its own, or else the first one inside it
  std::deque<Slot> slots;
  std::uint32_t width = 0;

  struct Requirement {
    const Slot* flag = nullptr;
    bool is_set = true;
  };
  std::vector<Requirement> requirements;  ///< a condition holds if all of them do
  struct Kept {
    const RowLevel* loop = nullptr;
    const Slot* flag = nullptr;
  };
  std::vector<Kept> kept;    ///< loops that give an empty row if this row ends with none of theirs
  bool is_in_doubt = false;  ///< a condition that may not hold
  bool may_nest = false;     ///< one of its rows may start while another is open
  bool ends_plainly = true;  ///< it is no condition, keeps no loop, and passes nothing on

  struct Alias {
    std::uint32_t slot = 0;
    Location source;
  };
  std::vector<Alias> aliases;           ///< `$xpath` columns that are plain paths up
  std::vector<const Slot*> with_rules;  ///< `$default`, `$present` and `$required`

  [[nodiscard]] bool is_loop() const { return scope != nullptr && scope->kind == Scope::Kind::loop; }
  /// Itself too.
  [[nodiscard]] bool is_inside(const RowLevel& outer) const {
    return this == &outer || (parent != nullptr && parent->is_inside(outer));
  }
};

/// What a node takes from each thing that it matches.
struct Take {
  enum class What { text, own_text, xml, inner_xml, name, namespace_uri, position, present, file, line, xpath, alias };
  What what = What::text;
  const Slot* slot = nullptr;
  const NodeTest* test = nullptr;  ///< of a condition: the slot is set if the text passes
  bool is_qname = false;           ///< see model/qname.hpp
  bool is_projected = false;       ///< the outer paths of its XPath may be answered from a projection
  bool is_escaped = false;         ///< it has no slot, and the text is read as XML
};

/// A node of the tree, ready for matching.
struct PlanNode {
  enum class Kind {
    element,
    attribute,
    carrier,  ///< matches every element, to bring `//name` down to it
    unnamed,  ///< `$sequence` or `$choice`
  };

  Kind kind = Kind::element;
  std::uint32_t index = 0;
  const Node* source = nullptr;  ///< null for what the plan adds
  Step step;
  std::vector<const PlanNode*> children;  ///< elements, attributes and carriers
  /// Of a node with many: the indexes of those with each local name, "*" included.
  std::unordered_multimap<std::string_view, std::uint32_t> children_by_name;
  std::vector<const PlanNode*> unnamed;

  const RowLevel* opens = nullptr;
  const Slot* parent_flag = nullptr;  ///< set in the row around it, for `$keep-parent`
  const PlanNode* shape = this;       ///< gives the takes and the children; another node for `$like`
  const PlanNode* guarded = nullptr;  ///< a condition's node matches the element for this one
  std::vector<Take> takes;
  const PlanNode* any = nullptr;  ///< `$any`: takes the markup of the elements that no child matches

  std::vector<const Clause*> attribute_clauses;  ///< those that the start tag decides
  bool asks_xpath = false;                       ///< about its step's predicates
  bool has_projected_predicates = false;         ///< their outer paths may be answered from a projection
  std::optional<std::uint32_t> counter;          ///< the first for its predicates, among its parent's
  std::uint32_t counters = 0;                    ///< that its children need
  std::uint16_t order = 0;                       ///< among its parent's children
  bool repeats = false;
  bool has_qname_attribute = false;
  bool is_held = false;         ///< read into a tree first, for XPath
  bool is_held_anyway = false;  ///< also in a document that has a projection

  /// It has no predicate and no unnamed parent or child, and takes at most one text.
  bool is_simple = false;

  // What tells whether data is left behind; see left_behind/coverage.hpp.
  std::uint32_t family = 0;       ///< the index of the innermost node at or around it that has a predicate
  std::uint32_t rows_around = 0;  ///< how many loops and groups are at or around it
  bool is_ignored = false;
  bool takes_value = false;                  ///< the element's own text, or the attribute's value
  const std::string* fixed_value = nullptr;  ///< `$value`

  [[nodiscard]] bool has_predicate() const { return family == index; }
  [[nodiscard]] std::uint32_t rows_around_key() const { return kind == Kind::carrier ? 0 : rows_around; }
};

/// The tree of a mapping, compiled for flatten. Immutable; threads share it. The mapping must outlive it.
class Plan {
 public:
  explicit Plan(const Mapping& mapping) : Plan(mapping, mapping.tree) {}
  /// For a `tree` that was derived from the mapping's, and that must outlive the plan too.
  Plan(const Mapping& mapping, const Node& tree);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  [[nodiscard]] const Mapping& mapping() const { return mapping_; }
  [[nodiscard]] const PlanNode& document() const { return nodes_.front(); }
  [[nodiscard]] const std::deque<PlanNode>& nodes() const { return nodes_; }
  /// The document's first, and each before those inside it.
  [[nodiscard]] const std::deque<RowLevel>& levels() const { return levels_; }
  [[nodiscard]] const RowLevel& level_of(ScopeId scope) const { return *scope_levels_[scope]; }
  [[nodiscard]] Location location_of(FieldId field) const;

  /// The mapping's; unset if it has none.
  [[nodiscard]] std::optional<std::string> default_namespace() const;
  [[nodiscard]] bool has_default_namespace() const { return has_default_namespace_; }
  [[nodiscard]] const ProjectionPlan& projection() const { return projection_; }

  /// True if some predicate is decided only at its element's end.
  [[nodiscard]] bool has_doubts() const { return has_doubts_; }
  /// True if an XPath that does not stream may read something of this name.
  [[nodiscard]] bool is_named_in_xpath(const std::string& local) const { return names_in_xpath_.contains(local); }

  /// The slot of the document's row that holds its name.
  static constexpr std::uint32_t source_slot = 0;

 private:
  friend class PlanCompiler;

  const Mapping& mapping_;
  std::deque<PlanNode> nodes_;
  std::deque<RowLevel> levels_;
  std::vector<RowLevel*> scope_levels_;
  std::map<std::pair<const RowLevel*, const Field*>, Slot*> slots_;
  std::deque<Slot> further_slots_;  ///< each fills the cell of a column from one of its further paths
  std::deque<Field> added_fields_;
  std::deque<Filter> filters_;
  Arena constants_;
  bool has_doubts_ = false;
  std::set<std::string> names_in_xpath_;
  bool has_default_namespace_ = default_namespace().has_value();
  ProjectionPlan projection_;
};

}  // namespace xmlmap::flattening
