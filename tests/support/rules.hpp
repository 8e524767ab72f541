#pragma once

#include <string>

// Schematron for tests.

namespace xmlmap::test {

inline const std::string rule_namespaces =
    " xmlns='http://purl.oclc.org/dsdl/schematron' xmlns:xsl='http://www.w3.org/1999/XSL/Transform' xmlns:u='urn:u' ";

inline std::string schematron(const std::string& content, const std::string& attributes = "queryBinding='xslt2'") {
  return "<schema" + rule_namespaces + attributes + '>' + content + "</schema>";
}

/// Its text is its id in lower case, if that is a letter.
inline std::string assertion(const std::string& id, const std::string& test, const std::string& attributes = "") {
  return "<assert id='" + id + "' test=\"" + test + "\" " + attributes + '>' + static_cast<char>(id[0] | 0x20) +
         "</assert>";
}

inline std::string rule(const std::string& context, const std::string& content) {
  return "<rule context=\"" + context + "\">" + content + "</rule>";
}

inline std::string pattern(const std::string& content, const std::string& attributes = "") {
  return "<pattern " + attributes + '>' + content + "</pattern>";
}

}  // namespace xmlmap::test
