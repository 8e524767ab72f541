#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/value/type.hpp"

namespace xmlmap {

/// `text:`. What is optional here is found by the reader, or has a default for the writer, when it is not stated.
struct TextFormat {
  enum class Quoting { needed, always, never };
  /// What a line may have besides ending early.
  enum class Ragged { no, empty_fields, any_fields };

  std::optional<std::string> delimiter;
  std::optional<char> quote = '"';
  std::optional<bool> header;  ///< unstated: a delimited table has one, a fixed-width table has none
  std::optional<std::string> encoding;
  std::string newline = "\n";
  std::optional<std::string> decimal;
  std::string thousands;
  std::string date_format;
  std::optional<std::string> null_text;
  std::vector<std::string> comments;
  std::size_t record_at = 1;
  bool widths_in_bytes = false;
  std::optional<std::size_t> record_length;

  bool byte_order_mark = false;  ///< for writing UTF-8
  Quoting quoting = Quoting::needed;
  bool nulls = true;  ///< false: an empty or missing field is read as the empty string
  Ragged ragged = Ragged::no;
  std::string initiator;     ///< stands before the first field of each line
  std::string terminator;    ///< stands after the last
  std::string continuation;  ///< the code of a line that continues the one before it
  std::string filler;        ///< the character of the lines that fill the last block
  std::size_t blocking_factor = 1;
};

/// `when` or `unless`: a line has the field only if an earlier column has one of these values, or none of them.
struct Condition {
  std::string column;
  std::vector<std::string> values;
  bool negated = false;
};

/// How a table stands in a multi-record file, beyond its one code.
struct RecordRules {
  struct Code {
    std::size_t position = 1;  ///< a field, or in fixed width a character
    std::string text;

    friend bool operator==(const Code&, const Code&) = default;
  };
  /// The table has no lines: its rows are fields that repeat within its parent's line.
  struct Repeat {
    std::string after;               ///< the parent's column; empty: at the end
    std::vector<std::string> until;  ///< a field that starts with one of these ends the run
    bool counted = false;            ///< a field with the number of rows comes first
    std::optional<Condition> when;
  };

  std::vector<Code> codes;  ///< by position; empty: the table's `record` at `record_at`
  /// Further signs by which its lines are known. They lie within columns, and take no place of their own.
  std::vector<Code> has_any;
  std::vector<Code> has_none;
  std::optional<Repeat> repeat;
  std::size_t fewest = 0;  ///< rows for each parent, or in the file
  std::optional<std::size_t> most;
  bool last = false;  ///< what follows this record is no part of the data
};

struct FixedWidth {
  enum class Align { left, right };
  std::size_t width = 0;
  Align align = Align::left;
  char pad = ' ';
  bool strips = true;  ///< false: reading keeps the padding
  int implied_decimals = 0;
};

struct ColumnLayout {
  enum class Holds {
    field,
    rest,          ///< the rest of the line, delimiters and all
    free_text,     ///< the same, with the terminator too: once this text has begun, only the line's end ends it
    field_counts,  ///< no field: how many fields each line of the record has, if that is not as usual
  };

  std::string name;  ///< the heading; "_" is a field to skip, whose cells are null
  Type type;
  std::string format;  ///< the pattern of a date or time in a text file
  std::optional<FixedWidth> fixed;
  bool optional = false;   ///< an input may lack it; its cells are null then
  bool generated = false;  ///< a generated key, this table's or one that it carries
  Holds holds = Holds::field;
  std::optional<Condition> when;
};

/// `repeat` in a file with a header: the table has no file, and its rows stand in further columns of its parent's.
struct FoldedRows {
  /// For numbered headings: the heading of each column, with {n} for the number. One that is not here is NAME{n}.
  std::vector<std::pair<std::string, std::string>> headings;
  std::string list;  ///< else the heading of the one cell that lists the rows
  std::string separator = "|";
  std::optional<std::size_t> times;  ///< the most rows that a parent has; always set for numbered headings
  std::string after;                 ///< the parent's column that they follow; empty: at the end
};

/// A table as a file or database holds it. This is all that `io/` knows of a mapping.
struct TableLayout {
  std::string name;
  std::vector<ColumnLayout> columns;
  TextFormat text;
  std::optional<std::string> record;  ///< its code in a multi-record file; empty for lines that have none

  std::optional<std::size_t> parent;         ///< the table of the nearest loop around it, if that is in the same list
  std::vector<std::size_t> primary_key;      ///< columns; empty if there is no key or a part of it is not among them
  std::vector<std::size_t> parent_key;       ///< the columns that hold the parent's primary key, in its order
  std::optional<std::size_t> row_number;     ///< the column TABLE_row
  std::optional<std::size_t> enclosing_row;  ///< the column parent_TABLE_row

  RecordRules rules;
  std::optional<FoldedRows> folded;  ///< set only if `parent` is
  std::string sheet;                 ///< a workbook's sheet by name, pattern or number; empty: that of the table's name

  /// True if it has a primary key, and all of that comes from the data.
  [[nodiscard]] bool has_natural_key() const;
};

/// The columns that a folded table adds to its parent's: its list, or its own for each number, and for `extra_rows`
/// more.
[[nodiscard]] std::vector<ColumnLayout> folded_columns(const TableLayout& table, std::size_t extra_rows = 0);

/// Where tables are kept, which decides their default columns.
enum class Medium {
  files,     ///< a file or sheet for each
  records,   ///< one multi-record file: no parent keys and no generated keys
  database,  ///< always with TABLE_row
};

}  // namespace xmlmap
