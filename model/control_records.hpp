#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/mapping.hpp"

namespace xmlmap {

/// A record of a multi-record file that states facts about the lines around it, such as their count and their total.
struct ControlRecord {
  enum class Kind {
    header,   ///< `header-of`: it has no element, and stands before the lines that it is about
    trailer,  ///< `trailer-of`: likewise, after them
    stated,   ///< `check`: the row of a loop, whose values come from the document
  };
  /// One of the layout's columns that has an expression, or that repeats a column of another line.
  struct Column {
    std::size_t index = 0;
    FieldId field = 0;
    bool is_compared = true;  ///< false if it only passes on parameters, which need not be the same for a reader
  };

  Kind kind = Kind::trailer;
  ScopeId subject = document_scope;  ///< each occurrence of this has one such record
  TableId work = 0;                  ///< the table whose `flatten.compute` has the expressions
  TableLayout layout;                ///< without `parent`
  std::vector<Column> columns;
  Place place;
};

/// The control records of a mapping. Their expressions read the columns of the file and not those of the document, so
/// that they give the same results when the file is written and when it is read.
struct ControlRecords {
  /// The file as a mapping with no tree: a loop for each record type, with a field for each of its columns. All ids in
  /// `records` refer to this.
  Mapping file;
  std::vector<ControlRecord> records;
  std::vector<std::string> parameters_to_write;
  std::vector<std::string> parameters_to_read;
};

}  // namespace xmlmap
