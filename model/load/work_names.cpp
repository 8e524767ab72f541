#include "model/load/work_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/load/tables.hpp"
#include "model/nearest.hpp"

namespace xmlmap {
namespace {

std::string spelling_of(const Syntax& name) {
  return name.qualifier.empty() ? name.text : name.qualifier + '.' + name.text;
}

Term placed(Term term, std::size_t offset) {
  term.offset = offset;
  return term;
}

}  // namespace

WorkNames::WorkNames(Mapping& mapping, TableId table, Direction direction, Program& program, ProgramBuilder& builder)
    : mapping_(mapping),
      table_(table),
      direction_(direction),
      program_(program),
      builder_(builder),
      columns_(std::in_place, mapping, table, direction) {}

void WorkNames::add_computed(FieldId field, const Term& value) {
  fields_[field] = value;
  columns_.emplace(mapping_, table_, direction_);
}

Term WorkNames::value_of(const Syntax& name) {
  const Table& table = mapping_.tables[table_];
  const std::vector<Join>& joins = table.work(direction_).joins;
  const auto join = std::ranges::find(joins, name.qualifier, &Join::name);
  if (join != joins.end()) return lookup_value(join - joins.begin(), name);
  if (const std::optional<FieldId> field = columns().find(spelling_of(name), table.place)) {
    return field_value(*field, name.offset);
  }
  if (name.qualifier.empty() && mapping_.parameters.contains(name.text)) return parameter_value(name);
  refuse(name, spelling_of(name));
}

void WorkNames::refuse(const Syntax& name, const std::string& spelt) const {
  std::vector<std::string> names = columns().all();
  for (const auto& parameter : mapping_.parameters) names.push_back(parameter.first);
  for (const Join& join : mapping_.tables[table_].work(direction_).joins) names.push_back(join.name + '.' + name.text);
  std::string hint = suggestion(spelt, names);
  if (std::ranges::count(mapping_.lookups, name.qualifier, &Lookup::name) > 0) {
    hint = fmt::format("join the lookup first: join: [{{lookup: {}, by: {{ITS_COLUMN: OURS}}}}]", name.qualifier);
  } else if (name.qualifier.empty() && !nearest_word(spelt, names)) {
    hint =
        fmt::format(R"(if a text is meant, write '{0}'; at the start of an expression YAML wants "'{0}'")", name.text);
  }
  builder_.fail(name.offset, "unknown name " + in_quotes(spelt), hint);
}

Term WorkNames::field_value(FieldId id, std::size_t offset) {
  if (const auto known = fields_.find(id); known != fields_.end()) return placed(known->second, offset);
  const Field& field = mapping_.fields[id];
  const std::optional<TableId> owner = mapping_.scopes[field.scope].table;
  const auto is_made_from_totals = [&](const Computation& computation) {
    return computation.field == id && computation.uses_totals;
  };
  if (owner && std::ranges::any_of(mapping_.tables[*owner].build.compute, is_made_from_totals)) {
    builder_.fail(offset, fmt::format("{} comes from totals of the rows inside {}, so these rows cannot use it",
                                      field.name, mapping_.tables[*owner].name));
  }
  const Type cell_type = field.type.is_temporal() ? field.type : Type{};
  const Term cell = builder_.add({.kind = Operation::Kind::field, .type = cell_type, .index = id}, offset);
  return fields_[id] = builder_.from_cell(cell, field.type);
}

Term WorkNames::lookup_value(std::size_t join, const Syntax& name) {
  const auto [known, is_new] = others_.try_emplace(spelling_of(name));
  if (is_new) {
    std::vector<std::string>& columns = program_.joins[join].columns;
    known->second = builder_.add({.kind = Operation::Kind::lookup, .index = columns.size(), .join = join}, name.offset);
    columns.push_back(name.text);
  }
  return placed(known->second, name.offset);
}

Term WorkNames::parameter_value(const Syntax& name) {
  const std::optional<std::string>& value = mapping_.parameters.at(name.text);
  if (!value) program_.unset_parameters.push_back(name.text);
  const Term text = value ? builder_.text(*value, name.offset) : builder_.constant({}, {}, name.offset);
  return name.text == "now" ? builder_.convert(text, {TypeKind::datetime}) : text;
}

Term WorkNames::total_of(const Syntax& call) {
  const bool is_count = call.text == "count";
  if (direction_ == Direction::flatten) {
    builder_.fail(call.offset, call.text + " totals rows only under build",
                  fmt::format("to total elements, use $xpath: {{NAME: {}(PATH)}}", call.text));
  }
  if (call.operands.size() != 1 || call.operands[0].kind != Syntax::Kind::name ||
      call.operands[0].qualifier.empty() != is_count) {
    builder_.fail(call.offset, is_count ? "expected count(TABLE)" : "expected sum(TABLE.NAME)",
                  is_count ? "" : "to total an expression, compute it in that table first");
  }
  const std::string what = spelling_of(call.operands[0]);
  const auto [known, is_new] = others_.try_emplace(call.text + ' ' + what);
  if (is_new) {
    mapping_.fields.push_back({.name = fmt::format("{}({})", call.text, what),
                               .type = {is_count ? TypeKind::integer : TypeKind::decimal},
                               .role = Field::Role::total,
                               .scope = mapping_.tables[table_].loops.front(),
                               .place = builder_.place(),
                               .total = {is_count ? Constant::Kind::count : Constant::Kind::sum, what}});
    known->second = field_value(mapping_.fields.size() - 1, call.offset);
  }
  return placed(known->second, call.offset);
}

void link_totals(Mapping& mapping) {
  for (Field& field : mapping.fields) {
    if (field.role != Field::Role::total) continue;
    Constant& total = field.total;
    if (total.kind == Constant::Kind::count) {
      total.scope = loop_inside(mapping, field.scope, total.text, field.place);
    } else {
      std::tie(total.scope, total.field) = summed_column(mapping, field.scope, total.text, field.place);
    }
  }
}

}  // namespace xmlmap
