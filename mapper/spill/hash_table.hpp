#pragma once

#include <cstdint>
#include <cstring>
#include <random>
#include <string_view>
#include <utility>
#include <vector>

namespace xmlmap {

/// The seed differs from run to run, so no file can be made to put all its keys in one place. Nothing that the user
/// sees may depend on a hash.
[[nodiscard]] inline std::uint64_t hash_of(std::string_view key) {
  static const std::uint64_t seed = std::uint64_t{std::random_device()()} << 32 | std::random_device()();
  const auto mixed = [](std::uint64_t bits, std::uint64_t factor) {
    __extension__ const auto product = static_cast<unsigned __int128>(bits) * factor;
    return static_cast<std::uint64_t>(product ^ product >> 64);
  };
  const auto load = [&](std::size_t at, std::size_t size) {
    std::uint64_t word = 0;
    std::memcpy(&word, key.data() + at, size);
    return word;
  };
  constexpr std::uint64_t factor = 0x9E37'79B9'7F4A'7C15;
  const std::size_t size = key.size();
  std::uint64_t hash = seed + size * factor;
  // The last loads overlap those before them, so that nothing is read past the end.
  if (size > 8) {
    for (std::size_t at = 0; at + 8 < size; at += 8) hash = mixed(hash ^ load(at, 8), factor);
    hash ^= load(size - 8, 8);
  } else if (size >= 4) {
    hash ^= load(0, 4) << 32 | load(size - 4, 4);
  } else if (size > 0) {
    hash ^= load(0, 1) << 16 | load(size / 2, 1) << 8 | load(size - 1, 1);
  }
  return mixed(mixed(hash, factor), 0xD6E8'FEB8'6659'FD93);
}

/// A hash table with linear probing, whose owner keeps the keys. A slot takes eight bytes: a value of `ValueBits` bits,
/// which is never 0, and above it a part of the hash. At least one slot must stay empty.
template <int ValueBits>
class HashTable {
 public:
  explicit HashTable(std::size_t slots = 0) : slots_(slots) {}

  [[nodiscard]] std::size_t slots() const { return slots_.size(); }
  [[nodiscard]] std::size_t memory() const { return slots_.size() * sizeof(Slot); }

  /// Where the search for a hash starts. Swapping the bytes spreads out hashes that arrive sorted.
  [[nodiscard]] std::size_t home_of(std::uint64_t hash) const {
    return std::uint64_t{__builtin_bswap32(static_cast<std::uint32_t>(hash))} * slots_.size() >> 32;
  }
  void prefetch(std::size_t at) const { __builtin_prefetch(slots_.data() + at); }

  /// The first slot from `at` on that is empty, or has the hash and a value that `is_wanted` accepts.
  template <class Test>
  [[nodiscard]] std::size_t find(std::size_t at, std::uint64_t hash, const Test& is_wanted) const {
    while (bits(at) != 0 && ((bits(at) ^ tag_of(hash)) > value_mask || !is_wanted(value(at)))) {
      at = at + 1 == slots_.size() ? 0 : at + 1;
    }
    return at;
  }
  /// The same, by the hash alone.
  [[nodiscard]] std::size_t find(std::uint64_t hash) const {
    return find(home_of(hash), hash, [](std::uint64_t) { return true; });
  }

  /// 0 for an empty slot.
  [[nodiscard]] std::uint64_t value(std::size_t at) const { return bits(at) & value_mask; }
  void set(std::size_t at, std::uint64_t hash, std::uint64_t value) { slots_[at] = Slot{tag_of(hash) | value}; }

  /// Calls `visit(hash, value)` for each entry. This and `resize` need all 32 bits that place a hash.
  template <class Visitor>
  requires(ValueBits == 32) void for_each(const Visitor& visit) const {
    for (std::size_t at = 0; at < slots_.size(); ++at) {
      if (bits(at) != 0) visit(static_cast<std::uint32_t>(bits(at) >> ValueBits), value(at));
    }
  }
  void resize(std::size_t slots) {
    std::exchange(*this, HashTable(slots)).for_each([&](std::uint32_t hash, std::uint64_t value) {
      set(find(home_of(hash), hash, [](std::uint64_t) { return false; }), hash, value);
    });
  }
  void clear() { slots_.clear(); }

 private:
  /// A type of its own, so that the compiler knows that writing one changes no other number.
  enum class Slot : std::uint64_t {};
  static constexpr std::uint64_t value_mask = (std::uint64_t{1} << ValueBits) - 1;

  [[nodiscard]] std::uint64_t bits(std::size_t at) const { return static_cast<std::uint64_t>(slots_[at]); }
  /// Fewer than 32 bits come from those that did not choose the slot, which tell more.
  [[nodiscard]] static std::uint64_t tag_of(std::uint64_t hash) {
    return ValueBits == 32 ? hash << ValueBits : hash & ~value_mask;
  }

  std::vector<Slot> slots_;
};

}  // namespace xmlmap
