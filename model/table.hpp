#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/layout.hpp"
#include "model/tree.hpp"

namespace xmlmap {

struct Program;

enum class Direction { flatten, build };

/// The source text of an expression, and where it starts. It has no column if YAML changed its spelling.
struct ExpressionText {
  std::string text;
  Place place;
};

struct Join {
  enum class Match { one, first, last, all };
  enum class Missing { keep, drop, reject };

  /// For a join with the rows of the same document.
  struct Rows {
    ScopeId loop = document_scope;
    std::vector<FieldId> keys;     ///< for each of `by`
    std::vector<FieldId> columns;  ///< those that expressions use
  };

  std::string lookup;  ///< the name of the lookup or table
  std::optional<Rows> rows;
  std::string name;                                        ///< of its match in expressions
  std::vector<std::pair<std::string, ExpressionText>> by;  ///< the lookup's column, and ours
  Match match = Match::one;
  Missing missing = Missing::keep;
  bool nulls_match = false;
  Place place;
  Needs needs = Needs::nothing;
};

struct Computation {
  FieldId field = 0;                ///< of role `computed` or `derived`
  std::optional<FieldId> replaces;  ///< the field that had this name before
  ExpressionText expression;
  Needs needs = Needs::nothing;
};

/// `summarize`: the table has a row for each distinct key among the rows of other loops, within its own parent.
/// With no keys it has exactly one row for each parent.
struct Summarize {
  struct Source {
    ScopeId loop = document_scope;
    std::vector<FieldId> keys;  ///< where its rows have the key
  };
  std::vector<FieldId> keys;
  std::vector<Source> sources;
  Place place;
};

/// A table's `flatten:` or `build:`, or the work of a scope.
struct RowWork {
  std::optional<Summarize> summarize;
  std::vector<Join> joins;
  std::vector<Computation> compute;
  std::optional<ExpressionText> where;
  Needs where_needs = Needs::nothing;
  /// The fields that its expressions read, but for those that it computes.
  std::vector<FieldId> reads;
  std::shared_ptr<const Program> program;  ///< unset if the table has no such key

  /// True if there is nothing to do for each row.
  [[nodiscard]] bool empty() const { return joins.empty() && compute.empty() && !where; }
};

/// One entry of a table's `columns`.
struct ListedColumn {
  ColumnLayout layout;
  std::string from;  ///< NAME or TABLE.NAME; empty for a field to skip
  Place place;
};

/// A loop's own table, another output of a loop, or a combination of sibling loops.
struct Table {
  std::string name;
  std::vector<ScopeId> loops;
  Place place;

  std::optional<std::vector<ListedColumn>> columns;
  TextFormat text;  ///< the mapping's, with this table's changes
  std::optional<std::string> record;
  RecordRules rules;
  std::optional<FoldedRows> folded;
  std::string sheet;
  std::vector<ListedColumn> renamed;  ///< `rename`: other headings for some of the default columns

  RowWork flatten;
  RowWork build;
  std::optional<TableId> deletes;  ///< in a database, its rows delete those of this table that have their key
  bool otherwise = false;
  bool output = true;
  std::vector<FieldId> inputs;  ///< its fields of role `input`

  [[nodiscard]] const RowWork& work(Direction direction) const {
    return direction == Direction::flatten ? flatten : build;
  }
  [[nodiscard]] RowWork& work(Direction direction) { return direction == Direction::flatten ? flatten : build; }
};

/// A table's layout for one direction and medium, and the field behind each column.
struct TableShape {
  TableId table = 0;
  TableLayout layout;
  /// Unset for a column that this direction does not use. Flatten sees the last computed field of a name, from this
  /// table or from the own table of a loop around it.
  std::vector<std::optional<FieldId>> fields;
};

}  // namespace xmlmap
