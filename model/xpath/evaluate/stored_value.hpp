#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "model/xpath/evaluate/value_index.hpp"

namespace xmlmap::xpath {

class Expression;

/// A sequence that owns its texts, with the indexes that have been made of it.
class StoredValue {
 public:
  struct Index {
    const Expression* key = nullptr;  ///< null for the items' own values
    std::uint64_t stamp = 0;          ///< of the key's variables
    std::uint32_t searches = 0;
    bool has_failed = false;
    std::shared_ptr<ValueIndex> values;
  };

  /// The items may view the texts of the value that they replace.
  void assign(std::span<const Item> items);

  [[nodiscard]] std::span<const Item> items() const { return items_; }
  [[nodiscard]] bool has_texts() const { return !bytes_.empty(); }
  /// True if all are nodes of the same document.
  [[nodiscard]] bool is_of_one_document() const { return is_of_one_document_; }
  /// The reference lasts until the next call.
  [[nodiscard]] Index& index_for(const Expression* key, std::uint64_t stamp);

 private:
  Sequence items_;
  std::vector<char> bytes_;
  std::vector<char> spare_bytes_;
  std::vector<Index> indexes_;
  bool is_of_one_document_ = true;
};

}  // namespace xmlmap::xpath
