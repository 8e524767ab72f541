#include "model/schema/xsd/types.hpp"

#include <fmt/core.h>

#include "model/schema/types/simple_type.hpp"
#include "model/schema/xsd/xpath_tests.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

TypeKind column_kind_of(const BuiltInType& built_in) {
  static const std::map<Primitive, TypeKind> kinds = {{Primitive::decimal, TypeKind::decimal},
                                                      {Primitive::single_float, TypeKind::floating},
                                                      {Primitive::double_float, TypeKind::floating},
                                                      {Primitive::boolean, TypeKind::boolean},
                                                      {Primitive::date, TypeKind::date},
                                                      {Primitive::time, TypeKind::time},
                                                      {Primitive::date_time, TypeKind::datetime}};
  if (built_in.type.form == SimpleType::Form::integer && built_in.name != "unsignedLong") return TypeKind::integer;
  const auto found = kinds.find(built_in.type.primitive);
  return found == kinds.end() ? TypeKind::text : found->second;
}

/// A pattern may demand a spelling, such as 007 or 0, that a typed column would not keep. Decimals are mostly given
/// patterns for their places, and those are kept.
bool loses_spelling(TypeKind kind, std::string_view facet) {
  if (facet == "enumeration") return kind != TypeKind::boolean;
  return facet == "pattern" && kind != TypeKind::decimal && !Type{kind}.is_temporal();
}

PrefixResolver prefixes_at(XsdNode node) {
  return [node](std::string_view prefix) { return node.namespace_of(prefix); };
}

[[noreturn]] void refuse_built_in(const std::string& name, XsdNode from) {
  if (is_unread_type(name)) refuse_unread_part(from, "xs:" + name);
  std::vector<std::string> names;
  for (const BuiltInType& type : built_in_types()) names.emplace_back(type.name);
  from.fail(fmt::format("XML Schema has no type {}", name), suggestion(name, names));
}

}  // namespace

XsdTypes::XsdTypes(const XsdSet& set, Schema& schema) : set_(set), schema_(schema) {
  const auto in_xsd = [](std::string_view name) { return ExpandedName{std::string(xsd_namespace), std::string(name)}; };
  ElementType& any = schema.types.emplace_back(ElementType{.has_text = true, .other_attributes = Wildcard()});
  any.content.parts = {{.kind = Particle::Kind::wildcard, .min = 0, .max = Particle::unbounded}};
  schema.named_types[in_xsd("anyType")] = schema.any_type = &any;
  for (const BuiltInType& built_in : built_in_types()) {
    const ElementType& type =
        schema.types.emplace_back(ElementType{.name = in_xsd(built_in.name),
                                              .has_text = true,
                                              .is_simple = true,
                                              .value = {.kind = column_kind_of(built_in), .type = &built_in.type},
                                              .base = schema.named_types.at(in_xsd(built_in.base))});
    schema.named_types[type.name] = &type;
  }
  any_simple_type_ = schema.named_types.at(in_xsd("anySimpleType"));
  schema.named_types[in_xsd("error")] =
      &schema.types.emplace_back(ElementType{.name = in_xsd("error"),
                                             .has_text = true,
                                             .is_simple = true,
                                             .is_error = true,
                                             .value = {.type = keep(SimpleType::union_of({}))},
                                             .base = any_simple_type_});
}

XPathTests& XsdTypes::tests() {
  if (!schema_.tests) schema_.tests = std::make_shared<XPathTests>();
  return *schema_.tests;
}

const XPathTest* XsdTypes::test_of(XsdNode node) {
  try {
    return &tests().add(node);
  } catch (const Error& mistake) {
    note(mistake);
    return nullptr;
  }
}

void XsdTypes::note(Error mistake) {
  if (!schema_.mistake) schema_.mistake = std::move(mistake);
}

const SimpleType* XsdTypes::keep(SimpleType type) {
  return schema_.simple_types.emplace_back(std::make_shared<SimpleType>(std::move(type))).get();
}

const ElementType& XsdTypes::named_type(const std::string& qualified, XsdNode from) {
  const ExpandedName name = from.resolve(qualified);
  if (name.uri == xsd_namespace) {
    if (const auto known = schema_.named_types.find(name); known != schema_.named_types.end()) return *known->second;
    if (!set_.defines("type", name)) refuse_built_in(name.local, from);
  }
  const bool is_base = from.tag() == "restriction" || from.tag() == "extension";
  return type_of(is_base ? set_.find_original("type", name, from) : set_.find("type", name, from));
}

const ElementType* XsdTypes::declared_type(XsdNode declaration) {
  for (const XsdNode child : declaration.children()) {
    if (child.tag().ends_with("Type")) return &type_of(child);
  }
  const std::string name = declaration.token("type");
  return name.empty() ? nullptr : &named_type(name, declaration);
}

/// The one that `node` holds, or names in `attribute`.
const ElementType& XsdTypes::simple_type_at(XsdNode node, const char* attribute) {
  const std::optional<XsdNode> inner = node.child("simpleType");
  const std::string name = node.token(attribute);
  const ElementType* type = inner ? &type_of(*inner) : name.empty() ? nullptr : &named_type(name, node);
  if (type != nullptr && type->is_simple) return *type;
  note(node.error(fmt::format("this xs:{} needs a simple type as its {}", node.tag(), attribute)));
  return *any_simple_type_;
}

