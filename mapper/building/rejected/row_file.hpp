#pragma once

#include <memory>
#include <string>

#include "mapper/building/rejected/input_rows.hpp"

namespace xmlmap::building {

/// Writes rows as an input had them: a text file's as they stood, nested ones as nested JSON Lines, and others as CSV
/// or, where the mapping's `text` settings would read that otherwise, as JSON Lines.
class RowFile {
 public:
  /// What the name of the file for this input ends in.
  [[nodiscard]] static std::string extension_for(const Input& input);
  /// True if the rows of both can stand in one file.
  [[nodiscard]] static bool are_alike(const Input& one, const Input& other);
  [[nodiscard]] static std::unique_ptr<RowFile> open(const Input& input, std::unique_ptr<ByteSink> stream,
                                                     const RunOptions& options);

  virtual ~RowFile() = default;
  virtual void add(const InputRows::Row& row) = 0;
  virtual void finish() = 0;
};

/// The parent of one of an input's tables, if the input has that too.
[[nodiscard]] std::optional<std::size_t> parent_within(const Input& input, std::size_t table);

}  // namespace xmlmap::building
