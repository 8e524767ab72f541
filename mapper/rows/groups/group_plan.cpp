#include "mapper/rows/groups/group_plan.hpp"

#include <algorithm>

namespace xmlmap {
namespace {

class GroupPlanner {
 public:
  GroupPlanner(GroupPlan& plan, const std::vector<bool>& wanted)
      : plan_(plan), mapping_(plan.mapping), work_(mapping_.groups(plan.direction)), wanted_(wanted) {}

  void plan() {
    for (const Aggregate& aggregate : work_.aggregates) {
      if (!wanted_[owner_of(aggregate)]) continue;
      plan_.aggregates.push_back({aggregate, aggregate.operand ? mapping_.fields[*aggregate.operand].type : Type{},
                                  mapping_.fields[aggregate.result].type});
    }
    plan_.scopes.resize(mapping_.scopes.size());
    for (ScopeId id = 0; id < plan_.scopes.size(); ++id) add_scope(id);
    for (std::size_t index = 0; index < plan_.aggregates.size(); ++index) add_aggregate(index);
    for (std::size_t index = 0; index < plan_.summaries.size(); ++index) add_summary(index);
    for (const Numbering& numbering : work_.numberings) add_numbering(numbering);
    for (const Assertion& assertion : work_.assertions) {
      const ScopeId scope = mapping_.fields[assertion.holds].scope;
      if (wanted_[scope]) plan_.scopes[scope].assertions.push_back(&assertion);
    }
    for (std::size_t index = 0; index < plan_.programs.table_joins().size(); ++index) add_join(index);
    for (FieldId field = 0; field < mapping_.fields.size(); ++field) {
      if (!mapping_.fields[field].same_as) plan_.scopes[mapping_.fields[field].scope].fields.push_back(field);
    }
    for (const ScopePlan& scope : plan_.scopes) {
      const bool is_late = has_any(scope.table_needs, late_needs);
      if (scope.counts() || scope.has_work || is_late || !scope.owned.empty() || !scope.numberings.empty() ||
          std::ranges::count(plan_.summaries, scope.id, &SummaryPlan::scope) > 0) {
        involve(scope.id);
      }
    }
  }

 private:
  [[nodiscard]] ScopeId owner_of(const Aggregate& aggregate) const { return mapping_.fields[aggregate.result].scope; }

  /// True if a `$like` may bring either one inside the other.
  [[nodiscard]] bool recur_together(ScopeId a, ScopeId b) const {
    for (ScopeId loop = a; loop != document_scope; loop = mapping_.scopes[loop].parent) {
      if (mapping_.scopes[loop].enclosing_row && mapping_.is_within(b, loop)) return true;
    }
    return false;
  }

  /// True if rows of `source` may pass through `scope` on their way out to `owner`, or end there.
  [[nodiscard]] bool lies_between(ScopeId scope, ScopeId owner, ScopeId source) const {
    return (mapping_.is_within(scope, owner) || recur_together(scope, owner)) &&
           ((scope != source && mapping_.is_within(source, scope)) || recur_together(scope, source));
  }

  void involve(ScopeId id) {
    for (ScopePlan& scope : plan_.scopes)
      scope.is_involved |= lies_between(scope.id, document_scope, id) || scope.id == id;
  }

  void add_scope(ScopeId id) {
    ScopePlan& scope = plan_.scopes[id];
    scope.id = id;
    scope.may_nest = recur_together(id, id);
    scope.gathers.resize(plan_.aggregates.size());
    if (!wanted_[id]) return;
    scope.has_work = !work_.scopes[id].empty();
    if (const std::optional<TableId> table = mapping_.scopes[id].table)
      scope.table_needs = plan_.programs.needs(*table);
    if (const Summarize* summarize = mapping_.summary_of(id, plan_.direction)) {
      plan_.summaries.push_back({.scope = id, .summarize = summarize});
    }
  }

  void add_aggregate(std::size_t index) {
    const TypedAggregate& aggregate = plan_.aggregates[index];
    ScopeId owner = owner_of(aggregate);
    plan_.scopes[owner].owned.push_back(index);
    const auto summary = std::ranges::find(plan_.summaries, owner, &SummaryPlan::scope);
    if (summary != plan_.summaries.end()) {
      // It is gathered up to the row that is summarized, whose key says where it goes.
      summary->aggregates.push_back(&aggregate);
      owner = std::ranges::find_if(summary->summarize->sources, [&](const Summarize::Source& source) {
                return mapping_.is_within(aggregate.source, source.loop);
              })->loop;
      if (owner == aggregate.source) return;
    }
    plan_.scopes[aggregate.source].fed.push_back(index);
    for (ScopePlan& scope : plan_.scopes) {
      if (!lies_between(scope.id, owner, aggregate.source)) continue;
      scope.gathers[index] = 1;
      scope.gathered.push_back(index);
      scope.passes_on |= scope.id != owner || scope.may_nest;
    }
  }

