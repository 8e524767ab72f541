#include "mapper/validating/xsd/content_automaton.hpp"

#include <algorithm>

namespace xmlmap::validating {

ContentAutomaton::ContentAutomaton(const Particle& content) {
  add(content, none);
  if (is_always_in_counts()) return;
  for (Place place = ContentState::at_start; place < nodes_.size(); ++place) {
    if (place < top || particle(place).is_leaf()) nodes_[place].may_end = gaps_at_end({.place = place}).empty();
  }
}

ContentAutomaton::Place ContentAutomaton::add(const Particle& particle, Place parent) {
  const auto place = static_cast<Place>(nodes_.size());
  const bool is_counted = particle.max > 1 && (particle.min > 1 || particle.max != Particle::unbounded);
  const std::uint32_t counters = nodes_[parent].counters + (is_counted ? 1 : 0);
  nodes_.push_back({.particle = &particle, .parent = parent, .counters = counters, .is_counted = is_counted});
  width_ = std::max<std::size_t>(width_, 1 + counters);
  if (particle.is_leaf()) leaves_.push_back(place);
  if (particle.kind == Particle::Kind::all && !particle.parts.empty()) all_ = place;

  std::vector<Place> parts;
  parts.reserve(particle.parts.size());
  for (const Particle& part : particle.parts) parts.push_back(add(part, place));
  Node& node = nodes_[place];
  node.end = nodes_.size();
  const auto is_optional = [&](Place part) { return nodes_[part].min == 0; };
  const bool may_be_empty = particle.kind == Particle::Kind::choice ? std::ranges::any_of(parts, is_optional)
                                                                    : std::ranges::all_of(parts, is_optional);
  node.min = may_be_empty && !particle.is_leaf() ? 0 : particle.min;
  for (auto part = parts.rbegin(); part != parts.rend() && particle.kind == Particle::Kind::sequence; ++part) {
    nodes_[*part].next_required = node.first_required;
    if (!is_optional(*part)) node.first_required = *part;
  }
  return place;
}

/// Callers keep a table by state for each name, which a very large model would make too large.
bool ContentAutomaton::is_always_in_counts() const {
  constexpr std::size_t most_states = 2'000;
  return all_ != none || nodes_.size() > most_states;
}

ContentAutomaton::Way ContentAutomaton::ways_of(const ContentState& state) {
  if (state.place == ContentState::in_counts && !state.counts.empty()) return state.counts;
  plain_way_.assign(width_, 0);
  plain_way_[0] = std::max(state.place, ContentState::at_start);
  return plain_way_;
}

void ContentAutomaton::store(ContentState& state) {
  const bool is_plain = next_ways_.size() == width_ && !is_always_in_counts() &&
                        std::all_of(next_ways_.begin() + 1, next_ways_.end(), [](auto count) { return count == 0; });
  state.place = is_plain ? next_ways_[0] : ContentState::in_counts;
  if (!is_plain) state.counts.swap(next_ways_);
}

/// Adds to `gaps_` what is missing in a particle and after it in its sequence, up to `before`.
void ContentAutomaton::add_gaps_on_leaving(Way way, Place place, Place before) {
  const Node& node = nodes_[place];
  if (node.is_counted && way[node.counters] + std::size_t{1} < node.min) gaps_.push_back(place);
  for (Place next = node.next_required; next != none && next < before; next = nodes_[next].next_required) {
    gaps_.push_back(next);
  }
}

/// Adds to `gaps_` what is missing from the start of `outer` up to a leaf in it.
void ContentAutomaton::add_gaps_on_entering(Place outer, Place leaf) {
  if (leaf == outer) return;
  const Place parent = nodes_[leaf].parent;
  add_gaps_on_entering(outer, parent);
  for (Place part = nodes_[parent].first_required; part != none && part < leaf; part = nodes_[part].next_required) {
    gaps_.push_back(part);
  }
}

/// Calls `take(pivot, repeats)` for each route to the leaf `to`, with `gaps_` holding what that route passes over. The
/// pivot is the innermost particle that the route stays in, and either repeats or goes on to a later part.
template <class Take>
void ContentAutomaton::for_each_route(Way way, Place to, bool allows_gaps, const Take& take) {
  gaps_.clear();
  const auto enter = [&](Place outer, Place pivot, bool repeats, std::size_t gaps_to_keep) {
    add_gaps_on_entering(outer, to);
    if (allows_gaps || gaps_.empty()) take(pivot, repeats);
    gaps_.resize(gaps_to_keep);
  };
  if (way[0] == ContentState::at_start) return enter(top, none, false, 0);
  for (Place place = way[0]; place != none && (allows_gaps || gaps_.empty()); place = nodes_[place].parent) {
    const Node& node = nodes_[place];
    const std::size_t gaps_inside = gaps_.size();
    const std::size_t rounds = 1 + (node.is_counted ? way[node.counters] : std::size_t{0});
    if (holds(place, to) && rounds < node.particle->max) enter(place, place, true, gaps_inside);
    if (to >= node.end && holds(node.parent, to) && particle(node.parent).kind == Particle::Kind::sequence) {
      Place later_part = to;
      while (nodes_[later_part].parent != node.parent) later_part = nodes_[later_part].parent;
      add_gaps_on_leaving(way, place, later_part);
      enter(later_part, node.parent, false, gaps_inside);
    }
    add_gaps_on_leaving(way, place, nodes_.size());
  }
}

/// True if all that may follow `other` may follow `way`.
bool ContentAutomaton::covers(const std::uint32_t* way, const std::uint32_t* other) const {
  if (way[0] != other[0]) return false;
  for (Place place = way[0]; nodes_[place].counters > 0; place = nodes_[place].parent) {
    const Node& node = nodes_[place];
    const std::size_t own = way[node.counters];
    const std::size_t theirs = other[node.counters];
    if (!node.is_counted || own == theirs) continue;
    if (node.particle->max == Particle::unbounded ? own < theirs : own > theirs || own + 1 < node.min) return false;
  }
  return true;
}

/// Adds to `next_ways_` where a route leads, unless another way there covers it.
void ContentAutomaton::keep_way(Way way, Place to, Place pivot, bool repeats) {
  const Node& node = nodes_[pivot];
  const std::size_t added = next_ways_.size();
  next_ways_.resize(added + width_);
  std::uint32_t* const next = next_ways_.data() + added;
  std::copy_n(way.begin(), 1 + node.counters, next);
  next[0] = to;
  if (repeats && node.is_counted) {
    // With no upper bound, nothing depends on the rounds past the lower one.
    std::uint32_t& rounds = next[node.counters];
    if (node.particle->max != Particle::unbounded || rounds + std::size_t{1} < node.min) ++rounds;
  }
  for (std::size_t at = 0; at < added; at += width_) {
    if (covers(&next_ways_[at], next)) return next_ways_.resize(added);
  }
  std::size_t kept = 0;
  for (std::size_t at = 0; at <= added; at += width_) {
    if (at < added && covers(next, &next_ways_[at])) continue;
    if (kept != at) std::copy_n(&next_ways_[at], width_, &next_ways_[kept]);
    kept += width_;
  }
  next_ways_.resize(kept);
  constexpr std::size_t most_ways = 1'000;
  if (kept > most_ways * width_) {
    throw Error(ErrorCode::limit, {}, "the schema's nested repeats can count these children in more than 1000 ways",
                "in a copy of the schema, lower the minOccurs of the nested groups");
  }
}

std::optional<ContentAutomaton::Place> ContentAutomaton::step_in_all(ContentState& state,
                                                                     std::span<const Place> candidates) const {
  state.counts.resize(nodes_.size());
  for (const Place leaf : candidates) {
    const Place part = nodes_[leaf].parent == all_ ? leaf : nodes_[leaf].parent;
    if (state.counts[part] >= particle(part).max) continue;
    ++state.counts[part];
    state.counts[all_] = 1;
    return leaf;
  }
  return std::nullopt;
}

std::optional<ContentAutomaton::Place> ContentAutomaton::step(ContentState& state, std::span<const Place> candidates) {
  if (all_ != none) return step_in_all(state, candidates);
  const Way ways = ways_of(state);
  next_ways_.clear();
  std::optional<Place> taken;
  for (const Place to : candidates) {
    for (std::size_t at = 0; at < ways.size(); at += width_) {
      const Way way = ways.subspan(at, width_);
      for_each_route(way, to, false, [&](Place pivot, bool repeats) { keep_way(way, to, pivot, repeats); });
    }
    if (!taken && !next_ways_.empty()) taken = to;
  }
  if (taken) store(state);
  return taken;
}

std::optional<ContentAutomaton::Place> ContentAutomaton::step_over_gaps(ContentState& state,
                                                                        std::span<const Place> candidates, Gaps& gaps) {
  if (all_ != none) return std::nullopt;
  const Way way = ways_of(state).first(width_);
  std::optional<Place> taken;
  for (const Place to : candidates) {
    for_each_route(way, to, true, [&](Place pivot, bool repeats) {
      if (taken && gaps_.size() >= gaps.size()) return;
      taken = to;
      gaps = gaps_;
      next_ways_.clear();
      keep_way(way, to, pivot, repeats);
    });
  }
  if (taken) store(state);
  return taken;
}

const ContentAutomaton::Gaps& ContentAutomaton::gaps_at_end(const ContentState& state) {
  gaps_.clear();
  if (all_ != none) {
    const auto count = [&](Place place) { return place < state.counts.size() ? state.counts[place] : 0; };
    if (count(all_) == 0 && nodes_[top].min == 0) return gaps_;
    for (Place part = all_ + 1; part < nodes_[all_].end; part = nodes_[part].end) {
      if (count(part) < nodes_[part].min) gaps_.push_back(part);
    }
    return gaps_;
  }
  const Way ways = ways_of(state);
  for (std::size_t at = 0; at < ways.size(); at += width_) {
    gaps_.clear();
    if (ways[at] == ContentState::at_start) {
      if (nodes_[top].min > 0) gaps_.push_back(top);
    } else {
      for (Place place = ways[at]; place != none; place = nodes_[place].parent) {
        add_gaps_on_leaving(ways.subspan(at, width_), place, nodes_.size());
      }
    }
    if (at == 0 || gaps_.size() < fewest_gaps_.size()) fewest_gaps_.swap(gaps_);
  }
  // A sequence that is missing as a whole is named by its required parts.
  for (std::size_t index = 0; index < fewest_gaps_.size();) {
    Place part = nodes_[fewest_gaps_[index]].first_required;
    if (part == none) {
      ++index;
      continue;
    }
    for (auto at = fewest_gaps_.erase(fewest_gaps_.begin() + index); part != none; part = nodes_[part].next_required) {
      at = fewest_gaps_.insert(at, part) + 1;
    }
  }
  return fewest_gaps_;
}

std::vector<ContentAutomaton::Place> ContentAutomaton::next_leaves(const ContentState& state) {
  std::vector<Place> next;
  for (const Place leaf : leaves_) {
    ContentState copy = state;
    if (step(copy, {&leaf, 1})) next.push_back(leaf);
  }
  return next;
}

std::vector<ContentAutomaton::Place> ContentAutomaton::first_leaves(Place place) const {
  const Node& node = nodes_[place];
  if (node.particle->is_leaf()) return {place};
  if (node.first_required != none) return first_leaves(node.first_required);
  std::vector<Place> leaves;
  for (Place part = place + 1; part < node.end; part = nodes_[part].end) {
    std::ranges::copy(first_leaves(part), std::back_inserter(leaves));
  }
  return leaves;
}

}  // namespace xmlmap::validating
