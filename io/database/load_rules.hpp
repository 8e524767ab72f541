#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

// What a load into a database must know of a mapping, beyond the layouts of its tables. Tables and columns are given by
// their places in those.

namespace xmlmap {

struct TableRules {
  /// `deletes`: the rows are not stored, but hold keys of another table.
  struct Deletion {
    std::size_t table = 0;
    std::vector<std::size_t> key;  ///< our columns, in the order of that table's primary key
  };
  /// A column with the number of the row's element in some loop, or of an element around it. A load may leave such an
  /// element out once all rows are read, and this row then goes with it.
  struct Owner {
    std::size_t loop = 0;
    std::size_t column = 0;
  };

  std::optional<Deletion> deletes;
  std::size_t loop = 0;  ///< other outputs of a loop have the same
  /// The loop whose element a bad row takes with it: its own, or the outermost `$whole` around it.
  std::size_t rejected_loop = 0;
  std::string why_not_rejected;  ///< set if a bad row that is found so late must end the run
  bool has_blank_rows = false;   ///< by `$keep-parent`, so that its key may be null
  std::vector<Owner> owners;     ///< that of its own loop first; empty if no row is ever left out
};

/// The values that one table hands over to new ones, because elements have begun to repeat.
struct ValueMove {
  struct Column {
    std::string from;  ///< its name in the old table
    std::size_t to = 0;
  };
  /// A column of the old table that shows whether an element was there.
  struct Sign {
    std::string column;
    bool is_flag = false;  ///< `$present`, so only true counts
  };
  struct NewTable {
    std::size_t table = 0;
    std::vector<Column> columns;
    std::vector<Sign> signs;
    std::vector<std::size_t> children;  ///< the old tables that now lie inside it; their rows are signs too
  };

  std::size_t from = 0;
  /// The values stood outside all loops, so that each row of the old table has a copy.
  bool are_carried = false;
  std::vector<NewTable> into;        ///< parents first
  std::vector<std::string> emptied;  ///< the old table's columns that the mapping has no more
};

struct LoadRules {
  std::vector<TableRules> tables;
  std::vector<std::string> mapping_tables;  ///< the names of all, whether or not this run loads them
  std::vector<ValueMove> moves;             ///< outer tables first
  std::string gap;                 ///< something in the input that `Destination::earlier_mapping` does not cover
  std::vector<std::string> notes;  ///< for the summary, on a mapping that was just inferred
};

}  // namespace xmlmap