ElementType& XsdTypes::type_of(XsdNode node) {
  if (const auto known = types_.find(node); known != types_.end()) return *known->second;
  const OpenDefinition open(open_, node);
  ElementType& type = schema_.types.emplace_back();
  if (node.attribute("name")) type.name = {node.file().target, node.token("name")};
  if (node.tag() == "simpleType") {
    define_simple(node, type);
  } else {
    define_complex(node, type);
    complex_types_.push_back(node);
  }
  return *(types_[node] = &type);
}

void XsdTypes::define_simple(XsdNode node, ElementType& type) {
  type.is_simple = type.has_text = true;
  type.base = any_simple_type_;
  type.value = type.base->value;
  if (const std::optional<XsdNode> restriction = node.child("restriction")) {
    type.base = &simple_type_at(*restriction, "base");
    type.value = restricted(type.base->value, *restriction);
  } else if (const std::optional<XsdNode> list = node.child("list")) {
    const SimpleType& item = *simple_type_at(*list, "itemType").value.type;
    if (item.variety == SimpleType::Variety::list) note(list->error("the items of a list cannot be lists"));
    type.value.type = keep(SimpleType::list_of(item));
  } else if (const std::optional<XsdNode> one_of = node.child("union")) {
    for_each_word(one_of->token("memberTypes"), [&](std::string_view name) {
      type.union_members.push_back(&named_type(std::string(name), *one_of));
      return true;
    });
    for (const XsdNode inner : one_of->children()) type.union_members.push_back(&type_of(inner));
    if (std::erase_if(type.union_members, [](const ElementType* member) { return !member->is_simple; }) > 0) {
      note(one_of->error("the members of a union must be simple types"));
    }
    std::vector<const SimpleType*> members;
    for (const ElementType* member : type.union_members) members.push_back(member->value.type);
    type.value.type = keep(SimpleType::union_of(std::move(members)));
  } else {
    note(node.error("an xs:simpleType needs an xs:restriction, an xs:list or an xs:union"));
  }
  constexpr std::size_t most_members = 10'000;
  if (type.value.type->size > most_members) {
    node.fail(fmt::format("with its unions spelt out, this type has more than {} members", most_members));
  }
}

void XsdTypes::define_complex(XsdNode node, ElementType& type) {
  const std::optional<XsdNode> derivation = derivation_of(node);
  type.abstract = node.flag("abstract");
  type.blocked = blocked_by(node);
  type.base = derivation ? &named_type(derivation->token("base"), *derivation) : schema_.any_type;
  type.extends_base = derivation && derivation->tag() == "extension";
  if (!derivation) return;
  if (!node.child("simpleContent")) {
    if (type.extends_base) type.value = type.base->value;
    return;
  }
  type.has_text = true;
  type.value = derivation->child("simpleType") ? simple_type_at(*derivation, "base").value : type.base->value;
  if (type.value.type == nullptr) {
    note(derivation->error("the base of an xs:simpleContent must have simple content"));
    type.value = any_simple_type_->value;
  }
  if (!type.extends_base) type.value = restricted(type.value, *derivation);
}

ValueRule XsdTypes::restricted(ValueRule rule, XsdNode restriction) {
  std::vector<Facet> facets;
  std::vector<std::string> enumeration;
  for (const XsdNode child : restriction.children()) {
    if (const XPathTest* test = child.tag() == "assertion" ? test_of(child) : nullptr) facets.push_back({.test = test});
    const std::optional<std::string_view> value = child.attribute("value");
    if (!value) continue;
    facets.push_back(
        {.name = std::string(child.tag()), .value = std::string(*value), .resolve_prefix = prefixes_at(child)});
    if (loses_spelling(rule.kind, child.tag())) rule.kind = TypeKind::text;
    if (child.tag() == "enumeration") enumeration.push_back(child.token("value"));
  }
  if (!enumeration.empty()) rule.enumeration = std::move(enumeration);
  try {
    if (!facets.empty()) rule.type = keep(rule.type->restricted(facets));
  } catch (const WrongFacet& wrong) {
    note(restriction.error(wrong.what()));
  }
  return rule;
}

std::optional<PresetValue> XsdTypes::preset_of(XsdNode node, const SimpleType* type) {
  const std::optional<std::string_view> text = node.attribute(node.attribute("fixed") ? "fixed" : "default");
  if (!text) return std::nullopt;
  ValueReading reading{.resolve_prefix = prefixes_at(node), .wants_key = true};
  const TypeFailure failure = (type != nullptr ? type : any_simple_type_->value.type)->check(*text, reading);
  if (failure != TypeFailure::none) {
    note(node.error(fmt::format("the default or fixed value {} does not fit its type, which wants {}", in_quotes(*text),
                                reading.expectation(failure))));
  }
  return PresetValue{.text = std::string(*text), .key = reading.key};
}

std::optional<XsdNode> derivation_of(XsdNode type) {
  for (const XsdNode child : type.children()) {
    if (child.tag() == "restriction" || child.tag() == "extension") return child;
    if (child.tag() == "simpleContent" || child.tag() == "complexContent") return derivation_of(child);
  }
  return std::nullopt;
}

bool blocks(XsdNode node, std::string_view what) {
  const std::string_view words =
      node.attribute("block").value_or(XsdNode(node.file()).attribute("blockDefault").value_or(""));
  return words.find("#all") != std::string::npos || words.find(what) != std::string::npos;
}

Derivations blocked_by(XsdNode node) {
  return {.extension = blocks(node, "extension"), .restriction = blocks(node, "restriction")};
}

}  // namespace xmlmap
