#include "mapper/matching/automaton.hpp"

#include <algorithm>
#include <utility>

#include "mapper/matching/plan/edges_by_value.hpp"
#include "mapper/matching/xpath/xpath.hpp"

namespace xmlmap::flattening {

Automaton::Automaton(const Plan& plan, const Checks& checks, MatchObserver* observer)
    : plan_(plan),
      checks_(checks),
      observer_(observer),
      states_(plan, !checks.strict && observer == nullptr, observer == nullptr),
      captures_(plan),
      losses_(plan.mapping().namespaces, checks.strict),
      checker_(checks.check != nullptr ? checks.check->make_checker(checks.options) : nullptr) {}

Automaton::~Automaton() = default;

void Automaton::reset(RowBlock& block, const std::string& source) {
  frames_.clear();
  matches_.clear();
  counters_.clear();
  captures_.truncate(0);
  relative_positions_.clear();
  floor_ = 0;
  outer_depth_ = 0;
  is_holding_ = is_replaying_ = false;
  predicate_fault_.reset();
  update_listeners();
  source_ = source;
  losses_.start_document(source);
  use_block(block);
}

void Automaton::use_block(RowBlock& block) {
  block.matched.resize(plan_.nodes().size());
  matched_ = block.matched.data();
}

void Automaton::start_document(RowBlock& block, const std::string& source, std::uint64_t line,
                               std::span<const Cell> kept) {
  reset(block, source);
  rows_.start(block);
  if (checker_) checker_->start_document(source);
  const PlanNode& document = plan_.document();
  const Handle row = rows_.push();
  rows_.open(row, *document.opens, RowBuilder::no_handle, line);
  Cell* cells = block.cells_of(block.rows.size() - 1);
  cells[Plan::source_slot] = block.arena.copy(source);
  for (std::size_t i = 0; i < kept.size(); ++i)
    cells[plan_.location_of(plan_.mapping().embedded->keep[i]).slot] = kept[i];

  if (observer_ != nullptr) observer_->open_row(document, row, RowBuilder::no_handle);
  frames_.push() = {.state = &states_.of_document(), .tag = &outer_tag_};
  matches_.push() = {.node = &document, .row = row, .owns_row = true};
  add_counters(document);
  add_unnamed_matches(0);
}

void Automaton::end_document() {
  pop_frame();
  if (checker_ && !checker_->faults.empty()) take_broken_rules();
}

void Automaton::start_inside(RowBlock& block, const std::string& source, const Context& context) {
  reset(block, source);
  rows_.start_inside(block, context.rows);
  if (checker_) checker_->start_inside(context.check);
  std::vector<const PlanNode*> nodes;
  for (const auto& [node, row] : context.matches) {
    matches_.push() = {.node = node, .row = row};
    nodes.push_back(node);
  }
  frames_.push() = {
      .state = &states_.inside(nodes, &context.root_uri), .tag = &outer_tag_, .is_left = !context.watches_text};
  floor_ = 1;
  outer_depth_ = context.depth;
  last_child_ = {.rows = block.inherited};
}

void Automaton::resume(RowBlock& block) {
  rows_.resume(block);
  use_block(block);
}

void Automaton::adopt(RowBlock& block, std::uint32_t children, std::span<const RelativePosition> positions) {
  const std::uint32_t before = std::exchange(frames_.back().children, frames_.back().children + children);
  for (const auto& [cell, position] : positions) block.cells[cell] = number_cell(before + position, block.arena);
  rows_.adopt(block);
}

std::optional<Automaton::Context> Automaton::context_at(std::size_t depth) const {
  const bool is_innermost = depth + 1 == frames_.size();
  const Frame next =
      is_innermost
          ? Frame{.first_match = matches_.size(), .first_capture = captures_.size(), .first_handle = rows_.handles()}
          : frames_[depth + 1];
  if (depth == 0 || next.first_capture > 0) return std::nullopt;
  std::optional<std::string> check = checker_ ? checker_->context_at(depth) : "";
  if (!check) return std::nullopt;
  Context context{.root_uri = *frames_[depth].state->root_uri, .rows = rows_.shapes(), .check = std::move(*check)};
  context.watches_text = frames_[depth].state->text != Coverage::kept && !frames_[depth].is_left;
  context.depth = depth;
  context.rows.resize(next.first_handle);
  for (std::uint32_t match = frames_[depth].first_match; match < next.first_match; ++match) {
    if (matches_[match].node->kind == PlanNode::Kind::unnamed) return std::nullopt;
    context.matches.emplace_back(matches_[match].node, matches_[match].row);
  }
  return context;
}

std::size_t Automaton::count_lasting_elements() {
  std::size_t count = 0;
  for (Frame& frame : std::span(frames_).subspan(1)) {
    count += frame.has_lasted;
    frame.has_lasted = 1;
  }
  return count;
}

std::optional<Automaton::Progress> Automaton::progress_to(std::uint64_t offset) {
  // A run of text that was counted as left behind may go on, and must not be counted again.
  if (depth() > 0 || is_holding_ || frames_[0].counted_run == run_of(frames_[0])) return std::nullopt;
  return Progress{offset, rows_.block().rows.size(), frames_[0].children};
}

[[gnu::always_inline]] inline void Automaton::check_start(const Tag& tag, std::span<const Attribute> attributes,
                                                          const XmlPosition& position) {
  if (checker_->holds_documents()) checker_->owner = rows_.row_of(rows_.innermost());
  checker_->start(tag, attributes, position);
  if (!checker_->faults.empty()) take_faults(tag);
}

[[gnu::always_inline]] inline void Automaton::check_end(const Tag& tag, const XmlPosition& position) {
  checker_->end(tag, position);
  if (!checker_->faults.empty()) take_faults(tag);
}

void Automaton::start_slowly(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) {
  if (const auto* known = static_cast<const State*>(tag.memo);
      only_checks_ && known != nullptr && known->only_leads_on) {
    start_quickly(tag, *known, attributes, position);
    return check_start(tag, attributes, position);
  }
  if (!is_holding_) [[likely]] {
    note_progress(position);
    const State& state = states_.of_element(tag, *frames_.back().state);
    if (!must_hold(state)) [[likely]] {
      start_element(tag, attributes, position, state);
      if (checker_) check_start(tag, attributes, position);
      return;
    }
    xpath_for(state).start_tree();
    is_holding_ = true;
    update_listeners();
  }
  xpath_->builder().start(tag, attributes, position);
}

XPath& Automaton::xpath_for(const State& state) {
  if (!xpath_) xpath_ = std::make_unique<XPath>(plan_);
  xpath_->use_root(*state.root_uri);
  return *xpath_;
}

void Automaton::text(std::string_view piece) {
  if (is_holding_) return xpath_->builder().text(piece);
  if (frames_.back().state->text != Coverage::kept && !is_blank(piece)) watch_text(piece);
  if (!has_listeners_) return;
  captures_.text(piece);
  if (checker_) checker_->text(piece);
}

void Automaton::aside(std::string_view markup) {
  if (is_holding_) return xpath_->builder().aside(markup);
  captures_.aside(markup);
  if (checker_) checker_->aside(markup);
}

void Automaton::end_slowly(const Tag& tag, const XmlPosition& position) {
  if (!is_holding_) [[likely]] {
    if (checker_) check_end(tag, position);
    return only_checks_ ? pop_frame() : end_element(tag, position);
  }
  xpath_->builder().end(tag, position);
  if (!xpath_->is_complete()) return;
  is_holding_ = false;
  is_replaying_ = true;
  update_listeners();
  xpath_->replay(*this, rows_.block().arena, projections_,
                 {.offset = projections_.empty() ? 0 : position.extent().begin, .depth = outer_depth_ + depth() + 1});
  is_replaying_ = false;
}

void Automaton::start_element(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position,
                              const State& state) {
  if (state.edges.empty() && tag.parent == nullptr) [[unlikely]] {
    refuse_root(tag, position);
  }
  if (observer_ != nullptr) observer_->before_start_tag(tag, state);
  const Element element{tag, attributes, position, state, ++frames_.back().children};
  const std::uint32_t first_of_parent = frames_.back().first_match;
  push_frame(tag, state);
  const Frame& frame = frames_.back();
  ++elements_;
  listed_matches_ = frame.first_match;
  // The first element in a block tries every edge, which marks the keys whose name has been seen.
  const bool is_indexed = state.by_value && matched_[state.by_value->some_node()] != 0;
  for (const Edge& edge : is_indexed ? state.by_value->edges_for(attributes) : state.edges) {
    for (std::uint32_t from = first_of_parent; from < frame.first_match; ++from) {
      if (matches_[from].node == edge.from) follow(edge, from, element);
    }
  }
  if (state.parent_has_any) capture_if_any(first_of_parent, element);
  if (state.whole != Coverage::kept || !attributes.empty()) watch_element(attributes, position);
  if (state.has_constant) {
    captures_.push({.what = Take::What::own_text}, rows_.innermost(), position.line());
    update_listeners();
  }
  if (!has_listeners_) [[likely]] {
    return;
  }
  captures_.start(frame.first_capture, tag, attributes, position);
  if (observer_ != nullptr) observer_->after_start_tag(attributes);
}

void Automaton::end_element(const Tag& tag, const XmlPosition& position) {
  const std::uint32_t first_capture = frames_.back().first_capture;
  if (captures_.has_escaped(first_capture)) [[unlikely]] {
    read_escaped(tag, position);
  }
  captures_.end(tag, position);
  finish_captures(first_capture);
  if (observer_ != nullptr) observer_->before_end_tag();
  pop_frame();
  finish_any_captures(first_capture);
  if (observer_ != nullptr) observer_->after_end_tag();
}

void Automaton::leaf_slowly(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
                            const XmlPosition& position) {
  if (is_holding_) return xpath_->builder().leaf(tag, attributes, content, position);
  const auto* known = static_cast<const State*>(tag.memo);
  const bool has_short_cut = known != nullptr && known->leaf != State::Leaf::slowly;
  if (has_short_cut && only_own_text_ && captures_.pass_leaf(known->slot))
    return leaf_quickly(tag, *known, attributes, content, position);
  if (has_short_cut && only_checks_) {
    note_progress(position);
    checker_->leaf(tag, attributes, content, position);
    if (checker_->faults.empty()) return leaf_quickly(tag, *known, attributes, content, position);
    // The leaf may be a row, which must be open to take its faults.
    start_element(tag, attributes, position, *known);
    take_faults(tag);
    if (known->text != Coverage::kept) watch_text(content);
    if (!content.empty()) captures_.text(content);
    return end_element(tag, position);
  }
  start_slowly(tag, attributes, position);
  if (!content.empty()) text(content);
  end_slowly(tag, position);
}

[[gnu::always_inline]] inline void Automaton::enter_leaf(const Tag& tag, const State& state, Handle row,
                                                         std::span<const Attribute> attributes,
                                                         std::string_view content, const XmlPosition& position) {
  const PlanNode& node = *state.edge.to;
  if (node.opens != nullptr) {
    const Handle parent = std::exchange(row, rows_.push());
    open_row(node, row, parent, position);
  }
  const bool is_nil = take_attributes(node, row, attributes, state, position, &tag);
  if (state.slot != nullptr) take_value(node.takes.front(), row, is_nil ? Cell() : Cell::padded(content), position);
  if (node.opens != nullptr) {
    rows_.close(row);
    rows_.pop();
  }
}

void Automaton::leaf_by_edge(const Tag& tag, const State& state, std::span<const Attribute> attributes,
                             std::string_view content, const XmlPosition& position) {
  const bool is_plain =
      state.is_plainly_kept && !state.has_constant && (state.text == Coverage::kept || content.empty());
  if (!is_plain && may_lose_more(state, attributes, content)) watch_leaf(tag, state, attributes, content, position);
  for (const Match& match : own_matches()) {
    if (match.node != state.edge.from) continue;
    matched_[state.edge.to->index] = 1;
    enter_leaf(tag, state, match.row, attributes, content, position);
  }
}

}  // namespace xmlmap::flattening
