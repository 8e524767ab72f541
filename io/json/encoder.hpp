#pragma once

#include <cstddef>
#include <span>

#include "io/rows.hpp"

namespace xmlmap {

/// One key of the objects that a table's rows become.
struct JsonMember {
  enum class Value { string, bare, number_or_string };

  std::size_t column = 0;
  Cell opening;  ///< all that comes before the value: `{"a":` or `,"b":`
  Value value = Value::string;
};

/// Appends a line for each row. `members` is not empty.
void encode_json_lines(const TableRows& rows, std::span<const JsonMember> members, ByteBuffer& out);

/// Appends `text` in quotes.
void append_json_string(Cell text, ByteBuffer& out);

}  // namespace xmlmap
