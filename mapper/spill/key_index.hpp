#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "mapper/building/store/record_store.hpp"
#include "mapper/spill/hash_table.hpp"

namespace xmlmap::building {

/// A hash table from bytes to bytes that knows its memory. Values stay where they are, and are padded.
class KeyIndex {
 public:
  /// A key and room for its value, in one run of bytes.
  class Entry {
   public:
    [[nodiscard]] std::string_view key() const { return {bytes(), key_size_}; }
    [[nodiscard]] std::string_view value() const { return {bytes() + key_size_, value_size_}; }

   private:
    friend class KeyIndex;
    [[nodiscard]] const char* bytes() const { return reinterpret_cast<const char*>(this + 1); }
    std::uint32_t key_size_ = 0;
    std::uint32_t value_size_ = 0;
    std::uint32_t room_ = 0;
  };

  explicit KeyIndex(Workspace& workspace) : workspace_(workspace) {}
  ~KeyIndex() { workspace_.account(-static_cast<std::ptrdiff_t>(memory_)); }
  KeyIndex(const KeyIndex&) = delete;
  KeyIndex& operator=(const KeyIndex&) = delete;

  [[nodiscard]] static std::uint32_t hash(std::string_view key) { return hash_of(key); }

  [[nodiscard]] const Entry* find(std::string_view key, std::uint32_t hash) const;
  /// Adds the key, or replaces its value.
  void set(std::string_view key, std::uint32_t hash, std::string_view value);
  /// True once a new key would take it past its share of the workspace.
  [[nodiscard]] bool is_full() const { return full_; }

  void prefetch(std::span<const std::uint32_t> hashes) const;
  /// Each with its hash.
  [[nodiscard]] std::vector<std::pair<std::uint32_t, const Entry*>> entries() const;
  [[nodiscard]] std::size_t memory() const { return memory_; }

 private:
  /// An address is a block and a place in it, plus one.
  [[nodiscard]] Entry* entry_at(std::uint32_t address) const;
  [[nodiscard]] std::size_t slot_of(std::string_view key, std::uint32_t hash) const;
  std::uint32_t allocate(std::size_t size);
  void account(std::ptrdiff_t bytes);

  Workspace& workspace_;
  HashTable<32> addresses_{4};
  std::size_t count_ = 0;
  std::vector<std::unique_ptr<char[]>> blocks_;
  std::size_t block_used_ = 0;
  std::size_t memory_ = 0;
  bool full_ = false;
};

}  // namespace xmlmap::building
