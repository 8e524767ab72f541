#include "mapper/nested_shapes.hpp"

#include <algorithm>

namespace xmlmap {
namespace {

std::size_t column_for_number(const Mapping& mapping, FieldId field, TableShape& shape) {
  const auto listed = std::ranges::find(shape.fields, std::optional(field));
  if (listed != shape.fields.end()) return listed - shape.fields.begin();
  const Field& number = mapping.fields[field];
  shape.layout.columns.push_back({.name = number.name, .type = number.type, .optional = true, .generated = true});
  shape.fields.emplace_back(field);
  return shape.fields.size() - 1;
}

/// A multi-record file has these in the order of its lines, which separate arrays do not keep.
void add_positions(const Mapping& mapping, const TableShape& flat, TableShape& shape) {
  for (std::size_t column = 0; column < flat.fields.size(); ++column) {
    const std::optional<FieldId> field = flat.fields[column];
    if (!field || mapping.fields[*field].role != Field::Role::position) continue;
    if (std::ranges::count(shape.fields, field) > 0) continue;
    shape.layout.columns.push_back(flat.layout.columns[column]);
    shape.fields.push_back(field);
  }
}

}  // namespace

void shape_for_nesting(const Mapping& mapping, Direction direction, std::vector<TableShape>& shapes) {
  for (TableShape& shape : shapes) {
    const std::vector<ScopeId>& loops = mapping.tables[shape.table].loops;
    if (loops.empty()) continue;
    const std::optional<ScopeId> outer = mapping.enclosing_loop(loops.front());
    const TableShape flat = table_shapes(mapping, {&shape.table, 1}, direction, Medium::files).front();
    if (outer && !shape.layout.parent) shape = flat;
    add_positions(mapping, flat, shape);
    TableLayout& layout = shape.layout;
    const Scope& loop = mapping.scopes[loops.front()];
    if (loop.table == shape.table && loop.row_number && loop.enclosing_row) {
      layout.row_number = column_for_number(mapping, *loop.row_number, shape);
      layout.enclosing_row = column_for_number(mapping, *loop.enclosing_row, shape);
    } else {
      layout.enclosing_row.reset();
    }
    if (!layout.parent || !outer) continue;
    layout.parent_key.clear();
    const Scope& parent = mapping.scopes[*outer];
    if (direction == Direction::flatten && parent.row_number && parent.enclosing_row) {
      layout.parent_key = {column_for_number(mapping, *parent.row_number, shape)};
    }
  }
}

}  // namespace xmlmap
