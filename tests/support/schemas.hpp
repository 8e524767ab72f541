#pragma once

#include <string>

namespace xmlmap::test {

/// A schema document with `body` in it, and `attributes` on its root.
[[nodiscard]] inline std::string xsd(const std::string& body, const std::string& attributes = "") {
  return "<xs:schema xmlns:xs='http://www.w3.org/2001/XMLSchema' " + attributes + '>' + body + "</xs:schema>";
}

/// The attributes of a schema whose elements are all in `uri`.
[[nodiscard]] inline std::string targeting(const std::string& uri) {
  return "xmlns='" + uri + "' targetNamespace='" + uri + "' elementFormDefault='qualified'";
}

/// An element of type string; `more` may say how often it occurs.
[[nodiscard]] inline std::string text_element(const std::string& name, const std::string& more = "") {
  return "<xs:element name='" + name + "' type='xs:string' " + more + "/>";
}

/// An element whose type has `inside`: a particle, then attributes.
[[nodiscard]] inline std::string element(const std::string& name, const std::string& inside,
                                         const std::string& more = "") {
  return "<xs:element name='" + name + "' " + more + "><xs:complexType>" + inside + "</xs:complexType></xs:element>";
}

[[nodiscard]] inline std::string sequence(const std::string& parts, const std::string& more = "") {
  return "<xs:sequence " + more + '>' + parts + "</xs:sequence>";
}

[[nodiscard]] inline std::string choice(const std::string& parts, const std::string& more = "") {
  return "<xs:choice " + more + '>' + parts + "</xs:choice>";
}

inline const std::string optional = "minOccurs='0'";
inline const std::string repeated = "minOccurs='0' maxOccurs='unbounded'";

}  // namespace xmlmap::test
