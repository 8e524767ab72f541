#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "io/bytes.hpp"
#include "model/value/cell.hpp"

// Values packed into bytes, for the same build of xmlmap to read back: in memory, on disk, or in another process.

namespace xmlmap {

[[gnu::always_inline]] inline void append_padded(ByteBuffer& out, std::string_view from) {
  if (from.empty()) return;
  copy_padded(out.reserve(from.size()), from);
  out.extend(from.size());
}

/// Compares padded bytes, likewise.
[[gnu::always_inline]] inline bool same_padded(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (std::size_t at = 0; at < a.size(); at += sizeof(std::uint64_t)) {
    std::uint64_t first = 0;
    std::uint64_t second = 0;
    std::memcpy(&first, a.data() + at, sizeof first);
    std::memcpy(&second, b.data() + at, sizeof second);
    if (first == second) continue;
    const int same_bits = std::endian::native == std::endian::little ? std::countr_zero(first ^ second)
                                                                     : std::countl_zero(first ^ second);
    return at + same_bits / 8 >= a.size();
  }
  return true;
}

template <class Plain>
void append_raw(ByteBuffer& out, const Plain& value) {
  static_assert(std::is_trivially_copyable_v<Plain>);
  std::memcpy(out.reserve(sizeof value), &value, sizeof value);
  out.extend(sizeof value);
}

inline void append_sized(ByteBuffer& out, std::string_view bytes) {
  append_raw(out, static_cast<std::uint32_t>(bytes.size()));
  out.append(bytes);
}

/// Reads what `append_raw`, `append_sized` and `append_cell` wrote.
class RawReader {
 public:
  explicit RawReader(const char* at) : at_(at) {}

  template <class Plain>
  Plain raw() {
    Plain value;
    std::memcpy(&value, at_, sizeof value);
    at_ += sizeof value;
    return value;
  }
  std::string_view bytes(std::size_t size) {
    at_ += size;
    return {at_ - size, size};
  }
  std::string_view sized() { return bytes(raw<std::uint32_t>()); }
  Cell cell();
  [[nodiscard]] const char* at() const { return at_; }

 private:
  const char* at_;
};

/// A cell, and whether it is known to be text that XML can hold as it stands.
struct ScannedCell {
  Cell cell;
  bool plain = false;
};

/// A packed cell starts with 0 for null, or else with this bit and its size plus one; the largest size is followed by
/// the real one in four bytes.
inline constexpr unsigned packed_plain_bit = 0x80;
inline constexpr unsigned packed_long_size = 0x7F;

/// Writes the size of a packed cell, and returns where its text goes. The caller sets `packed_plain_bit` at `to`.
[[gnu::always_inline]] inline char* write_cell_size(char* to, Cell cell) {
  const auto size = static_cast<std::uint32_t>(cell.size());
  *to++ = static_cast<char>(cell.is_null() ? 0 : std::min(size + 1, packed_long_size));
  if (size + 1 < packed_long_size) return to;
  std::memcpy(to, &size, sizeof size);
  return to + sizeof size;
}

inline void append_cell(ByteBuffer& out, Cell cell) {
  char* const start = out.reserve(cell.size() + 1 + sizeof(std::uint32_t));
  char* const text = write_cell_size(start, cell);
  out.extend((cell.is_null() ? text : copy_padded(text, cell.text())) - start);
}

/// Reads the packed cell at `at`, which must be padded, and moves `at` past it.
inline ScannedCell unpack_cell(const char*& at) {
  const unsigned lead = static_cast<unsigned char>(*at++);
  if (lead == 0) return {};
  std::uint32_t size = (lead & packed_long_size) - 1;
  if ((lead & packed_long_size) == packed_long_size) {
    std::memcpy(&size, at, sizeof size);
    at += sizeof size;
  }
  const Cell cell = Cell::padded({at, size});
  at += size;
  return {cell, (lead & packed_plain_bit) != 0};
}

inline Cell RawReader::cell() { return unpack_cell(at_).cell; }

}  // namespace xmlmap
