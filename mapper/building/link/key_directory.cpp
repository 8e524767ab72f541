#include "mapper/building/link/key_directory.hpp"

#include <algorithm>
#include <cstring>

namespace xmlmap::building {
namespace {

// Spilled entries and deferred work are sorted by the hash of their key, which they hold in place of an origin.
std::uint32_t hash_in(Record record) { return record.head().origin; }

constexpr std::size_t most_loaded_bytes = 64 << 10;

// A long value is the path of a deep row, and nearly all of it is its parent's too. So the index keeps its middle as a
// chain of links, each of which it holds once, as a key: a mark that no space starts with, the link before, and bytes.
constexpr std::size_t unlinked_bytes = 64;
constexpr std::size_t link_bytes = 128;
constexpr char link_mark = '\xFF';
struct LastLink {
  const KeyIndex::Entry* entry = nullptr;
  std::size_t count = 0;
};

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
  if (entry == nullptr) return {};
  const bool is_shortened = entry->value().size() > unlinked_bytes && holder_ == &index_;
  return {.value = is_shortened ? restored(entry->value()) : entry->value()};
}

void KeyDirectory::set(std::string_view value) {
  holder_->set(key_.view(), hash_, value.size() > unlinked_bytes && holder_ == &index_ ? shortened(value) : value);
}

/// The first bytes, the last link, and the bytes that do not fill one.
std::string_view KeyDirectory::shortened(std::string_view value) {
  LastLink last;
  std::string_view rest = value.substr(unlinked_bytes);
  for (; rest.size() >= link_bytes; rest.remove_prefix(link_bytes)) {
    link_.clear();
    append_raw(link_, link_mark);
    append_raw(link_, last);
    link_.append(rest.substr(0, link_bytes));
    const std::uint32_t link_hash = KeyIndex::hash(link_.view());
    last = {index_.find(link_.view(), link_hash), last.count + 1};
    if (last.entry != nullptr) continue;
    index_.set(link_.view(), link_hash, "");
    last.entry = index_.find(link_.view(), link_hash);
  }
  link_.clear();
  link_.append(value.substr(0, unlinked_bytes));
  append_raw(link_, last);
  link_.append(rest);
  return link_.view();
}

std::string_view KeyDirectory::restored(std::string_view value) {
  long_value_.clear();
  long_value_.append(value.substr(0, unlinked_bytes));
  auto last = RawReader(value.data() + unlinked_bytes).raw<LastLink>();
  const std::size_t linked_bytes = last.count * link_bytes;
  char* const links = long_value_.reserve(linked_bytes);
  while (last.count > 0) {
    RawReader link(last.entry->key().data() + sizeof link_mark);
    last = link.raw<LastLink>();
    std::memcpy(links + last.count * link_bytes, link.at(), link_bytes);
  }
  long_value_.extend(linked_bytes);
  long_value_.append(value.substr(unlinked_bytes + sizeof last));
  return long_value_.view();
}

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
