#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/xml/characters.hpp"
#include "io/xml/events.hpp"
#include "io/xml/options.hpp"
#include "mapper/matching/captures.hpp"
#include "mapper/matching/left_behind/counter.hpp"
#include "mapper/matching/match_observer.hpp"
#include "mapper/matching/plan/states.hpp"
#include "mapper/matching/row_builder.hpp"
#include "mapper/validating/check.hpp"

namespace xmlmap::flattening {

class XPath;
struct Projection;
struct EscapedText;
template <class Handler>
class EscapedReaders;

/// What the automaton checks besides the tree.
struct Checks {
  bool strict = false;
  const validating::Check* check = nullptr;
  validating::CheckOptions options;
  validating::WarningLog* warnings = nullptr;
  const XmlOptions* xml = nullptr;  ///< for the texts of `$escaped` elements
};

/// Matches the events of a document against a plan, and builds rows. Each open element has a frame, with a match for
/// every node of the plan that it fits. One thread at a time.
class Automaton final : public XmlHandler {
 public:
  using Handle = RowBuilder::Handle;

  /// All that the children of one open element depend on, so that another automaton can read some of them.
  struct Context {
    std::string root_uri;
    std::vector<RowBuilder::Shape> rows;
    std::vector<std::pair<const PlanNode*, Handle>> matches;
    std::string check;
    bool watches_text = false;
    std::size_t depth = 0;
    friend bool operator==(const Context&, const Context&) = default;
  };

  /// How far an automaton that started inside an element has read, in whole children.
  struct Progress {
    std::uint64_t offset = 0;  ///< in the document
    std::uint32_t rows = 0;
    std::uint32_t children = 0;
  };
  /// A `$position` among those children, which does not yet count the ones before them.
  struct RelativePosition {
    std::size_t cell = 0;
    std::uint32_t position = 0;
  };

  /// An `observer` must outlive it, and makes it take no short cuts.
  Automaton(const Plan& plan, const Checks& checks, MatchObserver* observer = nullptr);
  ~Automaton() override;

  /// Opens the document's row in `block`. `kept` has a cell for each of `embedded.keep`.
  void start_document(RowBlock& block, const std::string& source, std::uint64_t line, std::span<const Cell> kept = {});
  void end_document();
  /// Starts between the children of an element instead. What needs more than `context` throws `NeedsContext`.
  void start_inside(RowBlock& block, const std::string& source, const Context& context);

  /// For the next piece. A document that gets none has the elements held that its outer paths start at.
  void use_projections(const std::vector<std::shared_ptr<const Projection>>& projections) {
    projections_ = projections;
  }

  /// Leaves one block, and goes on in the next. See `RowBuilder`.
  void suspend(const std::vector<bool>& output_at_start) {
    rows_.suspend(output_at_start);
    losses_.flush();
  }
  void resume(RowBlock& block);
  /// After each piece: copies the text of open elements out of it, and throws if one has grown past the limit.
  void end_piece();
  /// While suspended: counts in what another automaton has read from here on.
  void adopt(RowBlock& block, std::uint32_t children, std::span<const RelativePosition> positions);
  /// The same for the checker, if there is one, and first. False if those children must be read in order after all.
  [[nodiscard]] bool adopt_checked(const validating::Checker::Run* run) { return !checker_ || checker_->adopt(*run); }
  [[nodiscard]] std::unique_ptr<validating::Checker::Run> take_checked(std::uint32_t children) {
    return checker_ ? checker_->take_run(children) : nullptr;
  }

  /// While suspended, and unless it `has_listeners`. `unpack` goes on in `block`, inside the `open` elements.
  void pack(Packer& packer) const;
  void unpack(Unpacker& unpacker, std::span<const Tag* const> open, RowBlock& block, const std::string& source);

  /// If the element that is about to end is `$escaped`, has `read` give the events of its text. `end` does so itself.
  void read_escaped(const Tag& tag, const XmlPosition& end, const std::function<void(const EscapedText&)>& read);

