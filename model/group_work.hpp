#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/table.hpp"

namespace xmlmap {

/// A function of the rows of one loop inside each occurrence of a scope. It passes over null operands, and so the
/// loader has made `filter (where …)` a part of the operand, and `avg` a sum and a count.
struct Aggregate {
  enum class Function { count, sum, min, max, string_agg };

  Function function = Function::count;
  FieldId result = 0;  ///< of role `total`; its scope is the one that is totalled
  ScopeId source = document_scope;
  std::optional<FieldId> operand;  ///< unset: the rows themselves
  bool distinct = false;
  std::string separator;
  bool may_be_numbers = false;  ///< the operand is text only because nothing gave it a type
  /// Over all the rows that the document has, filtered or not. It is null if one of them could not be read.
  bool as_read = false;
};

/// A number that each occurrence of a scope gets as it begins.
struct Numbering {
  enum class Kind {
    in_parent,    ///< `row_number()`
    in_document,  ///< `row_number(document)`
    in_run,       ///< TABLE_row under build; rows that are left out leave gaps
    of_document,  ///< `document_number()`
  };
  Kind kind = Kind::in_parent;
  FieldId result = 0;  ///< of role `number`
};

/// One entry of `$assert`, or the check of a total that a document states.
struct Assertion {
  FieldId holds = 0;  ///< a boolean of role `derived`; its scope is the one that is checked
  std::string message;
  std::string hint;
  std::vector<FieldId> shown;  ///< the values that the message gives
  bool is_stated_total = false;
};

/// All that a mapping works out over groups of rows in one direction.
struct GroupWork {
  /// By scope: the fields of role `derived`, worked out from an occurrence's final values, after its table's work.
  std::vector<RowWork> scopes;
  std::vector<Aggregate> aggregates;
  std::vector<Numbering> numberings;
  std::vector<Assertion> assertions;
  std::optional<FieldId> document_id;  ///< set if some table joins the rows of its document
};

}  // namespace xmlmap
