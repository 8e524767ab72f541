#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace xmlmap {

/// Markup that the scanner expects to see again, with the indentation before it. Confirming it takes one compare.
class Literal {
 public:
  /// Matches nothing.
  Literal() { expected_[0][0] = 1; }

  /// The first `indent` bytes of `text` are white space.
  void learn(std::string_view text, std::size_t indent = 0) {
    const std::size_t head = std::min(text.size(), head_size);
    std::memset(expected_, 0, head_size);
    std::memset(mask_, 0, head_size);
    std::memcpy(expected_, text.data(), head);
    std::memset(mask_, 0xFF, head);
    rest_ = text.substr(head);
    size_ = text.size();
    indent_ = indent;
  }

  /// `at` is in a padded text that ends with a zero.
  [[nodiscard, gnu::always_inline]] bool is_at(const char* at) const {
    const Words differences =
        ((load(at) & mask_[0]) ^ expected_[0]) | ((load(at + sizeof(Words)) & mask_[1]) ^ expected_[1]);
    if ((differences[0] | differences[1]) != 0) return false;
    return size_ <= head_size || std::strncmp(at + head_size, rest_.data(), rest_.size()) == 0;
  }

  [[nodiscard]] std::string text() const {
    return std::string(reinterpret_cast<const char*>(expected_), size_ - rest_.size()) + rest_;
  }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t indent() const { return indent_; }

 private:
  // Every x86-64 and ARM64 has 16-byte vectors, so this needs no dispatch and can be inlined anywhere.
  using Words = std::uint64_t __attribute__((vector_size(16)));
  static constexpr std::size_t head_size = 2 * sizeof(Words);

  [[gnu::always_inline]] static Words load(const char* at) {
    Words words;
    std::memcpy(&words, at, sizeof words);
    return words;
  }

  Words expected_[2] = {};
  Words mask_[2] = {};
  std::uint32_t size_ = 0;
  std::uint32_t indent_ = 0;
  std::string rest_;
};

}  // namespace xmlmap
