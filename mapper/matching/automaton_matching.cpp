// Which nodes an element matches, and which rows that opens and ends.

#include <algorithm>
#include <utility>

#include "mapper/matching/automaton.hpp"
#include "mapper/matching/plan/unnamed_loops.hpp"
#include "mapper/matching/qnames.hpp"
#include "mapper/matching/xpath/xpath.hpp"

namespace xmlmap::flattening {

void Automaton::follow(const Edge& edge, std::uint32_t from, const Element& element) {
  const PlanNode& node = *edge.to;
  Handle row = matches_[from].row;
  if (!node.is_simple || node.step.kind == Step::Kind::descendant || edge.from->any != nullptr) [[unlikely]] {
    // A duplicate is counted too, so that each way to the element sees the same positions.
    if (!passes_predicates(node, from, element)) {
      matched_[node.index] |= RowBlock::only_named;
      return;
    }
    std::optional<Misfit> fault = std::exchange(predicate_fault_, std::nullopt);
    if (is_duplicate(node, row)) return;
    if (edge.from->kind == PlanNode::Kind::unnamed) row = row_in_unnamed(from, node, element);
    if (node.guarded == nullptr && node.kind != PlanNode::Kind::carrier) claim(from, element.place);
    if (fault) {
      // The row that the element would open or fill is a bad one.
      const std::uint32_t match = matches_.size();
      enter(node, from, row, element);
      return rows_.fault(matches_[match].row, {}, std::move(*fault), element.position.line());
    }
  }
  enter(node, from, row, element);
}

/// Under `//a//b`, an element inside two `a` is reached twice for one row.
bool Automaton::is_duplicate(const PlanNode& node, Handle row) {
  if (node.kind != PlanNode::Kind::carrier && node.step.kind != Step::Kind::descendant) return false;
  for (; listed_matches_ < matches_.size(); ++listed_matches_) {
    const Match& match = matches_[listed_matches_];
    entered_for(matches_[match.from].row).push_back(match.node);
  }
  return std::ranges::count(entered_for(row), node.shape) > 0;
}

std::vector<const PlanNode*>& Automaton::entered_for(Handle row) {
  if (row >= entered_.size()) entered_.resize(row + 1);
  Entered& entered = entered_[row];
  if (std::exchange(entered.element, elements_) != elements_) entered.nodes.clear();
  return entered.nodes;
}

bool Automaton::passes_predicates(const PlanNode& node, std::uint32_t from, const Element& element) {
  const auto passes = [&](const NodeTest& test) {
    return std::ranges::any_of(element.attributes, [&](const Attribute& attribute) {
      return states_.matches(test.path[0].names[0], *attribute.name, *element.state.root_uri) &&
             test.passes(attribute.value);
    });
  };
  for (const Clause* clause : node.attribute_clauses) {
    if (std::ranges::any_of(clause->tests, passes) == clause->is_negated) return false;
  }
  if (node.asks_xpath) return passes_xpath(node, from, element);
  return node.guarded != nullptr || is_at_position(node, from);
}

bool Automaton::passes_xpath(const PlanNode& node, std::uint32_t from, const Element& element) {
  auto passes = xpath_for(element.state).selects(node, node.counter ? counters_of(from) + *node.counter : nullptr);
  if (Misfit* fault = get_if<Misfit>(&passes)) predicate_fault_ = std::move(*fault);
  return predicate_fault_ || get<bool>(passes);
}

std::uint32_t* Automaton::counters_of(std::uint32_t match) {
  if (floor_ > 0 && match < frames_[1].first_match) throw NeedsContext();
  return &counters_[matches_[match].first_counter];
}

bool Automaton::is_at_position(const PlanNode& node, std::uint32_t from) {
  return !node.step.position || ++counters_of(from)[*node.counter] == node.step.position;
}

void Automaton::claim(std::uint32_t match, std::uint32_t place) {
  while (matches_[match].node->kind == PlanNode::Kind::unnamed) {
    matches_[match].last_claimed = place;
    match = matches_[match].from;
  }
  matches_[match].last_claimed = place;
}

void Automaton::enter(const PlanNode& node, std::uint32_t from, Handle row, const Element& element) {
  const PlanNode& shape = *node.shape;
  matched_[node.index] = 1;
  if (node.opens != nullptr) {
    const Handle parent = std::exchange(row, rows_.push());
    open_row(node, row, parent, element.position);
  }
  const auto match = matches_.size();
  matches_.push() = {
      .node = &shape, .row = row, .from = from, .first_counter = counters_.size(), .owns_row = node.opens != nullptr};
  if (observer_ != nullptr && node.source != nullptr && node.guarded == nullptr) observer_->match_element(node, row);

  const bool is_nil = !element.attributes.empty() &&
                      take_attributes(shape, row, element.attributes, element.state, element.position, nullptr);
  for (const Take& take : shape.takes) take_from_element(take, row, element, is_nil);
  if (node.is_simple) [[likely]] {
    return;
  }
  for (const auto& [name, value] : shape.has_qname_attribute ? element.attributes : std::span<const Attribute>()) {
    for (const Edge& edge : states_.of_attribute(*name, element.state).edges) {
      const auto take = std::ranges::find_if(edge.to->takes, &Take::is_qname);
      if (edge.from != &shape || take == edge.to->takes.end()) continue;
      take_qname(plan_, rows_, row, *take->slot, Cell::padded(value), element.tag, element.position);
    }
  }
  add_counters(shape);
  add_unnamed_matches(match);
  if (node.guarded != nullptr) enter(*node.guarded, match, row, element);
}

void Automaton::add_counters(const PlanNode& node) { std::fill_n(counters_.extend(node.counters), node.counters, 0); }

void Automaton::open_row(const PlanNode& node, Handle handle, Handle parent, const XmlPosition& position) {
  rows_.open(handle, *node.opens, parent, position.line());
  if (node.parent_flag != nullptr) rows_.store(parent, *node.parent_flag, Cell::empty(), 0);
  if (observer_ != nullptr) observer_->open_row(node, handle, parent);
}

void Automaton::close_row(Handle handle, bool holds) {
  if (!rows_.has_row(handle)) return;
  rows_.close(handle, holds);
  if (observer_ != nullptr) observer_->close_row(handle, holds);
}

void Automaton::leave_slowly(const Match& match) {
  if (match.node->guarded == nullptr) return close_row(match.row, true);
  const bool holds = rows_.passes_tests(match.row) && is_at_position(*match.node, match.from);
  if (holds) claim(match.from, frames_[frames_.size() - 2].children);
  decide_losses(match.row, holds);
  close_row(match.row, holds);
}

void Automaton::add_unnamed_matches(std::uint32_t from) {
  for (const PlanNode* node : matches_[from].node->unnamed) {
    matches_.push() = {
        .node = node, .row = rows_.push(), .from = from, .first_counter = counters_.size(), .owns_row = true};
    add_counters(*node);
    add_unnamed_matches(matches_.size() - 1);
  }
}

/// The row of a sequence or choice that `child` belongs to, which may be a new one.
Automaton::Handle Automaton::row_in_unnamed(std::uint32_t index, const PlanNode& child, const Element& element) {
  Match& match = matches_[index];
  const PlanNode& node = *match.node;
  if (std::exchange(match.last_child, element.place) == element.place) return match.row;
  const Match& outer = matches_[match.from];
  const Handle parent =
      outer.node->kind == PlanNode::Kind::unnamed ? row_in_unnamed(match.from, node, element) : outer.row;

  const NextChild next{
      .order = child.order, .is_loop = child.repeats, .is_unnamed = child.kind == PlanNode::Kind::unnamed};
  if (!continues_row(node.step.kind, match.last_order, next)) close_unnamed(index);
  match.last_order = child.order;
  if (!rows_.has_row(match.row)) {
    matched_[node.index] = 1;
    open_row(node, match.row, parent, element.position);
  }
  return match.row;
}

void Automaton::close_unnamed(std::uint32_t index) {
  for (std::uint32_t inner = index + 1; inner < frames_.back().first_match; ++inner) {
    if (matches_[inner].from == index && matches_[inner].node->kind == PlanNode::Kind::unnamed) close_unnamed(inner);
  }
  close_row(matches_[index].row, true);
}

}  // namespace xmlmap::flattening
