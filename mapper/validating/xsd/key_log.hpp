#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "io/files/spill_file.hpp"
#include "mapper/spill/hash_table.hpp"
#include "mapper/validating/check.hpp"
#include "model/schema/schema.hpp"

namespace xmlmap::validating {

/// A key, an ID or a reference to one, packed into one run of bytes.
class KeyEntry {
 public:
  enum Role : std::uint8_t {
    key,
    inner_key,  ///< that of a scope further in, for references to find
    ambiguous,  ///< an inner key that several of those scopes have
    reference,
  };
  struct Head {
    /// Keys are compared within one constraint, and a reference with those that it refers to. Null for IDs.
    const IdentityConstraint* constraint = nullptr;
    std::uint64_t offset = 0;
    std::uint64_t line : 40 = 0;
    std::uint64_t role : 8 = key;
    std::uint64_t alternative : 16 = 0;  ///< which path of the selector found it
    std::uint32_t key_size = 0;
    std::uint32_t note_size = 0;
  };

  explicit KeyEntry(const char* bytes) : bytes_(bytes) {}
  /// Sets the sizes in `head`. The note is for messages.
  static void append(ByteBuffer& out, Head head, std::string_view key, std::string_view note);

  [[nodiscard]] Head head() const {
    Head head;
    std::memcpy(&head, bytes_, sizeof head);
    return head;
  }
  [[nodiscard]] std::string_view key_bytes() const { return {bytes_ + sizeof(Head), head().key_size}; }
  [[nodiscard]] std::string_view note() const { return {key_bytes().end(), head().note_size}; }
  [[nodiscard]] std::string_view bytes() const { return {bytes_, note().end()}; }

 private:
  const char* bytes_;
};

/// The keys and references within one element, which are compared when it ends: in linear time, and with the same
/// result whether they fit `CheckOptions::memory` or wait on disk. One thread at a time.
class KeyLog {
 public:
  /// Is given a repeated key with the first that is like it, or a reference that finds no key, with null, or an
  /// ambiguous one.
  using Report = std::function<void(KeyEntry entry, const KeyEntry* other)>;

  /// `options` must outlive it.
  explicit KeyLog(const CheckOptions& options) : options_(&options) {}

  void add(KeyEntry entry);
  [[nodiscard]] bool empty() const { return keys_.count == 0 && references_.count == 0; }
  /// Reports in no set order, and empties the log.
  void settle(const Report& report);
  void clear();

 private:
  /// Entries in the order of their coming: first those on disk.
  struct Entries {
    std::vector<SpillFile::Extent> on_disk;
    std::vector<ByteBuffer> blocks;
    std::size_t count = 0;

    void add(KeyEntry entry, std::size_t block_bytes);
    void clear();
  };

  void spill(Entries& entries);
  template <class Visit>
  void for_each_block(Entries& entries, const Visit& visit);
  [[nodiscard]] std::vector<Entries> split(Entries& entries, std::size_t parts);
  void compare(Entries& keys, Entries& references, const Report& report);
  [[nodiscard]] std::size_t allowance() const;

  const CheckOptions* options_;
  Entries keys_;
  Entries references_;
  std::size_t bytes_in_memory_ = 0;
  std::unique_ptr<SpillFile> file_;
};

}  // namespace xmlmap::validating
