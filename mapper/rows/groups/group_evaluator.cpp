// How occurrences open and close, and what they pass on. What is worked out for each is in group_values.cpp.
#include "mapper/rows/groups/group_evaluator.hpp"

#include <algorithm>

namespace xmlmap {

void GroupEvaluator::open(ScopeId scope, std::uint64_t line) {
  if (++depth_ == frames_.size()) frames_.emplace_back();
  if (!frames_[depth_]) {
    frames_[depth_] = std::make_unique<Frame>();
    frames_[depth_]->accumulators.resize(plan_.aggregates.size());
    frames_[depth_]->summaries.resize(plan_.summaries.size());
  }
  Frame& frame = *frames_[depth_];
  const ScopePlan& plan = plan_.scopes[scope];
  frame.plan = &plan;
  frame.line = line;
  frame.next_summary = frame.next_summary_row = 0;
  frame.summary_row = nullptr;
  frame.arena.clear();
  frame.joined.clear();
  for (const std::size_t index : plan.gathered) frame.accumulators[index].clear();
  for (const std::size_t index : plan.gathered_summaries) frame.summaries[index].clear();
  if (plan_.counters > 0) {
    frame.children.assign(plan_.counters, 0);
    frame.rows.assign(plan_.counters, 0);
    if (plan.counter) frame.rows[*plan.counter] = 1;
  }
  if (scope == plan_.document) ++documents_begun_;
  if (plan.may_nest) shadow(frame);
  // Work may run before these are known. Those of the last occurrence point into the arena that was just cleared.
  for (const std::size_t index : plan.owned) values_[plan_.aggregates[index].result] = {};
  for (const FieldId field : table_slots_[scope].results) values_[field] = {};
}

void GroupEvaluator::shadow(Frame& frame) {
  frame.shadowed.clear();
  for (const FieldId field : frame.plan->fields) {
    frame.shadowed.insert(frame.shadowed.end(), {values_[field], values_[plan_.input_slot(field)]});
  }
}

void GroupEvaluator::unshadow(const Frame& frame) {
  const Cell* saved = frame.shadowed.data();
  for (const FieldId field : frame.plan->fields) {
    values_[field] = *saved++;
    values_[plan_.input_slot(field)] = *saved++;
  }
}

std::unique_ptr<GroupEvaluator::Frame> GroupEvaluator::suspend() {
  if (top().plan->may_nest) unshadow(top());
  return std::move(frames_[depth_--]);
}

void GroupEvaluator::resume(std::unique_ptr<Frame> frame) {
  if (frame->plan->may_nest) shadow(*frame);
  if (++depth_ == frames_.size()) frames_.emplace_back();
  frames_[depth_] = std::move(frame);
}

bool GroupEvaluator::open_summary_row() {
  Frame& parent = *frames_[depth_];
  for (; parent.next_summary < parent.plan->owned_summaries.size(); ++parent.next_summary) {
    const std::size_t index = parent.plan->owned_summaries[parent.next_summary];
    const SummaryPlan& summary = plan_.summaries[index];
    const std::vector<FieldId>& keys = summary.summarize->keys;
    SummaryGroups& groups = parent.summaries[index];
    if (keys.empty()) groups.find_or_add("", {}, parent.line, summary.aggregates.size());
    if (parent.next_summary_row == groups.size()) {
      parent.next_summary_row = 0;
      continue;
    }
    const std::size_t row = parent.next_summary_row++;
    open(summary.scope, groups.line(row));
    frames_[depth_]->summary_row = groups.accumulators(row, summary.aggregates.size()).data();
    for (const FieldId field : plan_.scopes[summary.scope].fields) values_[field] = {};
    for (std::size_t i = 0; i < keys.size(); ++i)
      values_[keys[i]] = values_[plan_.input_slot(keys[i])] = groups.key(row)[i];
    return true;
  }
  return false;
}

void GroupEvaluator::close(Outcome outcome) {
  Frame& frame = *frames_[depth_];
  Frame& parent = *frames_[--depth_];
  const ScopePlan& plan = *frame.plan;
  const bool is_kept = outcome == Outcome::written || outcome == Outcome::unchanged;
  if (plan.id == plan_.document && is_kept) ++documents_written_;
  add_row(plan, &frame, frame.line, parent, outcome);
  pass_on(frame, parent, is_kept);
  if (collected_ != nullptr && plan.id == plan_.document) {
    collected_->add(parent.joined.view());
    parent.joined.clear();
  }
  if (plan.may_nest) unshadow(frame);
}

void GroupEvaluator::add_leaf(const ScopePlan& plan, std::uint64_t line, Outcome outcome) {
  add_row(plan, nullptr, line, *frames_[depth_], outcome);
}

/// The occurrence's own share in what its parent gathers.
void GroupEvaluator::add_row(const ScopePlan& plan, const Frame* frame, std::uint64_t line, Frame& parent,
                             Outcome outcome) {
  const bool is_kept = outcome == Outcome::written || outcome == Outcome::unchanged;
  for (const std::size_t index : plan.fed) {
    const TypedAggregate& aggregate = plan_.aggregates[index];
    if (parent.plan->gathers[index] == 0 || (!is_kept && !aggregate.as_read)) continue;
    Accumulator& accumulator = parent.accumulators[index];
    accumulator.has_new_rows |= outcome == Outcome::written;
    if (outcome == Outcome::unreadable && aggregate.operand) {
      accumulator.is_unknown = true;
    } else {
      accumulator.add(aggregate, operand_of(aggregate));
    }
  }
  if (!is_kept) return;
  for (const ScopePlan::Summarized& share : plan.summarized) {
    add_to_summary(share, plan, frame, line, parent, outcome == Outcome::written);
  }
  if (collected_ == nullptr) return;
  for (const std::size_t join : plan.joins) {
    collected_->pack(join, values_.data(), values_[*plan_.mapping.groups(plan_.direction).document_id], line,
                     parent.joined);
  }
}

void GroupEvaluator::add_to_summary(const ScopePlan::Summarized& share, const ScopePlan& plan, const Frame* frame,
                                    std::uint64_t line, Frame& parent, bool is_new) {
  const SummaryPlan& summary = plan_.summaries[share.summary];
  key_.clear();
  cells_.clear();
  for (const FieldId field : share.source->keys) {
    append_key(key_, plan_.mapping.fields[field].type, cells_.emplace_back(values_[field]));
  }
  SummaryGroups& groups = parent.summaries[share.summary];
  groups.has_new_rows |= is_new;
  const std::span<Accumulator> accumulators = groups.find_or_add(key_, cells_, line, summary.aggregates.size());
  for (std::size_t i = 0; i < accumulators.size(); ++i) {
    const TypedAggregate& aggregate = *summary.aggregates[i];
    const auto index = static_cast<std::size_t>(&aggregate - plan_.aggregates.data());
    if (aggregate.source == plan.id) {
      accumulators[i].add(aggregate, operand_of(aggregate));
    } else if (frame != nullptr && plan.gathers[index] != 0) {
      accumulators[i].merge(aggregate, frame->accumulators[index]);
      groups.has_new_rows |= frame->accumulators[index].has_new_rows;
    }
  }
}

/// What it has gathered from the rows inside it.
void GroupEvaluator::pass_on(const Frame& frame, Frame& parent, bool is_kept) {
  const ScopePlan& plan = *frame.plan;
  for (const std::size_t index : plan.gathered) {
    const TypedAggregate& aggregate = plan_.aggregates[index];
    if (parent.plan->gathers[index] == 0 || (!is_kept && !aggregate.as_read)) continue;
    const auto went_to_summary = [&](const ScopePlan::Summarized& share) {
      return std::ranges::count(plan_.summaries[share.summary].aggregates, &aggregate) > 0;
    };
    if (std::ranges::none_of(plan.summarized, went_to_summary)) {
      parent.accumulators[index].merge(aggregate, frame.accumulators[index]);
    }
  }
  if (!is_kept) return;
  for (const std::size_t index : plan.gathered_summaries) {
    if (parent.plan->gathers_summary[index] == 0) continue;
    parent.summaries[index].merge(plan_.summaries[index].aggregates, frame.summaries[index]);
  }
  parent.joined.append(frame.joined.view());
  if (plan.id == plan_.document || plan_.counters == 0 || depth_ == 0) return;
  for (std::size_t counter = 0; counter < plan_.counters; ++counter) parent.rows[counter] += frame.rows[counter];
  if (plan.counter) ++parent.children[*plan.counter];
}

}  // namespace xmlmap
