#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "mapper/spill/key_index.hpp"

namespace xmlmap::building {

/// Keys with their values, in several spaces, however many there are. Once memory is full, new keys go to disk, and
/// work that needs one of them is deferred until `resolve` can meet them all in one pass.
class KeyDirectory {
 public:
  using Space = std::uint32_t;
  enum class Intent { read, write };
  struct Answer {
    bool known = true;  ///< false: defer the work
    std::optional<std::string_view> value;
  };

  explicit KeyDirectory(Workspace& workspace) : workspace_(workspace), index_(workspace) {}

  [[nodiscard]] static std::uint32_t hash(Space space, std::string_view own, std::string_view scope) {
    constexpr std::uint32_t odd = 0x9E3779B1;
    return KeyIndex::hash(own) + odd * (space + (scope.empty() ? 0 : KeyIndex::hash(scope)));
  }
  /// Brings the entries with these hashes into the cache, all at once.
  void prefetch(std::span<const std::uint32_t> hashes) const { index_.prefetch(hashes); }

  /// A key is `own` within `scope`; both are padded, and `own` marks its end. The value lasts until the next call.
  [[nodiscard]] Answer look_up(Space space, std::string_view own, std::string_view scope, Intent intent);
  /// Gives the key that was last looked up a value, in place of any that it has.
  void set(std::string_view value);
  /// The same for a key that is not `known`, before any work is deferred. If the key has a value by then, it gets
  /// `if_taken` instead, unless that is empty.
  void set_unknown(std::string_view value, std::string_view if_taken);

  /// Keeps `work` until the key that was last looked up is known. Work on one key comes back by `ordinal`.
  void defer(std::uint64_t ordinal, std::string_view work);
  /// Hands back all deferred work, that of lower spaces first. It may be deferred again, for another key.
  void resolve(const std::function<void(std::string_view work)>& resume);

 private:
  using Stores = std::map<Space, std::unique_ptr<RecordStore>>;

  [[nodiscard]] std::string_view shortened(std::string_view value);
  [[nodiscard]] std::string_view restored(std::string_view value);
  void add_by_hash(std::unique_ptr<RecordStore>& store, std::size_t lane, std::uint32_t hash, std::uint64_t ordinal,
                   Record::Head head, std::string_view payload);
  void add_entry(std::unique_ptr<RecordStore>& store, std::uint32_t hash, std::string_view key, std::string_view value,
                 std::string_view if_taken);
  void resolve_space(RecordStore& deferred, const std::function<void(std::string_view)>& resume);
  void load(Record entry);
  void unload(std::unique_ptr<RecordStore>& store);

  Workspace& workspace_;
  KeyIndex index_;
  Stores spilled_;  ///< a space is listed, if only with null, once a key of it has not fitted
  Stores deferred_;
  std::uint64_t entries_ = 0;

  std::optional<KeyIndex> loaded_;  ///< the spilled keys that `resolve` has reached
  Space loaded_space_ = 0;
  std::uint32_t loaded_hash_ = 0;

  Space space_ = 0;
  ByteBuffer key_;
  std::uint32_t hash_ = 0;
  KeyIndex* holder_ = nullptr;
  ByteBuffer sort_key_;
  ByteBuffer entry_;
  ByteBuffer link_;
  ByteBuffer long_value_;
};

}  // namespace xmlmap::building
