#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/fixed_width.hpp"
#include "io/text/reading/splitter.hpp"
#include "model/layout.hpp"
#include "model/value/convert.hpp"

namespace xmlmap {

inline constexpr std::string_view utf8_byte_order_mark = "\xEF\xBB\xBF";

/// Why a row cannot be read or written.
struct RowFault {
  std::string table;
  std::string column;
  std::string reason;
  std::string hint;
};

/// One stretch of a line.
struct Slot {
  enum class Kind { column, rest, skipped, code, repeat };

  Kind kind = Kind::skipped;
  std::size_t index = 0;  ///< of the column, or of the table that repeats here
  std::size_t size = 1;   ///< in fields, or its width
  std::string code;
  std::optional<Condition> when;
  std::size_t tested_column = 0;

  [[nodiscard]] bool is_in(const Cell* row) const {
    return !when || (std::ranges::find(when->values, row[tested_column].text()) != when->values.end()) != when->negated;
  }
};

/// The lines of one table, as reader and writer both walk them.
struct RecordType {
  std::size_t table = 0;
  TableLayout layout;
  bool fixed = false;
  bool has_free_text = false;  ///< its rest-of-line column takes the terminator too
  Dialect dialect;
  std::vector<RecordRules::Code> codes;
  std::vector<Slot> slots;
  std::size_t size = 0;                     ///< of the slots that every line has
  std::size_t size_after_repeat = 0;        ///< likewise
  std::optional<std::size_t> repeated;      ///< the table whose rows stand within these lines
  std::optional<std::size_t> field_counts;  ///< the column
  std::vector<std::size_t> namesakes;       ///< the tables with these codes, if there are several
  std::vector<ValueReader> readers;         ///< for each column
  std::vector<ValueWriter> writers;

  [[nodiscard]] bool is_ragged() const { return layout.text.ragged != TextFormat::Ragged::no; }
  /// True if the two have the same codes and further signs.
  [[nodiscard]] bool is_known_like(const RecordType& other) const {
    return codes == other.codes && layout.rules.has_any == other.layout.rules.has_any &&
           layout.rules.has_none == other.layout.rules.has_none;
  }
  [[nodiscard]] bool has_signs() const { return !layout.rules.has_any.empty() || !layout.rules.has_none.empty(); }
  /// For messages: "01", or "3 at 8, P at 14".
  [[nodiscard]] std::string code_text() const;
};

/// What a reader found out about a file, beyond what the mapping states.
struct FoundDialect {
  std::string delimiter;
  bool skips_spaces = false;
  bool quotes_all = false;
};

[[nodiscard]] Dialect dialect_of(const TableLayout& layout, const FoundDialect& found);
[[nodiscard]] bool is_fixed_width(const TableLayout& layout);
[[nodiscard]] bool has_header(const TableLayout& layout);
/// A table of a multi-record file is plain delimited text when it has a file to itself.
[[nodiscard]] TableLayout in_own_file(TableLayout layout);

/// All the record types of one file. Immutable once in use; threads share it.
struct FileFormat {
  /// The types whose lines are split alike, so that one split finds the code of any.
  struct Family {
    static constexpr std::size_t bucket_count = 128;

    bool fixed = false;
    Dialect dialect;
    /// The field that holds a code in all of them, whose `bucket_of` picks the bucket. Unset: all are in the first.
    std::optional<std::size_t> code_field;
    std::vector<std::vector<std::size_t>> buckets;  ///< tables, the longest codes first

    [[nodiscard]] static std::size_t bucket_of(std::string_view code) {
      std::size_t hash = 0;
      for (const char byte : code) hash = hash * 11 + static_cast<unsigned char>(byte);
      return hash % bucket_count;
    }
  };

  /// Throws a mapping error if the columns leave no place for a code.
  FileFormat(std::vector<TableLayout> layouts, const FoundDialect& found);

  TextFormat text;  ///< for what concerns the whole file: encoding, comments, continuation, filler, record length
  Ruler ruler;
  std::vector<RecordType> types;  ///< by table
  std::vector<Family> families;
  std::string marked_bytes;
  std::size_t widest = 0;        ///< the greatest size of a type
  bool has_codes = false;        ///< it is a multi-record file
  bool has_rival_codes = false;  ///< the values of a row could spell another type's code
};

}  // namespace xmlmap