  [[nodiscard]] const RowBuilder& rows() const { return rows_; }
  /// True while the content of an open element is on its way to a cell, or to XPath.
  [[nodiscard]] bool is_capturing() const { return captures_.are_hearing() || is_holding_; }
  /// How many elements are open.
  [[nodiscard]] std::size_t depth() const { return frames_.size() - 1; }
  /// The context inside the open element at `depth`; none if its children cannot be read apart.
  [[nodiscard]] std::optional<Context> context_at(std::size_t depth) const;
  /// Returns how many of the open elements were open at the last call too.
  std::size_t count_lasting_elements();

  /// After `start_inside`: up to the start of the last child; and up to `offset`, if no child is open.
  [[nodiscard]] const Progress& progress_to_last_child() const { return last_child_; }
  [[nodiscard]] std::optional<Progress> progress_to(std::uint64_t offset);
  [[nodiscard]] const std::vector<RelativePosition>& relative_positions() const { return relative_positions_; }

  /// What the mapping has left behind.
  [[nodiscard]] LossCounter& losses() { return losses_; }
  /// After `adopt` and `resume`: counts in what the other automaton has left behind.
  void adopt_losses(const LossCounter::Result& losses);

  // The common cases of these are inlined into the scanner; see the end of this file.
  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override;
  void end(const Tag& tag, const XmlPosition& position) override;
  void leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
            const XmlPosition& position);
  void text(std::string_view piece) override;
  void aside(std::string_view markup) override;
  [[nodiscard]] bool keeps_tags() const override { return is_holding_; }
  [[nodiscard]] bool wants_text() const {
    return has_listeners_ && (only_checks_ ? checker_->wants_text() : !only_own_text_ || captures_.want_own_text());
  }
  [[nodiscard]] bool has_listeners() const { return has_listeners_; }

 private:
  /// An open element. The indexes say where its entries start in the other stacks.
  struct Frame {
    const State* state = nullptr;
    const Tag* tag = nullptr;
    std::uint32_t first_match = 0;
    std::uint32_t first_capture = 0;
    std::uint32_t first_counter = 0;
    Handle first_handle = 0;
    std::uint32_t children = 0;
    std::uint32_t counted_run : 30 = 0;  ///< the last run of text that was counted as left behind
    std::uint32_t is_left : 1 = 0;       ///< as a whole, or its text is not to be counted for another reason
    std::uint32_t has_lasted : 1 = 0;    ///< it was open at the last `count_lasting_elements`
  };
  /// Tells the text after the last child from that before it.
  static std::uint32_t run_of(const Frame& frame) { return frame.children % (1U << 29) + 1; }
  /// A node of the plan that an open element fits.
  struct Match {
    const PlanNode* node = nullptr;
    Handle row = 0;          ///< that its values go to
    std::uint32_t from = 0;  ///< the match that led to it
    std::uint32_t first_counter = 0;
    std::uint32_t last_claimed = 0;  ///< the place of the last child that a key matched; `$any` leaves that one
    std::uint32_t last_child = 0;    ///< of an unnamed loop: the place of its last child
    std::uint16_t last_order = 0;    ///< and the order of that child's key
    bool owns_row = false;
  };
  /// The start tag that is being matched.
  struct Element {
    const Tag& tag;
    std::span<const Attribute> attributes;
    const XmlPosition& position;
    const State& state;
    std::uint32_t place = 0;  ///< among its parent's children
  };

  /// Counts a child of the innermost element, and returns that element's first match.
  std::uint32_t count_child(const XmlPosition& position);
  void push_frame(const Tag& tag, const State& state);
  void pop_frame();
  void note_progress(const XmlPosition& position);
  void reset(RowBlock& block, const std::string& source);
  void use_block(RowBlock& block);
  void update_listeners() {
    const bool has_others = is_capturing() || observer_ != nullptr;
    has_listeners_ = has_others || checker_ != nullptr;
    only_checks_ = !has_others && checker_ != nullptr && !checker_->holds_documents();
    only_own_text_ = captures_.are_hearing() && !is_holding_ && observer_ == nullptr && checker_ == nullptr &&
                     captures_.hear_only_own_text();
  }

