#pragma once

#include <memory>
#include <string>

#include "io/bytes.hpp"
#include "model/error.hpp"

// gzip goes through ISA-L: it is several times faster than zlib, and libarchive does not verify gzip's checksum.

namespace xmlmap {

/// Reads all members of a gzip stream, one after the other. `name` is for messages.
[[nodiscard]] std::unique_ptr<ByteSource> gzip_source(std::unique_ptr<ByteSource> packed, std::string name);
[[nodiscard]] std::unique_ptr<ByteSink> gzip_sink(std::unique_ptr<ByteSink> packed);

/// The error for a compressed file or archive that cannot be unpacked.
[[nodiscard]] Error cannot_unpack(const std::string& name, std::string_view cause);

}  // namespace xmlmap
