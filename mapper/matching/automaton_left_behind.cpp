// What the mapping leaves behind: it is counted, and under --strict it makes the row around it bad.

#include <algorithm>

#include "io/xml/characters.hpp"
#include "mapper/matching/automaton.hpp"
#include "mapper/matching/report/left_behind.hpp"
#include "model/support/strings.hpp"

namespace xmlmap::flattening {
namespace {

/// Among the conditions that keep something: a key that has none.
constexpr Conditions unconditional = Conditions{1} << 63;

Conditions bit_of(RowBuilder::Handle handle) { return Conditions{1} << std::min<RowBuilder::Handle>(handle, 63); }

/// The node of a condition always matches together with the one that it guards.
constexpr auto is_no_guard = [](const PlanNode& node) { return node.guarded == nullptr; };

}  // namespace

/// The innermost condition at or around `row` that may yet fail.
Conditions Automaton::condition_of(Handle row) const {
  if (!plan_.has_doubts()) return unconditional;
  for (; row != RowBuilder::no_handle; row = rows_.parent_of(row)) {
    if (rows_.level_of(row).is_in_doubt) return bit_of(row);
  }
  return unconditional;
}

template <class Rule>
Conditions Automaton::conditions_where(std::span<const Match> matches, const Rule& keeps) const {
  Conditions conditions = 0;
  for (const Match& match : matches) {
    if (!keeps(*match.node)) continue;
    // An unnamed loop may have no row yet.
    const Match* named = &match;
    while (named->node->kind == PlanNode::Kind::unnamed) named = &matches_[named->from];
    conditions |= condition_of(named->row);
  }
  return conditions;
}

/// Those of the columns that take the innermost element with all that is in it.
Conditions Automaton::conditions_of_captures() const {
  Conditions conditions = 0;
  for (std::uint32_t index = 0; index < captures_.size(); ++index) {
    if (captures_.takes_whole_element(index, frames_.back().first_capture))
      conditions |= condition_of(captures_[index].row);
  }
  return conditions;
}

/// `keepers` are the conditions under which the subject is kept, and `around` the matches of the element around it.
void Automaton::leave_unless(Conditions keepers, std::span<const Match> around, const LossCounter::Subject& subject,
                             Loss loss, std::uint64_t line) {
  if (captures_.size() > 0) keepers |= conditions_of_captures();
  if (around.empty() || (keepers & unconditional) != 0) return;
  if (keepers == 0) {
    losses_.count(subject, loss, line);
    if (checks_.strict) refuse_loss(rows_.innermost(), losses_.key_of(subject, loss), line);
  } else if ((conditions_where(around, is_no_guard) & ~keepers) != 0) {
    losses_.postpone(subject, loss, line, keepers, rows_.block().rows.size());
  }
}

void Automaton::refuse_loss(Handle row, const std::string& key, std::uint64_t line) {
  // The fault of a condition would vanish with it.
  while (rows_.level_of(row).scope == nullptr) row = rows_.parent_of(row);
  rows_.fault(row, "", refusal_of(key), line);
}

void Automaton::decide_losses(Handle condition, bool holds) {
  const Conditions bit = bit_of(condition);
  if (!losses_.waits_for(bit)) return;
  const Handle outer = rows_.parent_of(condition);
  const std::optional<LossCounter::Decided> lost =
      losses_.decide(bit, rows_.row_of(condition), holds, condition_of(outer) & ~unconditional);
  if (lost) refuse_loss(outer, lost->key, lost->line);
}

void Automaton::adopt_losses(const LossCounter::Result& losses) {
  if (losses.certain.empty() && losses.undecided.empty()) return;
  losses_.adopt(losses, LossKey::pack_path(*frames_.back().tag, nullptr, plan_.mapping().namespaces),
                rows_.line_of(rows_.innermost()));
}

/// The conditions under which the innermost element is kept, where its path does not settle that.
Conditions Automaton::keepers_of_element(std::span<const Match> around) const {
  const State& state = *frames_.back().state;
  if (state.only_keys_keep_it) return conditions_where(own_matches(), is_no_guard);
  std::uint32_t rows_around = 0;
  for (const Match& match : around) rows_around = std::max(rows_around, match.node->rows_around_key());
  const auto keeps = [&](const PlanNode& node) {
    return node.kind != PlanNode::Kind::carrier || (state.namesake == nullptr && carrier_keeps(node, rows_around));
  };
  const auto ignores = [&](const PlanNode& node) { return node.is_ignored && state.namesake == nullptr; };
  return conditions_where(own_matches(), keeps) | conditions_where(around, ignores);
}

/// Once the element has its frame and its matches.
void Automaton::watch_element(std::span<const Attribute> attributes, const XmlPosition& position) {
  Frame& frame = frames_.back();
  if (frame.state->whole != Coverage::kept) {
    const std::span around(matches_.begin() + frames_[frames_.size() - 2].first_match,
                           matches_.begin() + frame.first_match);
    const Conditions keepers = frame.state->whole == Coverage::depends ? keepers_of_element(around) : 0;
    const bool is_sure = (keepers & unconditional) != 0;
    if (!is_sure) leave_unless(keepers, around, {.element = *frame.tag}, Loss::whole, position.line());
    frame.is_left = keepers == 0;
  }
  if (!attributes.empty() && !frame.is_left) watch_attributes(attributes, position);
}

void Automaton::watch_attributes(std::span<const Attribute> attributes, const XmlPosition& position) {
  const Frame& frame = frames_.back();
  for (const auto& [name, value] : attributes) {
    const State& state = states_.of_attribute(*name, *frame.state);
    if (state.whole == Coverage::kept) continue;
    const bool only_counts =
        state.whole == Coverage::left && !checks_.strict && !own_matches().empty() && conditions_of_captures() == 0;
    if (only_counts && LossCounter::count_again(*name, Loss::whole)) continue;
    Loss loss = Loss::whole;
    const auto keeps = [&, &name = name, &value = value](const PlanNode& node) {
      const auto takes_it = [&](const Edge& edge) { return edge.from == &node && keeps_text(*edge.to, value, loss); };
      return std::ranges::any_of(state.edges, takes_it) || states_.keeps_unnamed(node, *name, state);
    };
    const Conditions keepers = state.whole == Coverage::left ? 0 : conditions_where(own_matches(), keeps);
    if ((keepers & unconditional) != 0) continue;
    leave_unless(keepers, own_matches(), {.element = *frame.tag, .attribute = name}, loss, position.line());
  }
}

/// Sets `loss` if the node has a constant that `text` is not.
bool Automaton::keeps_text(const PlanNode& node, std::string_view text, Loss& loss) {
  const Keeps keeps = keeps_value(node);
  if (keeps != Keeps::maybe) return keeps == Keeps::yes;
  if (without_outer_space(text) == without_outer_space(*node.fixed_value)) return true;
  loss = Loss::other_value;
  return false;
}

/// Each run of text between two tags counts once. It has no line of its own, so it is given that of its row.
void Automaton::watch_text(std::string_view piece, std::optional<std::uint64_t> row_line) {
  Frame& frame = frames_.back();
  if (frame.is_left || frame.counted_run == run_of(frame) || is_blank(piece)) return;
  frame.counted_run = run_of(frame);
  const Conditions keepers =
      conditions_where(own_matches(), [](const PlanNode& node) { return keeps_value(node) == Keeps::yes; });
  leave_unless(keepers, own_matches(), {.element = *frame.tag}, Loss::text,
               row_line.value_or(rows_.line_of(rows_.innermost())));
}

/// For an element that has a constant, and has ended with `text` as all its own.
void Automaton::watch_constant(std::string_view text, std::uint64_t line) {
  Loss loss = Loss::text;
  const Conditions keepers =
      conditions_where(own_matches(), [&](const PlanNode& node) { return keeps_text(node, text, loss); });
  if ((loss == Loss::other_value || !is_blank(text)) && !frames_.back().is_left)
    leave_unless(keepers, own_matches(), {.element = *frames_.back().tag}, loss, line);
}

/// False if what is known of a leaf beforehand shows that it loses nothing, or that `take_attributes` counts it all.
bool Automaton::may_lose_more(const State& state, std::span<const Attribute> attributes, std::string_view content) {
  if (state.whole != Coverage::kept || (state.text != Coverage::kept && !is_blank(content))) return true;
  if (state.has_constant && !(state.has_one_match && content == *state.edge.to->fixed_value)) return true;
  return !state.has_one_match && std::ranges::any_of(attributes, [&](const Attribute& attribute) {
    return states_.of_attribute(*attribute.name, state).whole != Coverage::kept;
  });
}

/// Gives a leaf that takes a short cut its frame and its matches, for as long as it takes to see what it loses.
void Automaton::watch_leaf(const Tag& tag, const State& state, std::span<const Attribute> attributes,
                           std::string_view content, const XmlPosition& position) {
  const std::uint32_t first_of_parent = frames_.back().first_match;
  const std::uint32_t first_own = matches_.size();
  push_frame(tag, state);
  for (const auto& [from, to] : state.edges) {
    for (std::uint32_t match = first_of_parent; match < first_own; ++match) {
      if (matches_[match].node != from) continue;
      const Handle row = matches_[match].row;
      matches_.push() = {.node = to, .row = row};
    }
  }
  watch_element(state.has_one_match ? std::span<const Attribute>() : attributes, position);
  if (state.has_constant) {
    watch_constant(content, position.line());
  } else if (state.text != Coverage::kept) {
    const auto opens_row = [](const Match& match) { return match.node->opens != nullptr; };
    watch_text(content, std::ranges::any_of(own_matches(), opens_row) ? std::optional(position.line()) : std::nullopt);
  }
  matches_.truncate(first_own);
  frames_.pop();
}

/// For an attribute of an element that has one match.
void Automaton::count_attribute(const Tag& element, const Attribute& attribute, const State& state,
                                const XmlPosition& position) {
  Loss loss = Loss::whole;
  const auto takes_it = [&](const Edge& edge) { return keeps_text(*edge.to, attribute.value, loss); };
  if (std::ranges::none_of(state.edges, takes_it))
    losses_.count({.element = element, .attribute = attribute.name}, loss, position.line());
}

void Automaton::count_loss(const Tag& element, Loss loss, const XmlPosition& position) {
  losses_.count({.element = element}, loss, loss == Loss::text ? rows_.line_of(rows_.innermost()) : position.line());
}

}  // namespace xmlmap::flattening
