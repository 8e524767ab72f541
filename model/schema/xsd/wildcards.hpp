#pragma once

#include "model/schema/xsd/node.hpp"

namespace xmlmap {

/// For an `xs:any` or `xs:anyAttribute`.
[[nodiscard]] Wildcard read_wildcard(XsdNode node);

/// The namespaces that both allow, or that either allows. The result checks as `one` does.
[[nodiscard]] Wildcard intersection_of(Wildcard one, const Wildcard& other);
[[nodiscard]] Wildcard union_of(Wildcard one, Wildcard other);

}  // namespace xmlmap
