#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/tables.hpp"
#include "mapper/run.hpp"
#include "model/mapping.hpp"

namespace xmlmap {

struct BuildOptions : RunOptions {
  std::optional<std::uint64_t> split;  ///< the most outermost rows or groups in one document
  std::string split_table;             ///< makes `split` count the rows of this table instead
  std::string root;                    ///< which to write, if the tree has several
  bool validate = true;                ///< against the mapping's schema, if it has one

  bool append = false;  ///< merge the rows into the document that the output names
  OnConflict on_conflict = OnConflict::refuse;

  /// Sets `split` and `split_table` from `N` or `TABLE=N`. Throws a usage error.
  void split_by(std::string_view argument);

  std::size_t piece_bytes = 64 << 10;  ///< how many bytes of rows a thread turns into XML at a time
};

/// Where the XML goes.
struct BuildOutput {
  /// "" or "-" for standard output, a file, a pattern such as out/{id}.xml, or a folder. With `embedded.column`, where
  /// the table goes.
  std::string location;
  ByteSink* stream = nullptr;  ///< takes the place of standard output
};

/// Where rows come from: `open` is called once, with the layouts of the tables that are wanted.
struct BuildSource {
  Medium medium = Medium::files;
  std::function<std::vector<OpenTables>(std::span<const TableLayout>)> open;
};

/// Tables to XML. Each input is a location or TABLE=LOCATION. Memory: `options.memory`, and the largest row.
Summary build(const Mapping& mapping, std::span<const std::string> inputs, const BuildOutput& output,
              const BuildOptions& options = {});
Summary build(const Mapping& mapping, const BuildSource& source, const BuildOutput& output,
              const BuildOptions& options = {});

/// What in the tree only flatten can do, with its place; nothing if the mapping builds.
[[nodiscard]] std::optional<std::string> why_not_buildable(const Mapping& mapping);

}  // namespace xmlmap
