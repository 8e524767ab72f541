#include "io/database/matching/matcher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/database/matching/versions.hpp"

namespace xmlmap {
namespace {

template <class Test>
std::vector<std::size_t> columns_where(const LoadTarget& target, Test test) {
  std::vector<std::size_t> columns;
  for (std::size_t index = 0; index < target.columns.size(); ++index) {
    if (!target.columns[index].name.empty() && test(index)) columns.push_back(index);
  }
  return columns;
}

/// One row for each parent, or the join would pair every old child with every new one. DISTINCT goes by the collation,
/// so text is also told apart by its bytes.
std::string distinct_parents(const SqlDialect& dialect, const LoadTarget& target) {
  std::vector<std::string> terms;
  for (const std::size_t column : target.layout.parent_key) {
    const std::string name = dialect.quote(target.columns[column].name);
    terms.push_back(name);
    if (!target.columns[column].stored.type.is_verbatim()) continue;
    terms.push_back(fmt::format("{} AS xmlmap_bytes_{}", fmt::format(fmt::runtime(dialect.as_bytes), name), column));
  }
  return fmt::format("(SELECT DISTINCT {} FROM {})", fmt::join(terms, ", "), target.table);
}

}  // namespace

std::optional<std::size_t> version_column(const TableLayout& layout, const std::string& name) {
  const auto found = std::ranges::find(layout.columns, name, &ColumnLayout::name);
  const std::size_t column = found - layout.columns.begin();
  const bool is_value =
      found != layout.columns.end() && !found->generated && std::ranges::count(layout.primary_key, column) == 0;
  return is_value && layout.has_natural_key() ? std::optional(column) : std::nullopt;
}

std::vector<std::size_t> value_columns(const LoadTarget& target, std::span<const std::size_t> key) {
  return columns_where(target, [&](std::size_t index) {
    return !target.layout.columns[index].generated && std::ranges::count(key, index) == 0;
  });
}

std::vector<std::size_t> computed_columns(const LoadTarget& target) {
  return columns_where(target, [&](std::size_t index) { return target.columns[index].declared.is_computed; });
}

std::vector<std::size_t> identifying_columns(const LoadTarget& target) {
  const TableLayout& layout = target.layout;
  if (!layout.primary_key.empty()) return layout.primary_key;
  if (layout.row_number && !target.columns[*layout.row_number].name.empty() && !target.rows.repeats_row_numbers()) {
    return {*layout.row_number};
  }
  return columns_where(target, [&](std::size_t index) { return !target.columns[index].declared.is_computed; });
}

bool reject_lookalike_keys(const Connection& connection, Incoming& incoming, const LoadTarget& target,
                           const StagingTable& staging) {
  std::vector<std::size_t> respelt = staging.key();
  std::erase_if(respelt, [&](std::size_t column) { return target.columns[column].written.empty(); });
  bool found = false;
  staging.for_each_difference(respelt, [&](const StagingTable::Difference& difference) {
    found = true;
    incoming.reject(
        {.table = target.index,
         .row = difference.row,
         .key = staging.key(),
         .cause = fmt::format("is not {}, which is in {}, but a column of type {} cannot tell them apart",
                              difference.stored, connection.name(), target.columns[difference.column].declared.type),
         .hint = fmt::format("make {} text in the mapping, and load all of the data again with --replace",
                             target.layout.columns[difference.column].name)});
  });
  return found;
}

const MatchedTable* Matcher::find(const LoadTarget* target) const {
  const auto found = tables_.find(target);
  return found == tables_.end() ? nullptr : &found->second;
}

OnConflict Matcher::policy_for(const LoadTarget& target) const {
  if (destination_.newer.empty()) return destination_.on_conflict;
  for (const LoadTarget* outer = &target; outer != nullptr; outer = outer->parent) {
    if (version_column(outer->layout, destination_.newer)) return OnConflict::update;
  }
  return OnConflict::keep;
}

Match Matcher::match_for(const LoadTarget& target) const {
  const bool is_keyed = target.may_have_rows && target.layout.has_natural_key();
  if (policy_for(target) == OnConflict::update) {
    // Below a table that is updated, the old rows are deleted.
    for (const LoadTarget* outer = target.parent; outer != nullptr; outer = outer->parent) {
      const MatchedTable* const staged = find(outer);
      if (staged != nullptr && staged->match != Match::never && policy_for(*outer) == OnConflict::update) {
        return Match::never;
      }
    }
    return is_keyed ? Match::by_key : Match::never;
  }
  const MatchedTable* const parent = find(target.parent);
  if (parent == nullptr || parent->match == Match::never) {
    // Below a parent that exists but was not matched, all of whose rows are new, these rows are new too.
    const bool has_new_parents = target.parent != nullptr && target.parent->may_have_rows;
    return is_keyed && !has_new_parents ? Match::by_key : Match::never;
  }
  if (parent->matched == 0) return Match::never;
  if (is_keyed) return Match::by_key;
  if (parent->match == Match::by_key) return target.may_have_rows ? Match::by_parent : Match::never;
  return policy_for(target) == OnConflict::keep ? Match::with_parent : Match::never;
}

void Matcher::match(const LoadTarget& target) {
  if (target.rows.count(target.stretch, RowFate::kept) == 0) return;
  const Match match = match_for(target);
  if (match == Match::never && computed_columns(target).empty()) return;
  const bool goes_by_parent = match == Match::by_parent || match == Match::with_parent;
  StagingTable table(connection_, target,
                     fmt::format("xmlmap_{}_{}", goes_by_parent ? "children" : "incoming", target.index),
                     goes_by_parent ? target.layout.parent_key : identifying_columns(target), destination_.cancel);
  MatchedTable& staged =
      tables_.emplace(&target, MatchedTable{.match = match, .table = std::move(table)}).first->second;
  const OnConflict policy = policy_for(target);
  const bool adds_all = match == Match::never || (policy == OnConflict::refuse && match == Match::by_parent);
  staged.matched = adds_all ? 0 : mark_matches(target, staged);
  const bool has_keys = match == Match::by_key && staged.matched > 0;
  if (has_keys && reject_lookalike_keys(connection_, incoming_, target, staged.table)) return;
  if (policy == OnConflict::refuse) reject_conflicts(target, staged);
  if (const auto column = version_column(target.layout, destination_.newer); column && has_keys) {
    leave_out_old_versions(target, staged.table, *column);
  }
}

std::uint64_t Matcher::mark_matches(const LoadTarget& target, const MatchedTable& staged) {
  const StagingTable& staging = staged.table;
  if (staged.match == Match::by_key) return staging.mark_matches();
  const JoinSide side{"s", target, staging.key()};
  if (staged.match == Match::by_parent && target.is_indexed_by(staging.key()) && can_use_index(dialect_, side, side)) {
    return connection_.execute(
        fmt::format("UPDATE {} AS s SET xmlmap_found = 1 WHERE EXISTS (SELECT 1 FROM {} AS t WHERE {})", staging.name(),
                    target.table, staging.matches()));
  }
  JoinedUpdate update{.table = staging.name(), .alias = "s", .assignments = {{"xmlmap_found", "1"}}};
  if (staged.match == Match::by_parent) {
    update.from = distinct_parents(dialect_, target) + " AS t";
    update.condition = staging.matches();
  } else {
    const LoadTarget& parent = *target.parent;
    update.from = find(&parent)->table.name() + " AS t";
    update.condition = same_key(dialect_, side, {"t", parent, parent.layout.primary_key}) + " AND t.xmlmap_found = 1";
  }
  return connection_.execute(update.statement(dialect_));
}

void Matcher::reject_conflicts(const LoadTarget& target, const MatchedTable& staged) {
  const std::vector<std::size_t>& key = staged.table.key();
  Incoming::Conflict conflict{
      .table = target.index,
      .key = key,
      .hint = "--on-conflict keep leaves the old row and its children, and update replaces them"};
  if (staged.match == Match::by_key && staged.matched > 0) {
    staged.table.for_each_difference(value_columns(target, key), [&](const StagingTable::Difference& difference) {
      conflict.row = difference.row;
      conflict.cause = fmt::format("is in {} already, with another {}: {}", connection_.name(),
                                   target.layout.columns[difference.column].name, difference.stored);
      incoming_.reject(conflict);
    });
  }
  if (staged.match != Match::by_parent) return;
  // A row without a key is always added, unless its parent has the very same one: then the input was loaded before.
  conflict.cause = fmt::format("has this very row in {} already; was this input loaded before?", connection_.name());
  conflict.parent = target.parent->index;
  staged.table.for_each_repeated_first_row(value_columns(target, key), [&](std::uint64_t row) {
    conflict.row = row;
    incoming_.reject(conflict);
  });
}

void Matcher::leave_out_old_versions(const LoadTarget& target, const StagingTable& staging, std::size_t column) {
  VersionComparer comparer(target.layout.columns[column].type);
  staging.for_each_match(column, [&](std::uint64_t row, Cell incoming, Cell stored) {
    const std::partial_ordering order = comparer.compare(incoming, stored);
    if (std::is_lteq(order)) return incoming_.leave_out(target.index, row, RowFate::outdated);
    if (std::is_gt(order)) return;
    incoming_.reject({.table = target.index,
                      .row = row,
                      .key = staging.key(),
                      .cause = fmt::format("is in {} already with {} = {}, and it is not clear whether {} is later",
                                           connection_.name(), destination_.newer, in_quotes(stored.text()),
                                           incoming.is_null() ? "null" : in_quotes(incoming.text())),
                      .hint = "make it a number, a date or a datetime with $format, $default or `compute`"});
  });
}

}  // namespace xmlmap