  void start_quickly(const Tag& tag, const State& state, std::span<const Attribute> attributes,
                     const XmlPosition& position);
  void leaf_quickly(const Tag& tag, const State& state, std::span<const Attribute> attributes, std::string_view content,
                    const XmlPosition& position);
  void start_slowly(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position);
  void end_slowly(const Tag& tag, const XmlPosition& position);
  void leaf_slowly(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
                   const XmlPosition& position);
  void leaf_by_edge(const Tag& tag, const State& state, std::span<const Attribute> attributes, std::string_view content,
                    const XmlPosition& position);
  void enter_leaf(const Tag& tag, const State& state, Handle row, std::span<const Attribute> attributes,
                  std::string_view content, const XmlPosition& position);
  void start_element(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position,
                     const State& state);
  void end_element(const Tag& tag, const XmlPosition& position);
  [[nodiscard]] bool must_hold(const State& state) const {
    return state.is_held && !is_replaying_ && (state.is_held_anyway || projections_.empty());
  }
  XPath& xpath_for(const State& state);

  // automaton_matching.cpp
  void follow(const Edge& edge, std::uint32_t from, const Element& element);
  [[nodiscard]] bool is_duplicate(const PlanNode& node, Handle row);
  std::vector<const PlanNode*>& entered_for(Handle row);
  [[nodiscard]] bool passes_predicates(const PlanNode& node, std::uint32_t from, const Element& element);
  [[nodiscard]] bool passes_xpath(const PlanNode& node, std::uint32_t from, const Element& element);
  [[nodiscard]] std::uint32_t* counters_of(std::uint32_t match);
  [[nodiscard]] bool is_at_position(const PlanNode& node, std::uint32_t from);
  void enter(const PlanNode& node, std::uint32_t from, Handle row, const Element& element);
  void add_counters(const PlanNode& node);
  void add_unnamed_matches(std::uint32_t from);
  Handle row_in_unnamed(std::uint32_t match, const PlanNode& child, const Element& element);
  void close_unnamed(std::uint32_t match);
  void open_row(const PlanNode& node, Handle handle, Handle parent, const XmlPosition& position);
  void leave(const Match& match);
  void leave_slowly(const Match& match);
  void close_row(Handle handle, bool holds);
  void claim(std::uint32_t match, std::uint32_t place);

  // automaton_values.cpp
  /// Returns whether the element is nil. If it has one match, it counts what is left behind of `counted_in`.
  bool take_attributes(const PlanNode& node, Handle row, std::span<const Attribute> attributes, const State& state,
                       const XmlPosition& position, const Tag* counted_in);
  void take_value(const Take& take, Handle row, Cell text, const XmlPosition& position);
  void take_from_element(const Take& take, Handle row, const Element& element, bool is_nil);
  void take_position(const Slot& slot, Handle row, const Element& element);
  [[nodiscard]] std::string name_of(const Tag& tag) const;
  void capture_if_any(std::uint32_t first_of_parent, const Element& element);
  void finish_captures(std::size_t first);
  void finish_any_captures(std::size_t first);
  void finish_capture(std::size_t index, std::size_t first_own);

  // automaton_left_behind.cpp
  void watch_element(std::span<const Attribute> attributes, const XmlPosition& position);
  void watch_attributes(std::span<const Attribute> attributes, const XmlPosition& position);
  void watch_text(std::string_view piece, std::optional<std::uint64_t> row_line = {});
  void watch_constant(std::string_view text, std::uint64_t line);
  [[nodiscard]] bool may_lose_more(const State& state, std::span<const Attribute> attributes, std::string_view content);
  void watch_leaf(const Tag& tag, const State& state, std::span<const Attribute> attributes, std::string_view content,
                  const XmlPosition& position);
  [[nodiscard]] static bool keeps_text(const PlanNode& node, std::string_view text, Loss& loss);
  [[nodiscard]] Conditions condition_of(Handle row) const;
  template <class Rule>
  [[nodiscard]] Conditions conditions_where(std::span<const Match> matches, const Rule& keeps) const;
  [[nodiscard]] Conditions conditions_of_captures() const;
  [[nodiscard]] Conditions keepers_of_element(std::span<const Match> around) const;
  void leave_unless(Conditions keepers, std::span<const Match> around, const LossCounter::Subject& subject, Loss loss,
                    std::uint64_t line);
  void refuse_loss(Handle row, const std::string& key, std::uint64_t line);
  void decide_losses(Handle condition, bool holds);
  void count_loss(const Tag& element, Loss loss, const XmlPosition& position);
  void count_attribute(const Tag& element, const Attribute& attribute, const State& state, const XmlPosition& position);
  [[nodiscard]] std::span<const Match> own_matches() const {
    return {matches_.begin() + frames_.back().first_match, matches_.end()};
  }

