#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "mapper/check/outline.hpp"
#include "model/control_records.hpp"

namespace xmlmap {
namespace {

std::string table_title(const Table& table, const Mapping& mapping) {
  std::string notes;
  std::string loops;
  for (const ScopeId loop : table.loops) loops += (loops.empty() ? "" : " and ") + mapping.scopes[loop].name;
  if (loops != table.name) notes = (table.loops.size() > 1 ? "every combination of " : "rows of ") + loops;
  if (table.otherwise) notes += (notes.empty() ? "the rows" : "") + std::string(" that no other table took");
  if (const auto parent = mapping.enclosing_loop(table.loops.front())) {
    add_part(notes, "under " + mapping.scopes[*parent].name);
  }
  if (table.record) add_part(notes, "record " + in_quotes(*table.record));
  if (table.folded && table.folded->list.empty())
    add_part(notes, fmt::format("in its columns, {} times", *table.folded->times));
  if (table.folded && !table.folded->list.empty()) {
    add_part(notes,
             fmt::format("in its column {}, separated by {}", table.folded->list, in_quotes(table.folded->separator)));
  }
  if (!table.sheet.empty()) add_part(notes, "sheet " + in_quotes(table.sheet));
  if (!table.output) add_part(notes, "not written");
  return notes.empty() ? table.name : table.name + " (" + notes + ')';
}

void outline_work(const RowWork& work, const std::string& direction, const Mapping& mapping, Outline& outline) {
  constexpr std::array matches = {"", ", the first match", ", the last match", ", all matches"};
  constexpr std::array missing = {"", ", dropping rows with none", ", rejecting rows with none"};
  std::vector<std::string> lines;
  if (work.summarize) {
    std::string sources;
    std::string keys;
    for (const Summarize::Source& source : work.summarize->sources) add_part(sources, mapping.scopes[source.loop].name);
    for (const FieldId key : work.summarize->keys) add_part(keys, mapping.fields[key].name);
    lines.push_back("summarize " + sources + (keys.empty() ? "" : " by " + keys));
  }
  for (const Join& join : work.joins) {
    std::string pairs;
    for (const auto& [column, ours] : join.by) {
      pairs += fmt::format("{}{}.{} = {}", pairs.empty() ? "" : " and ", join.name, column, on_one_line(ours.text));
    }
    lines.push_back(fmt::format("join {} on {}{}{}", join.lookup, pairs, matches[static_cast<int>(join.match)],
                                missing[static_cast<int>(join.missing)]));
  }
  for (const Computation& computation : work.compute) {
    lines.push_back(mapping.fields[computation.field].name + " = " + on_one_line(computation.expression.text));
  }
  if (work.where) lines.push_back("where " + on_one_line(work.where->text));
  if (!lines.empty()) outline.push_back({"  on " + direction + ':'});
  for (const std::string& line : lines) outline.push_back({"    " + line});
}

void outline_control(const ControlRecord& record, const Mapping& file, Outline& outline) {
  const std::string subject =
      record.subject == document_scope ? "the file" : "each row of " + file.scopes[record.subject].name;
  outline.emplace_back();
  if (record.kind == ControlRecord::Kind::stated) {
    outline.push_back({fmt::format("{} is checked against {}:", record.layout.name, subject)});
  } else {
    outline.push_back({fmt::format("{} ({} of {}, record {})", record.layout.name,
                                   record.kind == ControlRecord::Kind::header ? "header" : "trailer", subject,
                                   in_quotes(*record.layout.record))});
    for (std::size_t index = 0; index < record.layout.columns.size(); ++index) {
      const ColumnLayout& column = record.layout.columns[index];
      const auto source = std::ranges::find(record.columns, index, &ControlRecord::Column::index);
      std::string notes = source != record.columns.end() && source->is_compared ? "" : "not compared on build";
      if (!column.format.empty()) add_part(notes, column.format);
      if (column.fixed) add_part(notes, fmt::format("width {}", column.fixed->width));
      outline.push_back({"  " + column.name, column.type.name(), notes});
    }
  }
  for (const Computation& computation : file.tables[record.work].flatten.compute) {
    outline.push_back(
        {"    " + file.fields[computation.field].name + " = " + on_one_line(computation.expression.text)});
  }
}

}  // namespace

std::string describe_column(const TableShape& shape, std::size_t index, const Mapping& mapping) {
  const Table& table = mapping.tables[shape.table];
  const ColumnLayout& column = shape.layout.columns[index];
  const std::optional<FieldId> id = shape.fields[index];
  if (!id) return column.name == "_" ? "skipped" : "only for build";
  const Field& field = mapping.fields[*id];
  std::string notes;
  if (std::ranges::count(shape.layout.parent_key, index) > 0) {
    notes = "key of " + mapping.scopes[field.scope].name;
  } else if (std::ranges::count(shape.layout.primary_key, index) > 0) {
    notes = column.generated ? "generated key" : "key";
  } else if (field.role == Field::Role::enclosing_row) {
    notes = "key of the row around it";
  } else if (std::ranges::count(table.loops, field.scope) == 0) {
    notes = "from " + (field.scope == document_scope ? "the document" : mapping.scopes[field.scope].name);
  }
  if (field.name != column.name) add_part(notes, "holds " + field.name);
  if (shape.layout.folded && shape.layout.folded->list.empty()) {
    const std::vector<ColumnLayout> numbered = folded_columns(shape.layout);
    const std::string& last = numbered[numbered.size() - shape.fields.size() + index].name;
    add_part(notes, fmt::format("as {} to {}", numbered[index].name, last));
  }
  if (!column.format.empty()) add_part(notes, column.format);
  if (column.fixed) add_part(notes, fmt::format("width {}", column.fixed->width));
  return notes;
}

std::vector<TableShape> written_shapes(const Mapping& mapping) {
  std::vector<TableId> written;
  for (TableId id = 0; id < mapping.tables.size(); ++id) {
    if (mapping.tables[id].output) written.push_back(id);
  }
  const Medium medium = mapping.has_record_codes() ? Medium::records : Medium::files;
  return table_shapes(mapping, written, Direction::flatten, medium);
}

Outline outline_tables(const Mapping& mapping) {
  const std::vector<TableShape> shapes = written_shapes(mapping);
  auto next_shape = shapes.begin();
  Outline outline;
  for (TableId id = 0; id < mapping.tables.size(); ++id) {
    const Table& table = mapping.tables[id];
    if (id > 0) outline.emplace_back();
    outline.push_back({table_title(table, mapping)});
    if (table.output) {
      const TableShape& shape = *next_shape++;
      for (std::size_t i = 0; i < shape.fields.size(); ++i) {
        const ColumnLayout& column = shape.layout.columns[i];
        outline.push_back({"  " + column.name, column.type.name(), describe_column(shape, i, mapping)});
      }
    }
    outline_work(table.flatten, "flatten", mapping, outline);
    outline_work(table.build, "build", mapping, outline);
  }
  if (!mapping.controls) return outline;
  for (const ControlRecord& record : mapping.controls->records)
    outline_control(record, mapping.controls->file, outline);
  return outline;
}

}  // namespace xmlmap
