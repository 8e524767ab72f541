#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "io/bytes.hpp"
#include "io/encoding.hpp"
#include "io/text/file_format.hpp"
#include "io/text/reading/record_scanner.hpp"

namespace xmlmap {

/// Appends `text` between quotes, with those inside doubled.
void append_quoted(ByteBuffer& out, std::string_view text, char quote);

/// How the text of one row divides, in bytes.
struct RowText {
  std::size_t size = 0;
  std::optional<std::size_t> repeat_at;  ///< where the rows that repeat within it go, if it takes any
  std::size_t rest_size = 0;             ///< of the rest-of-line column, with which it ends
};

/// Appends the terminator, or blanks up to the record length, and the line end to the `line` that `out` ends with.
void end_line(const FileFormat& format, const RecordType& type, const RowText& line, ByteBuffer& out);

/// Spells rows in any dialect, and refuses those that would not read back. One thread.
class RowWriter {
 public:
  /// All three outlive it; `arena` is scratch.
  RowWriter(const FileFormat& format, Arena& arena, ByteBuffer& out) : format_(format), arena_(arena), out_(out) {}

  /// Appends the row's fields, without `end_line`. Unset, with nothing appended, if there is a `fault`.
  [[nodiscard]] std::optional<RowText> write(const RecordType& type, const Cell* row);
  [[nodiscard]] const RowFault& fault() const { return fault_; }

 private:
  enum class Quotes { if_needed, always };

  bool write_slots(const RecordType& type, const Cell* row, Quotes first, RowText& text);
  bool write_delimited(const RecordType& type, std::size_t column, Cell cell, Quotes quotes);
  bool write_fixed(const RecordType& type, std::size_t column, Cell cell);
  bool write_rest(const RecordType& type, std::size_t column, Cell cell);
  void write_constant(const RecordType& type, const Slot& slot);
  [[nodiscard]] bool starts_misleadingly(const RecordType& type, std::string_view line) const;
  bool check_end_of_repeats(const RecordType& type, std::string_view tail);
  bool check_reads_back(const RecordType& type, std::string_view line, const RowText& text);
  bool check_values(const RecordType& type, const Cell* row, std::string_view line);
  bool check_encoding(const RecordType& type, const Cell* row);
  bool refuse(const RecordType& type, std::optional<std::size_t> column, std::string reason, std::string hint);

  const FileFormat& format_;
  Arena& arena_;
  ByteBuffer& out_;
  RowFault fault_;
  std::optional<Encoder> encoder_;
  ByteBuffer scratch_;
  TextRecord read_back_;
};

}  // namespace xmlmap
