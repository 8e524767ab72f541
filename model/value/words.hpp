#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

// Eight bytes of text at a time, the first in the lowest place. Short values then take no loop whose end is hard to
// predict. A cell's padding makes it safe to read past its end.

namespace xmlmap::words {

static_assert(std::endian::native == std::endian::little);

using Word = std::uint64_t;

constexpr Word repeated(unsigned char byte) { return 0x0101'0101'0101'0101U * byte; }
inline constexpr Word top_bits = repeated(0x80);

inline Word load(const char* at) {
  Word word = 0;
  std::memcpy(&word, at, sizeof word);
  return word;
}
inline void store(char* at, Word word) { std::memcpy(at, &word, sizeof word); }

/// Ones in the first `count` bytes, of eight at most.
constexpr Word first_bytes(std::size_t count) { return ~(~Word{0} << 4 * count << 4 * count); }

/// The top bit of each byte that is greater than that of `limits`, which are below 128.
constexpr Word bytes_over(Word word, Word limits) {
  return (((word & ~top_bits) + (~top_bits - limits)) | word) & top_bits;
}

/// The top bit of each byte that is no digit.
constexpr Word non_digits(Word word) { return bytes_over(word ^ repeated('0'), repeated(9)); }

/// The place of the first byte that is not zero, or 8.
constexpr std::size_t first_set(Word word) { return std::countr_zero(word) / 8; }

/// The number that the first `count` bytes spell, which are one to eight digits.
constexpr std::uint64_t number_in(Word word, std::size_t count) {
  word = (word & repeated(0x0F)) << (64 - 8 * count);
  word = (word * 10 + (word >> 8)) & 0x00FF'00FF'00FF'00FF;
  word = (word * 100 + (word >> 16)) & 0x0000'FFFF'0000'FFFF;
  return (word * 10'000 + (word >> 32)) & 0xFFFF'FFFF;
}

/// The eight digits of a number below 100,000,000, as bytes from 0 to 9.
constexpr Word digits_of(std::uint64_t number) {
  const Word halves = number / 10'000 | number % 10'000 << 32;
  const Word hundreds = (halves * 10'486 >> 20) & 0x0000'007F'0000'007F;
  const Word pairs = hundreds | (halves - hundreds * 100) << 16;
  const Word tens = (pairs * 103 >> 10) & 0x000F'000F'000F'000F;
  return tens | (pairs - tens * 10) << 8;
}

}  // namespace xmlmap::words
