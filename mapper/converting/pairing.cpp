#include "mapper/converting/pairing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "io/text/reading/header.hpp"
#include "mapper/run/rejects.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::converting {
namespace {

/// In any letter case, as a file's name is.
std::optional<TableId> table_called(const Mapping& mapping, const std::string& name) {
  auto found = std::ranges::find(mapping.tables, name, &Table::name);
  if (found == mapping.tables.end()) {
    found =
        std::ranges::find(mapping.tables, lower_case(name), [](const Table& table) { return lower_case(table.name); });
  }
  return found == mapping.tables.end() ? std::nullopt : std::optional<TableId>(found - mapping.tables.begin());
}

/// The loop of `from` that feeds this scope of `to`.
std::optional<ScopeId> loop_feeding(const Mapping& from, const Scope& scope) {
  const std::optional<TableId> table = scope.kind == Scope::Kind::loop ? table_called(from, scope.name) : std::nullopt;
  if (!table || from.tables[*table].loops.empty()) return std::nullopt;
  return from.tables[*table].loops.back();
}

std::vector<TableShape> all_flattened_shapes(const Mapping& mapping) {
  std::vector<TableId> tables(mapping.tables.size());
  std::iota(tables.begin(), tables.end(), 0);
  return table_shapes(mapping, tables, Direction::flatten, Medium::database);
}

class Pairer {
 public:
  Pairer(const Mapping& from, const Mapping& to) : from_(from), to_(to), offered_(all_flattened_shapes(from)) {}

  TableShape pair(TableId source, const TableLayout& layout, std::vector<std::string>& notes) {
    const TableId target = to_.table_named(layout.name);
    const TableShape wanted = table_shapes(to_, {&target, 1}, Direction::build, Medium::database).front();
    const std::vector<TableId> chain = table_and_those_around(source);
    TableShape shape{.table = source, .layout = {.name = from_.tables[source].name}};
    for (std::size_t index = 0; index < layout.columns.size(); ++index) {
      const ColumnLayout& column = layout.columns[index];
      std::optional<FieldId> field;
      if (wanted.fields[index] && (!(column.generated && column.optional) || is_key(*wanted.fields[index]))) {
        field = field_for(chain, target, column, *wanted.fields[index], notes);
      }
      if (!field && !column.optional) throw no_source_for(source, layout.name, column);
      if (field) used_.insert(*field);
      shape.layout.columns.push_back({.name = column.name, .type = field ? from_.fields[*field].type : column.type});
      shape.fields.push_back(field);
    }
    return shape;
  }

  /// Generated keys do not count, and a column counts for the first table that has it.
  [[nodiscard]] std::vector<std::string> left_behind() const {
    std::vector<std::string> names;
    std::set<FieldId> seen = used_;
    for (const TableShape& shape : offered_) {
      if (!from_.tables[shape.table].output) continue;
      for (std::size_t index = 0; index < shape.fields.size(); ++index) {
        const ColumnLayout& column = shape.layout.columns[index];
        if (!shape.fields[index] || column.generated || !seen.insert(*shape.fields[index]).second) continue;
        names.push_back(shape.layout.name + '.' + column.name);
      }
    }
    return names;
  }

 private:
  [[nodiscard]] bool is_key(FieldId of_target) const {
    return std::ranges::count(to_.scopes[to_.fields[of_target].scope].key, of_target) > 0;
  }

  [[nodiscard]] std::vector<TableId> table_and_those_around(TableId table) const {
    std::vector<TableId> chain = {table};
    const std::vector<ScopeId>& loops = from_.tables[table].loops;
    for (auto loop = loops.empty() ? std::nullopt : from_.enclosing_loop(loops.front()); loop;
         loop = from_.enclosing_loop(*loop)) {
      if (const std::optional<TableId> own = from_.scopes[*loop].table) chain.push_back(*own);
    }
    return chain;
  }

  std::optional<FieldId> field_for(const std::vector<TableId>& chain, TableId target, const ColumnLayout& column,
                                   FieldId wanted_id, std::vector<std::string>& notes) const {
    const Field& wanted = to_.fields[wanted_id];
    const std::optional<TableId> owner = to_.scopes[wanted.scope].table;
    const bool is_own = owner == target;
    // A parent's key comes from that parent, even if the row has a column of the same name.
    const std::optional<TableId> source = owner ? table_called(from_, to_.tables[*owner].name) : std::nullopt;
    if (source && std::ranges::count(chain, *source) > 0) {
      const std::vector<ScopeId>& loops = from_.tables[*source].loops;
      if (column.generated && loops.size() == 1) {
        const Scope& loop = from_.scopes[loops.front()];
        return wanted.role == Field::Role::row_number ? loop.row_number : loop.enclosing_row;
      }
      if (const std::optional<FieldId> field = field_in(*source, column, wanted)) return field;
    }
    for (const TableId table : chain) {
      const std::optional<FieldId> field = field_in(table, column, wanted);
      if (!field) continue;
      if (is_own && table != chain.front()) {
        notes.push_back(
            fmt::format("{}.{} comes from {}", to_.tables[target].name, column.name, from_.tables[table].name));
      }
      return field;
    }
    return std::nullopt;
  }

