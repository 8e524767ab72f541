#include "mapper/building/link/key_directory.hpp"

#include <algorithm>

namespace xmlmap::building {
namespace {

// Spilled entries and deferred work are sorted by the hash of their key, which they hold in place of an origin.
std::uint32_t hash_in(Record record) { return record.head().origin; }

constexpr std::size_t most_loaded_bytes = 64 << 10;

}  // namespace

KeyDirectory::Answer KeyDirectory::look_up(Space space, std::string_view own, std::string_view scope, Intent intent) {
  space_ = space;
  key_.clear();
  append_ordered(key_, space);
  append_padded(key_, own);
  append_padded(key_, scope);
  hash_ = hash(space, own, scope);
  holder_ = &index_;
  const KeyIndex::Entry* entry = index_.find(key_.view(), hash_);
  if (entry == nullptr && index_.is_full()) {
    if (intent == Intent::write) spilled_.try_emplace(space);
    if (spilled_.contains(space)) {
      if (!loaded_ || loaded_space_ != space || loaded_hash_ != hash_) return {.known = false};
      holder_ = &*loaded_;
      entry = loaded_->find(key_.view(), hash_);
    }
  }
  return entry == nullptr ? Answer{} : Answer{.value = entry->value()};
}

void KeyDirectory::set(std::string_view value) { holder_->set(key_.view(), hash_, value); }

void KeyDirectory::set_unknown(std::string_view value, std::string_view if_taken) {
  add_entry(spilled_[space_], hash_, key_.view(), value, if_taken);
}

void KeyDirectory::defer(std::uint64_t ordinal, std::string_view work) {
  add_by_hash(deferred_[space_], 0, hash_, ordinal, {}, work);
}

void KeyDirectory::add_by_hash(std::unique_ptr<RecordStore>& store, std::size_t lane, std::uint32_t hash,
                               std::uint64_t ordinal, Record::Head head, std::string_view payload) {
  if (!store) store = std::make_unique<RecordStore>(workspace_);
  sort_key_.clear();
  append_ordered(sort_key_, hash);
  append_ordered(sort_key_, ordinal);
  head.origin = hash;
  store->add(lane, head, sort_key_.view(), payload);
}

void KeyDirectory::add_entry(std::unique_ptr<RecordStore>& store, std::uint32_t hash, std::string_view key,
                             std::string_view value, std::string_view if_taken) {
  entry_.clear();
  append_sized(entry_, key);
  append_sized(entry_, value);
  append_sized(entry_, if_taken);
  add_by_hash(store, 1, hash, ++entries_, {}, entry_.view());
}

void KeyDirectory::resolve(const std::function<void(std::string_view)>& resume) {
  while (!deferred_.empty()) {
    const auto lowest = deferred_.extract(deferred_.begin());
    loaded_space_ = lowest.key();
    resolve_space(*lowest.mapped(), resume);
  }
}

void KeyDirectory::resolve_space(RecordStore& deferred, const std::function<void(std::string_view)>& resume) {
  std::unique_ptr<RecordStore> old = std::move(spilled_[loaded_space_]);
  if (!old) old = std::make_unique<RecordStore>(workspace_);
  auto renewed = std::make_unique<RecordStore>(workspace_);
  RecordCursor entries(*old);
  RecordCursor works(deferred);
  Record entry = entries.next();
  loaded_.emplace(workspace_);
  while (const Record work = works.next()) {
    if (hash_in(work) != loaded_hash_ && loaded_->memory() > most_loaded_bytes) {
      unload(renewed);
      loaded_.emplace(workspace_);
    }
    loaded_hash_ = hash_in(work);
    for (; entry && hash_in(entry) < loaded_hash_; entry = entries.next()) renewed->add(0, entry);
    for (; entry && hash_in(entry) == loaded_hash_; entry = entries.next()) load(entry);
    resume(work.payload());
  }
  for (; entry; entry = entries.next()) renewed->add(0, entry);
  unload(renewed);
  spilled_[loaded_space_] = std::move(renewed);
}

void KeyDirectory::load(Record entry) {
  RawReader reader(entry.payload().data());
  const std::string_view key = reader.sized();
  const std::string_view first = reader.sized();
  const std::string_view value = loaded_->find(key, loaded_hash_) == nullptr ? first : reader.sized();
  if (!value.empty()) loaded_->set(key, loaded_hash_, value);
}

void KeyDirectory::unload(std::unique_ptr<RecordStore>& store) {
  std::vector<std::pair<std::uint32_t, const KeyIndex::Entry*>> by_hash = loaded_->entries();
  std::ranges::sort(by_hash);
  for (const auto& [hash, entry] : by_hash) add_entry(store, hash, entry->key(), entry->value(), "");
  loaded_.reset();
}

}  // namespace xmlmap::building
