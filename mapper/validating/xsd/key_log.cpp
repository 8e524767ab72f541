#include "mapper/validating/xsd/key_log.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "io/packing.hpp"

namespace xmlmap::validating {
namespace {

/// An entry starts within this many bits of its block's start.
constexpr int key_block_bits = 18;
constexpr std::size_t key_block_bytes = std::size_t{1} << key_block_bits;

const IdentityConstraint* table_of(const KeyEntry::Head& head) {
  return head.role == KeyEntry::reference && head.constraint != nullptr ? head.constraint->referred : head.constraint;
}

std::uint64_t hash_of_entry(KeyEntry entry) {
  return hash_of(entry.key_bytes()) ^ reinterpret_cast<std::uintptr_t>(table_of(entry.head())) * 0x9E37'79B9'7F4A'7C15;
}

/// Calls `visit(entry, hash)` for the entries of a block, each a while after its slot of `table` was asked for.
template <class Table, class Visit>
void visit_with_prefetch(std::string_view block, const Table& table, const Visit& visit) {
  std::array<std::pair<const char*, std::uint64_t>, 32> batch;
  for (const char* at = block.data(); at < block.end();) {
    std::size_t count = 0;
    for (; count < batch.size() && at < block.end(); at = KeyEntry(at).bytes().end()) {
      batch[count] = {at, hash_of_entry(KeyEntry(at))};
      table.prefetch(table.home_of(batch[count++].second));
    }
    for (const auto& [bytes, hash] : std::span(batch).first(count)) visit(KeyEntry(bytes), hash);
  }
}

}  // namespace

void KeyEntry::append(ByteBuffer& out, Head head, std::string_view key, std::string_view note) {
  head.key_size = key.size();
  head.note_size = note.size();
  append_raw(out, head);
  out.append(key);
  out.append(note);
}

void KeyLog::Entries::add(KeyEntry entry, std::size_t block_bytes) {
  const std::string_view bytes = entry.bytes();
  if (blocks.empty() || (!blocks.back().empty() && blocks.back().size() + bytes.size() > block_bytes)) {
    // Most logs are small, so only the first block grows by steps.
    if (blocks.emplace_back(); blocks.size() > 1) static_cast<void>(blocks.back().reserve(block_bytes));
  }
  blocks.back().append(bytes);
  ++count;
}

void KeyLog::Entries::clear() {
  on_disk.clear();
  if (blocks.size() > 1) blocks.resize(1);
  if (!blocks.empty()) blocks.front().clear();
  count = 0;
}

/// For entries. The table that compares them takes half as much again, and the rest of the run needs its share.
std::size_t KeyLog::allowance() const { return std::max<std::size_t>(options_->memory / 2, 16 << 10); }

void KeyLog::add(KeyEntry entry) {
  (entry.head().role == KeyEntry::reference ? references_ : keys_).add(entry, key_block_bytes);
  bytes_in_memory_ += entry.bytes().size();
  if (bytes_in_memory_ <= allowance()) return;
  spill(keys_);
  spill(references_);
  bytes_in_memory_ = 0;
}

void KeyLog::spill(Entries& entries) {
  if (!file_) file_ = std::make_unique<SpillFile>(options_->temp_dir);
  for (const ByteBuffer& block : entries.blocks) entries.on_disk.push_back(file_->append(block.view()));
  entries.blocks.clear();
}

void KeyLog::clear() {
  keys_.clear();
  references_.clear();
  bytes_in_memory_ = 0;
  file_.reset();
}

template <class Visit>
void KeyLog::for_each_block(Entries& entries, const Visit& visit) {
  ByteBuffer buffer;
  for (const SpillFile::Extent extent : entries.on_disk) visit(file_->read(extent, buffer));
  for (const ByteBuffer& block : entries.blocks) visit(block.view());
}

/// Deals the entries out by their hashes, onto the disk.
std::vector<KeyLog::Entries> KeyLog::split(Entries& entries, std::size_t parts) {
  std::vector<Entries> dealt(parts);
  const std::size_t block_bytes = std::clamp<std::size_t>(allowance() / parts / 2, 1 << 10, key_block_bytes / 2);
  for_each_block(entries, [&](std::string_view block) {
    for (const char* at = block.data(); at < block.end(); at = KeyEntry(at).bytes().end()) {
      Entries& part = dealt[(hash_of_entry(KeyEntry(at)) >> 32) % parts];
      if (!part.blocks.empty() && part.blocks.back().size() > block_bytes) spill(part);
      part.add(KeyEntry(at), key_block_bytes);
    }
  });
  for (Entries& part : dealt) spill(part);
  return dealt;
}

void KeyLog::compare(Entries& keys, Entries& references, const Report& report) {
  for (const SpillFile::Extent extent : keys.on_disk) file_->read(extent, keys.blocks.emplace_back());
  HashTable<44> table(2 * keys.count + 1);
  const auto bytes_at = [&](std::uint64_t value) {
    return keys.blocks[(value - 1) >> key_block_bits].data() + ((value - 1) & (key_block_bytes - 1));
  };
  const auto slot_of = [&](KeyEntry entry, std::uint64_t hash) {
    return table.find(table.home_of(hash), hash, [&](std::uint64_t value) {
      const KeyEntry other(bytes_at(value));
      return other.key_bytes() == entry.key_bytes() && table_of(other.head()) == table_of(entry.head());
    });
  };

  for (std::size_t index = 0; index < keys.blocks.size(); ++index) {
    const std::string_view block = keys.blocks[index].view();
    visit_with_prefetch(block, table, [&](KeyEntry entry, std::uint64_t hash) {
      const std::size_t slot = slot_of(entry, hash);
      const std::uint64_t address = (index << key_block_bits) + (entry.bytes().data() - block.data()) + 1;
      if (table.value(slot) == 0) return table.set(slot, hash, address);
      const KeyEntry first(bytes_at(table.value(slot)));
      KeyEntry::Head head = first.head();
      if (entry.head().role == KeyEntry::key) {
        // A scope's own key hides those from further in.
        return head.role == KeyEntry::key ? report(entry, &first) : table.set(slot, hash, address);
      }
      if (head.role == KeyEntry::inner_key) head.role = KeyEntry::ambiguous;
      std::memcpy(bytes_at(table.value(slot)), &head, sizeof head);
    });
  }
  const auto follow_references = [&](const auto& visit) {
    for_each_block(references, [&](std::string_view block) {
      visit_with_prefetch(block, table, [&](KeyEntry entry, std::uint64_t hash) {
        const std::uint64_t value = table.value(slot_of(entry, hash));
        visit(entry, value == 0 ? std::nullopt : std::optional(KeyEntry(bytes_at(value))));
      });
    });
  };
  std::vector<std::uint64_t> dropped;  // the offsets of elements
  follow_references([&](KeyEntry entry, std::optional<KeyEntry> key) {
    if (key && key->head().role != KeyEntry::ambiguous) return;
    report(entry, key ? &*key : nullptr);
    if (options_->traces_faults && !file_) dropped.push_back(entry.head().offset);
  });
  if (dropped.empty()) return;

  // This saves the caller a pass over the document for each link in a chain of references.
  std::multimap<std::uint64_t, KeyEntry> by_target;
  follow_references([&](KeyEntry entry, std::optional<KeyEntry> key) {
    if (key && key->head().role != KeyEntry::ambiguous) by_target.emplace(key->head().offset, entry);
  });
  while (!dropped.empty()) {
    const auto [first, end] = by_target.equal_range(dropped.back());
    dropped.pop_back();
    for (auto link = first; link != end; link = by_target.erase(link)) {
      report(link->second, nullptr);
      dropped.push_back(link->second.head().offset);
    }
  }
}

void KeyLog::settle(const Report& report) {
  if (!file_) {
    compare(keys_, references_, report);
    return clear();
  }
  spill(keys_);
  spill(references_);
  const std::size_t parts = file_->size() / allowance() + 1;
  std::vector<Entries> keys = split(keys_, parts);
  std::vector<Entries> references = split(references_, parts);
  for (std::size_t part = 0; part < parts; ++part) {
    compare(keys[part], references[part], report);
    keys[part] = {};
  }
  clear();
}

}  // namespace xmlmap::validating
