#include "mapper/building/write/prolog.hpp"

#include <fmt/core.h>
#include <libxml/parser.h>

#include "io/encoding.hpp"
#include "io/files/names.hpp"
#include "io/xml_writer/escape.hpp"
#include "model/support/libxml.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::building {
namespace {

std::string stylesheet_line(const std::string& address) {
  Arena arena;
  ByteBuffer escaped;
  append_escaped(escaped, arena.copy(address), TextPlace::attribute);
  const std::string_view type = extension_of(address) == ".css" ? "text/css" : "text/xsl";
  return fmt::format("<?xml-stylesheet type=\"{}\" href=\"{}\"?>", type, escaped.view());
}

std::string doctype_line(const std::string& text) {
  const std::string trimmed_text = text.substr(0, text.find_last_not_of(" \n") + 1);
  return text.starts_with("<!DOCTYPE") ? trimmed_text : "<!DOCTYPE " + trimmed_text + '>';
}

bool is_well_formed_before_root(const std::string& lines) {
  start_libxml();
  const std::string document = lines + "<root/>";
  constexpr int quietly = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING;
  return !why_not_xml_text(lines) &&
         XmlDocument(xmlReadMemory(document.data(), static_cast<int>(document.size()), nullptr, nullptr, quietly));
}

/// A parser takes a document with no declaration to be UTF-8 or UTF-16.
bool needs_declaration(const std::string& encoding) {
  const std::string name = lower_case(encoding);
  return !is_utf8(encoding) && name != "utf-16" && !name.ends_with("ascii");
}

}  // namespace

std::string prolog_of(const Mapping& mapping) {
  const XmlFormat& format = mapping.xml;
  std::string lines;
  if (!format.stylesheet.empty()) lines += stylesheet_line(format.stylesheet) + format.newline;
  if (!format.doctype.empty()) lines += doctype_line(format.doctype) + format.newline;
  if (!lines.empty() && !is_well_formed_before_root(lines)) {
    throw Error(ErrorCode::mapping, {mapping.source}, "xml.doctype or xml.stylesheet is not well-formed",
                "write it as in doctype: 'catalogue SYSTEM \"catalogue.dtd\"'");
  }
  if (!format.declaration && needs_declaration(format.encoding)) {
    throw Error(ErrorCode::mapping, {mapping.source}, fmt::format("{} needs an XML declaration", format.encoding),
                "remove `declaration: false`, or write UTF-8");
  }
  if (!format.declaration) return lines;
  const std::string standalone =
      format.standalone ? fmt::format(R"( standalone="{}")", *format.standalone ? "yes" : "no") : "";
  return fmt::format(R"(<?xml version="1.0" encoding="{}"{}?>)", is_utf8(format.encoding) ? "UTF-8" : format.encoding,
                     standalone) +
         format.newline + lines;
}

}  // namespace xmlmap::building
