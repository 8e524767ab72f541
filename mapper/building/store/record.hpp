#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "io/packing.hpp"

namespace xmlmap::building {

/// Stands for a line of one of the inputs; see `Origins`. 0 is none.
using Origin = std::uint64_t;

/// One occurrence of a level: a head, a key and a payload of packed cells, in one run of padded bytes.
///
/// The key is the record's path: its parent's path, then its own place, position and ordinal. So sorting records by
/// their keys puts them in document order, each before those inside it.
class Record {
 public:
  // Flags.
  static constexpr unsigned bad = 1;       ///< rejected: it only holds its place, to take the records inside it along
  static constexpr unsigned blank = 2;     ///< a `$keep-parent` row that writes no element
  static constexpr unsigned implied = 4;   ///< written only if a record inside it is
  static constexpr unsigned existing = 8;  ///< an element of the document that is appended to
  /// No element, but a row that matches its parent record or, if bad, rejects it.
  static constexpr unsigned amends = 16;
  static constexpr unsigned has_copies = 32;  ///< existing, and with a copy of a value that an outer row may change
  static constexpr unsigned differs = 64;     ///< existing, and its row has other values than the document
  static constexpr unsigned lost_rows = 128;  ///< a row inside it was rejected

  struct Head {
    std::uint32_t size = 0;
    std::uint16_t key_size = 0;
    std::uint16_t parent_size = 0;  ///< how much of the key is the parent's
    Origin origin : 40 = 0;
    std::uint64_t level : 16 = 0;
    std::uint64_t flags : 8 = 0;
  };

  Record() = default;
  explicit Record(const char* bytes) : bytes_(bytes) {}
  explicit operator bool() const { return bytes_ != nullptr; }

  [[nodiscard]] Head head() const {
    Head head;
    std::memcpy(&head, bytes_, sizeof head);
    return head;
  }
  [[nodiscard]] bool is(unsigned flags) const { return (head().flags & flags) != 0; }
  [[nodiscard]] std::string_view bytes() const { return {bytes_, head().size}; }
  [[nodiscard]] std::string_view key() const { return {bytes_ + sizeof(Head), head().key_size}; }
  [[nodiscard]] std::string_view parent_key() const { return {bytes_ + sizeof(Head), head().parent_size}; }
  [[nodiscard]] std::string_view payload() const {
    const std::size_t start = sizeof(Head) + head().key_size;
    return {bytes_ + start, head().size - start};
  }
  void prefetch() const {
    __builtin_prefetch(bytes_);
    __builtin_prefetch(bytes_ + padding - 1);
    // Without this, GCC takes a function that only prefetches for one that does nothing.
    asm volatile("");
  }

 private:
  const char* bytes_ = nullptr;
};

/// Sets one member of a struct that lies in bytes. Copying a struct whose members were only just set one by one would
/// stall the processor.
template <class Member>
void write_at(char* start, std::size_t offset, Member value) {
  std::memcpy(start + offset, &value, sizeof value);
}

/// Appends zeros, for `write_at` to fill in.
template <class Head>
void append_room_for(ByteBuffer& out) {
  std::memset(out.reserve(sizeof(Head)), 0, sizeof(Head));
  out.extend(sizeof(Head));
}

/// Writes a record, with the sizes that its head is to have. `key` is not empty; it and `payload` are padded.
[[gnu::always_inline]] inline void write_record(char* start, Record::Head head, std::string_view key,
                                                std::string_view payload) {
  head.size = sizeof head + key.size() + payload.size();
  head.key_size = key.size();
  std::memcpy(start, &head, sizeof head);
  char* const key_end = copy_padded(start + sizeof head, key);
  if (!payload.empty()) copy_padded(key_end, payload);
}

/// Appends bytes that sort as the number does, and mark their own end.
[[gnu::always_inline]] inline void append_ordered(ByteBuffer& out, std::uint64_t number) {
  constexpr std::uint64_t one_byte_numbers = 240;
  char* const to = out.reserve(1 + sizeof number);
  if (number < one_byte_numbers) {
    *to = static_cast<char>(number);
    return out.extend(1);
  }
  const std::size_t size = (std::bit_width(number) + 7) / 8;
  std::uint64_t digits = number << (64 - 8 * size);
  if constexpr (std::endian::native == std::endian::little) digits = __builtin_bswap64(digits);
  *to = static_cast<char>(one_byte_numbers + size);
  std::memcpy(to + 1, &digits, sizeof digits);
  out.extend(1 + size);
}

}  // namespace xmlmap::building
