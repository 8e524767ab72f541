#include "model/work/aggregates.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/load/yaml.hpp"
#include "model/support/nearest.hpp"
#include "model/work/work_names.hpp"

namespace xmlmap {
namespace {

template <class Visit>
void visit_parts(const Syntax& syntax, const Visit& visit) {
  for (const Syntax& operand : syntax.operands) {
    visit(operand);
    visit_parts(operand, visit);
  }
}

std::optional<ScopeId> loop_named(const Mapping& mapping, const std::vector<ScopeId>& loops, std::string_view name) {
  const auto found = std::ranges::find_if(loops, [&](ScopeId loop) { return mapping.scopes[loop].name == name; });
  return found == loops.end() ? std::nullopt : std::optional(*found);
}

/// The loop of `count(TABLE)`.
std::optional<ScopeId> counted_loop(const Mapping& mapping, const std::vector<ScopeId>& loops, const Syntax& call) {
  const bool has_operand = call.operands.size() > (call.has_filter ? 1 : 0);
  if (call.text != "count" || call.distinct || !has_operand || call.operands[0].kind != Syntax::Kind::name) {
    return std::nullopt;
  }
  return loop_named(mapping, loops, call.operands[0].full_name());
}

Type result_type(const WorkCompiler& compiler, const Aggregate& aggregate) {
  const Type operand = aggregate.operand ? compiler.mapping.fields[*aggregate.operand].type : Type{};
  switch (aggregate.function) {
    case Aggregate::Function::count:
      return {TypeKind::integer};
    case Aggregate::Function::sum: {
      // A column of a table should keep its type; a figure in a document may have all 38 digits.
      const bool is_column = compiler.direction == Direction::flatten && !aggregate.as_read;
      return is_column ? operand : Type{TypeKind::decimal, operand.places};
    }
    case Aggregate::Function::min:
    case Aggregate::Function::max:
      return operand;
    case Aggregate::Function::string_agg:
      break;
  }
  return {};
}

class AggregateCompiler {
 public:
  AggregateCompiler(WorkCompiler& compiler, WorkUnit& unit, const Syntax& call)
      : compiler_(compiler),
        mapping_(compiler.mapping),
        unit_(unit),
        call_(call),
        expression_(unit.builder.source()),
        loops_(loops_to_total(mapping_, unit.scope, compiler.direction)),
        name_(expression_.text.substr(call.offset, call.end - call.offset)) {}

  Term compile() {
    check_form();
    aggregate_.source = find_source();
    aggregate_.distinct = call_.distinct;
    compile_operands(compiler_.scope_unit(aggregate_.source));
    if (call_.text != "avg") return result(function(), name_);
    ProgramBuilder& builder = unit_.builder;
    const Term zero = builder.constant(Value(Decimal(0)), {TypeKind::integer}, call_.offset);
    const Term count = result(Aggregate::Function::count, "the count in " + name_);
    const Term sum = result(Aggregate::Function::sum, "the sum in " + name_);
    return call_function(builder, "/", {sum, call_function(builder, "nullif", {count, zero}, call_.offset)},
                         call_.offset);
  }

 private:
  [[nodiscard]] std::size_t operand_count() const { return call_.operands.size() - (call_.has_filter ? 1 : 0); }

  [[nodiscard]] Aggregate::Function function() const {
    using enum Aggregate::Function;
    const std::string& name = call_.text;
    return name == "count" ? count : name == "sum" ? sum : name == "min" ? min : name == "max" ? max : string_agg;
  }

  void check_form() const {
    if (operand_count() > (call_.text == "string_agg" ? 2 : 1)) {
      unit_.builder.fail(call_.offset, call_.text + " has too many operands",
                         call_.text == "min"   ? "for the smallest of several values, write least(a, b)"
                         : call_.text == "max" ? "for the largest of several values, write greatest(a, b)"
                                               : "");
    }
    visit_parts(call_, [&](const Syntax& part) {
      if (!part.is_aggregate()) return;
      unit_.builder.fail(part.offset, "one aggregate cannot stand inside another",
                         "compute this one under a name in the inner table");
    });
  }

