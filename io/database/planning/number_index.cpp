#include "io/database/planning/number_index.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/tables/rules.hpp"

namespace xmlmap {

void index_row_numbers(Connection& connection, const LoadTarget& target) {
  // A table that is appended to will be again. One that is filled in one go may never be, so it must be far larger.
  constexpr std::uint64_t many_old_rows = 10'000;
  constexpr std::uint64_t many_rows = 1'000'000;
  if (target.last_row_number < many_old_rows && target.rows.spool().size() < many_rows) return;
  const SqlDialect& dialect = connection.dialect();
  std::vector<std::vector<std::string>> existing;
  if (!target.is_new) existing = ask_about(connection, dialect.additions_query, target.name);
  for (std::size_t index = 0; index < target.columns.size(); ++index) {
    const std::string& column = target.columns[index].name;
    if (!target.layout.columns[index].generated || column.empty() || target.is_indexed_by({&index, 1})) continue;
    const std::string name = fmt::format("{}{:016x}", number_index_prefix, lasting_hash(target.name + '.' + column));
    if (std::ranges::count(existing, std::vector{name}) > 0) continue;
    connection.try_execute(fmt::format("CREATE INDEX {} ON {} ({})", name, target.table, dialect.quote(column)));
  }
}

}  // namespace xmlmap
