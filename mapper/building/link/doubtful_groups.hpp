#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/building/plan/plan.hpp"

namespace xmlmap::building {

/// The `$whole` groups that a bad row may have been meant for. A value that does not fit is null, which puts its row in
/// a group of its own; so every group that agrees with the row's other values may lack it. Memory: a key for each.
class DoubtfulGroups {
 public:
  /// `values` are by slot, and hold those of `group` and of the groups around it. `loop_path` is the path of the
  /// nearest row around them all, or empty.
  void add(const Plan& plan, const Level& group, std::string_view loop_path, const Cell* values);
  [[nodiscard]] bool contains(const Plan& plan, const Level& group, std::string_view loop_path,
                              const Cell* values) const;
  [[nodiscard]] bool has_any(const Level& group) const { return keys_.contains(&group); }

 private:
  /// By group, and then by the columns that the bad rows have values for.
  std::map<const Level*, std::map<std::vector<FieldId>, std::set<std::string>>> keys_;
};

}  // namespace xmlmap::building
