#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "io/text/file_format.hpp"
#include "io/text/reading/splitter.hpp"

namespace xmlmap {

/// One line, or several if it has quoted line breaks or is continued.
struct TextRecord {
  const RecordType* type = nullptr;  ///< null if no table has its code
  std::string_view text;
  std::uint64_t line = 0;
  Splitter::Row row;
  std::vector<TextField> fields;    ///< none in fixed width
  std::vector<std::size_t> breaks;  ///< the first field of each continuation line
};

/// Finds the records of a padded block and their types, passing over comments, filler and empty rows. One thread.
class RecordScanner {
 public:
  /// `record`, `marks` and `arena` are scratch.
  RecordScanner(const FileFormat& format, std::string_view text, std::uint64_t first_line, TextRecord& record,
                ByteBuffer& marks, Arena& arena);

  /// Refills the record; false at the end.
  [[nodiscard]] bool next();

  /// Where the next record is looked for.
  [[nodiscard]] std::size_t offset() const { return at_; }
  [[nodiscard]] std::uint64_t line() const { return line_; }
  /// For a caller that has taken the lines before `offset` itself.
  void move_to(std::size_t offset, std::uint64_t line) {
    at_ = offset;
    line_ = line;
  }

  [[nodiscard]] const Splitter& splitter() const { return splitter_; }
  [[nodiscard]] std::size_t empty_rows() const { return empty_rows_; }

 private:
  bool skip_comment();
  void identify();
  [[nodiscard]] bool find_type(const FileFormat::Family& family, bool is_keyed);
  [[nodiscard]] std::size_t fixed_record_end() const;
  [[nodiscard]] bool has_code(const RecordType& type, const RecordRules::Code& code) const;
  [[nodiscard]] bool has_codes(const RecordType& type) const;
  void extend_free_text(Splitter::Row& row);
  [[nodiscard]] bool is_empty() const;
  [[nodiscard]] bool is_filler() const;
  void take_continuations();
  void pass(const Splitter::Row& row);

  const FileFormat& format_;
  std::string_view text_;
  Splitter splitter_;
  TextRecord& record_;
  std::size_t at_ = 0;
  std::uint64_t line_;
  std::size_t empty_rows_ = 0;
};

}  // namespace xmlmap
