#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/bytes.hpp"

namespace xmlmap {

/// True for UTF-8 however its name is spelt.
[[nodiscard]] bool is_utf8(std::string_view encoding);

/// The offset of the first byte that is not part of valid UTF-8.
[[nodiscard]] std::optional<std::size_t> find_invalid_utf8(std::string_view bytes);

/// Reads `source` as UTF-8, through iconv. An unknown encoding, or bytes outside it, give a `malformed` error at
/// `name` and the line.
[[nodiscard]] std::unique_ptr<ByteSource> decode(std::unique_ptr<ByteSource> source, const std::string& encoding,
                                                 const std::string& name);

/// Turns UTF-8 into another encoding, through iconv. It writes any byte-order mark once. One thread.
class Encoder {
 public:
  /// Throws a usage error if the encoding is unknown.
  explicit Encoder(const std::string& encoding);
  ~Encoder();
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;

  /// Appends `text` to `out`, up to the first character that the encoding lacks. Returns how much of `text` it took.
  [[nodiscard]] std::size_t encode(std::string_view text, ByteBuffer& out);

 private:
  void* converter_;
};

}  // namespace xmlmap
