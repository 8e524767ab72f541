#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "model/folded_tables.hpp"
#include "model/mapping.hpp"
#include "model/names.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

bool has_field(const std::vector<FieldId>& fields, FieldId field) {
  return std::ranges::find(fields, field) != fields.end();
}

/// What the whole mapping does with its fields.
struct FieldUses {
  explicit FieldUses(const Mapping& mapping) {
    add_constants(mapping.tree);
    for (const Scope& scope : mapping.scopes) needed_by_build.insert(scope.key.begin(), scope.key.end());
    for (const RowWork& work : mapping.build_groups.scopes)
      needed_by_build.insert(work.reads.begin(), work.reads.end());
    for (const Aggregate& aggregate : mapping.build_groups.aggregates) {
      if (aggregate.operand) needed_by_build.insert(*aggregate.operand);
    }
    for (const Table& table : mapping.tables) {
      needed_by_build.insert(table.build.reads.begin(), table.build.reads.end());
      for (const RowWork* work : {&table.flatten, &table.build}) {
        for (const Computation& computation : work->compute) {
          if (computation.replaces) replaced[computation.field] = *computation.replaces;
        }
      }
    }
  }

  void add_constants(const Node& node) {
    if (node.constant && node.constant->kind == Constant::Kind::field) needed_by_build.insert(node.constant->field);
    for (const Node& child : node.children) add_constants(child);
  }

  std::map<FieldId, FieldId> replaced;  ///< by the computed field that took its name
  std::set<FieldId> needed_by_build;    ///< for a key, a constant or an expression
};

/// Works out one table's shape. Until a direction is chosen, a column is known by its origin: the field that first had
/// its name, before any `compute` replaced it.
class Shaper {
 public:
  Shaper(const Mapping& mapping, const FieldUses& uses, TableId table, Direction direction, Medium medium,
         bool is_folded)
      : mapping_(mapping), uses_(uses), table_(mapping.tables[table]), direction_(direction), medium_(medium) {
    shape_ = {table,
              {.name = table_.name,
               .text = table_.text,
               .record = table_.record,
               .rules = table_.rules,
               .sheet = table_.sheet}};
    if (is_folded) shape_.layout.folded = table_.folded;
    if (!uses.replaced.empty()) flatten_names_.emplace(mapping, table, Direction::flatten);
  }

  TableShape shape() && {
    if (table_.columns) {
      add_listed_columns(*table_.columns);
    } else {
      for (const FieldId field : default_fields()) add_column({heading_of(field)}, field);
    }
    check_headings();
    find_keys();
    return std::move(shape_);
  }

 private:
  [[nodiscard]] FieldId origin_of(FieldId field) const {
    const auto earlier = uses_.replaced.find(field);
    return earlier == uses_.replaced.end() ? field : origin_of(earlier->second);
  }

  [[nodiscard]] const std::string& heading_of(FieldId origin) const {
    if (table_.renamed.empty()) return mapping_.fields[origin].name;
    const ColumnNames names(mapping_, shape_.table, Direction::flatten);
    for (const ListedColumn& renamed : table_.renamed) {
      if (origin_of(names.find(renamed.from, renamed.place).value()) == origin) return renamed.layout.name;
    }
    return mapping_.fields[origin].name;
  }

  /// True if only folded tables lie inside the loop, so that no file refers to its generated key.
  [[nodiscard]] bool holds_all_its_rows(ScopeId loop) const {
    bool has_folded = false;
    for (TableId id = 0; id < mapping_.tables.size(); ++id) {
      if (mapping_.enclosing_loop(mapping_.tables[id].loops.front()) != loop) continue;
      if (!folded_into(mapping_, id, medium_)) return false;
      has_folded = true;
    }
    return has_folded && !mapping_.scopes[loop].enclosing_row;
  }

