#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/bytes.hpp"
#include "io/files/file_status.hpp"
#include "model/limits.hpp"

namespace xmlmap {

/// How far a run has read, in bytes as they are stored. Sources count; any thread may look.
struct ReadProgress {
  std::atomic<std::uint64_t> done = 0;
  std::atomic<std::uint64_t> total = 0;  ///< 0 if unknown, as for a pipe
};

struct InputOptions {
  Limits limits;
  ReadProgress* progress = nullptr;
  std::filesystem::path temp_dir;             ///< for a zip that comes through a pipe; empty: the system's
  const std::atomic<bool>* cancel = nullptr;  ///< once set, it ends the wait for a silent pipe

  bool allows_none = false;  ///< a folder with no documents is no error
  bool recursive = false;    ///< the subfolders of a folder are read too
  /// If there are any, only the files in folders and archives that match one are read; see `FileChoice`.
  std::vector<std::string> include;
  bool strict = false;  ///< a file that would be passed over is an error
};

/// Opens a file, or standard input for "-", and unpacks it if it is compressed. Throws an I/O error with a hint.
[[nodiscard]] std::unique_ptr<ByteSource> open_input(const std::string& path, const InputOptions& options = {});

/// All of a small file, through `open_input`.
[[nodiscard]] std::string read_whole(const std::string& path);

/// A path as messages and `$file` give it: "-" is "<stdin>".
[[nodiscard]] std::string input_name(const std::string& path);

/// One XML document to read.
struct Document {
  std::string name;
  /// Set for a plain file, which may be opened at any time, on any thread, and again. Any other document must be read
  /// or dropped before the next one is asked for. A file named *.xml counts as plain, though it may yet unpack to more.
  std::optional<std::uint64_t> file_size;
  std::function<std::unique_ptr<ByteSource>()> open;
};

/// The documents of a run, in order.
class DocumentSource {
 public:
  virtual ~DocumentSource() = default;
  [[nodiscard]] virtual std::optional<Document> next() = 0;
  /// The stored files that they come from, which the run must not write over.
  [[nodiscard]] virtual std::vector<FileId> files() const { return {}; }
  /// Lines for the summary, once all is read: what was passed over.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }
};

/// Files, the XML files of folders in name order, the members of archives, what signed files and PDFs hold, and "-".
/// Throws at once if one of `paths` does not exist.
[[nodiscard]] std::unique_ptr<DocumentSource> open_documents(std::span<const std::string> paths,
                                                             const InputOptions& options = {});

/// A path as above, or a stream that may be compressed or an archive too.
struct DocumentInput {
  std::string name;
  std::shared_ptr<ByteSource> stream;  ///< unset: `name` is a path
};
[[nodiscard]] std::unique_ptr<DocumentSource> open_documents(std::span<const DocumentInput> inputs,
                                                             const InputOptions& options = {});

}  // namespace xmlmap
