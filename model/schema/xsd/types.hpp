#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/schema/xsd/set.hpp"

namespace xmlmap {

/// Makes the types of a schema, each once, with what they derive from and their simple content. Children and
/// attributes are left to the caller, since those name other types in circles.
class XsdTypes {
 public:
  /// Adds the built-in types to `schema`.
  XsdTypes(const XsdSet& set, Schema& schema);

  /// For an `xs:simpleType` or `xs:complexType`.
  ElementType& type_of(XsdNode node);
  /// The type that an element or attribute names or holds; null if it has none.
  const ElementType* declared_type(XsdNode declaration);
  /// The `default` or `fixed` value of a declaration or use, if it has one.
  [[nodiscard]] std::optional<PresetValue> preset_of(XsdNode node, const SimpleType* type);
  /// The compiled `test` of an assertion or alternative; null if that is a mistake.
  const XPathTest* test_of(XsdNode node);
  /// Makes the schema one that has tests.
  XPathTests& tests();
  /// Keeps the first mistake of the schema.
  void note(Error mistake);

  /// Those made so far, each after its base.
  [[nodiscard]] const std::vector<XsdNode>& complex_types() const { return complex_types_; }

 private:
  const ElementType& named_type(const std::string& qualified, XsdNode from);
  const ElementType& simple_type_at(XsdNode node, const char* attribute);
  void define_simple(XsdNode node, ElementType& type);
  void define_complex(XsdNode node, ElementType& type);
  [[nodiscard]] ValueRule restricted(ValueRule rule, XsdNode restriction);
  const SimpleType* keep(SimpleType type);

  const XsdSet& set_;
  Schema& schema_;
  const ElementType* any_simple_type_ = nullptr;
  std::map<XsdNode, ElementType*> types_;
  std::vector<XsdNode> complex_types_;
  std::vector<XsdNode> open_;
};

/// The `xs:restriction` or `xs:extension` that defines a type, if one does.
[[nodiscard]] std::optional<XsdNode> derivation_of(XsdNode type);

/// Whether the `block` of an element or type, or else its schema's `blockDefault`, names `what`.
[[nodiscard]] bool blocks(XsdNode node, std::string_view what);
[[nodiscard]] Derivations blocked_by(XsdNode node);

}  // namespace xmlmap
