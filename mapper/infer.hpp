#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/files/input.hpp"
#include "mapper/run.hpp"
#include "model/mapping.hpp"

namespace xmlmap {

struct InferOptions : RunOptions {
  std::vector<std::filesystem::path> schema_files;  ///< XSDs, or one DTD
  std::string root;                                 ///< the root element, where a schema offers several
  std::optional<std::size_t> depth;                 ///< levels below the root; what lies deeper is kept as markup
  /// If set, the mapping has one table, with a row for each element of this name, or at a path that ends so.
  std::string rows;
  /// Where the mapping will be kept: it names `schema_files` relative to this. Unset: by their absolute paths.
  std::optional<std::filesystem::path> mapping_folder;
  bool quotes_samples = true;       ///< a comment beside each column shows its first value
  bool expects_more_files = false;  ///< even one sample gives a mapping for many files, with a `$file` column
  Repairs* repairs_made = nullptr;  ///< if set, it is told what was mended in the samples

  std::size_t piece_bytes = 256 << 10;  ///< how much input a thread takes at a time
};

struct InferredMapping {
  std::string yaml;
  std::vector<std::string> notes;  ///< on what a mapping for `rows` leaves out
};

/// A mapping that takes all of `samples` to tables and back. With a schema there need be no samples.
/// With `rejects`, a malformed sample is passed over, for flatten to report. Memory: some 500 bytes a distinct path.
/// For `rows` the samples may be read twice, so what cannot be opened again is kept in a temporary file.
[[nodiscard]] InferredMapping infer(DocumentSource& samples, const InferOptions& options = {});
/// Only its text.
[[nodiscard]] std::string infer_mapping(DocumentSource& samples, const InferOptions& options = {});

struct ExtendedMapping {
  std::string yaml;
  std::size_t new_columns = 0;
  std::vector<std::string> notes;  ///< on columns that moved, and on what the user must change
};

/// The text of `mapping` with keys added for whatever it misses in `samples`, and a loop for what repeats
/// there. All that is there stays.
[[nodiscard]] ExtendedMapping extend_mapping(const Mapping& mapping, DocumentSource& samples,
                                             const InferOptions& options = {});

}  // namespace xmlmap
