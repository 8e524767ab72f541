// What `GroupEvaluator` works out for one occurrence: its numbers, its totals, and its expressions.
#include <fmt/core.h>

#include <algorithm>

#include "mapper/rows/groups/group_evaluator.hpp"

namespace xmlmap {

GroupEvaluator::GroupEvaluator(const GroupPlan& plan, std::size_t more_slots)
    : plan_(plan),
      runner_(plan.programs),
      table_slots_(plan.scopes.size()),
      scope_slots_(plan.scopes.size()),
      values_(2 * plan.mapping.fields.size() + more_slots),
      rows_in_run_(plan.scopes.size()) {
  const Mapping& mapping = plan.mapping;
  const bool is_build = plan.direction == Direction::build;
  for (ScopeId scope = 0; scope < plan.scopes.size(); ++scope) {
    const RowWork& own = mapping.groups(plan.direction).scopes[scope];
    scope_slots_[scope].inputs = own.reads;
    for (const Computation& computation : own.compute) scope_slots_[scope].results.push_back(computation.field);
    const std::optional<TableId> table = mapping.scopes[scope].table;
    if (!table) continue;
    const RowWork& work = mapping.tables[*table].work(plan.direction);
    Slots& slots = table_slots_[scope];
    for (const FieldId id : work.reads) {
      const bool may_be_replaced = is_build && mapping.fields[id].scope == scope && !mapping.fields[id].is_worked_out();
      slots.inputs.push_back(may_be_replaced ? plan.input_slot(id) : id);
    }
    for (const Computation& computation : work.compute) {
      slots.results.push_back(computation.field);
      if (is_build) slots.replaced.push_back(mapping.origin_of(computation.field));
    }
  }
  outside_.gathers.resize(plan.aggregates.size());
  outside_.gathers_summary.resize(plan.summaries.size());
  frames_.push_back(std::make_unique<Frame>());
  frames_.front()->plan = &outside_;
}

void GroupEvaluator::number() {
  Frame& frame = *frames_[depth_];
  const ScopePlan& plan = *frame.plan;
  const auto set = [&](FieldId field, std::uint64_t number) {
    values_[field] = Decimal(static_cast<std::int64_t>(number)).write(frame.arena);
  };
  if (plan_.has_table_joins && plan.id == plan_.document) {
    set(*plan_.mapping.groups(plan_.direction).document_id, documents_begun_);
  }
  for (const auto [kind, field] : plan.numberings) {
    switch (kind) {
      case Numbering::Kind::in_parent:
        set(field, plan.id == plan_.document ? 1 : frames_[depth_ - 1]->children[*plan.counter] + 1);
        break;
      case Numbering::Kind::in_document: {
        std::uint64_t rows = 0;
        for (std::size_t depth = 1; depth <= depth_; ++depth) rows += frames_[depth]->rows[*plan.counter];
        set(field, rows);
        break;
      }
      case Numbering::Kind::in_run:
        // A row that is seen again, after others were rejected, keeps its number.
        ++rows_in_run_[plan.id];
        if (values_[field].is_null()) set(field, rows_in_run_[plan.id]);
        break;
      case Numbering::Kind::of_document:
        set(field, documents_written_ + 1);
        break;
    }
  }
}

GroupEvaluator::Verdict GroupEvaluator::total() {
  Frame& frame = *frames_[depth_];
  const std::vector<std::size_t>& owned = frame.plan->owned;
  Verdict verdict = Verdict::kept;
  for (std::size_t i = 0; i < owned.size(); ++i) {
    const TypedAggregate& aggregate = plan_.aggregates[owned[i]];
    const Accumulator& accumulator = frame.summary_row != nullptr ? frame.summary_row[i] : frame.accumulators[owned[i]];
    std::optional<Misfit> misfit;
    values_[aggregate.result] = accumulator.result(aggregate, frame.arena, misfit);
    if (!misfit) continue;
    verdict = Verdict::bad;
    fault_ = {.table = plan_.mapping.scopes[frame.plan->id].name,
              .column = plan_.mapping.fields[aggregate.result].name,
              .reason = std::move(misfit->reason),
              .hint = std::move(misfit->hint)};
  }
  return verdict;
}

void GroupEvaluator::gather_inputs(const Slots& slots) {
  cells_.clear();
  for (const FieldId slot : slots.inputs) cells_.push_back(values_[slot]);
}

GroupEvaluator::Verdict GroupEvaluator::take_results(const Slots& slots) {
  if (!result_.flaws.empty()) {
    fault_ = std::move(result_.flaws.front().bad);
    return Verdict::bad;
  }
  if (result_.rows.empty()) return Verdict::filtered;
  for (std::size_t i = 0; i < slots.results.size(); ++i) values_[slots.results[i]] = result_.computed[i];
  for (std::size_t i = 0; i < slots.replaced.size(); ++i) values_[slots.replaced[i]] = result_.computed[i];
  return Verdict::kept;
}

GroupEvaluator::Verdict GroupEvaluator::run_table(Needs known) {
  Frame& frame = *frames_[depth_];
  const ScopeId scope = frame.plan->id;
  gather_inputs(table_slots_[scope]);
  runner_.run(*plan_.mapping.scopes[scope].table, cells_, 1, frame.arena, result_, known);
  return take_results(table_slots_[scope]);
}

GroupEvaluator::Verdict GroupEvaluator::run_scope(Needs known, bool only_stated) {
  Frame& frame = *frames_[depth_];
  const ScopePlan& plan = *frame.plan;
  // Most often the only work is to check stated totals, and they are spelt just as the true ones are.
  const auto plainly_holds = [&](const Assertion* check) {
    return check->is_stated_total && values_[check->shown.front()] == values_[check->shown.back()];
  };
  const bool only_checks = plan.assertions.size() == scope_slots_[plan.id].results.size();
  if (!plan.has_work || (only_checks && std::ranges::all_of(plan.assertions, plainly_holds))) return Verdict::kept;
  gather_inputs(scope_slots_[plan.id]);
  runner_.run_scope(plan.id, cells_, frame.arena, result_, known);
  if (take_results(scope_slots_[plan.id]) == Verdict::bad) return Verdict::bad;
  for (const Assertion* assertion : plan.assertions) {
    if (values_[assertion->holds].text() == "false" && (assertion->is_stated_total || !only_stated))
      return fail(*assertion);
  }
  return Verdict::kept;
}

GroupEvaluator::Verdict GroupEvaluator::fail(const Assertion& assertion) {
  std::string found;
  for (const FieldId id : assertion.shown) {
    const Field& field = plan_.mapping.fields[id];
    const std::string_view text = values_[id].text();
    const std::string value = values_[id].is_null()      ? "null"
                              : field.type.is_verbatim() ? in_quotes(text)
                                                         : std::string(text);
    found += fmt::format("{}{} is {}", found.empty() ? ": " : ", ", field.name, value);
  }
  fault_ = {
      .table = plan_.mapping.scopes[top().plan->id].name, .reason = assertion.message + found, .hint = assertion.hint};
  return Verdict::bad;
}

}  // namespace xmlmap
