#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"

namespace xmlmap {

/// True for UTF-8 however its name is spelt.
[[nodiscard]] bool is_utf8(std::string_view encoding);

/// The offset of the first byte that is not part of valid UTF-8.
[[nodiscard]] std::optional<std::size_t> find_invalid_utf8(std::string_view bytes);

/// Reads `source` as UTF-8, through iconv. An unknown encoding, or bytes outside it, give a `malformed` error at
/// `name` and the line, counted from `first_line`. A `hint` takes the place of the usual one.
[[nodiscard]] std::unique_ptr<ByteSource> decode(std::unique_ptr<ByteSource> source, const std::string& encoding,
                                                 const std::string& name, std::uint64_t first_line = 1,
                                                 std::string hint = {});

/// Turns UTF-8 into another encoding, through iconv. It writes any byte-order mark once. One thread.
///
/// The encoding holds a character only if that reads back as itself. iconv alone would write ¥ in EUC-JP as a
/// backslash, and drop tag characters.
class Encoder {
 public:
  /// Throws a usage error if the encoding is unknown.
  explicit Encoder(const std::string& encoding);

  /// Appends `text` to `out`, up to the first character that the encoding lacks. Returns how much of `text` it took.
  [[nodiscard]] std::size_t encode(std::string_view text, ByteBuffer& out);
  /// Appends what iconv has held back, such as a letter that an accent might follow, and the return to the first state.
  void finish(ByteBuffer& out);

  /// How much of `text` `encode` would take at the start of a file.
  [[nodiscard]] std::size_t size_held(std::string_view text) { return size_held(text, {}); }
  /// False for the few encodings that lack a printable ASCII character, as Shift_JIS does the backslash.
  [[nodiscard]] bool holds_ascii() const { return holds_ascii_; }

 private:
  using Converter = std::unique_ptr<void, int (*)(void*)>;
  enum class Support : char { untried, lacking, held, held_accent };

  [[nodiscard]] std::size_t size_held(std::string_view text, std::string_view previous);
  [[nodiscard]] Support support_of(char32_t code, std::string_view character);
  [[nodiscard]] bool reads_back(std::string_view text);

  Converter output_;
  Converter trial_output_;
  Converter trial_input_;
  ByteBuffer trial_bytes_;
  ByteBuffer trial_text_;
  std::vector<Support> support_;  ///< by code point
  std::string last_character_;
  bool holds_ascii_ = false;
};

}  // namespace xmlmap
