#include "studio/server/views/table_view.hpp"

#include <algorithm>
#include <map>

#include "io/text/file_format.hpp"
#include "model/load/path.hpp"
#include "model/load/yaml.hpp"
#include "model/names.hpp"
#include "studio/server/views/tree_view.hpp"

namespace xmlmap::studio {
namespace {

/// The key that makes a field of this role; "" if the mapping has none to edit.
std::string_view maker_of(Field::Role role) {
  using enum Field::Role;
  static const std::map<Field::Role, std::string_view> makers = {
      {value, "$column"}, {name, "$name"}, {position, "$position"}, {present, "$present"}, {any, "$any"},
      {file, "$file"},    {line, "$line"}, {xpath, "$xpath"},       {computed, "compute"}};
  return makers.contains(role) ? makers.at(role) : "";
}

/// True for the table of a `$loop`.
bool is_own_table(const Mapping& mapping, TableId table) {
  const Scope& loop = mapping.scopes[mapping.tables[table].loops.front()];
  return loop.is_in_tree && loop.table == table;
}

class TableViewer {
 public:
  TableViewer(const Mapping& mapping, Direction direction) : mapping_(mapping), direction_(direction) {
    Path path;
    note_paths(mapping.tree, path);
  }

  [[nodiscard]] Json table(const TableShape& shape) const {
    const Table& table = mapping_.tables[shape.table];
    const ScopeId loop = table.loops.front();
    Json view = {{"name", table.name},
                 {"path", path_of(loop)},
                 {"own", is_own_table(mapping_, shape.table)},
                 {"totals", tables_to_total(mapping_, loop, direction_)},
                 {"listed", table.columns.has_value()},
                 {"names", ColumnNames(mapping_, shape.table, direction_).all()},
                 {"columns", Json::array()}};
    if (const auto parent = mapping_.enclosing_loop(loop)) view["parent"] = mapping_.scopes[*parent].name;
    view["byPosition"] = table.record || !has_header(shape.layout) || is_fixed_width(shape.layout);
    if (const std::optional<Summarize>& summary = table.work(direction_).summarize) {
      for (const Summarize::Source& source : summary->sources)
        view["summarizes"].push_back(mapping_.scopes[source.loop].name);
      view["groupedBy"] = Json::array();
      for (const FieldId key : summary->keys) view["groupedBy"].push_back(mapping_.fields[key].name);
    }
    if (const auto& where = table.work(direction_).where) view["filter"] = where->text;
    for (std::size_t index = 0; index < shape.fields.size(); ++index) view["columns"].push_back(column(shape, index));
    return view;
  }

 private:
  /// A summary that no node stands for is at the node of its parent.
  [[nodiscard]] Path path_of(ScopeId scope) const {
    while (scope != document_scope && !loop_paths_.contains(scope)) scope = mapping_.scopes[scope].parent;
    return scope == document_scope ? Path() : loop_paths_.at(scope);
  }

  void note_paths(const Node& node, Path& path) {
    if (node.opens_scope && !node.like) loop_paths_[node.scope] = path;
    for (const FieldId field : node.fields) field_paths_[field] = path;
    for (const Node& child : node.children) {
      const bool has_step = child.step.kind != Step::Kind::any;
      if (has_step) path.push_back(step_of(child, mapping_));
      note_paths(child, path);
      if (has_step) path.pop_back();
    }
  }

  [[nodiscard]] Json column(const TableShape& shape, std::size_t index) const {
    const ColumnLayout& layout = shape.layout.columns[index];
    Json view = {{"heading", layout.name},
                 {"name", layout.name},
                 {"type", layout.type.name()},
                 {"number", layout.type.is_number()},
                 {"format", layout.format},
                 {"maker", ""},
                 {"key", std::ranges::count(shape.layout.primary_key, index) > 0},
                 {"parentKey", std::ranges::count(shape.layout.parent_key, index) > 0}};
    if (!shape.fields[index]) return view;
    FieldId id = *shape.fields[index];
    for (const Computation& computation : mapping_.tables[shape.table].work(direction_).compute) {
      if (computation.field != id && computation.replaces != id) continue;
      view["expression"] = computation.expression.text;
      if (computation.replaces) id = *computation.replaces;
    }
    const Field& field = mapping_.fields[id];
    view["name"] = field.name;
    view["maker"] = maker_of(field.role);
    if (direction_ == Direction::flatten) view["format"] = field.format;
    if (field.role == Field::Role::xpath) view["xpath"] = field.xpath;
    if (field_paths_.contains(id)) view["path"] = field_paths_.at(id);
    if (mapping_.scopes[field.scope].kind == Scope::Kind::loop) view["owner"] = mapping_.scopes[field.scope].name;
    return view;
  }

  const Mapping& mapping_;
  Direction direction_;
  std::map<ScopeId, Path> loop_paths_;
  std::map<FieldId, Path> field_paths_;
};

/// The key columns that each table would have without a `columns` list; none if the tables need their lists.
std::map<TableId, std::vector<std::string>> links_of(Mapping mapping, Direction direction) try {
  for (Table& table : mapping.tables) table.columns.reset();
  std::map<TableId, std::vector<std::string>> links;
  for (const TableShape& shape : shown_shapes(mapping, direction)) {
    const TableLayout& layout = shape.layout;
    for (std::size_t index = 0; index < layout.columns.size(); ++index) {
      if (std::ranges::count(layout.primary_key, index) + std::ranges::count(layout.parent_key, index) > 0)
        links[shape.table].push_back(layout.columns[index].name);
    }
  }
  return links;
} catch (const Error&) {
  return {};
}

void add_steps_of_keys(const Yaml& map, const Mapping& mapping, Json& keys) {
  for (const YamlEntry& entry : map.entries) {
    if (entry.key.starts_with('$') && entry.key.find(' ') == std::string::npos) continue;
    if (!entry.key.starts_with('$')) {
      Json& steps = keys[entry.key] = Json::array();
      for (const Step& step : parse_path(entry.key, mapping, entry.place)) steps.push_back(step.text());
    }
    add_steps_of_keys(entry.value, mapping, keys);
  }
}

}  // namespace

std::vector<TableShape> shown_shapes(const Mapping& mapping, Direction direction) {
  std::vector<TableId> tables;
  for (TableId id = 0; id < mapping.tables.size(); ++id) {
    if (direction == Direction::build ? is_own_table(mapping, id) : mapping.tables[id].output) tables.push_back(id);
  }
  return table_shapes(mapping, tables, direction, mapping.has_record_codes() ? Medium::records : Medium::files);
}

Json table_view(const Mapping& mapping, const std::vector<TableShape>& shapes, Direction direction) {
  const TableViewer viewer(mapping, direction);
  Json tables = Json::array();
  const std::map<TableId, std::vector<std::string>> links = links_of(mapping, direction);
  for (const TableShape& shape : shapes) {
    tables.push_back(viewer.table(shape));
    tables.back()["links"] = links.contains(shape.table) ? links.at(shape.table) : std::vector<std::string>();
  }
  return tables;
}

Json steps_of_keys(const Mapping& mapping) {
  Json keys = Json::object();
  if (mapping.tree.children.empty()) return keys;
  for (const YamlEntry& entry : parse_yaml(mapping.yaml, mapping.source).entries) {
    if (entry.key == "tree") add_steps_of_keys(entry.value, mapping, keys);
  }
  return keys;
}

}  // namespace xmlmap::studio