  [[nodiscard]] ScopeId find_source() const {
    if (const std::optional<ScopeId> source = source_of(mapping_, unit_.scope, compiler_.direction, call_))
      return *source;
    const ColumnNames outer = ColumnNames::in_scope(mapping_, unit_.scope, compiler_.direction);
    visit_parts(call_, [&](const Syntax& part) {
      const bool is_table = !part.qualifier.empty() || (call_.text == "count" && &part == call_.operands.data());
      if (part.kind != Syntax::Kind::name || !is_table || outer.find(part.full_name(), expression_.place)) return;
      static_cast<void>(loop_to_total(mapping_, unit_.scope, compiler_.direction,
                                      part.qualifier.empty() ? part.text : part.qualifier, expression_.place));
    });
    if (loops_.empty()) {
      unit_.builder.fail(call_.offset,
                         fmt::format("there is no loop inside {} to total", mapping_.scopes[unit_.scope].name),
                         "put it on the loop, group or root around the rows");
    }
    unit_.builder.fail(call_.offset, "this must cover the rows of one table",
                       fmt::format("name the table, as in count({0}) or sum({0}.NAME), with a total for each table",
                                   mapping_.scopes[loops_.front()].name));
  }

  void compile_operands(WorkUnit& rows) {
    const InExpression in(rows, expression_);
    WorkNames names(compiler_, rows);
    ProgramBuilder& builder = rows.builder;
    if (call_.text == "string_agg") aggregate_.separator = operand_count() == 2 ? separator(names, builder) : ",";
    std::optional<Term> operand;
    if (operand_count() > 0 && !counted_loop(mapping_, loops_, call_)) {
      operand = names.compile(call_.operands[0]);
      const bool adds = call_.text == "sum" || call_.text == "avg";
      if (adds && operand->type.kind != TypeKind::integer && operand->type.kind != TypeKind::decimal) {
        operand = builder.convert(*operand, {TypeKind::decimal});
      }
      aggregate_.may_be_numbers = operand->type.is_verbatim() && !operand->is_stated_text;
    }
    if (call_.has_filter) {
      const Term condition = builder.condition(names.compile(call_.operands.back()));
      operand = call_function(builder, "if", {condition, operand.value_or(condition)}, call_.offset);
    }
    if (operand) aggregate_.operand = compiler_.field_for(rows, *operand, name_);
  }

  [[nodiscard]] std::string separator(WorkNames& names, ProgramBuilder& builder) const {
    const Term term = builder.to_cell(names.compile(call_.operands[1]));
    const Value* const text = builder.constant_of(term);
    if (text == nullptr || !text->is_set()) {
      builder.fail(term.offset, "this must be the same for all rows: a text in single quotes, or a parameter");
    }
    return std::string(text->cell.text());
  }

  Term result(Aggregate::Function function, std::string name) {
    aggregate_.function = function;
    const FieldId total = add_aggregate(compiler_, unit_.scope, aggregate_, std::move(name), expression_.place);
    return compiler_.read(unit_, total, call_.offset);
  }

