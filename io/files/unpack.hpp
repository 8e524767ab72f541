#pragma once

#include <memory>
#include <string>

#include "io/files/archive_reader.hpp"
#include "io/files/compress.hpp"
#include "io/files/input.hpp"

// Packing is told by a file's first bytes, never by its name. All that is unpacked from one file counts against
// `Limits::archive_expansion`.

namespace xmlmap {

/// What a stored file holds: one of these is set.
struct Contents {
  std::unique_ptr<ByteSource> stream;  ///< decompressed
  /// Its members read decompressed.
  std::unique_ptr<ArchiveReader> archive;
  bool is_plain = false;
  Packing compression = Packing::none;  ///< of the `stream`
};

[[nodiscard]] Contents open_contents(std::unique_ptr<StoredFile> file, const InputOptions& options);

/// The decompressed stream, or the only member of an archive. A plain file costs no copy and no further read.
[[nodiscard]] std::unique_ptr<ByteSource> unpack(std::unique_ptr<StoredFile> file, const InputOptions& options);

/// The same for a file that is known to be a zip. It may be opened several times at once.
[[nodiscard]] std::unique_ptr<ArchiveReader> open_zip(const std::shared_ptr<const SeekableFile>& file,
                                                      const std::string& name, const Limits& limits);

/// True for what macOS and others add to an archive unasked.
[[nodiscard]] bool is_hidden_member(std::string_view name);

/// Reads at least `count` bytes ahead, or all that there is, and leaves `source` to give them again.
[[nodiscard]] std::string peek(std::unique_ptr<ByteSource>& source, std::size_t count);

/// Reads a source that outlives it.
class BorrowedSource final : public ByteSource {
 public:
  explicit BorrowedSource(ByteSource& source) : source_(source) {}
  std::size_t read(std::span<char> room) override { return source_.read(room); }

 private:
  ByteSource& source_;
};

}  // namespace xmlmap
