#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "model/value/type.hpp"

namespace xmlmap {

/// `text:`. What is optional here is found by the reader, or has a default for the writer, when it is not stated.
struct TextFormat {
  std::optional<std::string> delimiter;
  std::optional<char> quote = '"';
  bool header = true;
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
};

struct FixedWidth {
  enum class Align { left, right };
  std::size_t width = 0;
  Align align = Align::left;
  std::string pad = " ";
  int implied_decimals = 0;
};

struct ColumnLayout {
  std::string name;  ///< the heading; "_" is a field to skip, whose cells are null
  Type type;
  std::string format;  ///< the pattern of a date or time in a text file
  std::optional<FixedWidth> fixed;
  bool optional = false;   ///< an input may lack it; its cells are null then
  bool generated = false;  ///< a generated key, this table's or one that it carries
};

/// A table as a file or database holds it. This is all that `io/` knows of a mapping.
struct TableLayout {
  std::string name;
  std::vector<ColumnLayout> columns;
  TextFormat text;
  std::optional<std::string> record;  ///< its code in a multi-record file

  std::optional<std::size_t> parent;         ///< the table of the nearest loop around it, if that is in the same list
  std::vector<std::size_t> primary_key;      ///< columns; empty if there is no key or a part of it is not among them
  std::vector<std::size_t> parent_key;       ///< the columns that hold the parent's primary key, in its order
  std::optional<std::size_t> row_number;     ///< the column TABLE_row
  std::optional<std::size_t> enclosing_row;  ///< the column parent_TABLE_row
};

/// Where tables are kept, which decides their default columns.
enum class Medium {
  files,     ///< a file or sheet for each
  records,   ///< one multi-record file: no parent keys and no generated keys
  database,  ///< always with TABLE_row
};

}  // namespace xmlmap
