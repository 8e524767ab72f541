#include "io/database/waiting/key_log.hpp"

#include <algorithm>

namespace xmlmap {

KeyLog::KeyLog(SpillFile& file) {
  constexpr std::size_t groups = 256;
  constexpr std::size_t block_bytes = 3 << 10;
  for (std::size_t group = 0; group < groups; ++group) groups_.emplace_back(file, block_bytes);
}

void KeyLog::add_row(std::string_view key, std::size_t table, std::uint64_t row) {
  add({.hash = std::hash<std::string_view>{}(key), .order = 2 * row + 1, .row = row, .table = table});
}

void KeyLog::add_deletion(std::string_view key, std::size_t table, std::uint64_t row, std::uint64_t rows_before) {
  add({.hash = std::hash<std::string_view>{}(key), .order = 2 * rows_before, .row = row, .table = table});
}

void KeyLog::add(const Use& use) {
  Spool& group = groups_[use.hash % groups_.size()];
  group.tail().append({reinterpret_cast<const char*>(&use), sizeof use});
  group.settle();
}

void KeyLog::for_each_repeat(const std::function<void(std::span<const Use>)>& visit) const {
  std::vector<Use> uses;
  ByteBuffer buffer;
  for (const Spool& group : groups_) {
    uses.clear();
    for (std::size_t index = 0; index < group.blocks(); ++index) {
      const std::string_view block = group.block(index, buffer);
      uses.resize(uses.size() + block.size() / sizeof(Use));
      block.copy(reinterpret_cast<char*>(uses.data() + uses.size()) - block.size(), block.size());
    }
    std::ranges::sort(uses, [](const Use& a, const Use& b) {
      return a.hash != b.hash ? a.hash < b.hash : a.order != b.order ? a.order < b.order : a.row < b.row;
    });
    for (auto first = uses.begin(); first != uses.end();) {
      const auto last = std::find_if(first, uses.end(), [&](const Use& use) { return use.hash != first->hash; });
      if (last - first > 1) visit({first, last});
      first = last;
    }
  }
}

}  // namespace xmlmap
