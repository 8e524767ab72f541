// What `GroupPass` must take from the rows of each level, and give back to them.
#include <algorithm>

#include "mapper/flattening/groups/group_pass.hpp"

namespace xmlmap::flattening {
namespace {

/// The fields that anything but a table's own work reads.
std::vector<bool> fields_read_by(const GroupPlan& plan) {
  std::vector<bool> is_read(plan.mapping.fields.size());
  for (const ScopePlan& scope : plan.scopes) {
    for (const FieldId field : plan.fields_read_in(scope)) is_read[field] = true;
  }
  if (plan.has_table_joins) is_read[*plan.mapping.flatten_groups.document_id] = true;
  return is_read;
}

bool may_drop_rows(const RowWork& work) {
  return work.where || std::ranges::count(work.joins, Join::Missing::drop, &Join::missing) > 0;
}

}  // namespace

GroupPass::GroupPass(const Outputs& outputs, Purpose purpose, const TableSink& sink,
                     std::vector<std::uint64_t> last_numbers)
    : outputs_(outputs),
      plan_(*outputs.groups),
      is_final_(purpose == Purpose::total),
      known_(without(Needs::everything, is_final_ ? Needs::outer_totals : Needs::outer_totals | Needs::joined_rows)),
      evaluator_(plan_),
      rehearser_(outputs, sink, nullptr),
      levels_(outputs.levels.size()),
      last_numbers_(std::move(last_numbers)),
      must_rehearse_(outputs.has_rejects) {
  std::vector<bool> is_read = fields_read_by(plan_);
  // Inner tables first, since they read what outer ones compute. Without rejects a fault in a table's work ends the
  // run anyway, and so work that only fills columns is left to the finisher, which has many threads.
  for (ScopeId id = plan_.scopes.size(); id-- > 0;) {
    const std::optional<TableId> table = plan_.mapping.scopes[id].table;
    LevelWork& level = levels_[outputs.plan.level_of(id).index];
    if (!table || !plan_.scopes[id].is_involved || !outputs.levels[outputs.plan.level_of(id).index].matters) continue;
    const RowWork& work = plan_.mapping.tables[*table].flatten;
    const bool is_wanted =
        std::ranges::any_of(work.compute, [&](const Computation& entry) { return is_read[entry.field]; });
    if (work.empty() || (!is_wanted && !may_drop_rows(work) && !outputs.has_rejects)) continue;
    must_rehearse_ = true;
    level.runs_table = work.summarize || has_any(plan_.scopes[id].table_needs, Needs::numbers | Needs::totals);
    for (const FieldId field : work.reads) is_read[field] = is_read[field] || level.runs_table;
  }
  for (const RowLevel& level : outputs.plan.levels()) plan_level(level, is_read);
}

void GroupPass::plan_level(const RowLevel& level, const std::vector<bool>& is_read) {
  if (level.scope == nullptr) return;
  const ScopePlan& plan = plan_.scopes[level.scope - plan_.mapping.scopes.data()];
  if (!plan.is_involved) return;
  LevelWork& work = levels_[level.index];
  work.plan = &plan;
  for (const FieldId id : plan.fields) {
    const Field& field = plan_.mapping.fields[id];
    const Placed placed{.field = id, .slot = outputs_.plan.location_of(id).slot};
    const bool is_number = std::ranges::count(plan.numberings, id, &Numbering::result) > 0 ||
                           (plan_.has_table_joins && id == plan_.mapping.flatten_groups.document_id);
    const bool is_total =
        std::ranges::any_of(plan.owned, [&](std::size_t index) { return plan_.aggregates[index].result == id; });
    if (is_number) work.numbers.push_back(placed);
    if (is_total || field.role == Field::Role::summary_key) work.totals.push_back(placed);
    if (!is_read[id] || is_total || field.role == Field::Role::derived) continue;
    work.loads.push_back(placed);
    must_rehearse_ |= !level.slots[placed.slot].default_value.is_null() || field.role == Field::Role::row_number ||
                      field.role == Field::Role::enclosing_row;
  }
  const auto is_inside = [&](const ScopePlan& other) {
    return other.is_involved && &other != &plan && plan_.mapping.is_within(other.id, plan.id);
  };
  work.is_leaf = std::ranges::none_of(plan_.scopes, is_inside) && !plan.may_nest && !plan.has_work &&
                 !work.runs_table && work.numbers.empty() && work.totals.empty() && plan.id != document_scope;
}

}  // namespace xmlmap::flattening
