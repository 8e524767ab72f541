#include "mapper/loading/value_moves.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace xmlmap::loading {
namespace {

std::vector<TableShape> database_shapes(const Mapping& mapping) {
  std::vector<TableId> tables;
  for (TableId id = 0; id < mapping.tables.size(); ++id) {
    if (mapping.tables[id].output) tables.push_back(id);
  }
  return table_shapes(mapping, tables, Direction::flatten, Medium::database);
}

class MoveFinder {
 public:
  MoveFinder(const Mapping& earlier, const Mapping& extended)
      : earlier_(earlier), extended_(extended), old_(database_shapes(earlier)), new_(database_shapes(extended)) {
    pair_nodes(earlier.tree, extended.tree);
  }

  std::vector<ValueMove> moves() const {
    std::vector<ValueMove> all;
    for (const TableShape& old : old_) {
      const ScopeId loop = earlier_.tables[old.table].loops.front();
      if (earlier_.scopes[loop].table != old.table) continue;
      for (const bool are_carried : {true, false}) {
        if (are_carried && earlier_.enclosing_loop(loop)) continue;
        ValueMove move = move_out_of(old, are_carried);
        if (!move.into.empty()) all.push_back(std::move(move));
      }
    }
    return all;
  }

 private:
  void pair_nodes(const Node& before, const Node& after) {
    if (after.opens_scope && !before.opens_scope) new_loops_.insert(after.scope);
    // The column of an element that has gained children is on its text() now.
    std::vector<FieldId> fields = after.fields;
    for (const Node& child : after.children) {
      if (child.step.kind == Step::Kind::text) fields.insert(fields.end(), child.fields.begin(), child.fields.end());
    }
    for (const FieldId field : before.fields) {
      const auto twin = std::ranges::find_if(fields, [&](FieldId other) {
        return extended_.fields[other].role == earlier_.fields[field].role &&
               extended_.fields[other].name == earlier_.fields[field].name;
      });
      if (twin != fields.end()) twins_.emplace(field, *twin);
    }
    std::set<const Node*> taken;
    for (const Node& child : before.children) {
      const auto twin = std::ranges::find_if(after.children, [&](const Node& other) {
        return other.step.text() == child.step.text() && !taken.contains(&other);
      });
      if (twin == after.children.end()) continue;
      taken.insert(&*twin);
      pair_nodes(child, *twin);
    }
  }

  [[nodiscard]] ScopeId loop_of(std::size_t table) const { return extended_.tables[new_[table].table].loops.front(); }

  /// The nearest table around this one that is no new loop's.
  [[nodiscard]] std::optional<std::size_t> old_parent_of(std::size_t table) const {
    std::optional<std::size_t> parent = new_[table].layout.parent;
    while (parent && new_loops_.contains(loop_of(*parent))) parent = new_[*parent].layout.parent;
    return parent;
  }

  [[nodiscard]] ValueMove move_out_of(const TableShape& old, bool are_carried) const {
    const auto now =
        std::ranges::find(new_, old.layout.name, [](const TableShape& shape) { return shape.layout.name; });
    ValueMove move{.from = static_cast<std::size_t>(now - new_.begin()), .are_carried = are_carried};
    for (std::size_t table = 0; table < new_.size(); ++table) {
      const std::optional<std::size_t> parent = old_parent_of(table);
      if (!new_loops_.contains(loop_of(table)) || (are_carried ? parent.has_value() : parent != move.from)) continue;
      ValueMove::NewTable into = filling_of(table, old);
      const bool holds_it = extended_.is_within(loop_of(move.from), loop_of(table));
      if (!holds_it && into.signs.empty() && (are_carried || into.children.empty())) continue;
      for (const ValueMove::Column& column : into.columns) {
        const bool stays = std::ranges::count(now->layout.columns, column.from, &ColumnLayout::name) > 0;
        if (!stays && std::ranges::count(move.emptied, column.from) == 0) move.emptied.push_back(column.from);
      }
      move.into.push_back(std::move(into));
    }
    return move;
  }

  [[nodiscard]] ValueMove::NewTable filling_of(std::size_t table, const TableShape& old) const {
    ValueMove::NewTable into{.table = table};
    const std::vector<std::optional<FieldId>>& fields = new_[table].fields;
    for (std::size_t index = 0; index < old.fields.size(); ++index) {
      const auto twin = old.fields[index] ? twins_.find(*old.fields[index]) : twins_.end();
      if (twin == twins_.end()) continue;
      const std::string& name = old.layout.columns[index].name;
      const std::size_t column = std::ranges::find(fields, twin->second) - fields.begin();
      if (column < fields.size() && std::ranges::count(new_[table].layout.parent_key, column) == 0) {
        into.columns.push_back({.from = name, .to = column});
      }
      const Field& field = extended_.fields[twin->second];
      if (extended_.is_within(field.scope, loop_of(table))) {
        into.signs.push_back({.column = name, .is_flag = field.role == Field::Role::present});
      }
    }
    for (std::size_t inner = 0; inner < new_.size(); ++inner) {
      const bool is_old_child = !new_loops_.contains(loop_of(inner)) && old_parent_of(inner) == old_parent_of(table);
      if (is_old_child && extended_.is_within(loop_of(inner), loop_of(table))) into.children.push_back(inner);
    }
    return into;
  }

  const Mapping& earlier_;
  const Mapping& extended_;
  std::vector<TableShape> old_;
  std::vector<TableShape> new_;
  std::map<FieldId, FieldId> twins_;  ///< each field of the earlier mapping in the extended one
  std::set<ScopeId> new_loops_;       ///< on elements that the earlier mapping has too
};

}  // namespace

std::vector<ValueMove> find_value_moves(const Mapping& earlier, const Mapping& extended) {
  return MoveFinder(earlier, extended).moves();
}

}  // namespace xmlmap::loading