  /// By heading, and else by the names that the two trees have for them.
  [[nodiscard]] std::optional<FieldId> field_in(TableId table, const ColumnLayout& column, const Field& wanted) const {
    const TableShape& shape = offered_[table];
    std::vector<std::string> headings;
    std::vector<std::string> names;
    for (std::size_t index = 0; index < shape.fields.size(); ++index) {
      const std::optional<FieldId> field = shape.fields[index];
      headings.push_back(field ? shape.layout.columns[index].name : "");
      names.push_back(field ? from_.fields[*field].name : "");
    }
    const ColumnLayout by_name{.name = wanted.name};
    std::optional<std::size_t> position = match_header({&column, 1}, headings).positions.front();
    if (!position) position = match_header({&by_name, 1}, names).positions.front();
    return position ? shape.fields[*position] : std::nullopt;
  }

  [[nodiscard]] Error no_source_for(TableId source, const std::string& table, const ColumnLayout& column) const {
    std::vector<std::string> names;
    for (const ColumnLayout& offered : offered_[source].layout.columns) names.push_back(offered.name);
    const std::optional<std::string> nearest = nearest_word(column.name, names);
    const std::string hint = column.generated ? "give the outer loop a $key, or nest the tables alike in both mappings"
                             : nearest
                                 ? fmt::format("it has {}; name the two alike", *nearest)
                                 : fmt::format("map or compute it there, or give it a $default in {}", to_.source);
    return {ErrorCode::usage, from_.tables[source].place,
            fmt::format("the table {} has no column {}, which {} needs", table, column.name, to_.source), hint};
  }

  const Mapping& from_;
  const Mapping& to_;
  std::vector<TableShape> offered_;  ///< by table
  std::set<FieldId> used_;
};

}  // namespace

Pairing::Pairing(const Mapping& from, const Mapping& to, std::span<const TableLayout> wanted, bool needs_all) {
  Pairer pairer(from, to);
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const std::string& name = wanted[index].name;
    if (const std::optional<TableId> source = table_called(from, name)) {
      pairs.push_back({.wanted = index, .shape = pairer.pair(*source, wanted[index], notes)});
    } else if ((needs_all && !to.is_optional(to.table_named(name))) || (pairs.empty() && index + 1 == wanted.size())) {
      std::vector<std::string> names;
      for (const Table& table : from.tables) names.push_back(table.name);
      throw Error(
          ErrorCode::usage, {from.source}, fmt::format("has no table {}, which {} needs", name, to.source),
          fmt::format("it has {}; name the loops alike, or pick the other tables with --table", some_of(names)));
    }
  }
  std::ranges::sort(pairs, {}, [](const Pair& pair) { return pair.shape.table; });
  if (const std::vector<std::string> names = pairer.left_behind(); !names.empty()) {
    notes.push_back(fmt::format("{} leaves behind {}", to.source, some_of(names, names.size())));
  }
}

Mapping reader_for(const Mapping& to, Mapping from, bool has_rejects) {
  for (ScopeId id = 0; id < to.scopes.size(); ++id) {
    const std::optional<ScopeId> loop = loop_feeding(from, to.scopes[id]);
    if (!loop) continue;
    Scope& reading = from.scopes[*loop];
    reading.whole |= has_rejects && to.scopes[id].whole;
    const Scope& parent = to.scopes[to.scopes[id].parent];
    if (loop_feeding(from, parent) == reading.parent) reading.keep_parent = false;
  }
  return from;
}

void refuse_to_cut_a_whole(const Mapping& from, const Mapping& to, const BadRow& row) {
  const auto named = std::ranges::find(from.scopes, row.table, &Scope::name);
  if (row.table.empty() || named == from.scopes.end()) return;
  // The outermost scope that goes with the row.
  auto lost = static_cast<ScopeId>(named - from.scopes.begin());
  for (ScopeId outer = lost; outer != document_scope; outer = from.scopes[outer].parent) {
    if (from.scopes[outer].whole) lost = outer;
  }
  // Groups do not meet by name, so a `$whole` group of `from` is taken to stand for that of `to`.
  if (from.scopes[lost].kind == Scope::Kind::group && from.scopes[lost].whole) return;

  const auto loses_a_row = [&](ScopeId scope) {
    const std::optional<ScopeId> loop = loop_feeding(from, to.scopes[scope]);
    return loop && from.is_within(*loop, lost);
  };
  for (ScopeId scope = 1; scope < to.scopes.size(); ++scope) {
    if (!loses_a_row(scope)) continue;
    const Scope* cut = nullptr;
    for (ScopeId outer = to.scopes[scope].parent; outer != document_scope; outer = to.scopes[outer].parent) {
      if (to.scopes[outer].whole) cut = &to.scopes[outer];
      if (loses_a_row(outer)) cut = nullptr;
    }
    if (cut == nullptr) continue;
    throw Error(ErrorCode::data, row.place, cause_of(row),
                fmt::format("{} is a $whole in {}, and would be written without this row; correct the row, or leave "
                            "this check to that mapping",
                            cut->name, to.source));
  }
}

}  // namespace xmlmap::converting
