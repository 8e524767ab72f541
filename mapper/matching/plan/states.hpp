#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "io/xml/events.hpp"
#include "mapper/matching/left_behind/coverage.hpp"
#include "mapper/matching/plan/plan.hpp"

namespace xmlmap::flattening {

/// A node that an element or attribute matches by its name, if its parent matched `from`.
struct Edge {
  const PlanNode* from = nullptr;
  const PlanNode* to = nullptr;
  bool operator<(const Edge& other) const { return std::tie(from, to) < std::tie(other.from, other.to); }
};

class EdgesByValue;

/// All that the path of an element or attribute says about it. Only predicates are left to decide.
struct State {
  std::vector<Edge> edges;
  std::vector<const PlanNode*> nodes;  ///< from which the edges of its children start
  const std::string* root_uri = nullptr;
  bool is_held = false;         ///< an element that is read into a tree first
  bool is_held_anyway = false;  ///< also in a document that has a projection
  bool parent_has_any = false;
  bool is_nil = false;  ///< the attribute xsi:nil

  /// Its nodes take nothing from the element but attributes, though they may open rows.
  bool only_leads_on = false;

  /// How a childless element can be handled in one step.
  enum class Leaf { slowly, ignore, left, left_text, only_text, by_edge };
  Leaf leaf = Leaf::slowly;
  Edge edge;                   ///< the only one that matters
  const Slot* slot = nullptr;  ///< where its text goes, if anywhere

  Coverage whole = Coverage::kept;
  Coverage text = Coverage::kept;  ///< of an element; `kept` if it `has_constant`
  bool only_keys_keep_it = false;  ///< no `//name` and no `$ignore` bears on `whole`
  bool has_constant = false;
  bool has_one_match = false;                    ///< at most
  bool is_plainly_kept = true;                   ///< nothing but `take_attributes` need look at its start tag
  std::shared_ptr<const EdgesByValue> by_value;  ///< of `edges`, if it pays
  const NameTest* namesake = nullptr;            ///< a key that it would match, were it in another namespace
};

/// Works out each path's state when it is first seen, and keeps it in the name's memo. One thread at a time.
class States {
 public:
  /// Without `allow_shortcuts`, every leaf is `Leaf::slowly`. Unless it `finds_losses`, everything is `kept`.
  States(const Plan& plan, bool allow_shortcuts, bool finds_losses = true)
      : plan_(plan), allow_shortcuts_(allow_shortcuts), finds_losses_(finds_losses) {}

  const State& of_element(const Tag& tag, const State& parent) {
    return tag.memo != nullptr ? *static_cast<const State*>(tag.memo) : work_out(tag, parent, PlanNode::Kind::element);
  }
  const State& of_attribute(const XmlName& name, const State& element) {
    return name.memo != nullptr ? *static_cast<const State*>(name.memo)
                                : work_out(name, element, PlanNode::Kind::attribute);
  }
  const State& of_document() {
    if (document_ == nullptr) document_ = &inside({&plan_.document()}, nullptr);
    return *document_;
  }
  /// The state inside something that `nodes` match. A null `root_uri` is the document.
  const State& inside(const std::vector<const PlanNode*>& nodes, const std::string* root_uri);

  [[nodiscard]] bool matches(const NameTest& test, const XmlName& name, const std::string& root_uri) const;
  /// True if `node` keeps an attribute of its element that it has no key for.
  [[nodiscard]] bool keeps_unnamed(const PlanNode& node, const XmlName& attribute, const State& state) const;

 private:
  const State& work_out(const XmlName& name, const State& parent, PlanNode::Kind kind);
  void classify_element(const XmlName& name, const State& parent, State& state) const;
  void classify_attribute(const XmlName& name, const State& element, State& state) const;
  static void classify_text(State& state);
  State& keep(State&& state);
  static void find_shortcut(State& state);

  const Plan& plan_;
  bool allow_shortcuts_;
  bool finds_losses_;
  std::map<std::tuple<std::vector<Edge>, std::vector<const PlanNode*>, const std::string*, bool, bool, bool, bool, bool,
                      State::Leaf, Coverage, Coverage, bool, const NameTest*>,
           State>
      states_;
  const State* document_ = nullptr;
  std::set<std::string> root_uris_;
};

}  // namespace xmlmap::flattening
