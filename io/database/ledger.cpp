#include "io/database/ledger.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "io/database/catalog.hpp"
#include "io/files/file_status.hpp"
#include "model/value/moment.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t entries_at_a_time = 2'000;

Cell time_of_load(const SqlDialect& dialect, Arena& arena) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  Moment moment;
  static_cast<void>(moment.set_seconds(std::chrono::duration_cast<std::chrono::seconds>(now).count()));
  // The servers' sessions are in UTC.
  if (dialect.product == Product::sqlite) {
    moment.offset = 0;
    moment.zulu = true;
  }
  return moment.write(TypeKind::datetime, arena);
}

}  // namespace

std::unordered_set<std::string> known_documents(Connection& connection, std::vector<std::string> hashes,
                                                std::span<const std::string> tables) {
  std::unordered_set<std::string> known;
  const Catalog catalog(connection);
  if (catalog.find(ledger_table) == nullptr) return known;
  std::map<std::string, bool> is_ours;
  for (const std::string& table : tables) is_ours[table] = true;
  std::erase_if(hashes, [](const std::string& hash) { return hash.empty(); });
  std::ranges::sort(hashes);
  for (std::span<const std::string> rest = hashes; !rest.empty();) {
    const auto some = rest.first(std::min(rest.size(), entries_at_a_time));
    rest = rest.subspan(some.size());
    // A hash has only hexadecimal digits.
    for (std::vector<std::string>& entry : connection.fetch(fmt::format(
             "SELECT sha256, first_table FROM {} WHERE sha256 IN ('{}')", ledger_table, fmt::join(some, "','")))) {
      const auto [table, is_new] = is_ours.try_emplace(entry[1]);
      if (is_new) table->second = catalog.find(entry[1]) == nullptr;
      if (table->second) known.insert(std::move(entry[0]));
    }
  }
  return known;
}

std::unordered_set<std::string> known_documents(const std::string& location, std::vector<std::string> hashes,
                                                std::span<const std::string> tables) {
  if (hashes.empty() || (location.find("://") == std::string::npos && !status_of(location))) return {};
  return known_documents(*connect(location, {.access = Connection::Access::inspect}), std::move(hashes), tables);
}

void create_ledger(Connection& connection, const std::string& ledger) {
  const SqlDialect& dialect = connection.dialect();
  const std::string name = dialect.product == Product::postgresql
                               ? R"(text COLLATE "C")"
                               : dialect.column_type({.key_texts = 2, .key_size = 2});
  const std::string count = dialect.column_type({.type = {TypeKind::integer}});
  connection.execute(fmt::format(
      "CREATE TABLE {0} (\n  sha256 {1},\n  first_table {1},\n  source {2},\n  loaded_at {3},\n"
      "  row_count {4},\n  reject_count {4},\n  PRIMARY KEY (sha256, first_table)\n){5}",
      ledger, name, dialect.column_type({}),
      dialect.column_type({.type = {TypeKind::datetime}, .all_have_offsets = true}), count, dialect.table_options));
}

void record_documents(Connection& connection, const std::string& ledger, Insertion::Into into,
                      std::span<const InputTally> inputs, const std::string& first_table) {
  const Insertion insertion{.table = ledger,
                            .columns = {{.name = "sha256"},
                                        {.name = "first_table"},
                                        {.name = "source"},
                                        {.name = "loaded_at"},
                                        {.name = "row_count", .type = {TypeKind::integer}},
                                        {.name = "reject_count", .type = {TypeKind::integer}}},
                            .into = into};
  Arena lasting;
  const Cell time = time_of_load(connection.dialect(), lasting);
  const Cell table = lasting.copy(first_table);
  Arena arena;
  TableRows rows{.width = insertion.columns.size()};
  connection.insert(insertion, [&]() -> const TableRows* {
    arena.clear();
    rows.cells.clear();
    rows.lines.clear();
    for (; !inputs.empty() && rows.size() < entries_at_a_time; inputs = inputs.subspan(1)) {
      const InputTally& input = inputs.front();
      if (input.status != InputTally::Status::loaded) continue;
      rows.cells.insert(rows.cells.end(),
                        {arena.copy(input.sha256), table, arena.copy(input.source), time,
                         arena.copy(std::to_string(input.rows)), arena.copy(std::to_string(input.rejects))});
      rows.lines.push_back(0);
    }
    return rows.size() > 0 ? &rows : nullptr;
  });
}

std::string is_loaded_into(const SqlDialect& dialect, std::span<const std::string> tables) {
  std::vector<std::string> names;
  for (const std::string& table : tables) {
    std::string& name = names.emplace_back();
    for (const char c : table) name.append(c == '\'' || (c == '\\' && dialect.product == Product::mysql) ? 2 : 1, c);
  }
  return fmt::format("first_table IN ('{}')", fmt::join(names, "', '"));
}

}  // namespace xmlmap
