#include "io/database/loading/loader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

// In the statements here, s is a temporary table and t the table that is loaded.

namespace xmlmap {
namespace {

bool is_natural(const TableLayout& layout, std::span<const std::size_t> key) {
  return !key.empty() && std::ranges::none_of(key, [&](std::size_t part) { return layout.columns[part].generated; });
}

template <class Test>
std::vector<std::size_t> columns_where(const LoadTarget& target, Test test) {
  std::vector<std::size_t> columns;
  for (std::size_t index = 0; index < target.columns.size(); ++index) {
    if (!target.columns[index].name.empty() && test(index)) columns.push_back(index);
  }
  return columns;
}

/// The columns in which two rows with the same `key` may differ. Generated numbers do not count.
std::vector<std::size_t> value_columns(const LoadTarget& target, std::span<const std::size_t> key) {
  return columns_where(target, [&](std::size_t index) {
    return !target.layout.columns[index].generated && std::ranges::count(key, index) == 0;
  });
}

std::vector<std::size_t> computed_columns(const LoadTarget& target) {
  return columns_where(target, [&](std::size_t index) { return target.columns[index].declared.is_computed; });
}

/// The columns by which a row that was just added is found again.
std::vector<std::size_t> identifying_columns(const LoadTarget& target) {
  const TableLayout& layout = target.layout;
  if (!layout.primary_key.empty()) return layout.primary_key;
  if (layout.row_number && !target.columns[*layout.row_number].name.empty() && !target.rows.repeats_row_numbers()) {
    return {*layout.row_number};
  }
  return columns_where(target, [&](std::size_t index) { return !target.columns[index].declared.is_computed; });
}

std::vector<std::string> writable_names(const LoadTarget& target) {
  std::vector<std::string> names = target.stored_names();
  for (const std::size_t column : computed_columns(target)) std::erase(names, target.columns[column].name);
  return names;
}

}  // namespace

Loader::Loader(Connection& connection, std::span<LoadTarget* const> targets, const Destination& destination)
    : connection_(connection), dialect_(connection.dialect()), targets_(targets), destination_(destination) {}

Loader::Match Loader::match_for(const LoadTarget& target) const {
  const bool is_keyed = !target.is_new && is_natural(target.layout, target.layout.primary_key);
  if (destination_.on_conflict == OnConflict::update) {
    // Below a table that is matched, the old rows are deleted.
    for (const LoadTarget* outer = target.parent; outer != nullptr; outer = outer->parent) {
      if (stagings_.contains(outer) && stagings_.at(outer).match != Match::never) return Match::never;
    }
    return is_keyed ? Match::by_key : Match::never;
  }
  const auto parent = stagings_.find(target.parent);
  if (parent == stagings_.end() || parent->second.match == Match::never) {
    // Below a parent that exists but was not matched, all of whose rows are new, these rows are new too.
    const bool has_new_parents = target.parent != nullptr && !target.parent->is_new;
    return is_keyed && !has_new_parents ? Match::by_key : Match::never;
  }
  if (parent->second.matched == 0) return Match::never;
  if (is_keyed) return Match::by_key;
  if (parent->second.match == Match::by_key) return target.is_new ? Match::never : Match::by_parent;
  return destination_.on_conflict == OnConflict::keep ? Match::with_parent : Match::never;
}

void Loader::load(const LoadTarget& target) {
  const Match match = match_for(target);
  if (match == Match::never && computed_columns(target).empty()) {
    TargetFeed feed(target, destination_.cancel);
    return connection_.insert({.table = target.table,
                               .columns = target.stored_columns(),
                               .into = target.is_new ? Insertion::Into::new_table : Insertion::Into::old_table},
                              [&] { return feed.next(); });
  }
  const bool goes_by_parent = match == Match::by_parent || match == Match::with_parent;
  StagingTable table(connection_, target, fmt::format("xmlmap_incoming_{}", stagings_.size()),
                     goes_by_parent ? target.layout.parent_key : identifying_columns(target), destination_.cancel);
  Staging& staging = stagings_.emplace(&target, Staging{.match = match, .table = std::move(table)}).first->second;
  const OnConflict on_conflict = destination_.on_conflict;
  const bool adds_all = match == Match::never || (on_conflict == OnConflict::refuse && match == Match::by_parent);
  staging.matched = adds_all ? 0 : mark_matches(target, staging);
  if (match == Match::by_key && staging.matched > 0) refuse_lookalike_keys(target, staging.table);
  if (on_conflict == OnConflict::refuse) refuse_conflicts(target, staging);
  if (on_conflict != OnConflict::update && staging.matched > 0) note_kept_rows(target, staging);
  if (on_conflict == OnConflict::update && staging.matched > 0) update_matches(target, staging);
  connection_.execute(fmt::format(
      "{0} INTO {1} ({2}) {3} SELECT {2} FROM {4} WHERE xmlmap_found = 0 ORDER BY xmlmap_row", dialect_.insert,
      target.table, quoted_names(dialect_, writable_names(target)), dialect_.insert_option, staging.table.name()));
  check_computed_columns(target, staging.table);
}

std::uint64_t Loader::mark_matches(const LoadTarget& target, const Staging& staging) {
  const std::vector<std::size_t>& key = staging.table.key();
  std::string other = target.table + " AS t";
  std::string condition = staging.table.matches();
  if (staging.match == Match::by_parent) {
    // One row for each parent, or the join would pair every old child with every new one. DISTINCT goes by the
    // collation, so text is also told apart by its bytes.
    std::vector<std::string> terms;
    for (const std::size_t column : key) {
      const std::string name = dialect_.quote(target.columns[column].name);
      terms.push_back(name);
      if (!target.columns[column].stored.type.is_verbatim()) continue;
      terms.push_back(fmt::format("{} AS xmlmap_bytes_{}", fmt::format(fmt::runtime(dialect_.as_bytes), name), column));
    }
    other = fmt::format("(SELECT DISTINCT {} FROM {}) AS t", fmt::join(terms, ", "), target.table);
  } else if (staging.match == Match::with_parent) {
    const LoadTarget& parent = *target.parent;
    other = stagings_.at(&parent).table.name() + " AS t";
    condition =
        same_key(dialect_, {"s", target, key}, {"t", parent, parent.layout.primary_key}) + " AND t.xmlmap_found = 1";
  }
  return connection_.execute(fmt::format(fmt::runtime(dialect_.update_from), staging.table.name(), "s", other,
                                         condition, assignment("s", "xmlmap_found", "1")));
}

/// Two keys that differ only in what NAME$written keeps are two rows, and the table's key has room for one.
void Loader::refuse_lookalike_keys(const LoadTarget& target, const StagingTable& staging) const {
  std::vector<std::size_t> respelt = staging.key();
  std::erase_if(respelt, [&](std::size_t column) { return target.columns[column].written.empty(); });
  const auto [count, first] = staging.compare_rows(respelt);
  if (count == 0) return;
  throw target.rows.error_at(first.row, staging.key(),
                             fmt::format("is not {}, which is in {}, but a column of type {} cannot tell them apart",
                                         first.stored, connection_.name(), target.columns[first.column].declared.type),
                             fmt::format("make {} text in the mapping, and load all of the data again with --replace",
                                         target.layout.columns[first.column].name));
}

void Loader::refuse_conflicts(const LoadTarget& target, const Staging& staging) const {
  const std::vector<std::size_t>& key = staging.table.key();
  const char* const hint = "--on-conflict keep leaves the old row and its children, and update replaces them";
  if (staging.match == Match::by_key && staging.matched > 0) {
    const auto [count, first] = staging.table.compare_rows(value_columns(target, key));
    if (count == 0) return;
    throw target.rows.error_at(first.row, key,
                               fmt::format("is in {} already, with another {}: {}", connection_.name(),
                                           target.layout.columns[first.column].name, first.stored),
                               hint);
  }
  if (staging.match != Match::by_parent) return;
  // A row without a key is always added, unless its parent has the very same one: then the input was loaded before.
  if (const std::optional<std::uint64_t> row = staging.table.repeated_first_row(value_columns(target, key))) {
    throw target.rows.error_at(
        *row, key, fmt::format("has this very row in {} already; was this input loaded before?", connection_.name()),
        hint);
  }
}

void Loader::note_kept_rows(const LoadTarget& target, const Staging& staging) {
  const bool is_keyed = staging.match == Match::by_key;
  std::string note =
      fmt::format("{}: {} of the rows were {}", target.layout.name, staging.matched,
                  is_keyed ? "there already, and left as they were" : "left out, because their parent keeps its own");
  if (destination_.on_conflict == OnConflict::keep && staging.match != Match::with_parent) {
    const std::vector<std::size_t> columns = value_columns(target, staging.table.key());
    const auto [count, first] =
        is_keyed ? staging.table.compare_rows(columns) : staging.table.compare_children(columns);
    if (count > 0) {
      const std::string place = target.rows.place_of(first.row).text();
      note += is_keyed
                  ? fmt::format("; the input's values differ in {}, first at {}, where the table keeps {} = {}",
                                counted(count, "row"), place, target.layout.columns[first.column].name, first.stored)
                  : fmt::format("; the input's rows differ for {}, first at {}", counted(count, "parent"), place);
    }
  }
  notes_.push_back(std::move(note));
}

void Loader::update_matches(const LoadTarget& target, const Staging& staging) {
  const TableLayout& layout = target.layout;
  std::vector<std::string> replaced;
  delete_children(target, target, layout.primary_key, replaced);
  std::string note = fmt::format("{}: {} of the rows were updated", layout.name, staging.matched);
  if (!replaced.empty()) note += fmt::format(", and their rows in {} replaced", some_of(replaced));
  std::vector<std::string> untouched;
  for (const ForeignKey& key : outside_keys_to(target)) untouched.push_back(key.table);
  if (!untouched.empty()) note += fmt::format("; their rows in {} stay as they were", some_of(untouched));
  notes_.push_back(std::move(note));

  std::vector<std::string> assignments;
  for (std::size_t index = 0; index < layout.columns.size(); ++index) {
    const TargetColumn& column = target.columns[index];
    if (index == layout.row_number || std::ranges::count(layout.primary_key, index) > 0) continue;
    // PostgreSQL refuses to set an identity column even to the value that it has.
    if (column.declared.is_computed ||
        (column.declared.is_identity && staging.table.compare_rows({&index, 1}).count == 0)) {
      continue;
    }
    for (const std::string& name : {column.name, column.written}) {
      if (!name.empty()) assignments.push_back(assignment("t", name, "s." + dialect_.quote(name)));
    }
  }
  if (assignments.empty()) return;
  connection_.execute(fmt::format(fmt::runtime(dialect_.update_from), target.table, "t", staging.table.name() + " AS s",
                                  staging.table.matches(), fmt::join(assignments, ", ")));
}

/// `key` are the columns of `parent` that hold the key of `top`. Adds the names of the tables to `emptied`.
void Loader::delete_children(const LoadTarget& top, const LoadTarget& parent, const std::vector<std::size_t>& key,
                             std::vector<std::string>& emptied) {
  const std::vector<std::size_t>& parent_key = parent.layout.primary_key;
  for (const LoadTarget* candidate : targets_) {
    const LoadTarget& child = *candidate;
    if (child.parent != &parent) continue;
    std::vector<std::size_t> carried;
    carried.reserve(key.size());
    for (const std::size_t column : key) {
      carried.push_back(child.layout.parent_key[std::ranges::find(parent_key, column) - parent_key.begin()]);
    }
    if (!child.is_new) emptied.push_back(child.layout.name);
    delete_children(top, child, carried, emptied);
    if (child.is_new) continue;
    const std::string is_deleted =
        fmt::format("EXISTS (SELECT 1 FROM {} AS s WHERE {} AND s.xmlmap_found = 1)", stagings_.at(&top).table.name(),
                    same_key(dialect_, {"s", top, top.layout.primary_key}, {child.table, child, carried}));
    refuse_stranded_rows(child, is_deleted);
    // MySQL checks each row as it goes, so a recursive table must lose its inner rows first.
    const auto number =
        dialect_.product == Product::mysql && child.layout.enclosing_row ? child.layout.row_number : std::nullopt;
    connection_.execute(
        fmt::format("DELETE FROM {} WHERE {}{}", child.table, is_deleted,
                    number ? fmt::format(" ORDER BY {} DESC", dialect_.quote(child.columns[*number].name)) : ""));
  }
}

/// SQLite would leave such rows without their parent, and ON DELETE CASCADE would delete them with nothing in their
/// place.
void Loader::refuse_stranded_rows(const LoadTarget& child, const std::string& is_deleted) {
  for (const ForeignKey& key : outside_keys_to(child)) {
    std::vector<std::string> links;
    links.reserve(key.columns.size());
    for (const auto& [own, parents] : key.columns) {
      links.push_back(
          fmt::format("xmlmap_other.{} = {}.{}", dialect_.quote(own), child.table, dialect_.quote(parents)));
    }
    if (connection_
            .fetch(fmt::format("SELECT 1 FROM {} JOIN {} AS xmlmap_other ON {} WHERE {} LIMIT 1", child.table,
                               key.quoted_table, fmt::join(links, " AND "), is_deleted))
            .empty()) {
      continue;
    }
    throw Error(ErrorCode::data, {connection_.name()},
                fmt::format("cannot replace rows of {}, because the table {} refers to them", child.name, key.table),
                fmt::format("load that table too, or leave {} out with --table", child.layout.name));
  }
}

/// A column that the database computes cannot be written, so its result must be the input's value.
void Loader::check_computed_columns(const LoadTarget& target, const StagingTable& staging) const {
  const std::vector<std::size_t> computed = computed_columns(target);
  const Match match = stagings_.at(&target).match;
  if (computed.empty()) return;
  std::optional<StagingTable> by_identity;
  if (match == Match::by_parent || match == Match::with_parent) {
    by_identity.emplace(connection_, target, staging.name() + "_added", identifying_columns(target),
                        destination_.cancel);
  }
  // Rows that `keep` left as they were may differ.
  const bool skips_found = destination_.on_conflict == OnConflict::keep && !by_identity;
  const auto [count, first] = (by_identity ? *by_identity : staging).compare_rows(computed, skips_found);
  if (count == 0) return;
  throw Error(ErrorCode::data, target.rows.place_of(first.row),
              fmt::format("{}.{}: the database computes this column, and gets {}, which is not the input's value",
                          target.layout.name, target.layout.columns[first.column].name, first.stored),
              "leave it out of the table's `columns` to keep the database's value");
}

std::vector<ForeignKey> Loader::outside_keys_to(const LoadTarget& target) {
  if (!foreign_keys_) foreign_keys_ = foreign_keys(connection_);
  std::vector<ForeignKey> keys;
  for (const ForeignKey& key : *foreign_keys_) {
    const bool is_loaded =
        key.table.starts_with("xmlmap_") ||
        std::ranges::any_of(targets_, [&](const LoadTarget* other) { return other->name == key.table; });
    if (key.parent == target.name && !is_loaded) keys.push_back(key);
  }
  return keys;
}

std::string Loader::assignment(std::string_view alias, const std::string& column, const std::string& value) const {
  // MySQL needs the table's alias here, and the others forbid it.
  return quoted_names(dialect_, {&column, 1}, dialect_.product == Product::mysql ? alias : "") + " = " + value;
}

}  // namespace xmlmap
