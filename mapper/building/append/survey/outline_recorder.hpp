#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "mapper/building/append/sibling_order.hpp"
#include "mapper/building/append/survey/occurrences.hpp"
#include "mapper/building/append/survey/tag_locator.hpp"
#include "mapper/matching/match_observer.hpp"

namespace xmlmap::building {

/// Observes the automaton, and writes into the outline of each occurrence where its items stand. It matches nothing
/// itself. One thread at a time.
class OutlineRecorder final : public flattening::MatchObserver {
 public:
  /// `matching_plan` is that of `outline.tree_to_match()`.
  OutlineRecorder(const Plan& plan, const OutlinePlan& outline, const flattening::Plan& matching_plan,
                  Occurrences& occurrences, Styles& styles);

  /// Where the tag stands that the automaton is given next. These wait in order while it holds an element for XPath.
  void expect_start(const StartTag& tag) { starts_.push_back(tag); }
  void expect_end(const SourceRange& element) { ends_.push_back(element); }
  /// Copies the text of the last start tag, since it may have to outlast its piece.
  void own_expected_start() { starts_.back().text = held_tags_.copy(starts_.back().text).text(); }

  /// False if nothing more inside the innermost open element can concern the append.
  [[nodiscard]] bool wants_content() const;

  void before_start_tag(const Tag& tag, const flattening::State& state) override;
  void after_start_tag(std::span<const Attribute> attributes) override;
  void before_end_tag() override;
  void after_end_tag() override;
  void open_row(const flattening::PlanNode& node, Handle row, Handle parent) override;
  void close_row(Handle row, bool holds) override;
  void match_element(const flattening::PlanNode& node, Handle row) override;
  void match_attribute(const flattening::PlanNode& node, Handle row, const XmlName& name) override;

 private:
  /// An open element as one item.
  struct Match {
    const Item* item = nullptr;
    Occurrence* outer = nullptr;      ///< has the item in its outline
    Occurrence* inner = nullptr;      ///< has the items inside it: the same, or the item's own
    std::size_t placed_children = 0;  ///< so many of the first predecessors need not be looked at again
  };
  struct AttributeMatch {
    const Item* item = nullptr;
    Occurrence* occurrence = nullptr;
    const XmlName* name = nullptr;
  };
  struct OpenElement {
    std::size_t first_match = 0;
    std::uint64_t last_child_end = 0;
    std::uint32_t context = 0;
    std::uint32_t sibling_context = 0;
    Styles::Mark styles;               ///< before it
    std::uint64_t outlines_kept = 0;   ///< likewise
    bool has_other_attribute = false;  ///< one that no item maps
    bool has_other_child = false;      ///< one that no item maps in full, or that is a row
  };
  /// An element whose predicates are still open, and its occurrence as it was before that element.
  struct Condition {
    Handle row = 0;
    const Item* item = nullptr;
    Occurrence::Snapshot before;
  };

  void add_items(const Node& node, const Plan& plan, std::unordered_map<const Node*, const Item*>& items);
  void note_attributes(const StartTag& tag, std::span<const Attribute> attributes);
  std::size_t note_sibling(Occurrence& around, const Item& parent, std::size_t placed_children = 0);
  void give_back_styles();
  void note_namespace(const Item& item);
  void note_range(Occurrence& occurrence, const Item& item, const SourceRange& range) const;
  void extend_unnamed_rows(const Match& match) const;
  [[nodiscard]] bool is_placed(const Match& match) const;
  [[nodiscard]] bool holds_other_data(const Item& item) const;
  [[nodiscard]] std::span<const Match> own_matches() const {
    return std::span(matches_).subspan(open_.back().first_match);
  }

  const Plan& plan_;
  const OutlinePlan& outline_;
  Occurrences& occurrences_;
  Styles& styles_;
  std::vector<const Item*> items_;  ///< by node of the automaton's plan; null for a node that it has added
  SiblingOrder order_;

  std::vector<StartTag> starts_;
  std::vector<SourceRange> ends_;
  std::size_t next_start_ = 0;
  std::size_t next_end_ = 0;
  Arena held_tags_;

  const Tag* tag_ = nullptr;  ///< set while a start tag is matched
  const flattening::State* state_ = nullptr;
  SourceRange range_;              ///< of the element that is ending
  std::vector<OpenElement> open_;  ///< the document, and then its open elements
  std::vector<Match> matches_;
  std::vector<AttributeMatch> attributes_;
  std::vector<Occurrence*> rows_;  ///< by handle; a condition has the occurrence around it
  std::vector<Condition> conditions_;
};

}  // namespace xmlmap::building
