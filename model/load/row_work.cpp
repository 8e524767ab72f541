#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "model/load/tables.hpp"
#include "model/load/work_names.hpp"
#include "model/nearest.hpp"

namespace xmlmap {
namespace {

ExpressionText expression_of(const YamlEntry& entry) {
  return {scalar_of(entry, "an expression"),
          {entry.value.place.source, entry.value.place.line, entry.value.text_column}};
}

Join read_join(const Yaml& map, const Mapping& mapping) {
  const Keys keys(Section::join, map);
  Join join{.lookup = keys.required("lookup").text, .place = map.place};
  if (std::ranges::count(mapping.lookups, join.lookup, &Lookup::name) == 0) {
    std::vector<std::string> names(mapping.lookups.size());
    std::ranges::transform(mapping.lookups, names.begin(), &Lookup::name);
    fail_at(keys.place("lookup"), "there is no lookup " + in_quotes(join.lookup),
            names.empty() ? "declare it under the top-level key lookups" : suggestion(join.lookup, names));
  }
  join.name = keys.text("as").value_or(join.lookup);
  check_name(join.name, "lookup", keys.place("as"));
  for (const YamlEntry& pair : keys.required("by").entries) join.by.emplace_back(pair.key, expression_of(pair));
  if (join.by.empty()) fail_at(keys.place("by"), "by needs a column of the lookup and one of ours", "by: {code: sku}");
  join.match = keys.word<Join::Match>("match").value_or(join.match);
  join.missing = keys.word<Join::Missing>("missing").value_or(join.missing);
  join.nulls_match = keys.word<bool>("nulls").value_or(false);
  return join;
}

class WorkReader {
 public:
  WorkReader(Mapping& mapping, TableId table, Direction direction, Program& program)
      : mapping_(mapping),
        table_(mapping.tables[table]),
        direction_(direction),
        work_(direction == Direction::flatten ? table_.flatten : table_.build),
        program_(program),
        builder_(program),
        names_(mapping, table, direction, program, builder_) {}

  void add_join(const Yaml& map) {
    Join join = read_join(map, mapping_);
    if (std::ranges::count(work_.joins, join.name, &Join::name) > 0) {
      fail_at(join.place, join.name + " is joined twice", "give one join another name with as: NAME");
    }
    Program::Join compiled;
    for (const auto& [column, expression] : join.by) {
      const Term key = compile_expression(expression, names_, builder_);
      compiled.keys.push_back(builder_.to_cell(key).id);
      compiled.key_types.push_back(key.type);
    }
    results_.insert(results_.end(), compiled.keys.begin(), compiled.keys.end());
    program_.joins.push_back(std::move(compiled));
    work_.joins.push_back(std::move(join));
  }

  void add_computation(const YamlEntry& entry) {
    const TypedName column = parse_typed_name(entry.key, entry.place);
    Computation computation{.replaces = names_.columns().find(column.name, entry.place),
                            .expression = expression_of(entry)};
    Term value = compile_expression(computation.expression, names_, builder_);
    if (column.type) value = builder_.convert(value, *column.type);
    if (const auto type = type_in_document(computation.replaces)) value = builder_.convert(value, *type);

    const OperationId cell = builder_.to_cell(value).id;
    program_.computed.push_back(cell);
    results_.push_back(cell);
    computation.uses_totals = std::ranges::any_of(
        program_.fields_behind({&cell, 1}), [&](FieldId id) { return mapping_.fields[id].role == Field::Role::total; });
    computation.field = mapping_.fields.size();
    mapping_.fields.push_back({.name = column.name,
                               .type = value.type,
                               .role = Field::Role::computed,
                               .scope = table_.loops.front(),
                               .place = entry.place});
    work_.compute.push_back(std::move(computation));
    names_.add_computed(work_.compute.back().field, value);
  }

  void add_filter(const YamlEntry& entry) {
    const Term condition = compile_expression(work_.where.emplace(expression_of(entry)), names_, builder_);
    results_.push_back(program_.where.emplace(builder_.condition(condition).id));
  }

  void finish() {
    work_.reads = program_.fields_behind(results_);
    const std::vector<OperationId> needed = program_.needed_for(results_);
    for (const OperationId id : needed) {
      const Operation& source = program_.operations[id];
      if (source.kind == Operation::Kind::field && mapping_.fields[source.index].role == Field::Role::input) {
        type_input(id, needed);
      }
    }
  }

 private:
  /// What build writes into the tree must be of the type that the tree gives it.
  [[nodiscard]] std::optional<Type> type_in_document(std::optional<FieldId> replaced) const {
    if (direction_ == Direction::flatten || !replaced) return std::nullopt;
    for (const Table& table : mapping_.tables) {
      const auto earlier = std::ranges::find(table.build.compute, *replaced, &Computation::field);
      if (earlier != table.build.compute.end()) return type_in_document(earlier->replaces);
    }
    const Field& field = mapping_.fields[*replaced];
    return field.is_in_tree() ? std::optional(field.type) : std::nullopt;
  }

  /// An input that is only ever read as one type gets it, so that the file's reader applies all it knows of the
  /// dialect.
  void type_input(OperationId source, const std::vector<OperationId>& needed) {
    Field& field = mapping_.fields[program_.operations[source].index];
    if (field.type.kind != TypeKind::text) return;
    std::set<TypeKind> uses;
    if (std::ranges::count(results_, source) > 0) uses.insert(TypeKind::text);
    for (const OperationId id : needed) {
      const Operation& user = program_.operations[id];
      if (std::ranges::count(user.operands, source) == 0) continue;
      uses.insert(program_.reader_of(id) && user.operands.size() == 1 ? user.type.kind : TypeKind::text);
    }
    if (uses.size() == 1 && (Type{*uses.begin()}.is_number() || *uses.begin() == TypeKind::date)) {
      field.type.kind = *uses.begin();
    }
  }

  Mapping& mapping_;
  Table& table_;
  Direction direction_;
  RowWork& work_;
  Program& program_;
  ProgramBuilder builder_;
  WorkNames names_;
  std::vector<OperationId> results_;
};

}  // namespace

void read_row_work(const Yaml& map, TableId table, Direction direction, Mapping& mapping) {
  const Keys keys(Section::row_work, map);
  const auto program = std::make_shared<Program>();
  WorkReader reader(mapping, table, direction, *program);
  for (const Yaml& join : keys.items("join")) reader.add_join(join);
  if (const Yaml* compute = keys.find("compute")) {
    for (const YamlEntry& entry : compute->entries) reader.add_computation(entry);
  }
  if (const YamlEntry* where = keys.entry("where")) reader.add_filter(*where);
  reader.finish();
  (direction == Direction::flatten ? mapping.tables[table].flatten : mapping.tables[table].build).program = program;
}

}  // namespace xmlmap