  void add_listed_columns(const std::vector<ListedColumn>& columns) {
    const ColumnNames names(mapping_, shape_.table, direction_);
    const ColumnNames others(mapping_, shape_.table,
                             direction_ == Direction::flatten ? Direction::build : Direction::flatten);
    std::vector<std::optional<FieldId>> listed;
    for (const ListedColumn& column : columns) {
      std::optional<FieldId> field = names.find(column.from, column.place);
      if (!field) field = others.find(column.from, column.place);
      listed.push_back(field ? std::optional(origin_of(*field)) : std::nullopt);
    }
    for (const FieldId field : fields_for_line_order()) {
      if (std::ranges::count(listed, field) == 0) add_column({mapping_.fields[field].name}, field);
    }
    for (std::size_t i = 0; i < columns.size(); ++i) add_column(columns[i].layout, listed[i]);
  }

  /// The keys and positions that a record type needs outside its multi-record file, where no order of lines says where
  /// a row belongs.
  [[nodiscard]] std::vector<FieldId> fields_for_line_order() const {
    if (medium_ == Medium::records || !(table_.record || table_.rules.repeat)) return {};
    const std::vector<FieldId> key = mapping_.full_key(table_.loops.front());
    std::vector<FieldId> fields = default_fields();
    std::erase_if(fields, [&](FieldId field) {
      const Field::Role role = mapping_.fields[field].role;
      return !has_field(key, field) && role != Field::Role::row_number && role != Field::Role::enclosing_row &&
             role != Field::Role::position;
    });
    return fields;
  }

  [[nodiscard]] std::vector<FieldId> default_fields() const {
    const std::optional<ScopeId> parent = mapping_.enclosing_loop(table_.loops.front());
    std::vector<FieldId> fields;
    if (parent && medium_ != Medium::records && !shape_.layout.folded) fields = mapping_.full_key(*parent);
    std::set<FieldId> carried;
    for (const ScopeId loop : table_.loops) {
      std::ranges::copy(mapping_.carried_fields(loop), std::inserter(carried, carried.end()));
    }
    fields.insert(fields.end(), carried.begin(), carried.end());
    for (const ScopeId id : table_.loops) {
      const Scope& loop = mapping_.scopes[id];
      const bool always_numbered = medium_ == Medium::database && table_.loops.size() == 1;
      if (medium_ != Medium::records) {
        if (loop.row_number &&
            (always_numbered || (has_field(loop.key, *loop.row_number) && !holds_all_its_rows(id)))) {
          fields.push_back(*loop.row_number);
        }
        if (loop.enclosing_row) fields.push_back(*loop.enclosing_row);
      }
      fields.insert(fields.end(), loop.fields.begin(), loop.fields.end());
    }
    if (const std::optional<Summarize>& summary = table_.flatten.summarize) {
      fields.insert(fields.end(), summary->keys.begin(), summary->keys.end());
    }
    for (const Computation& computation : table_.flatten.compute) {
      if (const FieldId origin = origin_of(computation.field); !has_field(fields, origin)) fields.push_back(origin);
    }
    return fields;
  }

  void add_column(ColumnLayout column, std::optional<FieldId> origin) {
    std::optional<FieldId> field;
    column.optional = true;
    if (origin) {
      const Field& first = mapping_.fields[*origin];
      const FieldId latest = flatten_names_ ? flatten_names_->latest(*origin) : *origin;
      const bool is_flatten = direction_ == Direction::flatten;
      if (is_flatten ? first.role != Field::Role::input : is_read_by_build(*origin)) {
        field = is_flatten ? latest : *origin;
      }
      column.type = mapping_.fields[field.value_or(latest)].type;
      column.generated =
          latest == *origin && (first.role == Field::Role::row_number || first.role == Field::Role::enclosing_row);
      column.optional = !is_flatten && (!field || may_be_absent(*origin));
    }
    shape_.layout.columns.push_back(std::move(column));
    shape_.fields.push_back(field);
    origins_.push_back(origin);
  }

  [[nodiscard]] bool is_read_by_build(FieldId origin) const {
    if (mapping_.fields[origin].role == Field::Role::computed) return false;
    const auto replaces_it = [&](const Computation& computation) { return computation.replaces == origin; };
    return has_field(table_.build.reads, origin) || std::ranges::none_of(table_.build.compute, replaces_it);
  }

