#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "mapper/building/append/survey/outline.hpp"

namespace xmlmap::building {

/// Decides what a row does to the element of the existing document that it matches. After an update, flatten gives the
/// row back and nothing else is lost; where no edit can achieve that, the row is bad. One thread at a time.
class Conflicts {
 public:
  /// A row and its element. The values are in arrays by slot.
  struct Pair {
    const Level& level;
    std::span<Cell> given;
    std::span<const Cell> found;  ///< the element's, and those of the groups around it
    std::string_view outline;
  };
  struct Outcome {
    bool differs = false;
    std::optional<BadRow> fault;
  };

  Conflicts(const Plan& plan, const Routes& routes);

  /// Takes the document's values for the columns that the row does not give. `amendment` is the row's payload.
  /// Returns a fault if the row belongs in other groups than the element.
  [[nodiscard]] std::optional<BadRow> complete_row(const Pair& pair, std::string_view amendment) const;
  /// Leaves in `given` the values that the document is to have; the same cells as in `found` where nothing changes.
  [[nodiscard]] Outcome resolve(const Pair& pair);

  /// The elements of the pair's own row that have a `$when`. Append neither adds nor removes one of them.
  [[nodiscard]] std::span<const Item* const> conditional_items(const Level& level) const {
    return conditional_[level.scope_id];
  }
  /// What that element's condition is in the document: whether it is there.
  [[nodiscard]] Cell found_condition(const Item& item, std::string_view outline) const;

 private:
  /// Why an item cannot be brought up to date.
  struct Obstacle {
    const Item* item = nullptr;
    const char* reason = nullptr;
    explicit operator bool() const { return item != nullptr; }
  };

  [[nodiscard]] bool differs(const Pair& pair, const Item& item, FieldId field);
  [[nodiscard]] bool is_written(const Pair& pair, const Item& item) const;
  [[nodiscard]] Obstacle find_obstacle(const Pair& pair, const Item& item, const SourceRange& range) const;
  [[nodiscard]] Obstacle obstacle_to_value(const Pair& pair, const Item& item, const SourceRange& range) const;
  [[nodiscard]] Obstacle obstacle_to_removal(const Pair& pair, const Item& item, const SourceRange& range) const;
  [[nodiscard]] std::optional<FieldId> changed_field(const Pair& pair, const Item& item) const;
  [[nodiscard]] bool is_changed_column(const Pair& pair, std::optional<Slot> slot) const;
  [[nodiscard]] BadRow fault(const Pair& pair, FieldId field, const char* obstacle) const;

  const Plan& plan_;
  const OutlinePlan outline_;
  std::vector<const Scope*> scopes_of_columns_;        ///< by slot; null for one that is no column
  std::vector<std::vector<const Item*>> conditional_;  ///< by scope
  Arena arena_;
};

/// True if the element may go once its row has no data for it.
[[nodiscard]] inline bool can_be_removed(const Item& item, const SourceRange& range) {
  return !opens_scope(item) && item.id != 1 && !range.holds_other_data && !range.is_repeated;
}

}  // namespace xmlmap::building
