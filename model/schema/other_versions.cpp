#include "model/schema/other_versions.hpp"

#include <algorithm>
#include <set>

#include "model/schema/content_model.hpp"

namespace xmlmap {

void OtherVersions::bind(const Node& branch, const std::function<void()>& find_in_schema) {
  try {
    find_in_schema();
  } catch (const Error& refusal) {
    if (refusal.code() != ErrorCode::mapping || !may_be_left_out(branch)) throw;
    leave_out(branch, refusal);
  }
}

void OtherVersions::check_text(const Node& element) {
  if (std::ranges::any_of(element.content->types(), &ElementType::has_text)) return;
  const auto text = std::ranges::find(element.children, Step{Step::Kind::text}, &Node::step);
  const std::optional<FieldId> id =
      mapping_.field_on(text == element.children.end() ? element : *text, Field::Role::value);
  if (!id) return;
  Field& field = mapping_.fields[*id];
  field.is_outside_schema = field.has_several_paths && !field.type.is_markup();
}

void OtherVersions::check_that_columns_remain() const {
  std::set<FieldId> remaining;
  for (FieldId id = 0; id < mapping_.fields.size(); ++id) {
    if (!mapping_.fields[id].is_outside_schema) remaining.insert(mapping_.column_of(id));
  }
  for (const auto& [column, refusal] : refusals_) {
    if (!remaining.contains(column)) throw Error(refusal);
  }
}

/// Constants go with the columns beside them, so a branch needs a column or an `$ignore` to be left out.
bool OtherVersions::may_be_left_out(const Node& branch) const {
  bool has_column = false;
  bool has_constant = false;
  bool has_ignored = false;
  const auto is_dispensable = [&](const auto& self, const Node& node) -> bool {
    has_column |= !node.fields.empty();
    has_constant |= node.constant || node.null != Node::Null::omit;
    has_ignored |= node.is_ignored;
    return !node.opens_scope && !(node.constant && node.constant->is_data && node.step.is_element()) &&
           std::ranges::all_of(node.fields, [&](FieldId id) { return mapping_.fields[id].has_several_paths; }) &&
           std::ranges::all_of(node.children, [&](const Node& child) { return self(self, child); });
  };
  return is_dispensable(is_dispensable, branch) && (has_column || (has_ignored && !has_constant));
}

void OtherVersions::leave_out(const Node& branch, const Error& refusal) {
  for (const FieldId id : branch.fields) {
    mapping_.fields[id].is_outside_schema = true;
    refusals_.emplace(mapping_.column_of(id), refusal);
  }
  for (const Node& child : branch.children) leave_out(child, refusal);
}

}  // namespace xmlmap
