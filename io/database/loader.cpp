#include "io/database/loader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/database/catalog.hpp"
#include "model/value/convert.hpp"

// In the statements here, s is a temporary table and t the table that is loaded. A temporary table has three more
// columns: xmlmap_row counts its rows, xmlmap_first marks the first of a parent, and xmlmap_found those that matched.

namespace xmlmap {
namespace {

bool is_natural(const TableLayout& layout, std::span<const std::size_t> key) {
  return !key.empty() && std::ranges::none_of(key, [&](std::size_t part) { return layout.columns[part].generated; });
}

std::span<const std::size_t> fullest_key(const TableLayout& layout) {
  return layout.primary_key.empty() ? layout.parent_key : layout.primary_key;
}

}  // namespace

Loader::Loader(Connection& connection, std::span<LoadTarget* const> targets, const Destination& destination)
    : connection_(connection), dialect_(connection.dialect()), targets_(targets), destination_(destination) {
  for (const LoadTarget* target : targets) {
    if (const std::optional<Match> match = match_for(*target)) {
      const std::string table = fmt::format("xmlmap_incoming_{}", stagings_.size());
      create_staging(*target, stagings_[target] = {*match, table});
    }
  }
}

std::optional<Loader::Match> Loader::match_for(const LoadTarget& target) const {
  const bool is_keyed = !target.is_new && is_natural(target.layout, target.layout.primary_key);
  if (destination_.on_conflict == OnConflict::update) {
    // Below a table that is matched, the old rows are deleted.
    for (const LoadTarget* outer = target.parent; outer != nullptr; outer = outer->parent) {
      if (stagings_.contains(outer)) return std::nullopt;
    }
    return is_keyed ? std::optional(Match::by_key) : std::nullopt;
  }
  if (is_keyed) return Match::by_key;
  const auto parent = stagings_.find(target.parent);
  if (parent == stagings_.end()) return std::nullopt;
  if (parent->second.match == Match::by_key) return target.is_new ? std::nullopt : std::optional(Match::by_parent);
  return destination_.on_conflict == OnConflict::keep ? std::optional(Match::with_parent) : std::nullopt;
}

void Loader::create_staging(const LoadTarget& target, const Staging& staging) {
  connection_.execute(fmt::format(
      "CREATE TEMPORARY TABLE {} AS SELECT {}, {} AS xmlmap_row, 0 AS xmlmap_first, 0 AS xmlmap_found FROM {} LIMIT 0",
      staging.table, quoted_names(dialect_, target.stored_names()), INT64_MAX, target.table));
  // PostgreSQL joins by hashing, and the others need an index.
  if (dialect_.product == Product::postgresql) return;
  std::vector<std::string> parts;
  for (const std::size_t column : fullest_key(target.layout)) parts.push_back(value({"", target}, column));
  connection_.execute(fmt::format("CREATE INDEX {0}_key ON {0} ({1})", staging.table, fmt::join(parts, ", ")));
}

void Loader::fill_staging(const LoadTarget& target, const Staging& staging) {
  Insertion insertion{staging.table, target.stored};
  for (const char* name : {"xmlmap_row", "xmlmap_first", "xmlmap_found"}) {
    insertion.columns.push_back({name, {TypeKind::integer}});
  }
  TargetFeed feed(target, dialect_, destination_.cancel);
  TableRows rows{.width = insertion.columns.size()};
  Arena arena;
  std::uint64_t count = 0;
  std::string parent;
  connection_.insert(insertion, [&]() -> const TableRows* {
    const TableRows* const block = feed.next();
    if (block == nullptr) return nullptr;
    arena.clear();
    rows.cells.clear();
    rows.lines = block->lines;
    for (std::size_t row = 0; row < block->size(); ++row) {
      std::string key;
      for (const std::size_t column : target.layout.parent_key) append_key(key, {}, feed.originals().row(row)[column]);
      std::ranges::copy(block->row(row), std::back_inserter(rows.cells));
      rows.cells.push_back(arena.copy(std::to_string(count++)));
      rows.cells.push_back(arena.copy(key == parent ? "0" : "1"));
      rows.cells.push_back(arena.copy("0"));
      parent = std::move(key);
    }
    return &rows;
  });
  if (dialect_.product == Product::postgresql) connection_.execute("ANALYZE " + staging.table);
}

void Loader::load(const LoadTarget& target) {
  const auto found = stagings_.find(&target);
  // The children of new rows are new too.
  const auto parent = stagings_.find(target.parent);
  if (found == stagings_.end() || (parent != stagings_.end() && parent->second.matched == 0)) {
    TargetFeed feed(target, dialect_, destination_.cancel);
    return connection_.insert({target.table, target.stored, target.is_new}, [&] { return feed.next(); });
  }
  Staging& staging = found->second;
  fill_staging(target, staging);
  const OnConflict on_conflict = destination_.on_conflict;
  if (on_conflict == OnConflict::refuse) refuse_conflicts(target, staging);
  const bool adds_all = on_conflict == OnConflict::refuse && staging.match == Match::by_parent;
  staging.matched = adds_all ? 0 : mark_matches(target, staging);
  if (staging.matched > 0) {
    if (on_conflict == OnConflict::update) update_matches(target, staging);
    const char* const outcome = on_conflict == OnConflict::update ? "updated, with their children replaced"
                                : staging.match == Match::by_key  ? "there already, and left as they were"
                                                                  : "left out, because their parent keeps its own";
    notes_.push_back(fmt::format("{}: {} of the rows were {}", target.layout.name, staging.matched, outcome));
  }
  connection_.execute(
      fmt::format("INSERT INTO {0} ({1}) SELECT {1} FROM {2} WHERE xmlmap_found = 0 ORDER BY xmlmap_row", target.table,
                  quoted_names(dialect_, target.stored_names()), staging.table));
}

std::uint64_t Loader::mark_matches(const LoadTarget& target, const Staging& staging) {
  const TableLayout& layout = target.layout;
  const auto& key = staging.match == Match::by_key ? layout.primary_key : layout.parent_key;
  std::string other = target.table + " AS t";
  std::string condition = same_key({"s", target, key}, {"t", target, key});
  if (staging.match == Match::by_parent) {
    // A row for each parent, or the join would pair every old child with every new one.
    other =
        fmt::format("(SELECT DISTINCT {} FROM {}) AS t", quoted_names(dialect_, target.names_of(key)), target.table);
  } else if (staging.match == Match::with_parent) {
    const LoadTarget& parent = *target.parent;
    other = stagings_.at(&parent).table + " AS t";
    condition = same_key({"s", target, key}, {"t", parent, parent.layout.primary_key}) + " AND t.xmlmap_found = 1";
  }
  return connection_.execute(fmt::format(fmt::runtime(dialect_.update_from), staging.table, "s", other, condition,
                                         assignment("s", "xmlmap_found", "1")));
}

void Loader::refuse_conflicts(const LoadTarget& target, const Staging& staging) {
  const TableLayout& layout = target.layout;
  const bool is_keyed = staging.match == Match::by_key;
  const auto& key = is_keyed ? layout.primary_key : layout.parent_key;
  // A row without a key is always added, unless its parent has its very like: then the input was loaded before.
  const auto found = connection_.fetch(
      fmt::format("SELECT s.xmlmap_row, {0} FROM {1} AS s JOIN {2} AS t ON {3} WHERE {0} {4} ORDER BY 1 LIMIT 1",
                  first_difference(target, key), staging.table, target.table,
                  same_key({"s", target, key}, {"t", target, key}), is_keyed ? ">= 0" : "< 0 AND s.xmlmap_first = 1"));
  if (found.empty()) return;
  const std::string cause =
      is_keyed ? fmt::format("is in {} already, with another {}", connection_.name(),
                             layout.columns[std::stoul(found[0][1])].name)
               : fmt::format("has this very row in {} already; was this input loaded before?", connection_.name());
  throw target.rows.error_at(std::stoull(found[0][0]), key, cause,
                             "--on-conflict keep leaves the old row and its children, and update replaces them");
}

void Loader::update_matches(const LoadTarget& target, const Staging& staging) {
  const TableLayout& layout = target.layout;
  delete_children(target, target, layout.primary_key);
  std::vector<std::string> assignments;
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    if (column == layout.row_number || std::ranges::count(layout.primary_key, column) > 0) continue;
    for (const std::string& name : {target.names[column], target.written[column]}) {
      if (!name.empty()) assignments.push_back(assignment("t", name, "s." + dialect_.quote(name)));
    }
  }
  if (assignments.empty()) return;
  connection_.execute(fmt::format(fmt::runtime(dialect_.update_from), target.table, "t", staging.table + " AS s",
                                  same_key({"s", target, layout.primary_key}, {"t", target, layout.primary_key}),
                                  fmt::join(assignments, ", ")));
}