  // escaped/automaton_escaped.cpp
  void read_escaped(const Tag& tag, const XmlPosition& end);

  // automaton_checks.cpp
  [[noreturn]] void refuse_root(const Tag& tag, const XmlPosition& position) const;
  void check_start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position);
  void check_end(const Tag& tag, const XmlPosition& position);
  void take_faults(const Tag& tag);
  void take_broken_rules();

  const Plan& plan_;
  Checks checks_;
  MatchObserver* observer_;
  States states_;
  RowBuilder rows_;
  Stack<Frame> frames_;
  Stack<Match> matches_;
  Stack<std::uint32_t> counters_;
  /// By the row that they came from: the nodes of the current element's matches, up to `listed_matches_`.
  struct Entered {
    std::uint64_t element = 0;  ///< the value of `elements_` that they are for
    std::vector<const PlanNode*> nodes;
  };
  std::vector<Entered> entered_;
  std::uint64_t elements_ = 0;
  std::uint32_t listed_matches_ = 0;
  Captures captures_;
  LossCounter losses_;
  Tag outer_tag_;  ///< has no name, and stands for the document or for the element of `start_inside`
  std::uint32_t* matched_ = nullptr;
  bool has_listeners_ = false;  ///< something needs every event, so the inlined short cuts are off
  std::string source_;

  std::uint32_t floor_ = 0;      ///< 1 after `start_inside`: the frames that were not opened here
  std::size_t outer_depth_ = 0;  ///< after `start_inside`: how many elements were open
  Progress last_child_;
  std::vector<RelativePosition> relative_positions_;

  std::unique_ptr<XPath> xpath_;
  std::vector<std::shared_ptr<const Projection>> projections_;
  bool is_holding_ = false;
  bool is_replaying_ = false;              ///< the element that was held, now that its tree is complete
  std::optional<Misfit> predicate_fault_;  ///< of the element that is being matched
  std::shared_ptr<EscapedReaders<Automaton>> escaped_readers_;
  std::size_t escaped_depth_ = 0;
  std::unique_ptr<validating::Checker> checker_;
  bool only_checks_ = false;    ///< it is the one listener, and the short cuts may be taken beside it
  bool only_own_text_ = false;  ///< the same for captures of `text()`
};

[[gnu::always_inline]] inline void Automaton::note_progress(const XmlPosition& position) {
  if (frames_.size() != floor_ || is_replaying_) return;
  last_child_.offset = position.extent().begin;
  last_child_.rows = rows_.block().rows.size();
  last_child_.children = frames_.back().children;
}

[[gnu::always_inline]] inline std::uint32_t Automaton::count_child(const XmlPosition& position) {
  note_progress(position);
  Frame& parent = frames_.back();
  ++parent.children;
  return parent.first_match;
}

[[gnu::always_inline]] inline void Automaton::push_frame(const Tag& tag, const State& state) {
  frames_.push() = {.state = &state,
                    .tag = &tag,
                    .first_match = matches_.size(),
                    .first_capture = captures_.size(),
                    .first_counter = counters_.size(),
                    .first_handle = rows_.handles()};
}

[[gnu::always_inline]] inline void Automaton::start(const Tag& tag, std::span<const Attribute> attributes,
                                                    const XmlPosition& position) {
  const auto* state = static_cast<const State*>(tag.memo);
  if (state == nullptr || !state->only_leads_on || has_listeners_) [[unlikely]] {
    return start_slowly(tag, attributes, position);
  }
  start_quickly(tag, *state, attributes, position);
}

