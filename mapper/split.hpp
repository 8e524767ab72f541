#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "mapper/flatten.hpp"

namespace xmlmap {

/// A stretch of one file that can be flattened by itself, in any process of the same build of xmlmap.
struct FilePart {
  std::string path;
  std::uint64_t begin = 0;  ///< in bytes
  std::uint64_t end = 0;
  /// Bytes, not text: what is open at both ends, with its values. Empty if the part is the whole file.
  std::string context;
};

/// Cuts a file into parts of about `part_bytes`. It reads all of the file, on all threads, so each cut is a true
/// boundary. A file that is compressed, is not UTF-8, or is held whole for XPath gives one part.
/// Throws if the file is malformed, or if a row that spans a cut is bad.
[[nodiscard]] std::vector<FilePart> split_file(const Mapping& mapping, const std::string& path,
                                               std::uint64_t part_bytes, const FlattenOptions& options = {});

/// Gives the rows that start in the part, with the values and generated keys that a run on the whole file gives them.
/// Rejects, limits and validation need the whole file.
Summary flatten(const Mapping& mapping, const FilePart& part, const FlattenTarget& target,
                const FlattenOptions& options = {});

}  // namespace xmlmap
