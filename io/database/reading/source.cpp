#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <mutex>

#include "io/database/catalog.hpp"
#include "io/database/database.hpp"
#include "io/database/stored_form.hpp"
#include "io/encoding.hpp"
#include "io/tables/cell_reader.hpp"
#include "io/tables/rules.hpp"

namespace xmlmap {
namespace {

/// One connection, which the sources of a database take turns at.
struct Snapshot {
  explicit Snapshot(const std::string& location) : connection(connect(location)) {}
  std::unique_ptr<Connection> connection;
  std::mutex turn;
};

/// Which of a result's columns feed a column of the layout.
struct ResultColumns {
  std::optional<std::size_t> value;
  std::optional<std::size_t> written;
};

class DatabaseSource final : public TableSource {
 public:
  DatabaseSource(std::shared_ptr<Snapshot> snapshot, std::unique_ptr<Cursor> cursor, TableLayout layout,
                 std::vector<ResultColumns> feeds, std::vector<std::string> notes)
      : snapshot_(std::move(snapshot)),
        cursor_(std::move(cursor)),
        name_(snapshot_->connection->name()),
        stored_(cursor_->columns()),
        reader_(std::move(layout)),
        feeds_(std::move(feeds)),
        notes_(std::move(notes)),
        result_(stored_.size()) {}
  ~DatabaseSource() override { let_go(); }

  bool read(RowBatch& batch) override {
    constexpr std::size_t batch_bytes = 128 << 10;
    TableRows& rows = reader_.start(batch, name_);
    if (!cursor_) return false;
    std::unique_lock lock(snapshot_->turn);
    std::size_t bytes = 0;
    while (bytes < batch_bytes && cursor_->next(result_, batch.arena)) {
      for (std::size_t column = 0; column < feeds_.size(); ++column) rows.cells.push_back(cell_of(column, batch.arena));
      for (const Cell cell : result_) bytes += cell.size() + sizeof(Cell);
      rows.lines.push_back(next_line());
    }
    lock.unlock();
    if (bytes < batch_bytes) let_go();
    return rows.size() > 0;
  }

  void decode(RowBatch& batch) const override {
    TableRows& rows = batch.tables.front();
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t column = 0; column < rows.width; ++column) {
        Cell& cell = rows.cells[row * rows.width + column];
        if (cell.is_null()) continue;
        if (reader_.layout().columns[column].type.is_verbatim() && find_invalid_utf8(cell.text())) {
          cell = {};
          reader_.flag(batch, row, column, {"the value is not UTF-8", "convert it to text in a query or view"}, {});
        } else {
          reader_.read(batch, row, column, CellReader::Writer::program);
        }
      }
    }
  }

  [[nodiscard]] bool has_column(std::size_t /*table*/, std::size_t column) const override {
    return feeds_[column].value.has_value();
  }
  [[nodiscard]] std::vector<std::string> notes() const override { return notes_; }

 private:
  /// The last source to end closes the connection, so that its locks do not hold up a load of the same database.
  void let_go() {
    if (!cursor_) return;
    {
      const std::scoped_lock lock(snapshot_->turn);
      cursor_.reset();
    }
    snapshot_.reset();
  }

  Cell cell_of(std::size_t column, Arena& arena) const {
    const ResultColumns& feed = feeds_[column];
    if (!feed.value) return {};
    const Cell value = result_[*feed.value];
    if (reader_.layout().columns[column].type.kind == TypeKind::binary && cursor_->gave_bytes(*feed.value))
      return restored(value, {}, {.holds_bytes = true}, {TypeKind::binary}, arena);
    return restored(value, feed.written ? result_[*feed.written] : Cell(), stored_[*feed.value],
                    reader_.layout().columns[column].type, arena);
  }

  /// Messages name a row by TABLE_row if it has one, and else by counting.
  std::uint64_t next_line() {
    ++line_;
    const std::optional<std::size_t> column = reader_.layout().row_number;
    if (const std::optional<std::size_t> place = column ? feeds_[*column].value : std::nullopt) {
      std::from_chars(result_[*place].data(), result_[*place].data() + result_[*place].size(), line_);
    }
    return line_;
  }

  std::shared_ptr<Snapshot> snapshot_;
  std::unique_ptr<Cursor> cursor_;
  std::string name_;
  std::vector<StoredColumn> stored_;
  CellReader reader_;
  std::vector<ResultColumns> feeds_;
  std::vector<std::string> notes_;
  std::vector<Cell> result_;
  std::uint64_t line_ = 0;
};

