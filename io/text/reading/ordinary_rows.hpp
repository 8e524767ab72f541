#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "io/rows.hpp"
#include "io/text/file_format.hpp"
#include "io/text/reading/record_scanner.hpp"

namespace xmlmap {

/// The short way from delimited text to cells, for the rows that most files have: on one line, with the right number
/// of fields, no doubled quote and no misfit. It leaves any other row to `RowReader`. Immutable; threads share it.
class OrdinaryRows {
 public:
  /// Unset if the format asks more of a row than that. `format` outlives the result.
  [[nodiscard]] static std::optional<OrdinaryRows> of(const FileFormat& format);

  /// Adds rows from the scanner's place up to the first that is not ordinary, and moves the scanner there.
  void read(RecordScanner& scanner, RowBatch& batch) const;

 private:
  static constexpr std::uint32_t no_column = UINT32_MAX;
  struct Shape {
    const RecordType* type = nullptr;
    std::uint64_t code = 0;  ///< with the delimiter after it
    std::uint64_t code_bytes = 0;
    std::vector<std::uint32_t> columns;  ///< for each field
    std::vector<std::uint32_t> typed;    ///< the columns that need converting
  };

  explicit OrdinaryRows(const FileFormat& format) : format_(&format) {}
  [[nodiscard]] const Shape* shape_at(std::string_view text) const;

  const FileFormat* format_;
  std::vector<Shape> shapes_;
};

}  // namespace xmlmap
