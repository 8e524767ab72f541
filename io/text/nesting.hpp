#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/text/file_format.hpp"

namespace xmlmap {

/// The rule that `count` rows of `layout` break: "expected 1 row of trailer, found 2".
[[nodiscard]] std::string occurs_message(const TableLayout& layout, std::size_t count);

/// Follows the rows of a multi-record file, for what depends on the rows before: `occurs`, and which of the tables
/// with one code is meant. One thread.
class Nesting {
 public:
  enum class Repeats { counted, left_out };

  /// `format` outlives it.
  Nesting(const FileFormat& format, Repeats repeats);

  /// False if no table has a rule of this kind.
  [[nodiscard]] bool is_needed() const { return needed_; }

  /// Of the types with the code of `type`, the one whose parent is nearest above.
  [[nodiscard]] const RecordType& meant_by(const RecordType& type) const;
  /// Takes the next row, and says so if it is one too many. Throws if it ends a parent that has too few.
  [[nodiscard]] std::optional<RowFault> add(std::size_t table, const std::string& source, std::uint64_t line);
  /// Throws likewise at the end of the file.
  void finish(const std::string& source);

 private:
  struct Parent {
    std::vector<std::size_t> children;
    std::size_t count = 0;              ///< within the latest parent
    std::optional<std::uint64_t> line;  ///< of the latest row, while it may get children
  };
  void close(Parent& level, const std::string& source);

  const FileFormat& format_;
  std::vector<Parent> levels_;  ///< by table
  Parent file_;
  std::optional<std::size_t> latest_;
  bool needed_ = false;
};

}  // namespace xmlmap
