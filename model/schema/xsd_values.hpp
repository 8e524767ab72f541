#pragma once

#include "model/schema/xsd_set.hpp"

namespace xmlmap {

/// The values of an element, an attribute or a type, through all that it is derived from.
[[nodiscard]] ValueRule value_rule_of(const XsdSet& set, XsdNode node);

/// Those of one of XML Schema's own types.
[[nodiscard]] ValueRule built_in_value_rule(std::string_view name, XsdNode from);

/// The `xs:restriction` or `xs:extension` that defines a type, if one does.
[[nodiscard]] std::optional<XsdNode> derivation_of(XsdNode type);

}  // namespace xmlmap
