#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/building/link/routes.hpp"
#include "mapper/building/write/tags.hpp"

namespace xmlmap::building {

/// Where the last occurrence of an item stands in the existing document, as offsets into it as UTF-8.
struct Spot {
  /// Of an element: its start tag, its content and its end tag; `<a/>` has its content at the slash.
  /// Of an attribute: the space before it, and its value with the quotes.
  std::uint64_t begin = 0;
  std::uint64_t content_begin = 0;
  std::uint64_t content_end = 0;
  std::uint64_t end = 0;
  /// Where a new child goes that goes last. In the spot of an absent item: where that item goes, or 0 for last.
  std::uint64_t insertion = 0;
  std::uint32_t nil_begin = 0;  ///< an `xsi:nil` attribute, from `begin`
  std::uint32_t nil_end = 0;

  // Indexes into `Styles`.
  std::uint32_t margin = 0;
  std::uint32_t child_margin = 0;
  std::uint32_t name = 0;     ///< of `<a/>`
  std::uint32_t context = 0;  ///< for what is written inside it
  std::uint32_t sibling_context = 0;

  bool is_present = false;
  bool has_children = false;
  bool end_has_margin = false;

  [[nodiscard]] bool is_empty_tag() const { return end == content_begin + 2; }
  /// Where attributes can be added.
  [[nodiscard]] std::uint64_t attributes_end() const { return is_empty_tag() ? content_begin : content_begin - 1; }
};

/// The margins, names and namespace contexts that a document has, each once. Text 0 is empty.
class Styles {
 public:
  [[nodiscard]] std::uint32_t text_id(std::string_view text);
  [[nodiscard]] std::uint32_t context_id(const NamespaceContext& context);
  [[nodiscard]] const std::string& text(std::uint32_t id) const { return texts_[id]; }
  [[nodiscard]] const NamespaceContext& context(std::uint32_t id) const { return contexts_[id]; }

 private:
  std::vector<std::string> texts_ = {""};
  std::map<std::string, std::uint32_t, std::less<>> text_ids_ = {{"", 0}};
  std::vector<NamespaceContext> contexts_;
  std::map<std::string, std::uint32_t> context_ids_;
};

/// What an append has to find out about the elements of the existing document. Immutable; threads share it.
class OutlinePlan {
 public:
  OutlinePlan(const Plan& plan, const Routes& routes);

  struct ItemRole {
    std::size_t index = 0;            ///< among the `items` of the level that it is in
    std::size_t index_end = 0;        ///< the items inside it come before this index
    std::optional<std::size_t> spot;  ///< its place in that level's outline, if an edit may need it
    std::optional<FieldId> column;
    bool is_read = false;  ///< the value of its column is needed
    std::optional<FieldId> name;
    std::optional<FieldId> present;
    std::vector<const Item*> unnamed_children;
    bool tests_descendants = false;  ///< whether it matches is known only at its end
    /// The predicates that its value decides: the item that has each, and which of that item's it is.
    std::vector<std::pair<const Item*, std::size_t>> decides;
  };
  struct LevelRole {
    /// Its own item, and those inside it but not inside another loop or group.
    std::vector<const Item*> items;
    std::vector<const Item*> outline;  ///< those that have a spot
    std::vector<FieldId> identity;
    bool can_be_matched = false;
    bool is_counted = false;       ///< a total depends on its elements, or on some inside them
    bool needs_own_match = false;  ///< nothing inside an element can be matched unless the element is
    bool has_carried_key = false;
    bool is_tested = false;  ///< its step has a predicate that only the content decides
  };

  /// The role that an item has in the level around it; see `own` for that in its own.
  [[nodiscard]] const ItemRole& operator[](const Item& item) const { return items_[item.id]; }
  [[nodiscard]] const LevelRole& operator[](const Level& level) const { return levels_[level.owner->id]; }
  /// The index of a level's own item among its `items`, and in its outline.
  static constexpr std::size_t own = 0;

 private:
  void plan_level(const Level& level);
  void add_items(const Item& parent, LevelRole& role, bool may_update);
  void describe(const Item& item);
  [[nodiscard]] bool is_needed(FieldId field) const;

  const Plan& plan_;
  const Routes& routes_;
  std::vector<ItemRole> items_;
  std::vector<LevelRole> levels_;
};

/// True for the item of the document, a group or a loop, which has a frame of values of its own.
[[nodiscard]] inline bool opens_scope(const Item& item) {
  return item.level != nullptr && item.level->kind != Level::Kind::part;
}

}  // namespace xmlmap::building