[[gnu::always_inline]] inline void Automaton::start_quickly(const Tag& tag, const State& state,
                                                            std::span<const Attribute> attributes,
                                                            const XmlPosition& position) {
  const std::uint32_t first_of_parent = count_child(position);
  const std::uint32_t first_own = matches_.size();
  push_frame(tag, state);
  for (const auto& [from, to] : state.edges) {
    for (std::uint32_t match = first_of_parent; match < first_own; ++match) {
      if (matches_[match].node != from) continue;
      matched_[to->index] = 1;
      Handle row = matches_[match].row;
      if (to->opens != nullptr) {
        const Handle parent = std::exchange(row, rows_.push());
        rows_.open(row, *to->opens, parent, position.line());
      }
      matches_.push() = {.node = to, .row = row, .from = match, .owns_row = to->opens != nullptr};
      if (!attributes.empty()) take_attributes(*to, row, attributes, state, position, &tag);
    }
  }
  if (state.is_plainly_kept) [[likely]] {
    return;
  }
  if (state.whole == Coverage::left) {
    if (first_of_parent != first_own && !LossCounter::count_again(tag, Loss::whole))
      count_loss(tag, Loss::whole, position);
  } else if (state.whole == Coverage::depends || !attributes.empty()) {
    watch_element(state.has_one_match ? std::span<const Attribute>() : attributes, position);
  }
}

[[gnu::always_inline]] inline void Automaton::end(const Tag& tag, const XmlPosition& position) {
  if (has_listeners_) [[unlikely]] {
    return end_slowly(tag, position);
  }
  pop_frame();
}

[[gnu::always_inline]] inline void Automaton::leave(const Match& match) {
  if (match.node->guarded != nullptr || observer_ != nullptr) [[unlikely]] {
    leave_slowly(match);
  } else if (rows_.has_row(match.row)) {
    rows_.close(match.row);
  }
  rows_.pop();
}

[[gnu::always_inline]] inline void Automaton::pop_frame() {
  const Frame& frame = frames_.back();
  for (; matches_.size() > frame.first_match; matches_.pop()) {
    if (matches_.back().owns_row) leave(matches_.back());
  }
  counters_.truncate(frame.first_counter);
  frames_.pop();
}

/// Most elements of most documents come this way, and go straight into a cell.
[[gnu::always_inline]] inline void Automaton::leaf(const Tag& tag, std::span<const Attribute> attributes,
                                                   std::string_view content, const XmlPosition& position) {
  const auto* state = static_cast<const State*>(tag.memo);
  if (state == nullptr || state->leaf == State::Leaf::slowly || has_listeners_) [[unlikely]] {
    return leaf_slowly(tag, attributes, content, position);
  }
  leaf_quickly(tag, *state, attributes, content, position);
}

[[gnu::always_inline]] inline void Automaton::leaf_quickly(const Tag& tag, const State& state,
                                                           std::span<const Attribute> attributes,
                                                           std::string_view content, const XmlPosition& position) {
  const std::uint32_t first_of_parent = count_child(position);
  if (state.leaf == State::Leaf::only_text && attributes.empty()) [[likely]] {
    for (const Match& match : std::span(matches_.begin() + first_of_parent, matches_.end())) {
      if (match.node != state.edge.from) continue;
      matched_[state.edge.to->index] = 1;
      rows_.take(match.row, *state.slot, Cell::padded(content), position);
    }
  } else if (state.leaf == State::Leaf::left) {
    if (first_of_parent != matches_.size() && !LossCounter::count_again(tag, Loss::whole))
      count_loss(tag, Loss::whole, position);
  } else if (state.leaf == State::Leaf::ignore) {
    return;
  } else if (state.leaf == State::Leaf::left_text && attributes.empty() && !content.empty() &&
             !is_xml_space(content[0])) {
    if (!LossCounter::count_again(tag, Loss::text)) count_loss(tag, Loss::text, position);
  } else {
    leaf_by_edge(tag, state, attributes, content, position);
  }
}

}  // namespace xmlmap::flattening