  WorkCompiler& compiler_;
  const Mapping& mapping_;
  WorkUnit& unit_;
  const Syntax& call_;
  const ExpressionText& expression_;
  std::vector<ScopeId> loops_;
  std::string name_;
  Aggregate aggregate_;
};

}  // namespace

std::vector<ScopeId> loops_to_total(const Mapping& mapping, ScopeId scope, Direction direction) {
  const Summarize* const summary = mapping.summary_of(scope, direction);
  std::vector<ScopeId> loops;
  for (ScopeId id = 0; id < mapping.scopes.size(); ++id) {
    const Scope& loop = mapping.scopes[id];
    if (loop.kind != Scope::Kind::loop || (!loop.is_in_tree && mapping.summary_of(id, direction) == nullptr)) continue;
    const auto holds_it = [&](const Summarize::Source& source) { return mapping.is_within(id, source.loop); };
    const bool is_inside = id == scope ? loop.enclosing_row.has_value() : mapping.is_within(id, scope);
    if (summary != nullptr ? std::ranges::any_of(summary->sources, holds_it) : is_inside) loops.push_back(id);
  }
  return loops;
}

ScopeId loop_to_total(const Mapping& mapping, ScopeId scope, Direction direction, std::string_view table,
                      const Place& place) {
  const std::vector<ScopeId> loops = loops_to_total(mapping, scope, direction);
  if (const std::optional<ScopeId> loop = loop_named(mapping, loops, table)) return *loop;
  std::vector<std::string> names(loops.size());
  std::ranges::transform(loops, names.begin(), [&](ScopeId loop) { return mapping.scopes[loop].name; });
  const std::string outer = scope == document_scope ? "the tree" : mapping.scopes[scope].name;
  fail_at(place, fmt::format("there is no loop {} inside {} to total", in_quotes(table), outer),
          suggestion(table, names));
}

std::optional<ScopeId> source_of(const Mapping& mapping, ScopeId scope, Direction direction, const Syntax& call) {
  const std::vector<ScopeId> loops = loops_to_total(mapping, scope, direction);
  std::set<ScopeId> named;
  const std::optional<ScopeId> counted = counted_loop(mapping, loops, call);
  if (counted) named.insert(*counted);
  visit_parts(call, [&](const Syntax& part) {
    if (const std::optional<ScopeId> loop = loop_named(mapping, loops, part.qualifier)) named.insert(*loop);
  });
  if (named.empty()) {
    bool names_table = false;
    visit_parts(call, [&](const Syntax& part) { names_table |= !part.qualifier.empty(); });
    // With no table named, it is the only one that has such columns, or the only one that there is.
    for (const ScopeId loop : loops) {
      const ColumnNames columns = ColumnNames::in_scope(mapping, loop, direction);
      visit_parts(call, [&](const Syntax& part) {
        const auto field = part.kind == Syntax::Kind::name ? columns.find(part.full_name(), {}) : std::nullopt;
        if (field && mapping.fields[*field].scope == loop) named.insert(loop);
      });
    }
    const Summarize* const summary = mapping.summary_of(scope, direction);
    const bool has_one_source = summary != nullptr ? summary->sources.size() == 1 : loops.size() == 1;
    if (named.empty() && has_one_source && !names_table) return loops.front();
    return named.size() == 1 ? std::optional(*named.begin()) : std::nullopt;
  }
  const ScopeId innermost = counted.value_or(*named.rbegin());
  const bool are_nested = std::ranges::all_of(named, [&](ScopeId loop) { return mapping.is_within(innermost, loop); });
  return are_nested ? std::optional(innermost) : std::nullopt;
}

FieldId add_aggregate(WorkCompiler& compiler, ScopeId scope, Aggregate aggregate, std::string name,
                      const Place& place) {
  Needs needs = Needs::totals;
  if (aggregate.operand && !aggregate.as_read) {
    const Needs of_operand = compiler.needs_of(*aggregate.operand, aggregate.source, true);
    if (has_any(of_operand, Needs::joined_rows)) needs |= Needs::joined_rows;
    if (has_any(of_operand, Needs::input)) needs |= Needs::input;
    compiler.use(*aggregate.operand);
  }
  Field result{.name = std::move(name),
               .type = result_type(compiler, aggregate),
               .role = Field::Role::total,
               .scope = scope,
               .place = place,
               .needs = needs};
  const auto [field, is_new] = aggregate.as_read ? std::pair(compiler.add_field(std::move(result)), true)
                                                 : compiler.find_or_add(std::move(result));
  aggregate.result = field;
  if (is_new) compiler.groups().aggregates.push_back(std::move(aggregate));
  return field;
}

Term compile_aggregate(WorkCompiler& compiler, WorkUnit& unit, const Syntax& call) {
  return AggregateCompiler(compiler, unit, call).compile();
}

}  // namespace xmlmap
