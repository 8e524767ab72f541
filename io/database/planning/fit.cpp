#include "io/database/planning/fit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "io/database/matching/value_comparer.hpp"
#include "io/database/stored_form.hpp"

namespace xmlmap {
namespace {

/// Why MySQL cannot hold a value in a column that we make, if it cannot.
std::optional<std::string> mysql_misfit(const Type& type, std::string_view text) {
  if (type.kind == TypeKind::floating && (text.ends_with('F') || text.ends_with('N'))) {
    return fmt::format("MySQL has no {}", text);
  }
  if (type.kind != TypeKind::decimal || text.size() <= mysql_most_places) return std::nullopt;
  const std::size_t places = std::min(type.places.value_or(mysql_most_places), mysql_most_places);
  const std::size_t whole = std::min(text.find('.'), text.size()) - (text.starts_with('-') ? 1 : 0);
  if (places_of(text) <= places && whole <= mysql_most_digits - places) return std::nullopt;
  return fmt::format("MySQL holds {} digits before the point and {} after it", mysql_most_digits - places, places);
}

/// True if a null in this column makes the row's parent bad, which takes the row with it.
bool is_refused_by_parent(const LoadTarget& target, std::size_t column) {
  const std::vector<std::size_t>& carried = target.layout.parent_key;
  const auto place = std::ranges::find(carried, column);
  return target.parent != nullptr && place != carried.end() &&
         target.parent->columns[target.parent->layout.primary_key[place - carried.begin()]].refuses_null;
}

/// Puts values into a temporary column of the type of a table's, and says what became of each.
class Trial {
 public:
  Trial(Connection& connection, const LoadTarget& target, std::size_t column, std::span<const Cell> values)
      : connection_(connection),
        target_(target),
        index_(column),
        column_(target.columns[column]),
        values_(values),
        written_(values.size()),
        misfits_(values.size()) {
    const ColumnEncoder encoder(target.layout.columns[column].type, column_);
    for (std::size_t value = 0; value < values.size(); ++value) {
      cells_.push_back(encoder.encode(values[value], written_[value], arena_));
      cells_.push_back(arena_.copy(std::to_string(value)));
    }
  }

  /// Unset for a value that comes back.
  std::vector<std::optional<Misfit>> run() && {
    connection_.create_temporary(table,
                                 fmt::format("SELECT {}, {} AS xmlmap_row FROM {} LIMIT 0",
                                             connection_.dialect().quote(column_.name), INT64_MAX, target_.table),
                                 {});
    insert(0, values_.size());
    read_back();
    connection_.drop_temporary(table);
    return std::move(misfits_);
  }

 private:
  static constexpr const char* table = "xmlmap_trial";

  /// One refused value fails the statement, so the run is halved until it stands alone.
  void insert(std::size_t first, std::size_t count) {
    const auto cells = std::span(cells_).subspan(2 * first, 2 * count);
    const TableRows rows{.width = 2, .cells = {cells.begin(), cells.end()}, .lines = std::vector<std::uint64_t>(count)};
    const TableRows* unsent = &rows;
    std::optional<std::string> refusal;
    connection_.execute("SAVEPOINT xmlmap_trial");
    try {
      connection_.insert({.table = table,
                          .columns = {column_.stored, {.name = "xmlmap_row", .type = {TypeKind::integer}}},
                          .into = Insertion::Into::temporary_table},
                         [&] { return std::exchange(unsent, nullptr); });
    } catch (const Error& error) {
      if (error.code() != ErrorCode::data) throw;
      connection_.execute("ROLLBACK TO SAVEPOINT xmlmap_trial");
      refusal = error.cause();
    }
    connection_.execute("RELEASE SAVEPOINT xmlmap_trial");
    if (!refusal) return;
    if (count > 1) {
      insert(first, count / 2);
      return insert(first + count / 2, count - count / 2);
    }
    // The rest of the server's words would point at the temporary table.
    const std::size_t end =
        std::min({refusal->find("; COPY xmlmap_trial"), refusal->find(" for column "), refusal->find('\n')});
    misfits_[first] = {.reason = fmt::format("a column of type {} refuses {}: {}", column_.declared.type,
                                             in_quotes(values_[first].text()), refusal->substr(0, end)),
                       .hint = hint()};
  }

  void read_back() {
    ValueComparer comparer(target_);
    const std::unique_ptr<Cursor> cursor = connection_.query(fmt::format("SELECT * FROM {}", table), {});
    for (std::array<Cell, 2> row; cursor->next(row, arena_);) {
      const std::size_t value = std::stoul(std::string(row[1].text()));
      if (comparer.is_same(index_, values_[value], row[0], column_.keeps_spelling() ? written_[value] : Cell()))
        continue;
      misfits_[value] = {
          .reason = fmt::format("a column of type {} would give {} back as {}", column_.declared.type,
                                in_quotes(values_[value].text()), row[0].is_null() ? "null" : in_quotes(row[0].text())),
          .hint = hint()};
    }
  }

