#include "mapper/building/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "io/attachments/attachments.hpp"
#include "io/files/names.hpp"
#include "io/tables/folded.hpp"
#include "io/tables/nested_files.hpp"
#include "io/tables/open.hpp"
#include "mapper/controls/controls.hpp"
#include "mapper/nested_shapes.hpp"
#include "model/folded_tables.hpp"

namespace xmlmap::building {
namespace {

bool is_among(const std::vector<TableId>& tables, TableId table) { return std::ranges::count(tables, table) > 0; }

void open_tables(const Plan& plan, const BuildSource& source, const std::vector<TableId>& wanted,
                 std::vector<Input>& inputs) {
  // The lines of a record type that is not picked must still be told from unknown ones, and may be parents.
  const std::vector<TableId> tables =
      source.medium == Medium::records ? plan.tables() : with_folded_tables(plan.mapping, wanted, source.medium);
  std::vector<TableShape> shapes = table_shapes(plan.mapping, tables, Direction::build, source.medium);
  if (source.nests) shape_for_nesting(plan.mapping, Direction::build, shapes);
  std::vector<TableLayout> layouts;
  layouts.reserve(shapes.size());
  for (TableShape& shape : shapes) {
    if (!plan.options.reads_record_files && plan.mapping.has_record_codes()) {
      const auto& [delimiter, encoding, decimal] = plan.options.table_files;
      shape.layout.text.delimiter = delimiter;
      shape.layout.text.encoding = encoding;
      if (decimal) shape.layout.text.decimal = decimal;
    }
    layouts.push_back(shape.layout);
  }
  std::vector<OpenTables> all = source.medium == Medium::records && !source.nests
                                    ? open_checking_controls(plan.mapping, layouts, plan.options, source.open)
                                    : open_unfolding(layouts, source.open);
  for (OpenTables& opened : all) {
    Input& input = inputs.emplace_back(
        Input{source.medium, {}, std::move(opened.source), opened.location, opened.file, opened.tables});
    for (const std::size_t index : opened.tables) input.shapes.push_back(shapes[index]);
  }
}

BuildSource source_at(const Plan& plan, const std::string& location, bool has_record_codes) {
  const Medium medium = medium_of(location, has_record_codes);
  return {medium, [&plan, location, medium](std::span<const TableLayout> layouts) {
            const InputOptions options = plan.options.input_options();
            return open_attaching(plan.options.attachments, options, layouts, [&](std::span<const TableLayout> stored) {
              return open_sources(location, medium, stored, options);
            });
          }};
}

/// Opens `location` as nested rows, if it has them.
bool open_if_nested(const Plan& plan, const std::string& location, std::optional<TableId> table,
                    std::vector<Input>& inputs) {
  const bool is_stated = plan.options.nested;
  if (!is_stated && !may_hold_nested_rows(location)) return false;
  const std::size_t before = inputs.size();
  const auto open = [&](std::span<const TableLayout> layouts) {
    const NestedInput input{
        .location = location, .table = table ? plan.mapping.tables[*table].name : "", .is_stated = is_stated};
    const InputOptions options = plan.options.input_options();
    return open_attaching(plan.options.attachments, options, layouts, [&](std::span<const TableLayout> stored) {
      return open_nested_sources(input, stored, options);
    });
  };
  open_tables(plan, {.medium = Medium::records, .open = open, .nests = true}, {}, inputs);
  return inputs.size() > before;
}

/// The table of TABLE=LOCATION, unless the whole of it is a location.
std::optional<TableId> table_before_location(const Plan& plan, const std::string& argument) {
  const std::size_t equals = argument.find('=');
  std::error_code absent;
  if (equals == std::string::npos || argument.find_first_of("/:.") < equals ||
      std::filesystem::exists(argument, absent)) {
    return std::nullopt;
  }
  return plan.mapping.table_named(argument.substr(0, equals));
}

void check_written(const Plan& plan, TableId table) {
  if (is_among(plan.tables(), table) && !plan.level_of(table).is_summary) return;
  throw Error(
      ErrorCode::usage, {}, fmt::format("build does not read the table {}", plan.mapping.tables[table].name),
      plan.mapping.tables[table].build.summarize ? "it is a summary of other tables" : "name the table of a $loop");
}

std::vector<Input> complete(const Plan& plan, std::vector<Input> inputs) {
  std::vector<std::string> missing = tables_without_input(plan, inputs);
  std::erase_if(missing, [&](const std::string& name) {
    const TableId table = plan.mapping.table_named(name);
    return plan.options.tables.empty() && (plan.mapping.is_optional(table) || plan.mapping.tables[table].deletes);
  });
  if (!missing.empty() && (!plan.options.append || !plan.options.tables.empty())) {
    throw Error(ErrorCode::usage, {}, "there is no input for the table " + some_of(missing),
                fmt::format("add {}=FILE, or pick the other tables with --table", missing.front()));
  }
  std::ranges::stable_sort(inputs, {}, [](const Input& input) { return input.shapes.front().table; });
  return inputs;
}

}  // namespace

void Input::decode(RowBatch& batch) const {
  source->decode(batch);
  if (!copies_cells) return;
  for (std::size_t table = 0; table < shapes.size(); ++table) {
    TableRows& rows = batch.tables.at(table);
    const TableLayout& layout = shapes[table].layout;
    if (rows.width != layout.columns.size() || rows.cells.size() != rows.size() * rows.width) {
      throw Error(ErrorCode::usage, {batch.source},
                  fmt::format("a batch of {} has {} cells and {} line numbers, for {} columns", layout.name,
                              rows.cells.size(), rows.size(), layout.columns.size()),
                  "give each row an entry in `lines`, and a cell for each column of its layout");
    }
    for (Cell& cell : rows.cells) cell = batch.arena.copy(cell);
  }
}

std::vector<TableId> picked_tables(const Plan& plan) {
  if (plan.options.tables.empty()) {
    std::vector<TableId> all = plan.tables();
    std::erase_if(all, [&](TableId table) { return plan.level_of(table).is_summary; });
    return all;
  }
  std::vector<TableId> picked;
  for (const std::string& name : plan.options.tables) {
    const TableId table = plan.mapping.table_named(name);
    check_written(plan, table);
    if (!is_among(picked, table)) picked.push_back(table);
  }
  std::ranges::sort(picked);
  return picked;
}

std::vector<std::string> tables_without_input(const Plan& plan, std::span<const Input> inputs) {
  std::vector<TableId> given;
  for (const Input& input : inputs) {
    for (const TableShape& shape : input.shapes) given.push_back(shape.table);
  }
  std::vector<std::string> missing;
  for (const TableId table : picked_tables(plan)) {
    if (!is_among(given, table)) missing.push_back(plan.mapping.tables[table].name);
  }
  return missing;
}

std::vector<Input> open_inputs(const Plan& plan, std::span<const std::string> locations) {
  const std::vector<TableId> picked = picked_tables(plan);
  std::vector<Input> inputs;
  bool reads_standard_input = false;
  for (const std::string& argument : locations) {
    const std::optional<TableId> table = table_before_location(plan, argument);
    const std::string location = table ? argument.substr(argument.find('=') + 1) : argument;
    if (location == "-" && std::exchange(reads_standard_input, true)) {
      throw Error(ErrorCode::usage, {}, "standard input can be read only once", "use a file, or <(COMMAND)");
    }
    if (open_if_nested(plan, location, table, inputs)) continue;
    if (!table) {
      open_tables(plan, source_at(plan, location, plan.options.reads_record_files && plan.mapping.has_record_codes()),
                  picked, inputs);
      continue;
    }
    check_written(plan, *table);
    if (is_among(picked, *table)) open_tables(plan, source_at(plan, location, false), {*table}, inputs);
  }
  return complete(plan, std::move(inputs));
}

std::vector<Input> open_inputs(const Plan& plan, const BuildSource& source) {
  std::vector<Input> inputs;
  open_tables(plan, source, picked_tables(plan), inputs);
  for (Input& input : inputs) input.copies_cells = !input.source->pads_cells();
  return complete(plan, std::move(inputs));
}

}  // namespace xmlmap::building
