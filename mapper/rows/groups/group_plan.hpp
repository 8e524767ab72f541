#pragma once

#include <optional>
#include <vector>

#include "mapper/rows/groups/accumulator.hpp"
#include "mapper/rows/row_program.hpp"

namespace xmlmap {

/// A summary that a run makes.
struct SummaryPlan {
  ScopeId scope = document_scope;
  const Summarize* summarize = nullptr;
  std::vector<const TypedAggregate*> aggregates;
};

/// What each occurrence of one scope has to do with the others. Aggregates and summaries are given by their index.
struct ScopePlan {
  /// Its share in one row of a summary.
  struct Summarized {
    std::size_t summary = 0;
    const Summarize::Source* source = nullptr;
  };

  ScopeId id = document_scope;
  bool is_involved = false;  ///< it, or a scope inside it, has some part in this
  bool may_nest = false;     ///< one may open while another is open

  std::vector<std::size_t> fed;       ///< the aggregates over its rows
  std::vector<std::size_t> gathered;  ///< those over rows inside it that it, or a scope around it, wants
  std::vector<std::size_t> owned;     ///< those whose results are its fields
  std::vector<char> gathers;          ///< by aggregate

  std::vector<Summarized> summarized;
  std::vector<std::size_t> gathered_summaries;
  std::vector<std::size_t> owned_summaries;  ///< those whose parent it is
  std::vector<char> gathers_summary;

  std::vector<Numbering> numberings;
  std::optional<std::size_t> counter;  ///< set if its rows are numbered within something
  std::vector<const Assertion*> assertions;
  std::vector<std::size_t> joins;  ///< the `RowPrograms::table_joins` that find its rows

  Needs table_needs = Needs::nothing;  ///< of its own table's work
  bool has_work = false;               ///< of its own, in `GroupWork::scopes`
  std::vector<FieldId> fields;         ///< all that it has

  /// False if nothing else depends on what becomes of one of its rows.
  [[nodiscard]] bool counts() const {
    return !fed.empty() || !summarized.empty() || counter || !joins.empty() || passes_on;
  }
  bool passes_on = false;  ///< what it gathers is wanted further out
};

/// A mapping's `GroupWork` for one run. Immutable; threads share it.
struct GroupPlan {
  /// `wanted` says by scope whose results the run needs, and each occurrence of `the_document` is one document.
  GroupPlan(const Mapping& the_mapping, Direction the_direction, const RowPrograms& the_programs,
            const std::vector<bool>& wanted, ScopeId the_document, const RunOptions& options);
  GroupPlan(const GroupPlan&) = delete;
  GroupPlan& operator=(const GroupPlan&) = delete;

  /// True if no row depends on any other.
  [[nodiscard]] bool empty() const { return !scopes.front().is_involved; }
  /// What is read of each occurrence of a scope and of those around it, its table's work aside.
  [[nodiscard]] std::vector<FieldId> fields_read_in(const ScopePlan& scope) const;
  /// Where a value stands as it was read, since build's `compute` overwrites the column that it replaces.
  [[nodiscard]] FieldId input_slot(FieldId field) const { return mapping.fields.size() + field; }

  const Mapping& mapping;
  const Direction direction;
  const RowPrograms& programs;
  const ScopeId document;

  std::vector<TypedAggregate> aggregates;
  std::vector<SummaryPlan> summaries;
  std::vector<ScopePlan> scopes;
  std::size_t counters = 0;
  bool has_table_joins = false;
};

}  // namespace xmlmap