/// `key` are the columns of `parent` that hold the key of `top`.
void Loader::delete_children(const LoadTarget& top, const LoadTarget& parent, const std::vector<std::size_t>& key) {
  const std::vector<std::size_t>& parent_key = parent.layout.primary_key;
  for (const LoadTarget* candidate : targets_) {
    const LoadTarget& child = *candidate;
    if (child.parent != &parent) continue;
    std::vector<std::size_t> carried;
    carried.reserve(key.size());
    for (const std::size_t column : key) {
      carried.push_back(child.layout.parent_key[std::ranges::find(parent_key, column) - parent_key.begin()]);
    }
    delete_children(top, child, carried);
    if (child.is_new) continue;
    // MySQL checks each row as it goes, so a recursive table must lose its inner rows first.
    const auto number =
        dialect_.product == Product::mysql && child.layout.enclosing_row ? child.layout.row_number : std::nullopt;
    connection_.execute(fmt::format(
        "DELETE FROM {} WHERE EXISTS (SELECT 1 FROM {} AS s WHERE {} AND s.xmlmap_found = 1){}", child.table,
        stagings_.at(&top).table, same_key({"s", top, top.layout.primary_key}, {child.table, child, carried}),
        number ? fmt::format(" ORDER BY {} DESC", dialect_.quote(child.names[*number])) : ""));
  }
}

