#pragma once

#include <memory>
#include <optional>
#include <string>

#include "io/bytes.hpp"
#include "io/files/stored_file.hpp"

namespace xmlmap {

/// The members of an archive, in the order in which they are stored. It reads as the current member.
/// One that is damaged or cut off throws `cannot_unpack` at the name that it was opened with.
class ArchiveReader : public ByteSource {
 public:
  struct Member {
    std::string name;
    bool is_link = false;
    bool is_aside = false;  ///< it only comes with another member, which is the document
  };
  /// Goes on to the next member that is no folder.
  [[nodiscard]] virtual std::optional<Member> next() = 0;
};

[[nodiscard]] std::unique_ptr<ArchiveReader> tar_reader(std::unique_ptr<ByteSource> stream, std::string name);
/// A zip is read by the list of members at its end, which is how one that is cut off shows.
[[nodiscard]] std::unique_ptr<ArchiveReader> zip_reader(std::shared_ptr<const SeekableFile> file, std::string name);
/// For zstd, bzip2 and xz.
[[nodiscard]] std::unique_ptr<ByteSource> decompressing_source(std::unique_ptr<ByteSource> stream, std::string name);

}  // namespace xmlmap
