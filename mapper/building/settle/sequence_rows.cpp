#include "mapper/building/settle/sequence_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mapper/building/store/existing_payload.hpp"
#include "mapper/matching/plan/unnamed_loops.hpp"

namespace xmlmap::building {

SequenceRows::SequenceRows(const Plan& plan, const Routes& routes) : plan_(plan), values_(plan.constants.size()) {
  if (plan.options.append) outline_.emplace(plan, routes);
}

std::optional<BadRow> SequenceRows::check(std::span<Frame> frames) {
  const Frame& row = frames.back();
  const Level& level = *row.level;
  const std::vector<const Item*>& children = level.item->children;
  unpack_record(level, row.latest_payload(), values_);
  const auto writes = [&](const Item* child) { return is_written(*child, row); };
  const auto first = std::ranges::find_if(children, writes);
  if (first == children.end()) return std::nullopt;

  const NextChild next{.order = static_cast<std::size_t>(first - children.begin()),
                       .is_loop = opens_scope(**first) || (*first)->kind == Step::Kind::any,
                       .is_unnamed = (*first)->node->step.is_unnamed()};
  if (const auto before = order_before(frames); before && continues_row(Step::Kind::sequence, *before, next)) {
    const std::string start = children.front()->node->step.text();
    return BadRow{.table = level.scope->name,
                  .reason = fmt::format("the row starts with {}, so it would read back as part of the row before it",
                                        (*first)->node->step.text()),
                  .hint = next.is_loop && next.order == 0 ? "merge the two rows, or give the loop an element of its own"
                                                          : fmt::format("fill in {}, or give it $null: empty at {}",
                                                                        start, children.front()->node->place.text())};
  }
  const auto last = std::find_if(children.rbegin(), children.rend(), writes);
  frames.end()[-2].sequence_ends[level.id] = children.rend() - last - 1;
  return std::nullopt;
}

bool SequenceRows::is_written(const Item& child, const Frame& row) const {
  const auto holds = [&](std::optional<ItemId> place) { return place && *place >= child.id && *place < child.end; };
  const auto value_at = [&](Slot slot) { return values_[slot].is_null() ? plan_.constants[slot].cell : values_[slot]; };
  return holds(row.first_place) || holds(row.last_place) ||
         (!child.node->opens_scope && (child.always || is_cued(child, value_at)));
}

std::optional<std::size_t> SequenceRows::order_before(std::span<const Frame> frames) const {
  const Level& level = *frames.back().level;
  const Frame& parent = frames.end()[-2];
  if (const auto known = parent.sequence_ends.find(level.id); known != parent.sequence_ends.end()) return known->second;
  if (!parent.is(Record::existing)) return std::nullopt;
  const Frame& owner = *std::find_if(frames.rbegin() + 1, frames.rend(),
                                     [](const Frame& frame) { return frame.level->kind != Level::Kind::part; });
  const SourceRange last =
      range_at(ExistingPayload(*owner.level, owner.payload.view()).outline, *(*outline_)[*level.item].index);
  if (!last.is_present) return std::nullopt;
  // An update may remove all of that row but its first element.
  return plan_.options.on_conflict == OnConflict::update ? 0 : last.last_order;
}

}  // namespace xmlmap::building
