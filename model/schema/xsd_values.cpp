#include "model/schema/xsd_values.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace xmlmap {
namespace {

constexpr std::size_t longest_derivation = 200;

/// A pattern may demand a spelling, such as 007 or 0, that a typed column would not keep. Decimals are mostly given
/// patterns for their places, and those are kept.
bool loses_spelling(TypeKind kind, std::string_view facet) {
  if (facet == "enumeration") return kind != TypeKind::boolean;
  return facet == "pattern" && kind != TypeKind::decimal && !Type{kind}.is_temporal();
}

ValueRule follow_values(const XsdSet& set, XsdNode node, std::size_t steps) {
  if (steps > longest_derivation) node.fail("this type is derived from itself");
  const XsdNode definition = derivation_of(node).value_or(node);
  const std::string named = definition.token(definition == node ? "type" : "base");
  ValueRule rule;
  if (const std::optional<XsdNode> inner = definition.child("simpleType")) {
    rule = follow_values(set, *inner, steps + 1);
  } else if (!named.empty()) {
    const ExpandedName name = definition.resolve(named);
    rule = name.uri == xsd_namespace ? built_in_value_rule(name.local, definition)
                                     : follow_values(set, set.find_original("type", name, definition), steps + 1);
  }
  std::vector<std::string> enumeration;
  for (const XsdNode facet : definition.children()) {
    if (loses_spelling(rule.kind, facet.tag())) rule.kind = TypeKind::text;
    if (facet.tag() == "enumeration") enumeration.push_back(facet.token("value"));
  }
  if (!enumeration.empty()) rule.enumeration = std::move(enumeration);
  return rule;
}

}  // namespace

ValueRule built_in_value_rule(std::string_view name, XsdNode from) {
  for (const std::string_view later : {"dateTimeStamp", "dayTimeDuration", "yearMonthDuration", "anyAtomicType"}) {
    if (name == later) from.fail(fmt::format("xs:{} belongs to XSD 1.1, and xmlmap reads XSD 1.0", name));
  }
  static const std::map<std::string_view, TypeKind> kinds = {{"integer", TypeKind::integer},
                                                             {"long", TypeKind::integer},
                                                             {"int", TypeKind::integer},
                                                             {"short", TypeKind::integer},
                                                             {"byte", TypeKind::integer},
                                                             {"unsignedInt", TypeKind::integer},
                                                             {"unsignedShort", TypeKind::integer},
                                                             {"unsignedByte", TypeKind::integer},
                                                             {"unsignedLong", TypeKind::decimal},
                                                             {"decimal", TypeKind::decimal},
                                                             {"float", TypeKind::floating},
                                                             {"double", TypeKind::floating},
                                                             {"boolean", TypeKind::boolean},
                                                             {"date", TypeKind::date},
                                                             {"time", TypeKind::time},
                                                             {"dateTime", TypeKind::datetime}};
  if (const auto found = kinds.find(name); found != kinds.end()) return {found->second};
  if (name == "ID") return {.identity = ValueRule::Identity::id};
  return {name.ends_with("Integer") ? TypeKind::integer : TypeKind::text};
}

std::optional<XsdNode> derivation_of(XsdNode type) {
  for (const XsdNode child : type.children()) {
    if (child.tag() == "restriction" || child.tag() == "extension") return child;
    if (child.tag() == "simpleContent" || child.tag() == "complexContent") return derivation_of(child);
  }
  return std::nullopt;
}

ValueRule value_rule_of(const XsdSet& set, XsdNode node) { return follow_values(set, node, 0); }

}  // namespace xmlmap
