#include "io/database/loading/loader.hpp"

#include <fmt/core.h>

#include <algorithm>

// In the statements here, s is a temporary table and t the table that is loaded.

namespace xmlmap {
namespace {

std::vector<std::string> writable_names(const LoadTarget& target) {
  std::vector<std::string> names = target.stored_names();
  for (const std::size_t column : computed_columns(target)) std::erase(names, target.columns[column].name);
  return names;
}

}  // namespace

Loader::Loader(Connection& connection, LoadPlan& plan, Incoming& incoming, const Destination& destination)
    : connection_(connection),
      dialect_(connection.dialect()),
      plan_(plan),
      incoming_(incoming),
      destination_(destination),
      order_(plan.parents_first()),
      changes_(plan.targets.size()),
      findings_(plan.targets.size()),
      matcher_(connection, incoming, destination),
      deleter_(connection, order_, changes_) {}

void Loader::load(Stretch inputs) {
  for (LoadTarget& target : plan_.targets) target.stretch = target.rows.rows_of(inputs);
  std::vector<bool> has_deleted(plan_.targets.size());
  while (!match_all(inputs, has_deleted)) {
  }
  for (const LoadTarget* target : order_) write(*target);
  for (LoadTarget* target : order_) target->may_have_rows = true;
}

/// False if rows were left out, which may be in tables that were matched before. A table's rows are deleted only once
/// those around them are matched, since a row that deletes goes with the one around it.
bool Loader::match_all(Stretch inputs, std::vector<bool>& has_deleted) {
  matcher_.clear();
  for (const LoadTarget* target : order_) {
    for (const LoadTarget& keys : plan_.targets) {
      const bool is_due =
          keys.rules.deletes && plan_.targets[keys.rules.deletes->table].rules.loop == target->rules.loop;
      if (!is_due || has_deleted[keys.index]) continue;
      delete_by(keys, inputs);
      has_deleted[keys.index] = true;
    }
    matcher_.match(*target);
    if (incoming_.spread(inputs)) return false;
  }
  return true;
}

void Loader::delete_by(const LoadTarget& keys, Stretch inputs) {
  const LoadTarget& target = plan_.targets[keys.rules.deletes->table];
  while (target.may_have_rows && keys.rows.count(keys.stretch, RowFate::kept) > 0) {
    const StagingTable staging(connection_, keys, fmt::format("xmlmap_deleting_{}", keys.index),
                               keys.rules.deletes->key, destination_.cancel);
    if (staging.mark_matches() == 0) break;
    if (reject_lookalike_keys(connection_, incoming_, keys, staging) && incoming_.spread(inputs)) continue;
    const std::uint64_t before = changes_[target.index].deleted;
    deleter_.delete_rows(target, keys, staging);
    findings_[target.index].deleted += changes_[target.index].deleted - before;
    break;
  }
  findings_[keys.index].deleted += keys.rows.count(keys.stretch, RowFate::kept);
}

void Loader::write(const LoadTarget& target) {
  const MatchedTable* const staged = matcher_.find(&target);
  const std::uint64_t kept = target.rows.count(target.stretch, RowFate::kept);
  const std::uint64_t outdated = target.rows.count(target.stretch, RowFate::outdated);
  const std::uint64_t deleted = target.rows.count(target.stretch, RowFate::deleted);
  RowChanges& changes = changes_[target.index];
  changes.inserted += kept + deleted - (staged != nullptr ? staged->matched : 0);
  changes.unchanged += outdated;
  changes.deleted += deleted;
  findings_[target.index].outdated += outdated;
  findings_[target.index].deleted += deleted;
  if (kept == 0) return;
  if (staged == nullptr) {
    TargetFeed feed(target, destination_.cancel);
    return connection_.insert({.table = target.table,
                               .columns = target.stored_columns(),
                               .into = target.may_have_rows ? Insertion::Into::old_table : Insertion::Into::new_table},
                              [&] { return feed.next(); });
  }
  if (staged->matched > 0) {
    matcher_.policy_for(target) == OnConflict::update ? update_matches(target, *staged)
                                                      : note_kept_rows(target, *staged);
  }
  if (staged->matched < kept) {
    connection_.execute(fmt::format(
        "{0} INTO {1} ({2}) {3} SELECT {2} FROM {4} WHERE xmlmap_found = 0 ORDER BY xmlmap_row", dialect_.insert,
        target.table, quoted_names(dialect_, writable_names(target)), dialect_.insert_option, staged->table.name()));
  }
  check_computed_columns(target, *staged);
}

void Loader::note_kept_rows(const LoadTarget& target, const MatchedTable& staged) {
  Findings& findings = findings_[target.index];
  findings.kept += staged.matched;
  changes_[target.index].unchanged += staged.matched;
  if (matcher_.policy_for(target) != OnConflict::keep || staged.match == Match::with_parent) return;
  const bool is_keyed = staged.match == Match::by_key;
  const std::vector<std::size_t> columns = value_columns(target, staged.table.key());
  const auto [count, first] = is_keyed ? staged.table.compare_rows(columns) : staged.table.compare_children(columns);
  if (count > 0 && findings.differing == 0) {
    findings.first_difference = target.rows.place_of(first.row).text();
    if (is_keyed) {
      findings.first_difference +=
          fmt::format(", where the table keeps {} = {}", target.layout.columns[first.column].name, first.stored);
    }
  }
  findings.differing += count;
}

void Loader::update_matches(const LoadTarget& target, const MatchedTable& staged) {
  const TableLayout& layout = target.layout;
  findings_[target.index].updated += staged.matched;
  findings_[target.index].replaced = deleter_.delete_children(target, staged.table);

  JoinedUpdate update{.table = target.table, .alias = "t", .from = staged.table.name() + " AS s"};
  std::vector<std::string> names;
  for (std::size_t index = 0; index < layout.columns.size(); ++index) {
    const TargetColumn& column = target.columns[index];
    if (index == layout.row_number || std::ranges::count(layout.primary_key, index) > 0) continue;
    // PostgreSQL refuses to set an identity column even to the value that it has.
    if (column.declared.is_computed ||
        (column.declared.is_identity && staged.table.compare_rows({&index, 1}).count == 0)) {
      continue;
    }
    for (const std::string& name : {column.name, column.written}) {
      if (!name.empty()) update.assignments.emplace_back(names.emplace_back(name), "s." + dialect_.quote(name));
    }
  }
  update.condition =
      fmt::format("{} AND s.xmlmap_found = 1 AND {}", staged.table.matches(), bytes_differ(dialect_, names));
  // A table of the user's may have a key twice.
  const std::uint64_t updated =
      names.empty() ? 0 : std::min(connection_.execute(update.statement(dialect_)), staged.matched);
  changes_[target.index].updated += updated;
  changes_[target.index].unchanged += staged.matched - updated;
}

/// A column that the database computes cannot be written, so its result must be the input's value.
void Loader::check_computed_columns(const LoadTarget& target, const MatchedTable& staged) const {
  const std::vector<std::size_t> computed = computed_columns(target);
  if (computed.empty()) return;
  std::optional<StagingTable> by_identity;
  if (staged.match == Match::by_parent || staged.match == Match::with_parent) {
    by_identity.emplace(connection_, target, staged.table.name() + "_added", identifying_columns(target),
                        destination_.cancel);
  }
  // Rows that `keep` left as they were may differ.
  const bool skips_found = matcher_.policy_for(target) == OnConflict::keep && !by_identity;
  const auto [count, first] = (by_identity ? *by_identity : staged.table).compare_rows(computed, skips_found);
  if (count == 0) return;
  throw Error(ErrorCode::data, target.rows.place_of(first.row),
              fmt::format("{}.{}: the database computes this column, and gets {}, which is not the input's value",
                          target.layout.name, target.layout.columns[first.column].name, first.stored),
              "leave it out of the table's `columns` to keep the database's value");
}

std::vector<std::string> Loader::notes() {
  std::vector<std::string> notes;
  for (const LoadTarget* target : order_) add_notes(*target, notes);
  return notes;
}

void Loader::add_notes(const LoadTarget& target, std::vector<std::string>& notes) {
  const Findings& findings = findings_[target.index];
  const std::string& table = target.layout.name;
  const bool is_keyed = target.layout.has_natural_key();
  if (findings.kept > 0) {
    std::string& note = notes.emplace_back(fmt::format(
        "{}: {} of the rows were {}", table, findings.kept,
        is_keyed ? "there already, and left as they were" : "left out, because their parent keeps its own"));
    if (findings.differing > 0) {
      note += fmt::format("; the input's {} {}, first at {}", is_keyed ? "values differ in" : "rows differ for",
                          counted(findings.differing, is_keyed ? "row" : "parent"), findings.first_difference);
    }
  }
  if (findings.updated > 0) {
    std::string& note = notes.emplace_back(fmt::format("{}: {} of the rows were updated", table, findings.updated));
    if (!findings.replaced.empty()) note += fmt::format(", and their rows in {} replaced", some_of(findings.replaced));
    std::vector<std::string> untouched;
    for (const ForeignKey& key : deleter_.outside_keys_to(target)) untouched.push_back(key.table);
    if (!untouched.empty()) note += fmt::format("; their rows in {} stay as they were", some_of(untouched));
    const std::uint64_t same = findings.updated - changes_[target.index].updated;
    if (same > 0) note += fmt::format("; {} had these values already", same);
  }
  if (findings.outdated > 0 && version_column(target.layout, destination_.newer)) {
    notes.push_back(fmt::format("{}: {} of the rows were left out, because their {} is no later than the table's",
                                table, findings.outdated, destination_.newer));
  }
  std::uint64_t keys = 0;
  for (const LoadTarget& other : plan_.targets) {
    if (other.rules.deletes && other.rules.deletes->table == target.index) keys += findings_[other.index].deleted;
  }
  if (keys == 0) return;
  std::string& note = notes.emplace_back(fmt::format("{}: {} deleted", table, counted(findings.deleted, "row")));
  if (keys > findings.deleted)
    note += fmt::format("; {} of the keys to delete were not there", keys - findings.deleted);
}

}  // namespace xmlmap