  [[nodiscard]] std::string hint() const {
    const bool would_help = target_.layout.columns[index_].type.kind == column_.stored.type.kind &&
                            column_.stored.type.is_temporal() && !column_.keeps_spelling();
    if (!column_.widening.empty()) {
      return fmt::format(
          "--evolve widens the column, with these statements:\n    {};\n  else change the value with `compute`",
          fmt::join(column_.widening, ";\n    "));
    }
    std::string general = "change the column's type, or the value with `compute`";
    if (!would_help) return general;
    return fmt::format("{}; or add a text column {} to keep it as it was written", general,
                       written_column_name(connection_.dialect(), column_.name));
  }

  Connection& connection_;
  const LoadTarget& target_;
  std::size_t index_;
  const TargetColumn& column_;
  std::span<const Cell> values_;
  std::vector<Cell> written_;
  std::vector<Cell> cells_;  ///< each value as it is sent, and its number
  std::vector<std::optional<Misfit>> misfits_;
  Arena arena_;
};

}  // namespace

FitCheck::FitCheck(const LoadTarget& target, Product product, const std::function<bool(std::size_t)>& may_misfit)
    : target_(target), known_to_fit_(target.columns.size()) {
  for (std::size_t index = 0; index < target.columns.size(); ++index) {
    const TargetColumn& column = target.columns[index];
    const Type& type = target.layout.columns[index].type;
    if (column.name.empty() || column.declared.is_computed) continue;
    if ((column.refuses_null || column.declared.needs_value) && !is_refused_by_parent(target, index)) {
      never_null_.push_back(index);
    }
    if (may_misfit && may_misfit(index)) continue;
    if (target.is_new || column.is_missing) {
      const bool has_limits = type.kind == TypeKind::floating || type.kind == TypeKind::decimal;
      if (product == Product::mysql && has_limits) new_mysql_numbers_.push_back(index);
      continue;
    }
    const Column old{.index = index,
                     .capacity = {product, type, column},
                     .needs_offset = type.kind == TypeKind::datetime && column.stored.holds_utc};
    if (!old.capacity.holds_all()) old_columns_.push_back(old);
  }
}

std::vector<FitCheck::Failure> FitCheck::failures(const TableRows& rows, const WithConnection& with_connection) const {
  std::vector<Failure> found;
  for (const std::size_t column : never_null_) {
    const char* const reason = target_.columns[column].refuses_null
                                   ? "has no value, and is in the table's key"
                                   : "has no value, and the table's column takes no null";
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (!rows.row(row)[column].is_null()) continue;
      found.push_back({.row = row, .column = column, .misfit = {reason, "give it a $default"}});
    }
  }
  for (const std::size_t column : new_mysql_numbers_) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (auto reason = mysql_misfit(target_.layout.columns[column].type, rows.row(row)[column].text())) {
        found.push_back({.row = row, .column = column, .misfit = {std::move(*reason), "make the column text"}});
      }
    }
  }
  for (const Column& column : old_columns_) check_old_column(column, rows, with_connection, found);
  std::ranges::stable_sort(found, {}, &Failure::row);
  const auto of_one_row = [](const Failure& a, const Failure& b) { return a.row == b.row; };
  found.erase(std::unique(found.begin(), found.end(), of_one_row), found.end());
  return found;
}

void FitCheck::check_old_column(const Column& column, const TableRows& rows, const WithConnection& with_connection,
                                std::vector<Failure>& found) const {
  const auto fail = [&](std::size_t row, std::string reason, const char* hint) {
    found.push_back({.row = row, .column = column.index, .misfit = {std::move(reason), hint}});
  };
  std::vector<std::size_t> doubtful;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const Cell cell = rows.row(row)[column.index];
    if (cell.is_null()) continue;
    if (column.needs_offset && !has_offset(cell.text())) {
      fail(row, fmt::format("{} has no offset, and the table's column holds UTC", in_quotes(cell.text())),
           "give it its offset with `compute`, or load all of the data again with --replace");
    } else if (!column.capacity.surely_holds(cell)) {
      doubtful.push_back(row);
    }
  }
  if (doubtful.empty()) return;
  with_connection([&](Connection& connection) { try_in_database(connection, column.index, rows, doubtful, found); });
}

void FitCheck::try_in_database(Connection& connection, std::size_t column, const TableRows& rows,
                               std::span<const std::size_t> doubtful, std::vector<Failure>& found) const {
  constexpr std::size_t most_known_bytes = 1 << 20;
  constexpr std::size_t bytes_of_an_entry = 64;
  std::unordered_set<std::string>& known = known_to_fit_[column];
  std::vector<Cell> values;
  std::unordered_map<std::string_view, std::size_t> places;
  for (const std::size_t row : doubtful) {
    const Cell cell = rows.row(row)[column];
    if (known.contains(std::string(cell.text()))) continue;
    if (places.emplace(cell.text(), values.size()).second) values.push_back(cell);
  }
  if (values.empty()) return;
  const std::vector<std::optional<Misfit>> misfits = Trial(connection, target_, column, values).run();
  for (const std::size_t row : doubtful) {
    const auto place = places.find(rows.row(row)[column].text());
    if (place == places.end()) continue;
    if (const std::optional<Misfit>& misfit = misfits[place->second]) {
      found.push_back({.row = row, .column = column, .misfit = *misfit});
    } else if (known_bytes_ + place->first.size() < most_known_bytes && known.emplace(place->first).second) {
      known_bytes_ += place->first.size() + bytes_of_an_entry;
    }
  }
}

}  // namespace xmlmap
