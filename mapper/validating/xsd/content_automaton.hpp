#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/schema/schema.hpp"

namespace xmlmap::validating {

/// How far the children of an element have come through its content model.
struct ContentState {
  static constexpr std::uint32_t in_counts = 0;
  static constexpr std::uint32_t at_start = 1;

  /// Mostly this says all: `at_start`, or the place of the last child.
  std::uint32_t place = at_start;
  /// With `in_counts`: each way in which the children so far can be read, as a place and the rounds that the counted
  /// particles around it have completed. For an `xs:all`, how often each of its parts has come.
  std::vector<std::uint32_t> counts;
};

/// A content model as an automaton with counters. Its states are the element and wildcard particles, here called
/// places, so `maxOccurs="99999"` costs no more than 2. It also runs ambiguous models. One thread.
class ContentAutomaton {
 public:
  using Place = std::uint32_t;
  /// Particles that are required but did not come.
  using Gaps = std::vector<Place>;

  explicit ContentAutomaton(const Particle& content);

  [[nodiscard]] const std::vector<Place>& leaves() const { return leaves_; }
  [[nodiscard]] const Particle& particle(Place place) const { return *nodes_[place].particle; }
  /// Every `ContentState::place` is below this.
  [[nodiscard]] std::size_t state_count() const { return is_always_in_counts() ? 1 : nodes_.size(); }
  [[nodiscard]] std::uint32_t first_state() const {
    return is_always_in_counts() ? ContentState::in_counts : ContentState::at_start;
  }

  /// Takes a child that fits `candidates`, and returns the first of them that it can be here. Nothing, with no change,
  /// if it cannot come next.
  [[nodiscard]] std::optional<Place> step(ContentState& state, std::span<const Place> candidates);
  /// For a child that cannot come next: takes it all the same if the fewest `gaps` before it explain that.
  [[nodiscard]] std::optional<Place> step_over_gaps(ContentState& state, std::span<const Place> candidates, Gaps& gaps);
  /// What is missing if the element ends here.
  [[nodiscard]] const Gaps& gaps_at_end(const ContentState& state);
  /// The same answer, for a state that is not `in_counts`.
  [[nodiscard]] bool may_end_at(std::uint32_t place) const { return nodes_[place].may_end; }

  /// For messages: the leaves that may come next, and those that a particle may start with.
  [[nodiscard]] std::vector<Place> next_leaves(const ContentState& state);
  [[nodiscard]] std::vector<Place> first_leaves(Place place) const;

 private:
  static constexpr Place none = 0;
  static constexpr Place top = 2;

  /// A particle. Those inside it follow it, up to `end`.
  struct Node {
    const Particle* particle = nullptr;
    Place parent = none;
    Place end = none;
    Place next_required = none;   ///< among the later parts of its sequence
    Place first_required = none;  ///< among its own parts, if it is a sequence
    std::uint32_t counters = 0;   ///< how many counted particles it is in, itself included
    std::size_t min = 0;          ///< 0 if its content may be empty
    bool is_counted = false;
    bool may_end = false;
  };
  using Way = std::span<const std::uint32_t>;

  Place add(const Particle& particle, Place parent);
  [[nodiscard]] bool is_always_in_counts() const;
  [[nodiscard]] bool holds(Place outer, Place inner) const { return inner >= outer && inner < nodes_[outer].end; }
  [[nodiscard]] Way ways_of(const ContentState& state);
  void store(ContentState& state);
  void keep_way(Way way, Place to, Place pivot, bool repeats);
  [[nodiscard]] bool covers(const std::uint32_t* way, const std::uint32_t* other) const;

  template <class Take>
  void for_each_route(Way way, Place to, bool allows_gaps, const Take& take);
  void add_gaps_on_leaving(Way way, Place place, Place before);
  void add_gaps_on_entering(Place outer, Place leaf);
  [[nodiscard]] std::optional<Place> step_in_all(ContentState& state, std::span<const Place> candidates) const;

  std::vector<Node> nodes_ = std::vector<Node>(top);
  std::vector<Place> leaves_;
  Place all_ = none;       ///< the `xs:all`, if that is the content
  std::size_t width_ = 1;  ///< of one way

  std::vector<std::uint32_t> plain_way_;
  std::vector<std::uint32_t> next_ways_;
  Gaps gaps_;
  Gaps fewest_gaps_;
};

}  // namespace xmlmap::validating