std::string Loader::same_key(const Side& incoming, const Side& other) const {
  std::vector<std::string> parts;
  for (std::size_t part = 0; part < incoming.columns.size(); ++part) {
    const std::size_t column = incoming.columns[part];
    const std::string_view pattern =
        incoming.target.rows.facts(column).has_null ? dialect_.same_or_both_null : "{0} = {1}";
    parts.push_back(fmt::format(fmt::runtime(pattern), value(incoming, column), value(other, other.columns[part])));
  }
  return fmt::format("{}", fmt::join(parts, " AND "));
}

std::string Loader::value(const Side& side, std::size_t column) const {
  return dialect_.comparable(quoted_names(dialect_, {&side.target.names[column], 1}, side.alias),
                             side.target.layout.columns[column].type);
}

/// An expression for the first column in which s and t differ, or -1. Generated numbers do not count.
std::string Loader::first_difference(const LoadTarget& target, std::span<const std::size_t> key) const {
  std::string cases;
  for (std::size_t column = 0; column < target.names.size(); ++column) {
    if (target.names[column].empty() || target.layout.columns[column].generated) continue;
    if (std::ranges::count(key, column) > 0) continue;
    const std::string same = fmt::format(fmt::runtime(dialect_.same_or_both_null), value({"s", target}, column),
                                         value({"t", target}, column));
    cases += fmt::format(" WHEN NOT ({}) THEN {}", same, column);
  }
  return cases.empty() ? "(-1)" : fmt::format("CASE{} ELSE -1 END", cases);
}

std::string Loader::assignment(std::string_view alias, const std::string& column, const std::string& value) const {
  // MySQL needs the table's alias here, and the others forbid it.
  return quoted_names(dialect_, {&column, 1}, dialect_.product == Product::mysql ? alias : "") + " = " + value;
}

}  // namespace xmlmap
