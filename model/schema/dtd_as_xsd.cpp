#include <fmt/core.h>

#include "model/schema/readers.hpp"
#include "model/schema/xsd_node.hpp"

// libxml2 validates against a DTD only with a tree, and changes the DTD as it goes. Its XSD validator streams, and
// threads can share a schema, so a DTD is given to that one.

namespace xmlmap {
namespace {

void write_particle(const Particle& particle, std::string& xsd) {
  const std::string occurs = fmt::format(R"( minOccurs="{}" maxOccurs="{}")", particle.min,
                                         particle.max == Particle::unbounded ? "unbounded" : "1");
  if (particle.kind == Particle::Kind::element) {
    xsd += fmt::format(R"(<x:element ref="{}"{}/>)", dtd_name_in_xsd(particle.element->name.local), occurs);
  } else if (particle.kind == Particle::Kind::wildcard) {
    xsd += fmt::format("<x:any{}/>", occurs);
  } else {
    const std::string_view tag = particle.kind == Particle::Kind::choice ? "choice" : "sequence";
    xsd += fmt::format("<x:{}{}>", tag, occurs);
    for (const Particle& part : particle.parts) write_particle(part, xsd);
    xsd += fmt::format("</x:{}>", tag);
  }
}

void write_attribute(const AttributeDeclaration& attribute, std::string& xsd) {
  const bool is_id = attribute.value.identity == ValueRule::Identity::id;
  xsd += "<x:attribute" + attribute_markup("name", dtd_name_in_xsd(attribute.name.local));
  if (attribute.required) xsd += R"( use="required")";
  if (attribute.fixed) xsd += attribute_markup("fixed", *attribute.fixed);
  xsd += fmt::format(R"(><x:simpleType><x:restriction base="x:{}">)", is_id                                 ? "Name"
                                                                      : attribute.value.enumeration.empty() ? "string"
                                                                                                            : "token");
  for (const std::string& word : attribute.value.enumeration) {
    xsd += "<x:enumeration" + attribute_markup("value", word) + "/>";
  }
  xsd += "</x:restriction></x:simpleType></x:attribute>";
}

}  // namespace

std::string dtd_as_xsd(const Schema& schema) {
  std::string xsd = "<x:schema" + attribute_markup("xmlns:x", xsd_namespace) + '>';
  for (const ElementDeclaration* element : schema.roots) {
    xsd += fmt::format(R"(<x:element name="{0}" type="{0}"/><x:complexType name="{0}" mixed="{1}">)",
                       dtd_name_in_xsd(element->name.local), element->type->has_text);
    write_particle(element->type->content, xsd);
    for (const AttributeDeclaration& attribute : element->type->attributes) write_attribute(attribute, xsd);
    xsd += "</x:complexType>";
  }
  return xsd + "</x:schema>";
}

}  // namespace xmlmap
