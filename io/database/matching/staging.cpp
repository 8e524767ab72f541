#include "io/database/matching/staging.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/cancel.hpp"
#include "io/database/matching/value_comparer.hpp"
#include "io/database/stored_form.hpp"
#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {
namespace {

std::string column_of(const SqlDialect& dialect, std::string_view alias, const std::string& name) {
  return quoted_names(dialect, {&name, 1}, alias);
}

/// True if SQLite may hold one value of this column in several spellings, or as text in one row and a number in
/// another.
bool is_loosely_spelt(const SqlDialect& dialect, const LoadTarget& target, std::size_t index) {
  if (dialect.product != Product::sqlite) return false;
  const TargetColumn& column = target.columns[index];
  if (column.stored.holds_bytes) return false;
  const bool holds_text = column.stored.type.is_verbatim() || (column.stored.type.kind == TypeKind::decimal &&
                                                               column.stored.decimals == StoredColumn::Decimals::exact);
  return column.declared.type.empty() || (holds_text && !target.layout.columns[index].type.is_verbatim());
}

std::string key_part(const SqlDialect& dialect, const JoinSide& side, std::size_t part, bool by_typed_value) {
  const std::size_t index = side.columns[part];
  const TargetColumn& column = side.target.columns[index];
  const std::string name = column_of(dialect, side.alias, column.name);
  if (!by_typed_value) return sortable(dialect, name, column.declared);
  return fmt::format("xmlmap_value({}, {})", static_cast<int>(side.target.layout.columns[index].type.kind), name);
}

std::string index_on(const SqlDialect& dialect, const JoinSide& side) {
  // A key of MySQL's has room for this many characters of four texts.
  constexpr long most_characters = 180;
  constexpr std::size_t most_parts = 4;
  const bool is_mysql = dialect.product == Product::mysql;
  std::vector<std::string> parts;
  for (std::size_t part = 0; part < side.columns.size() && (!is_mysql || part < most_parts); ++part) {
    parts.push_back(key_part(dialect, side, part, is_loosely_spelt(dialect, side.target, side.columns[part])));
    const std::string type = lower_case(side.target.columns[side.columns[part]].declared.type);
    const bool is_long =
        type.ends_with("text") || type.ends_with("blob") ||
        (type.starts_with("var") && std::strtol(&type[type.find('(') + 1], nullptr, 10) > most_characters);
    if (is_mysql && is_long) parts.back() += fmt::format("({})", type.starts_with("tiny") ? 60 : most_characters);
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

void parent_key_of(const LoadTarget& target, std::span<const Cell> row, std::string& key) {
  key.clear();
  for (const std::size_t column : target.layout.parent_key) append_key(key, {}, row[column]);
}

}  // namespace

bool can_use_index(const SqlDialect& dialect, const JoinSide& incoming, const JoinSide& other) {
  for (std::size_t part = 0; part < incoming.columns.size(); ++part) {
    if (incoming.target.rows.facts(incoming.columns[part]).has_null ||
        is_loosely_spelt(dialect, incoming.target, incoming.columns[part]) ||
        is_loosely_spelt(dialect, other.target, other.columns[part])) {
      return false;
    }
  }
  return true;
}

std::string same_key(const SqlDialect& dialect, const JoinSide& incoming, const JoinSide& other) {
  std::vector<std::string> conditions;
  for (std::size_t part = 0; part < incoming.columns.size(); ++part) {
    const std::size_t column = incoming.columns[part];
    const bool by_typed_value = is_loosely_spelt(dialect, incoming.target, column) ||
                                is_loosely_spelt(dialect, other.target, other.columns[part]);
    const std::string ours = key_part(dialect, incoming, part, by_typed_value);
    const std::string theirs = key_part(dialect, other, part, by_typed_value);
    const bool has_null = incoming.target.rows.facts(column).has_null;
    conditions.push_back(fmt::format(fmt::runtime(has_null ? dialect.same_or_both_null : "{0} = {1}"), ours, theirs));
    // The condition above can use an index, but goes by the collation.
    const StoredColumn& stored = incoming.target.columns[column].stored;
    if (!by_typed_value && stored.type.is_verbatim() &&
        other.target.columns[other.columns[part]].stored.type.is_verbatim()) {
      conditions.push_back(fmt::format(fmt::runtime(dialect.identical), ours, theirs));
    }
  }
  return fmt::format("{}", fmt::join(conditions, " AND "));
}

std::string bytes_differ(const SqlDialect& dialect, std::span<const std::string> names) {
  // A chain of ORs would pass SQLite's limit on depth in a wide table.
  std::string cases;
  for (const std::string& name : names) {
    cases += fmt::format(
        " WHEN NOT ({}) THEN 1",
        fmt::format(fmt::runtime(dialect.identical), column_of(dialect, "s", name), column_of(dialect, "t", name)));
  }
  return fmt::format("CASE{} ELSE 0 END = 1", cases);
}

std::string JoinedUpdate::statement(const SqlDialect& dialect) const {
  std::vector<std::string> parts;
  parts.reserve(assignments.size());
  for (const auto& [column, value] : assignments) {
    // MySQL needs the table's alias here, and the others forbid it.
    parts.push_back(column_of(dialect, dialect.product == Product::mysql ? alias : "", column) + " = " + value);
  }
  return fmt::format(fmt::runtime(dialect.update_from), table, alias, from, condition, fmt::join(parts, ", "));
}

/// Walks the incoming rows that have a match in the table, in their order, each beside the values of that match.
class StagingTable::Pairs {
 public:
  Pairs(const StagingTable& staging, std::span<const std::size_t> columns, const std::string& condition)
      : staging_(staging), columns_(columns), comparer_(staging.target_), finder_(staging.target_.rows) {
    std::vector<std::string> names;
    for (const std::size_t index : columns) {
      const TargetColumn& column = staging.target_.columns[index];
      places_.push_back(names.size() + 1);
      names.push_back(column.name);
      if (!column.written.empty()) names.push_back(column.written);
    }
    cursor_ = staging.connection_.query(
        fmt::format("SELECT s.xmlmap_row{}{} FROM {} AS s JOIN {} AS t ON {} WHERE {} ORDER BY 1",
                    names.empty() ? "" : ", ", quoted_names(staging.dialect_, names, "t"), staging.name_,
                    staging.target_.table, staging.matches(), condition),
        {});
    stored_.resize(names.size() + 1);
  }

  bool next() {
    stop_if_cancelled(staging_.cancel_);
    arena_.clear();
    if (!cursor_->next(stored_, arena_)) return false;
    row_ = whole_number<std::uint64_t>(stored_[0].text()).value_or(0);
    return true;
  }
  [[nodiscard]] std::uint64_t row() const { return row_; }

  std::span<const Cell> incoming(std::uint64_t row) { return finder_.cells(row); }
  Cell stored(std::size_t part) {
    const StoredColumn& column = staging_.target_.columns[columns_[part]].stored;
    return restored(stored_[places_[part]], written(part), column,
                    column.holds_bytes ? Type{TypeKind::binary} : column.type, arena_);
  }

  std::optional<Difference> difference() {
    const std::span<const Cell> cells = incoming(row_);
    for (std::size_t part = 0; part < columns_.size(); ++part) {
      const std::size_t index = columns_[part];
      const TargetColumn& column = staging_.target_.columns[index];
      // An input that does not state a computed value leaves it to the database.
      if (cells[index].is_null() && column.declared.is_computed) continue;
      if (comparer_.is_same(index, cells[index], stored_[places_[part]], written(part))) continue;
      const Cell value = stored(part);
      return Difference{.row = row_, .column = index, .stored = value.is_null() ? "null" : in_quotes(value.text())};
    }
    return std::nullopt;
  }

  std::size_t stored_hash() {
    key_.clear();
    for (std::size_t part = 0; part < columns_.size(); ++part) {
      comparer_.append_stored(key_, columns_[part], stored_[places_[part]], written(part));
    }
    return std::hash<std::string>{}(key_);
  }
  std::size_t incoming_hash(std::span<const Cell> cells) {
    key_.clear();
    for (const std::size_t column : columns_) comparer_.append_incoming(key_, column, cells[column]);
    return std::hash<std::string>{}(key_);
  }

 private:
  [[nodiscard]] Cell written(std::size_t part) const {
    return staging_.target_.columns[columns_[part]].written.empty() ? Cell() : stored_[places_[part] + 1];
  }

  const StagingTable& staging_;
  std::span<const std::size_t> columns_;
  std::vector<std::size_t> places_;  ///< of each of `columns_` in `stored_`
  ValueComparer comparer_;
  std::unique_ptr<Cursor> cursor_;
  std::vector<Cell> stored_;
  std::uint64_t row_ = 0;
  WaitingRows::Finder finder_;
  Arena arena_;
  std::string key_;
};

StagingTable::StagingTable(Connection& connection, const LoadTarget& target, std::string name,
                           std::vector<std::size_t> key, const std::atomic<bool>* cancel)
    : connection_(connection),
      dialect_(connection.dialect()),
      target_(target),
      name_(std::move(name)),
      key_(std::move(key)),
      cancel_(cancel) {
  connection.create_temporary(
      name_,
      fmt::format("SELECT {}, {} AS xmlmap_row, 0 AS xmlmap_first, 0 AS xmlmap_found FROM {} LIMIT 0",
                  quoted_names(dialect_, target.stored_names()), INT64_MAX, target.table),
      index_on(dialect_, {"", target, key_}));
  fill();
  // Unless the planner knows how few the rows are, it goes through all of the table that they are matched with.
  if (dialect_.product != Product::mysql) connection.execute("ANALYZE " + name_);
}

void StagingTable::fill() {
  Insertion insertion{.table = name_, .columns = target_.stored_columns(), .into = Insertion::Into::temporary_table};
  for (const char* name : {"xmlmap_row", "xmlmap_first", "xmlmap_found"}) {
    insertion.columns.push_back({.name = name, .type = {TypeKind::integer}});
  }
  TargetFeed feed(target_, cancel_);
  TableRows rows{.width = insertion.columns.size()};
  Arena arena;
  std::string parent;
  std::string key;
  connection_.insert(insertion, [&]() -> const TableRows* {
    const TableRows* const block = feed.next();
    if (block == nullptr) return nullptr;
    arena.clear();
    const Cell zero = arena.copy("0");
    const Cell one = arena.copy("1");
    rows.cells.clear();
    rows.lines = block->lines;
    for (std::size_t row = 0; row < block->size(); ++row) {
      parent_key_of(target_, feed.originals().row(row), key);
      std::ranges::copy(block->row(row), std::back_inserter(rows.cells));
      const Cell number = arena.copy(std::to_string(feed.number_of(row)));
      rows.cells.insert(rows.cells.end(), {number, key == parent ? zero : one, zero});
      parent.swap(key);
    }
    return &rows;
  });
}

std::string StagingTable::matches() const { return same_key(dialect_, {"s", target_, key_}, {"t", target_, key_}); }

std::uint64_t StagingTable::mark_matches() const {
  return connection_.execute(
      JoinedUpdate{name_, "s", target_.table + " AS t", matches(), {{"xmlmap_found", "1"}}}.statement(dialect_));
}

void StagingTable::for_each_difference(std::span<const std::size_t> columns,
                                       const std::function<void(const Difference&)>& visit, bool skips_found) const {
  if (columns.empty()) return;
  std::vector<std::string> names;
  for (const std::size_t index : columns) {
    const TargetColumn& column = target_.columns[index];
    names.push_back(column.name);
    if (!column.written.empty()) names.push_back(column.written);
  }
  std::optional<std::uint64_t> last;
  for (Pairs pairs(*this, columns, (skips_found ? "s.xmlmap_found = 0 AND " : "") + bytes_differ(dialect_, names));
       pairs.next();) {
    const std::optional<Difference> difference = pairs.row() == last ? std::nullopt : pairs.difference();
    if (!difference) continue;
    visit(*difference);
    last = pairs.row();
  }
}

StagingTable::Differences StagingTable::compare_rows(std::span<const std::size_t> columns, bool skips_found) const {
  Differences found;
  const auto note = [&](const Difference& difference) {
    if (found.count++ == 0) found.first = difference;
  };
  for_each_difference(columns, note, skips_found);
  return found;
}

void StagingTable::for_each_match(std::size_t column,
                                  const std::function<void(std::uint64_t row, Cell, Cell)>& visit) const {
  for (Pairs pairs(*this, {&column, 1}, "s.xmlmap_found = 1"); pairs.next();) {
    visit(pairs.row(), pairs.incoming(pairs.row())[column], pairs.stored(0));
  }
}

void StagingTable::for_each_repeated_first_row(std::span<const std::size_t> columns,
                                               const std::function<void(std::uint64_t row)>& visit) const {
  std::optional<std::uint64_t> last;
  for (Pairs pairs(*this, columns, "s.xmlmap_first = 1"); pairs.next();) {
    if (pairs.row() != last && !pairs.difference()) visit(last.emplace(pairs.row()));
  }
}

StagingTable::Differences StagingTable::compare_children(std::span<const std::size_t> columns) const {
  Differences found;
  Pairs pairs(*this, columns, "s.xmlmap_first = 1");
  std::string parent;
  std::string key;
  for (bool has_pair = pairs.next(); has_pair;) {
    // A sum of hashes does not depend on the order.
    const std::uint64_t first = pairs.row();
    std::size_t balance = 0;
    for (; has_pair && pairs.row() == first; has_pair = pairs.next()) balance += pairs.stored_hash();
    parent_key_of(target_, pairs.incoming(first), parent);
    for (std::uint64_t row = first; row < target_.stretch.end; ++row) {
      if (target_.rows.fate(row) != RowFate::kept) continue;
      const std::span<const Cell> cells = pairs.incoming(row);
      parent_key_of(target_, cells, key);
      if (key != parent) break;
      balance -= pairs.incoming_hash(cells);
    }
    if (balance != 0 && found.count++ == 0) found.first.row = first;
  }
  return found;
}

}  // namespace xmlmap
