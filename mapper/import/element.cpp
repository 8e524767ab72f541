#include "mapper/import/element.hpp"

#include <algorithm>
#include <climits>

#include "model/error.hpp"
#include "model/libxml.hpp"

namespace xmlmap::importing {
namespace {

Element element_of(const xmlNode& node) {
  Element element{.name = std::string(as_view(node.name))};
  for (const xmlAttr* attribute = node.properties; attribute != nullptr; attribute = attribute->next) {
    const std::string name(as_view(attribute->name));
    // xsi:type would hide the attribute type.
    if (attribute->ns != nullptr && name != "id") continue;
    element.attributes[name] = as_view(XmlString(xmlNodeListGetString(node.doc, attribute->children, 1)).get());
  }
  for (const xmlNode* child = node.children; child != nullptr; child = child->next) {
    if (child->type == XML_ELEMENT_NODE) element.children.push_back(element_of(*child));
    if (child->type == XML_TEXT_NODE) element.text += as_view(child->content);
  }
  return element;
}

}  // namespace

std::string Element::operator[](std::string_view attribute) const {
  const auto found = attributes.find(attribute);
  return found == attributes.end() ? "" : found->second;
}

std::vector<const Element*> Element::all(std::string_view child_name) const {
  std::vector<const Element*> found;
  for (const Element& element : children) {
    if (element.name == child_name) found.push_back(&element);
  }
  return found;
}

const Element* Element::child(std::string_view child_name) const {
  const auto found = std::ranges::find(children, child_name, &Element::name);
  return found == children.end() ? nullptr : &*found;
}

Element read_elements(std::string_view xml, const std::string& source) {
  if (xml.size() > INT_MAX) throw Error(ErrorCode::limit, {source}, "an item has at most 2 GB");
  start_libxml();
  const XmlParser parser(xmlNewParserCtxt());
  constexpr int options = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_NOCDATA;
  const XmlDocument document(
      xmlCtxtReadMemory(parser.get(), xml.data(), static_cast<int>(xml.size()), nullptr, nullptr, options));
  if (!document) {
    const xmlError* error = xmlCtxtGetLastError(parser.get());
    throw Error(ErrorCode::malformed, {source, static_cast<std::uint64_t>(error ? error->line : 0)},
                error ? message_of(*error) : "the file is not XML", "export the item from Talend again");
  }
  if (document->intSubset != nullptr) throw Error(ErrorCode::malformed, {source}, "a Talend item has no DOCTYPE");
  return element_of(*xmlDocGetRootElement(document.get()));
}

}  // namespace xmlmap::importing