  [[nodiscard]] bool may_be_absent(FieldId id) const {
    const Field& field = mapping_.fields[id];
    if (field.default_value || (mapping_.scopes[field.scope].optional && !field.required)) return true;
    const bool is_only_reported = field.role == Field::Role::file || field.role == Field::Role::line ||
                                  field.role == Field::Role::xpath || field.role == Field::Role::row_number;
    return is_only_reported && !uses_.needed_by_build.contains(id);
  }

  void check_headings() const {
    std::map<std::string, std::size_t> seen;
    for (std::size_t i = 0; i < origins_.size(); ++i) {
      const std::string& name = shape_.layout.columns[i].name;
      const auto [first, is_new] = seen.emplace(lower_case(name), i);
      if (is_new || name == "_") continue;
      throw Error(ErrorCode::mapping, place_of(i),
                  fmt::format("the table {} has two columns named {}; the other comes from line {}", table_.name, name,
                              place_of(first->second).line),
                  "rename one, or list the table's columns with {name: HEADING, from: TABLE.NAME}");
    }
  }

  [[nodiscard]] const Place& place_of(std::size_t column) const {
    const std::size_t unlisted = origins_.size() - (table_.columns ? table_.columns->size() : 0);
    return table_.columns && column >= unlisted ? (*table_.columns)[column - unlisted].place
                                                : mapping_.fields[origins_[column].value_or(0)].place;
  }

  [[nodiscard]] std::optional<std::size_t> column_of(std::optional<FieldId> origin) const {
    const auto found = std::ranges::find(origins_, origin);
    if (!origin || found == origins_.end()) return std::nullopt;
    return found - origins_.begin();
  }

  /// Empty unless all are there.
  [[nodiscard]] std::vector<std::size_t> columns_of(const std::vector<FieldId>& fields) const {
    std::vector<std::size_t> columns;
    for (const FieldId field : fields) {
      const std::optional<std::size_t> column = column_of(field);
      if (!column) return {};
      columns.push_back(*column);
    }
    return columns;
  }

  void find_keys() {
    TableLayout& layout = shape_.layout;
    const ScopeId id = table_.loops.front();
    if (const std::optional<ScopeId> parent = mapping_.enclosing_loop(id)) {
      layout.parent_key = columns_of(mapping_.full_key(*parent));
    }
    if (table_.loops.size() > 1) return;
    const Scope& loop = mapping_.scopes[id];
    layout.row_number = column_of(loop.row_number);
    layout.enclosing_row = column_of(loop.enclosing_row);
    const bool repeats_rows = direction_ == Direction::flatten &&
                              std::ranges::count(table_.flatten.joins, Join::Match::all, &Join::match) > 0;
    if (!loop.key.empty() && !repeats_rows) layout.primary_key = columns_of(mapping_.full_key(id));
  }

  const Mapping& mapping_;
  const FieldUses& uses_;
  const Table& table_;
  Direction direction_;
  Medium medium_;
  std::optional<ColumnNames> flatten_names_;  ///< only if some name is computed anew
  TableShape shape_;
  std::vector<std::optional<FieldId>> origins_;
};

}  // namespace

std::vector<TableShape> table_shapes(const Mapping& mapping, std::span<const TableId> tables, Direction direction,
                                     Medium medium) {
  const FieldUses uses(mapping);
  std::vector<TableShape> shapes;
  std::map<ScopeId, std::size_t> own_shapes;
  for (const TableId table : tables) {
    const ScopeId loop = mapping.tables[table].loops.front();
    if (mapping.scopes[loop].table == table) own_shapes.emplace(loop, shapes.size());
    const std::optional<TableId> holder = folded_into(mapping, table, medium);
    const bool is_folded = holder && std::ranges::count(tables, *holder) > 0;
    shapes.push_back(Shaper(mapping, uses, table, direction, medium, is_folded).shape());
  }
  for (TableShape& shape : shapes) {
    const std::optional<ScopeId> loop = mapping.enclosing_loop(mapping.tables[shape.table].loops.front());
    const auto parent = loop ? own_shapes.find(*loop) : own_shapes.end();
    if (parent == own_shapes.end()) continue;
    shape.layout.parent = parent->second;
    if (shapes[parent->second].layout.primary_key.empty()) shape.layout.parent_key.clear();
  }
  return shapes;
}

}  // namespace xmlmap
