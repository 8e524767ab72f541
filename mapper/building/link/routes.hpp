#pragma once

#include <deque>
#include <span>
#include <vector>

#include "mapper/building/inputs.hpp"
#include "mapper/building/link/key_directory.hpp"
#include "mapper/building/plan/value_rules.hpp"

namespace xmlmap::building {

/// One step of a row's way to its place in the document. Each step has a target, the record that it found or made.
/// Targets are numbered from 1, since 0 is the top, above the document.
struct LinkStep {
  enum class Kind {
    parent_line,  ///< the latest line of the parent table
    find,         ///< an enclosing row, by its key
    enclosing,    ///< the row that a `$like` row is in; it may come later in the table
    group,        ///< finds or makes the document, a group, or a part that the row is in
    own_part,     ///< makes a part of an earlier target, if the row has something for it
    row,          ///< makes the row's own record
    number,       ///< lets `enclosing` find the row
    line,         ///< lets `parent_line` find the row
  };

  Kind kind = Kind::row;
  const Level* level = nullptr;
  std::size_t parent = 0;  ///< the target that this one is in; for `number` and `line`, the row's own
  std::size_t scope = 0;   ///< the target that the key is unique within
  std::vector<FieldId> key;
  std::vector<FieldId> agreeing;  ///< of a group with a `$key`: the other columns, which all its rows must share

  /// The part of a packed key that stands for `key`. If there are `agreeing` fields, they and its size follow it.
  [[nodiscard]] std::string_view identity_in(std::string_view packed) const {
    if (agreeing.empty()) return packed;
    return packed.substr(0, RawReader(packed.data() + packed.size() - sizeof(std::uint32_t)).raw<std::uint32_t>());
  }

  [[nodiscard]] bool has_values() const { return kind != Kind::parent_line && kind != Kind::line; }
};

enum class KeyUse { key, number, line };
[[nodiscard]] inline KeyDirectory::Space space_of(const Level& level, KeyUse use) {
  const Level& holder = level.is_recursion() ? *level.owner : level;
  return 3 * holder.id + static_cast<KeyDirectory::Space>(use);
}

[[nodiscard]] inline bool has_generated_key(const Scope& loop) {
  return loop.key.size() == 1 && loop.key.front() == loop.row_number;
}

/// The fields that tell one occurrence of `level` from another; empty for a loop whose key is only generated.
[[nodiscard]] std::vector<FieldId> identity_of(const Plan& plan, const Level& level);

/// The way that the rows of one table of one input take.
struct Route {
  enum class Purpose {
    write,
    locate,  ///< a record type that is not picked, but whose children are
    none,    ///< any other that is not picked
  };

  std::uint16_t id = 0;
  const Level* level = nullptr;
  Purpose purpose = Purpose::write;
  std::size_t loops_around = 0;
  std::vector<LinkStep> steps;
  /// How many steps lead to the row's parent. Neighbours with equal `lead_slots` take them only once.
  std::size_t lead = 0;
  std::vector<Slot> lead_slots;
  ValueRules rules;
};

/// How the columns of one table of an input become values.
struct Feed {
  struct Load {
    std::size_t column = 0;
    FieldId field = 0;
  };
  TableId table = 0;
  std::vector<Load> loads;
  std::vector<bool> has;  ///< by field: the input has a column for it, or `compute` makes it
  const Route* route = nullptr;
  const Route* nested_route = nullptr;  ///< for a row that has a parent_TABLE_row
};

class Routes {
 public:
  /// Throws a usage or mapping error if the rows of a table cannot be placed.
  Routes(const Plan& plan, std::span<const Input> inputs);

  [[nodiscard]] const Route& operator[](std::size_t id) const { return *by_id_[id]; }
  [[nodiscard]] std::size_t size() const { return by_id_.size(); }
  [[nodiscard]] std::span<const Feed> feeds(std::size_t input) const { return feeds_[input]; }
  /// True if rows of this loop are to be written.
  [[nodiscard]] bool is_given(const Level& level) const { return given_[level.id]; }

 private:
  Feed make_feed(const Input& input, std::size_t index);
  Route& add_route(const Level& level, Route::Purpose purpose);
  [[nodiscard]] bool has_given_inside(const Level& level) const;
  [[nodiscard]] Route::Purpose purpose_of(const Level& level) const;
  void check_placeable(const Route& route, const std::vector<bool>& has, Medium medium);

  const Plan& plan_;
  std::vector<bool> given_;                      ///< by level
  std::vector<const Level*> consecutive_users_;  ///< by the level of a consecutive group
  std::deque<Route> routes_;
  std::vector<const Route*> by_id_;
  std::vector<std::vector<Feed>> feeds_;
};

}  // namespace xmlmap::building
