#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "mapper/run.hpp"
#include "mapper/validating/check.hpp"
#include "model/mapping.hpp"
#include "studio/server/files/sample_head.hpp"
#include "studio/server/files/table_inputs.hpp"
#include "studio/server/json.hpp"

namespace xmlmap::studio {

struct PreviewOptions {
  std::uint64_t rows = 0;
  bool reads_all = false;  ///< goes on past the start of the input, until it has the rows
  RunControl* control = nullptr;
};

/// The first rows of each table, with the bad ones.
[[nodiscard]] Json preview_flatten(const Mapping& mapping, const std::vector<std::string>& samples,
                                   const SampleHead& head, const PreviewOptions& options);

/// The XML of the first rows, with the bad rows and what `schema`, which may be null, says of it.
[[nodiscard]] Json preview_build(const Mapping& mapping, const validating::Check* schema,
                                 const std::vector<TableInput>& inputs, const std::vector<TableShape>& shapes,
                                 const PreviewOptions& options);

/// A private temporary folder for what a run writes.
class PreviewFolder {
 public:
  PreviewFolder();
  ~PreviewFolder();
  PreviewFolder(const PreviewFolder&) = delete;
  PreviewFolder& operator=(const PreviewFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Options that send the bad rows here.
  [[nodiscard]] RunOptions run_options(const PreviewOptions& options) const;
  /// The first `most` of each table, once the run is over.
  [[nodiscard]] Json rejects(std::uint64_t most) const;

 private:
  std::filesystem::path path_;
};

/// A command line that a shell splits into these words.
[[nodiscard]] std::string command_line(const std::vector<std::string>& words);

}  // namespace xmlmap::studio
