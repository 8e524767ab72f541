#pragma once

#include <cstdint>
#include <string_view>

#include "io/bytes.hpp"
#include "model/error.hpp"

namespace xmlmap::building {

/// Goes through the content of an `$escaped` element as it is written, and counts the bytes of the text that it stands
/// for. Offsets inside that text are counted from where the content begins, so they lie within the element.
class EscapedCursor {
 public:
  explicit EscapedCursor(std::uint64_t content_begin = 0) : content_begin_(content_begin), offset_(content_begin) {}

  /// Takes off `written`, which is what follows in a piece, all that stands for the text up to `offset`, and appends it
  /// to `out`. If it `erases`, it appends only what is no text. False if it needs the next piece.
  bool advance(std::string_view& written, std::uint64_t offset, bool erases, ByteBuffer& out);

  [[nodiscard]] std::uint64_t content_begin() const { return content_begin_; }
  [[nodiscard]] bool is_in_cdata() const { return closing_ == "]]>"; }

 private:
  /// What `written` starts with: its size there, and in the text.
  struct Token {
    std::size_t written = 0;
    std::size_t text = 0;
  };
  Token next_token(std::string_view written, std::size_t most);

  std::uint64_t content_begin_;
  std::uint64_t offset_;
  std::string_view closing_;  ///< of the open CDATA section, comment or instruction
};

[[nodiscard]] Error entities_in_escaped_text(Place place);

}  // namespace xmlmap::building