  void add_summary(std::size_t index) {
    const SummaryPlan& summary = plan_.summaries[index];
    const std::vector<Summarize::Source>& sources = summary.summarize->sources;
    ScopeId parent = mapping_.scopes[summary.scope].parent;
    const auto is_in_document = [&](const Summarize::Source& source) { return source.loop != plan_.document; };
    if (parent == document_scope && std::ranges::all_of(sources, is_in_document)) parent = plan_.document;
    plan_.scopes[parent].owned_summaries.push_back(index);
    for (const Summarize::Source& source : sources) {
      plan_.scopes[source.loop].summarized.push_back({.summary = index, .source = &source});
    }
    for (ScopePlan& scope : plan_.scopes) {
      const bool gathers = std::ranges::any_of(
          sources, [&](const Summarize::Source& source) { return lies_between(scope.id, parent, source.loop); });
      scope.gathers_summary.push_back(static_cast<char>(gathers));
      if (gathers) scope.gathered_summaries.push_back(index);
      scope.passes_on |= gathers && (scope.id != parent || scope.may_nest);
    }
  }

  void add_numbering(const Numbering& numbering) {
    ScopePlan& scope = plan_.scopes[mapping_.fields[numbering.result].scope];
    if (!wanted_[scope.id]) return;
    scope.numberings.push_back(numbering);
    if (numbering.kind == Numbering::Kind::of_document) {
      plan_.scopes[plan_.document].passes_on = true;
    } else if (numbering.kind != Numbering::Kind::in_run) {
      if (!scope.counter) scope.counter = plan_.counters++;
      if (numbering.kind == Numbering::Kind::in_document) pass_on_from(scope.id);
    }
  }

  void add_join(std::size_t index) {
    const TableJoin& join = plan_.programs.table_joins()[index];
    if (!wanted_[mapping_.tables[join.table].loops.front()]) return;
    plan_.has_table_joins = true;
    plan_.scopes[join.join->rows->loop].joins.push_back(index);
    pass_on_from(join.join->rows->loop);
  }

  void pass_on_from(ScopeId source) {
    for (ScopePlan& scope : plan_.scopes) scope.passes_on |= lies_between(scope.id, document_scope, source);
  }

  GroupPlan& plan_;
  const Mapping& mapping_;
  const GroupWork& work_;
  const std::vector<bool>& wanted_;
};

}  // namespace

GroupPlan::GroupPlan(const Mapping& the_mapping, Direction the_direction, const RowPrograms& the_programs,
                     const std::vector<bool>& wanted, ScopeId the_document, const RunOptions& options)
    : mapping(the_mapping), direction(the_direction), programs(the_programs), document(the_document) {
  GroupPlanner(*this, wanted).plan();
  // An eighth of the memory is for distinct values: those held and those being sorted, of a row and of its parent.
  const std::size_t shares = 32 * std::max<std::size_t>(std::ranges::count(aggregates, true, &Aggregate::distinct), 1);
  for (TypedAggregate& aggregate : aggregates) {
    aggregate.memory = options.memory / shares;
    aggregate.temp_dir = options.temp_dir;
  }
}

std::vector<FieldId> GroupPlan::fields_read_in(const ScopePlan& scope) const {
  std::vector<FieldId> fields;
  const auto add = [&](const std::vector<FieldId>& more) { fields.insert(fields.end(), more.begin(), more.end()); };
  if (scope.has_work) add(mapping.groups(direction).scopes[scope.id].reads);
  for (const Aggregate& aggregate : aggregates) {
    if (aggregate.source == scope.id && aggregate.operand) fields.push_back(*aggregate.operand);
  }
  for (const ScopePlan::Summarized& share : scope.summarized) add(share.source->keys);
  for (const std::size_t join : scope.joins) {
    add(programs.table_joins()[join].join->rows->keys);
    add(programs.table_joins()[join].join->rows->columns);
  }
  return fields;
}

}  // namespace xmlmap