std::string row_order(const SqlDialect& dialect, const CatalogEntry& table, const TableLayout& layout,
                      const TableColumns& columns, const std::vector<std::string>& selected) {
  std::optional<std::string> number = layout.row_number ? columns.name_of(*layout.row_number) : std::nullopt;
  if (const std::string usual = layout.name + "_row"; !number && columns.has(usual)) number = usual;
  std::vector<std::string> terms;
  if (number) terms.push_back(as_row_number(dialect, dialect.quote(*number), *columns.find(*number)));
  // A join may have given several rows one number; such a table has no primary key of its own.
  if (!number || columns.has(surrogate_key)) {
    for (const std::string& name : columns.primary_key) {
      const auto column = std::ranges::find(columns.match.positions, name, [&](std::optional<std::size_t> position) {
        return position ? columns.match.headings[*position] : "";
      });
      const bool is_number =
          column != columns.match.positions.end() && layout.columns[column - columns.match.positions.begin()].generated;
      terms.push_back(is_number ? as_row_number(dialect, dialect.quote(name), *columns.find(name))
                                : dialect.quote(name));
    }
  }
  if (!table.is_table) {
    for (const std::string& name : selected)
      terms.push_back(sortable(dialect, dialect.quote(name), *columns.find(name)));
  } else if (columns.primary_key.empty() && !dialect.storage_order.empty()) {
    terms.emplace_back(dialect.storage_order);
  }
  return fmt::format("{}", fmt::join(terms, ", "));
}

std::unique_ptr<TableSource> table_source(const std::shared_ptr<Snapshot>& snapshot, const CatalogEntry& table,
                                          const TableLayout& layout) {
  Connection& connection = *snapshot->connection;
  const SqlDialect& dialect = connection.dialect();
  const std::string place = fmt::format("{} ({})", connection.name(), table.name);
  const TableColumns columns(connection, table.name, layout);
  columns.match.check({place});

  std::vector<std::string> selected;
  std::vector<ResultColumns> feeds(layout.columns.size());
  for (std::size_t column = 0; column < feeds.size(); ++column) {
    const std::optional<std::string> name = columns.name_of(column);
    if (!name) continue;
    feeds[column].value = selected.size();
    selected.push_back(*name);
    if (std::string written = written_column_name(dialect, *name); columns.has(written)) {
      feeds[column].written = selected.size();
      selected.push_back(std::move(written));
    }
  }
  const std::string order = row_order(dialect, table, layout, columns, selected);
  // With no index to use, MySQL scans in the order of insertion.
  const std::string query =
      fmt::format("SELECT {} FROM {} {}", quoted_names(dialect, selected), dialect.quote(table.name),
                  order.empty() ? "USE INDEX ()" : "ORDER BY " + order);
  std::vector<std::string> notes;
  if (auto note = columns.match.note(place)) notes.push_back(std::move(*note));
  return std::make_unique<DatabaseSource>(snapshot, connection.query(query, {}), layout, std::move(feeds),
                                          std::move(notes));
}

}  // namespace

std::vector<OpenTables> database_sources(const std::string& location, std::span<const TableLayout> layouts) {
  const auto snapshot = std::make_shared<Snapshot>(location);
  const Catalog catalog(*snapshot->connection);
  std::vector<OpenTables> opened;
  for (std::size_t index = 0; index < layouts.size(); ++index) {
    if (const CatalogEntry* table = catalog.find(layouts[index].name)) {
      opened.push_back({{index}, table_source(snapshot, *table, layouts[index])});
    }
  }
  if (!opened.empty()) return opened;
  throw no_table_found(snapshot->connection->name(), layouts, catalog.names(),
                       "name the loops after the tables, or make a view with the loop's name");
}

FoundTable open_query(const std::string& database, const std::string& query) {
  auto snapshot = std::make_shared<Snapshot>(database);
  std::unique_ptr<Cursor> cursor = snapshot->connection->query(query, {});
  TableLayout layout{.name = "query"};
  std::vector<ResultColumns> feeds;
  const std::vector<StoredColumn>& columns = cursor->columns();
  std::vector<bool> is_spelling(columns.size());
  std::vector<std::optional<std::size_t>> spellings(columns.size());
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const std::string name = written_column_name(snapshot->connection->dialect(), columns[index].name);
    const auto spelling = std::ranges::find(columns, name, &StoredColumn::name);
    if (spelling == columns.end()) continue;
    spellings[index] = spelling - columns.begin();
    is_spelling[spelling - columns.begin()] = true;
  }
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (is_spelling[index]) continue;
    layout.columns.push_back({.name = columns[index].name, .type = {columns[index].type.kind}});
    feeds.push_back({.value = index, .written = spellings[index]});
  }
  return {layout, std::make_unique<DatabaseSource>(std::move(snapshot), std::move(cursor), layout, std::move(feeds),
                                                   std::vector<std::string>())};
}

std::optional<StoredMapping> database_mapping(const std::string& location) {
  const std::unique_ptr<Connection> connection = connect(location);
  return Catalog(*connection).mapping();
}

}  // namespace xmlmap
