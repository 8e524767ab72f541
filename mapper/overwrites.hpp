#pragma once

#include <string>
#include <vector>

#include "io/files/file_status.hpp"
#include "io/tables.hpp"
#include "mapper/run.hpp"
#include "model/mapping.hpp"

namespace xmlmap {

/// The paths of the mapping's own file, of its schemas and lookups, and of all that these read in turn.
[[nodiscard]] std::vector<std::string> files_read_by(const Mapping& mapping);

/// Keeps a run from writing over what it reads, and from writing two things to one file. It throws a usage error.
class OverwriteGuard {
 public:
  /// Adds the mapping, its schemas and its lookups to `inputs`, and claims the rejects file and `other_outputs`.
  OverwriteGuard(const Mapping& mapping, std::vector<FileId> inputs, const RunOptions& options);

  /// Compares `output` with the inputs, and with the outputs that are claimed.
  void check(const WrittenFile& output) const;
  /// The same for each, and later outputs are compared with these.
  void claim(const std::vector<WrittenFile>& outputs);

 private:
  struct Output : WrittenFile {
    std::optional<FileStatus> status;
  };
  [[nodiscard]] Output checked(const WrittenFile& file) const;

  std::vector<FileId> read_;
  std::vector<Output> claimed_;
};

}  // namespace xmlmap
