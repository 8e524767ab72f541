#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "model/expression/builder.hpp"
#include "model/mapping.hpp"

namespace xmlmap {

/// One program while it is written: that of a table, or the work of a scope.
struct WorkUnit {
  WorkUnit(RowWork& the_work, ScopeId the_scope, std::optional<TableId> the_table)
      : work(the_work), scope(the_scope), table(the_table) {}

  RowWork& work;
  ScopeId scope;
  std::optional<TableId> table;
  std::shared_ptr<Program> program = std::make_shared<Program>();
  ProgramBuilder builder{*program};
  std::map<FieldId, Term> fields;
  std::map<std::string, Term> joined_columns;  ///< as they are spelt
  std::set<std::size_t> begun_joins;
};

/// Compiles all the expressions of a mapping in one direction. Inner rows read what outer ones compute, and outer ones
/// total what inner ones compute, so no order of tables suits: every name is declared first, and a field is compiled
/// when something first needs its type. The mapping's tables and scopes must be complete.
class WorkCompiler {
 public:
  WorkCompiler(Mapping& the_mapping, Direction the_direction);

  [[nodiscard]] WorkUnit& table_unit(TableId table);
  [[nodiscard]] WorkUnit& scope_unit(ScopeId scope);
  [[nodiscard]] GroupWork& groups();

  /// The field for what has this name in its scope, and whether it is new.
  std::pair<FieldId, bool> find_or_add(Field field);
  FieldId add_field(Field field);
  /// `compile` gives the field its type and needs.
  void defer(FieldId field, std::function<void()> compile);
  /// Makes sure that the field is compiled. Throws a mapping error if its value would depend on itself.
  void demand(FieldId field);

  /// What it takes to know the field in a row of `reader`. `is_final`: after its table's work has replaced it.
  [[nodiscard]] Needs needs_of(FieldId field, ScopeId reader, bool is_final);
  [[nodiscard]] Needs needs_of(const WorkUnit& unit, std::span<const OperationId> results);

  /// The term for a field in the unit's program.
  [[nodiscard]] Term read(WorkUnit& unit, FieldId field, std::size_t offset);
  /// The field that holds `value`, a term of a scope's unit: the one that it merely reads, or else a new one.
  [[nodiscard]] FieldId field_for(WorkUnit& unit, const Term& value, std::string name);
  [[nodiscard]] FieldId derive(WorkUnit& unit, const Term& value, std::string name);

  /// Notes a field that is taken as it stands, with no program.
  void use(FieldId field) { used_.insert(field); }
  /// After `finish`.
  [[nodiscard]] bool is_used(FieldId field) const;

  /// Compiles the fields that nothing has needed, and gives the mapping the programs.
  void finish();

  Mapping& mapping;
  const Direction direction;
  std::set<FieldId> listed_row_numbers;  ///< the TABLE_row that `columns` name, and that build thus reads

 private:
  void type_inputs();

  std::map<TableId, WorkUnit> tables_;
  std::map<ScopeId, WorkUnit> scopes_;
  std::map<std::pair<ScopeId, std::string>, FieldId> named_;
  std::map<FieldId, std::function<void()>> deferred_;
  std::set<FieldId> under_way_;
  std::set<FieldId> used_;
};

/// While it lives, the builder's messages point into `source`.
class InExpression {
 public:
  InExpression(WorkUnit& unit, const ExpressionText& source)
      : builder_(unit.builder), outer_(builder_.set_source(&source)) {}
  ~InExpression() { builder_.set_source(outer_); }
  InExpression(const InExpression&) = delete;
  InExpression& operator=(const InExpression&) = delete;

 private:
  ProgramBuilder& builder_;
  const ExpressionText* outer_;
};

}  // namespace xmlmap
