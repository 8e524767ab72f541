#include "model/schema/xsd_node.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace xmlmap {
namespace {

constexpr auto elements_of_xsd_11 = std::to_array<std::string_view>(
    {"assert", "assertion", "alternative", "openContent", "defaultOpenContent", "override", "explicitTimezone"});
constexpr auto attributes_of_xsd_11 = std::to_array<std::string_view>(
    {"defaultAttributes", "defaultAttributesApply", "notNamespace", "notQName", "inheritable"});

bool is_for_later_version(xmlNode* node) {
  const XmlString version(
      xmlGetNsProp(node, as_xml("minVersion"), as_xml("http://www.w3.org/2007/XMLSchema-versioning")));
  return as_view(version.get()) > "1.0";
}

[[noreturn]] void refuse_xsd_11(XsdNode node, std::string_view feature) {
  node.fail(fmt::format("{} belongs to XSD 1.1, and xmlmap reads XSD 1.0", feature),
            "use the standard's 1.0 schema if it has one, or remove this from a copy");
}

class BareWriter {
 public:
  void write(XsdNode node, std::size_t depth = 1) {
    constexpr std::size_t deepest_for_validator = 256;
    if (depth > deepest_for_validator) {
      node.fail(fmt::format("the validator takes no schema that nests more than {} deep", deepest_for_validator),
                "give a type in here a name, and define it at the top");
    }
    if (std::ranges::count(elements_of_xsd_11, node.tag()) != 0) refuse_xsd_11(node, fmt::format("xs:{}", node.tag()));
    for (const std::uint64_t line = xmlGetLineNo(node.get()); line_ < line; ++line_) text += '\n';
    const xmlNs* space = node.get()->ns;
    std::string name(node.tag());
    if (space && space->prefix) name.insert(0, std::string(as_view(space->prefix)) + ':');
    text += '<' + name;
    write_attributes(node);
    text += '>';
    for (const XsdNode child : node.children()) write(child, depth + 1);
    text += "</" + name + '>';
  }

  std::string text;

 private:
  void write_attributes(XsdNode node) {
    for (const xmlNs* space = node.get()->nsDef; space; space = space->next) {
      text += attribute_markup(space->prefix ? "xmlns:" + std::string(as_view(space->prefix)) : "xmlns",
                               as_view(space->href));
    }
    for (const xmlAttr* attribute = node.get()->properties; attribute; attribute = attribute->next) {
      if (attribute->ns) continue;
      const std::string name(as_view(attribute->name));
      if (std::ranges::count(attributes_of_xsd_11, name) != 0) refuse_xsd_11(node, name);
      text += attribute_markup(name, node.attribute(name.c_str()).value_or(""));
    }
  }

  std::uint64_t line_ = 1;
};

}  // namespace

std::optional<std::string> XsdNode::attribute(const char* name) const {
  const XmlString value(xmlGetNoNsProp(node_, as_xml(name)));
  return value ? std::optional<std::string>(as_view(value.get())) : std::nullopt;
}

std::string XsdNode::token(const char* name) const {
  std::string value = attribute(name).value_or("");
  value.erase(value.find_last_not_of(' ') + 1);
  return value.erase(0, value.find_first_not_of(' '));
}

ExpandedName XsdNode::resolve(const std::string& qualified) const {
  const std::size_t colon = qualified.find(':');
  const std::string prefix = colon == std::string::npos ? "" : qualified.substr(0, colon);
  const xmlNs* space = xmlSearchNs(node_->doc, node_, prefix.empty() ? nullptr : as_xml(prefix));
  if (space == nullptr && !prefix.empty()) fail(fmt::format("the prefix of {} is not declared", qualified));
  const std::string uri(space ? as_view(space->href) : "");
  return {uri.empty() && file().chameleon ? file().target : uri, qualified.substr(colon + 1)};
}

std::vector<XsdNode> XsdNode::children() const {
  std::vector<XsdNode> children;
  for (xmlNode* child = xmlFirstElementChild(node_); child; child = xmlNextElementSibling(child)) {
    if (as_view(child->name) != "annotation" && !is_for_later_version(child)) children.emplace_back(child);
  }
  return children;
}

std::optional<XsdNode> XsdNode::child(std::string_view tag) const {
  const std::vector<XsdNode> all = children();
  const auto found = std::ranges::find(all, tag, &XsdNode::tag);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

bool XsdNode::is_within(XsdNode ancestor) const {
  const xmlNode* node = node_;
  while (node && node != ancestor.node_) node = node->parent;
  return node != nullptr;
}

Place XsdNode::place() const { return {file().path, static_cast<std::uint64_t>(xmlGetLineNo(node_))}; }

void XsdNode::fail(std::string cause, std::string hint) const {
  throw Error(ErrorCode::mapping, place(), std::move(cause), std::move(hint));
}

std::string bare_xsd(const XsdFile& file) {
  BareWriter writer;
  writer.write(XsdNode(file));
  return std::move(writer.text);
}

std::string attribute_markup(std::string_view name, std::string_view value) {
  std::string markup = ' ' + std::string(name) + "=\"";
  for (const char c : value) {
    if (std::string_view("<&\"\t\n\r").find(c) == std::string_view::npos) {
      markup += c;
    } else {
      markup += fmt::format("&#{};", int{c});
    }
  }
  return markup + '"';
}

}  // namespace xmlmap
