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

namespace building {
struct Job;
class DocumentSink;
}  // namespace building

struct BuildOptions : RunOptions {
  std::optional<std::uint64_t> split;  ///< the most outermost rows or groups in one document
  std::string split_table;             ///< makes `split` count the rows of this table instead
  std::string root;                    ///< which to write, if the tree has several
  bool validate = true;                ///< against the mapping's schema, if it has one

  bool append = false;  ///< merge the rows into the document that the output names
  OnConflict on_conflict = OnConflict::refuse;

  /// With `rejects`: a folder for the bad rows and those that went with them, as tables that can be given again.
  std::optional<std::string> rejected_rows;
  bool nested = false;             ///< each input has nested rows; a JSON Lines file shows that by itself
  bool reads_record_files = true;  ///< false: a file holds one table, even if the mapping has record codes
  /// Then the mapping's delimiter and encoding are those of its multi-record file, and these are the tables' own.
  struct {
    std::optional<std::string> delimiter;  ///< unset: the reader finds it
    std::optional<std::string> encoding;   ///< unset: UTF-8
    std::optional<std::string> decimal;    ///< unset: the mapping's
  } table_files;
  std::vector<FileId> other_inputs;  ///< files that the caller reads, which the run must not write over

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
  /// For `convert`: takes the place of both.
  std::function<std::unique_ptr<building::DocumentSink>(building::Job&)> open;
};

/// Where rows come from: `open` is called once, with the layouts of the tables that are wanted.
struct BuildSource {
  Medium medium = Medium::files;
  std::function<std::vector<OpenTables>(std::span<const TableLayout>)> open;
  /// With `Medium::records`: the sources are nested ones, such as `nested_arrow_source`.
  bool nests = false;
  /// `open` may be called a second time, for the same rows. Rows in document order are then written as they come.
  bool opens_again = false;
};

/// Tables to XML. Each input is a location or TABLE=LOCATION. Memory: `options.memory`, and the largest row.
Summary build(const Mapping& mapping, std::span<const std::string> inputs, const BuildOutput& output,
              const BuildOptions& options = {});
Summary build(const Mapping& mapping, const BuildSource& source, const BuildOutput& output,
              const BuildOptions& options = {});

/// What in the tree only flatten can do, with its place; nothing if the mapping builds.
[[nodiscard]] std::optional<std::string> why_not_buildable(const Mapping& mapping);

}  // namespace xmlmap
