#include "io/database/evolving/value_mover.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/database/matching/staging.hpp"
#include "io/database/stored_form.hpp"

namespace xmlmap {
namespace {

bool has_column(const LoadTarget& target, const std::string& name) {
  return std::ranges::count(target.columns, name, &TargetColumn::name) > 0;
}

bool lies_in(const LoadTarget& inner, const LoadTarget& outer) {
  return &inner == &outer || (inner.parent != nullptr && lies_in(*inner.parent, outer));
}

}  // namespace

ValueMover::ValueMover(Connection& connection, LoadPlan& plan, const ValueMove& move, std::uint64_t offset)
    : dialect_(connection.dialect()),
      plan_(plan),
      move_(move),
      from_(plan.targets[move.from]),
      old_(connection, from_.name, {}) {
  if (from_.layout.row_number) old_number_ = from_.columns[*from_.layout.row_number].name;
  if (old_number_.empty()) {
    throw Error(ErrorCode::data, {connection.name()},
                fmt::format("cannot move values out of {}, because its rows have no numbers", from_.name),
                "load all of the data again with --replace");
  }
  number_ = "s." + dialect_.quote(old_number_);
  if (move.are_carried) number_ = fmt::format("min({}) + {}", number_, offset);
  for (const ValueMove::NewTable& into : move.into) {
    LoadTarget& target = plan.targets[into.table];
    if (!target.is_new) continue;
    target.table = dialect_.quote(target.name);
    for (const auto& [from, to] : into.columns) {
      const std::vector<std::string> names = old_names(from);
      TargetColumn& column = target.columns[to];
      if (!names.empty()) column.declared = *old_.find(names.front());
      if (names.size() > 1) column.written = written_column_name(dialect_, column.name);
    }
  }
}

std::vector<std::string> ValueMover::old_names(const std::string& column) const {
  const std::string name = dialect_.stored_name(column);
  std::vector<std::string> names = {name, written_column_name(dialect_, name)};
  std::erase_if(names, [&](const std::string& one) { return !old_.has(one); });
  return names;
}

std::vector<std::string> ValueMover::moved_names() const {
  std::vector<std::string> names;
  for (const ValueMove::NewTable& into : move_.into) {
    for (const auto& column : into.columns) std::ranges::move(old_names(column.from), std::back_inserter(names));
  }
  return names;
}

/// A condition that the row t of a table inside the old one lies in its row s.
std::string ValueMover::same_old_row() const {
  std::vector<std::string> conditions;
  for (const std::string& name : from_.existing_key.empty() ? std::vector{old_number_} : from_.existing_key) {
    conditions.push_back(fmt::format("t.{0} = s.{0}", dialect_.quote(name)));
  }
  return fmt::format("{}", fmt::join(conditions, " AND "));
}

std::string ValueMover::was_there(const ValueMove::NewTable& into) const {
  if (lies_in(from_, plan_.targets[into.table])) return "1 = 1";
  std::string cases = " WHEN 1 = 0 THEN 1";
  for (const auto& [column, is_flag] : into.signs) {
    const std::vector<std::string> names = old_names(column);
    if (names.empty()) continue;
    cases += fmt::format(" WHEN s.{}{} THEN 1", dialect_.quote(names.front()), is_flag ? "" : " IS NOT NULL");
  }
  for (const std::size_t index : into.children) {
    const LoadTarget& child = plan_.targets[index];
    if (child.is_new || move_.are_carried) continue;
    cases += fmt::format(" WHEN EXISTS (SELECT 1 FROM {} AS t WHERE {}) THEN 1", child.table, same_old_row());
  }
  return fmt::format("CASE{} ELSE 0 END = 1", cases);
}

std::string ValueMover::insertion(const ValueMove::NewTable& into) const {
  const LoadTarget& target = plan_.targets[into.table];
  std::vector<std::string> names;
  std::vector<std::string> values;
  std::vector<std::size_t> key = target.layout.parent_key;
  if (target.layout.row_number) key.push_back(*target.layout.row_number);
  for (const std::size_t index : key) {
    const std::string& name = names.emplace_back(target.columns[index].name);
    values.push_back(has_column(from_, name) && !move_.are_carried ? "s." + dialect_.quote(name) : number_);
  }
  for (const auto& [from, to] : into.columns) {
    const TargetColumn& column = target.columns[to];
    const std::vector<std::string> old = old_names(from);
    for (std::size_t part = 0; part < old.size() && (part == 0 || !column.written.empty()); ++part) {
      names.push_back(part == 0 ? column.name : column.written);
      values.push_back("s." + dialect_.quote(old[part]));
    }
  }
  std::string statement =
      fmt::format("INSERT INTO {} ({}) SELECT {} FROM {} AS s WHERE {}", target.table, quoted_names(dialect_, names),
                  fmt::join(values, ", "), from_.table, was_there(into));
  if (!move_.are_carried) return statement;
  const std::vector<std::string> carried = moved_names();
  return statement + (carried.empty() ? " HAVING count(*) > 0" : " GROUP BY " + quoted_names(dialect_, carried, "s"));
}

/// The old tables inside a new one have gained its number as a part of their key.
void ValueMover::add_links(const LoadTarget& into, std::vector<std::string>& statements) const {
  const std::string& link = into.columns[into.layout.row_number.value()].name;
  if (lies_in(from_, into)) {
    const std::vector<std::string> carried = moved_names();
    const std::string names = quoted_names(dialect_, carried, "s");
    std::string same = "1 = 1";
    for (const std::string& name : carried) {
      same += " AND " + fmt::format(fmt::runtime(dialect_.same_or_both_null), "t." + dialect_.quote(name),
                                    "n." + dialect_.quote(name));
    }
    const std::string numbers =
        fmt::format("(SELECT {} AS xmlmap_row{}{} FROM {} AS s{}{}) AS n", number_, names.empty() ? "" : ", ", names,
                    from_.table, names.empty() ? "" : " GROUP BY ", names);
    statements.push_back(JoinedUpdate{from_.table, "t", numbers, same, {{link, "n.xmlmap_row"}}}.statement(dialect_));
  }
  for (const LoadTarget& inner : plan_.targets) {
    if (inner.is_new || inner.rules.deletes || &inner == &from_ || &inner == &into || !lies_in(inner, into) ||
        !lies_in(inner, from_))
      continue;
    const std::string value = "s." + dialect_.quote(move_.are_carried ? link : old_number_);
    statements.push_back(
        JoinedUpdate{inner.table, "t", from_.table + " AS s", same_old_row(), {{link, value}}}.statement(dialect_));
  }
}

void ValueMover::add_statements(std::vector<std::string>& statements) const {
  for (const ValueMove::NewTable& into : move_.into) statements.push_back(insertion(into));
  for (const ValueMove::NewTable& into : move_.into) add_links(plan_.targets[into.table], statements);
  std::vector<std::string> assignments;
  for (const std::string& column : move_.emptied) {
    for (const std::string& name : old_names(column)) assignments.push_back(dialect_.quote(name) + " = NULL");
  }
  if (assignments.empty()) return;
  statements.push_back(fmt::format("UPDATE {} SET {}", from_.table, fmt::join(assignments, ", ")));
}

}  // namespace xmlmap
