#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "mapper/building/append/survey/source_range.hpp"
#include "mapper/building/link/routes.hpp"

namespace xmlmap::building {

/// What an append has to find out about the existing document. The outline of a row, a group or the document is the
/// list of the places where its items stand. Immutable; threads share it.
class OutlinePlan {
 public:
  OutlinePlan(const Plan& plan, const Routes& routes);

  struct ItemRole {
    const Item* parent = nullptr;
    std::uint16_t order = 0;  ///< among the parent's children
    /// Its index in the outline of the level around it, if an edit may need its place.
    std::optional<std::size_t> index;
    std::size_t index_end = 0;  ///< the items inside it come before this index
    const Field* column = nullptr;
  };
  struct LevelRole {
    /// Its own item, and then those inside it that have an index, but not those inside another loop or group.
    std::vector<const Item*> outline;
    std::vector<FieldId> identity;
    bool can_be_matched = false;
    bool is_counted = false;       ///< a total or number depends on its elements, or on some inside them
    bool needs_outline = false;    ///< being counted, it may be numbered anew, or hold rows in its parts
    bool renews_copies = false;    ///< it holds a copy of an outer value, which an update may change
    bool needs_own_match = false;  ///< nothing inside an element can be matched unless the element is
    bool has_carried_key = false;
  };

  /// The role that an item has in the level around it; see `own` for that in its own.
  [[nodiscard]] const ItemRole& operator[](const Item& item) const { return items_[item.id]; }
  [[nodiscard]] const LevelRole& operator[](const Level& level) const { return levels_[level.owner->id]; }
  /// The index of a level's own item in its outline.
  static constexpr std::size_t own = 0;

  /// True if a total, a `$compute` or an `$assert` reads the field.
  [[nodiscard]] bool is_totalled(FieldId field) const;
  /// Of the paths of a column, an update goes to those that the document has, or else to the one that build writes.
  /// `item` is an element or attribute with a value, and `outline` that of the level around it, or its own.
  [[nodiscard]] bool takes_updates(const Item& item, std::string_view outline) const;
  /// True if the document has the column, though not at the path that build writes.
  [[nodiscard]] bool stands_elsewhere(Slot column, std::string_view outline) const;
  /// The written tree with only those columns that the append needs, for the automaton to match.
  [[nodiscard]] Node tree_to_match() const;

 private:
  void plan_level(const Level& level);
  void add_items(const Item& parent, LevelRole& role, bool may_update);
  [[nodiscard]] bool copies_from_outside(const Level& level) const;
  [[nodiscard]] bool is_needed(FieldId field) const;
  void drop_unneeded_columns(Node& node) const;
  [[nodiscard]] bool is_there(const Item& item, std::string_view outline) const;

  const Plan& plan_;
  const Routes& routes_;
  std::vector<ItemRole> items_;
  std::vector<LevelRole> levels_;
  std::map<Slot, std::vector<const Item*>> paths_;  ///< of the columns that have several
};

/// One entry of an outline, as an `ExistingPayload` has it.
[[nodiscard]] inline SourceRange range_at(std::string_view outline, std::size_t index) {
  return RawReader(outline.data() + index * sizeof(SourceRange)).raw<SourceRange>();
}

/// The item that has the text of an element: its `text()`, or else itself.
[[nodiscard]] inline const Item& text_holder(const Item& item) { return item.text != nullptr ? *item.text : item; }

/// True for the item of the document, a group or a loop, which has a frame of values of its own.
[[nodiscard]] inline bool opens_scope(const Item& item) {
  return item.level != nullptr && item.level->kind != Level::Kind::part;
}

}  // namespace xmlmap::building
