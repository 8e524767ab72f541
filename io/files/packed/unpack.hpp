#pragma once

#include <memory>
#include <string>

#include "io/files/input.hpp"
#include "io/files/packed/archive_reader.hpp"
#include "io/files/packed/compress.hpp"

// Packing is told by a file's first bytes, never by its name. All that is unpacked from one file counts against
// `Limits::archive_expansion`.

namespace xmlmap {

enum class Envelope { none, signature, pdf };

class UnpackedBytes;

/// Where in a stored file some bytes lie.
struct Wrapping {
  std::shared_ptr<UnpackedBytes> unpacked;  ///< from that file so far
  std::size_t depth = 0;                    ///< archives and envelopes around them
};

/// What a file holds: one of the first two is set.
struct Contents {
  std::unique_ptr<ByteSource> stream;  ///< decompressed
  /// Its members read decompressed.
  std::unique_ptr<ArchiveReader> archive;
  bool is_plain = false;
  Packing compression = Packing::none;  ///< of the `stream`
  Envelope envelope = Envelope::none;   ///< that the `stream` is, or that the `archive` was
  Wrapping wrapping;                    ///< of the `stream`, or of the members
};

[[nodiscard]] Contents open_contents(std::unique_ptr<StoredFile> file, const InputOptions& options);

/// The same for a member of an archive.
[[nodiscard]] Contents open_inner_contents(std::unique_ptr<ByteSource> bytes, const std::string& name,
                                           const Wrapping& wrapping, const InputOptions& options);

/// Opens signed files, one inside the other, and a PDF, whose attachments are then the archive. Sets `has_signatures`
/// if there was one. Each is held in memory, up to `Limits::value_bytes`.
[[nodiscard]] Contents without_envelopes(Contents contents, const std::string& name, const InputOptions& options,
                                         std::atomic<bool>& has_signatures);

/// The decompressed stream, or the only member of an archive. A plain file costs no copy and no further read.
[[nodiscard]] std::unique_ptr<ByteSource> unpack(std::unique_ptr<StoredFile> file, const InputOptions& options);

/// The same for an XML document, which may be in an envelope too.
[[nodiscard]] std::unique_ptr<ByteSource> unpack_document(std::unique_ptr<StoredFile> file, const InputOptions& options,
                                                          std::shared_ptr<std::atomic<bool>> has_signatures);

/// The members of a file that is known to be a zip. It may be opened several times at once.
[[nodiscard]] std::unique_ptr<ArchiveReader> open_zip(const std::shared_ptr<const SeekableFile>& file,
                                                      const std::string& name, const Limits& limits);

/// True if the first bytes are a `<` in any encoding, after a byte-order mark and blanks.
[[nodiscard]] bool starts_as_xml(std::string_view head);

/// True for what macOS and others add to an archive unasked.
[[nodiscard]] bool is_hidden_member(std::string_view name);

/// Reads at least `count` bytes ahead, or all that there is, and leaves `source` to give them again.
[[nodiscard]] std::string peek(std::unique_ptr<ByteSource>& source, std::size_t count);

}  // namespace xmlmap
