#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/writing/row_writer.hpp"

namespace xmlmap {

/// The value of a `field-counts` column: "12 9". Unset if it is not such a list.
[[nodiscard]] std::optional<std::vector<std::size_t>> parse_field_counts(std::string_view text);

/// Makes lines from rows where the two are not one to one: it folds repeated rows into their parent's line, and breaks
/// a record into continuation lines. Memory: one record. One thread.
class LineFolder {
 public:
  [[nodiscard]] static bool is_needed(const FileFormat& format);

  /// `format` outlives it.
  explicit LineFolder(const FileFormat& format) : format_(format) {}

  /// Takes the next row, and appends the lines that are complete. False if it repeats within a line that has no place
  /// for it.
  [[nodiscard]] bool add(const RecordType& type, const Cell* row, std::string_view text, const RowText& parts,
                         ByteBuffer& out);
  /// Appends the last record.
  void flush(ByteBuffer& out);

  [[nodiscard]] std::size_t lines() const { return lines_; }

 private:
  /// A row that may still get repeated rows.
  struct OpenRow {
    const RecordType* type = nullptr;
    std::size_t repeat_at = 0;
    std::size_t repeats = 0;
    std::string tail;
  };
  void close_row();
  [[nodiscard]] std::vector<std::string_view> fields() const;
  void append_in_lines(ByteBuffer& out);

  const FileFormat& format_;
  const RecordType* type_ = nullptr;  ///< of the record under way
  std::string record_;
  std::size_t rest_size_ = 0;
  std::vector<std::size_t> field_counts_;
  std::vector<OpenRow> open_;
  std::size_t lines_ = 0;
};

}  // namespace xmlmap
