#pragma once

#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "model/xpath/evaluate/program_parts.hpp"
#include "model/xpath/values/text_store.hpp"

namespace xmlmap::xpath {

/// What one evaluator has found out about a document. Each part is made when it is first asked for, and what is
/// returned lasts until the document changes.
class DocumentIndex {
 public:
  static constexpr NameKey no_key = ~NameKey{0};

  /// For `key()` and `id()`.
  struct KeyTable {
    std::optional<std::uint64_t> stamp;  ///< of the key's variables
    bool is_being_filled = false;
    std::unordered_multimap<std::size_t, std::pair<Item, NodeIndex>> nodes;  ///< by `hash_value`
    TextStore texts;
  };

  DocumentIndex(const Document& document, const std::vector<TestedName>& names, std::size_t number)
      : document_(document), names_(names), number_(number) {}

  /// It sets the document apart from the others that the evaluator has met.
  [[nodiscard]] std::size_t number() const { return number_; }

  [[nodiscard]] bool is_of(const Document& document) const { return serial_ == document.serial(); }
  /// Forgets what no longer holds of the document.
  void refresh();

  /// `no_key` if no node has the name.
  [[nodiscard]] NameKey key_of(TestedNameId name) {
    const NameKey key = name < keys_.size() && keys_[name] != unknown_key ? keys_[name] : find_key(name);
    return key != no_key && document_.uses(key) ? key : no_key;
  }

  /// The nodes with that key from `begin` to before `end`, in order.
  [[nodiscard]] std::span<const NodeIndex> nodes_with(NameKey key, NodeIndex begin, NodeIndex end);
  /// The children with that key, if the parent has so many, and is searched so often, that they are indexed.
  [[nodiscard]] std::optional<std::span<const NodeIndex>> children_with(NameKey key, NodeIndex parent) {
    return document_.is_wide(parent) ? indexed_children(key, parent) : std::nullopt;
  }
  /// Null stands for the IDs.
  [[nodiscard]] KeyTable& key_table(const Key* key) { return key_tables_[key]; }

 private:
  static constexpr NameKey unknown_key = no_key - 1;
  struct Children {
    int searches = 0;
    std::vector<NodeIndex> by_key;
  };

  NameKey find_key(TestedNameId name);
  std::optional<std::span<const NodeIndex>> indexed_children(NameKey key, NodeIndex parent);
  void sort_nodes_by_key();

  const Document& document_;
  const std::vector<TestedName>& names_;
  std::size_t number_;
  std::uint64_t serial_ = 0;
  std::uint64_t names_epoch_ = 0;
  NameId name_count_ = 0;
  std::vector<NameKey> keys_;

  std::vector<NodeIndex> nodes_by_key_;
  std::vector<NodeIndex> key_starts_;  ///< in `nodes_by_key_`; empty until that is filled
  std::unordered_map<NodeIndex, Children> children_;
  std::map<const Key*, KeyTable> key_tables_;
};

/// Those of some nodes in order that are from `begin` to before `end`.
[[nodiscard]] std::span<const NodeIndex> nodes_between(std::span<const NodeIndex> nodes, NodeIndex begin,
                                                       NodeIndex end);

}  // namespace xmlmap::xpath
