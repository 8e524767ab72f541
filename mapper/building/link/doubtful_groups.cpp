#include "mapper/building/link/doubtful_groups.hpp"

#include <algorithm>

#include "mapper/building/link/row_packer.hpp"

namespace xmlmap::building {
namespace {

std::string key_of(const Plan& plan, std::span<const FieldId> fields, std::string_view loop_path, const Cell* values) {
  std::string key;
  append_identity(key, plan.mapping, fields, values);
  return key.append(loop_path);
}

}  // namespace

void DoubtfulGroups::add(const Plan& plan, const Level& group, std::string_view loop_path, const Cell* values) {
  const auto is_null = [&](FieldId field) { return values[field].is_null(); };
  // A row with none of the group's own values names no group.
  if (const auto own = identity_of(plan, group); !own.empty() && std::ranges::all_of(own, is_null)) return;
  std::vector<FieldId> known;
  for (const Level* level = &group; level != nullptr && level->kind != Level::Kind::loop; level = level->parent)
    std::ranges::copy(identity_of(plan, *level), std::back_inserter(known));
  if (std::erase_if(known, is_null) > 0) keys_[&group][known].insert(key_of(plan, known, loop_path, values));
}

bool DoubtfulGroups::contains(const Plan& plan, const Level& group, std::string_view loop_path,
                              const Cell* values) const {
  return std::ranges::any_of(keys_.at(&group), [&](const auto& entry) {
    return entry.second.contains(key_of(plan, entry.first, loop_path, values));
  });
}

}  // namespace xmlmap::building
