#pragma once

#include <span>
#include <string>

#include "mapper/build.hpp"

namespace xmlmap {

/// Those of build are about the output, and `tables` picks among those of the mapping that writes it.
struct ConvertOptions : BuildOptions {
  bool strict = false;          ///< data that `from` leaves behind is a bad row
  bool validate_input = false;  ///< against the schema of `from`
  std::string query;            ///< if `from` has `embedded`, for a database
};

// `from` reads XML or, if it has record codes, its multi-record file. `to` writes XML or, if it has record codes and
// the output is neither a folder nor named *.xml, its multi-record file. Tables and columns meet by name. Memory:
// `options.memory` and the largest row. The rows wait in `options.temp_dir`.

Summary convert(const Mapping& from, std::span<const std::string> inputs, const Mapping& to, const BuildOutput& output,
                const ConvertOptions& options = {});
Summary convert(const Mapping& from, DocumentSource& documents, const Mapping& to, const BuildOutput& output,
                const ConvertOptions& options = {});

/// From tables, which are given as for `build`; but a file holds one table, even if `to` has record codes.
Summary convert(std::span<const std::string> tables, const Mapping& to, const BuildOutput& output,
                const ConvertOptions& options = {});
Summary convert(const BuildSource& tables, const Mapping& to, const BuildOutput& output,
                const ConvertOptions& options = {});

/// True if `convert` takes this input for the multi-record file of `from`, and not for XML.
[[nodiscard]] bool is_record_file(const Mapping& from, const std::string& input);

}  // namespace xmlmap
