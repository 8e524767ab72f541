#include "model/schema/xsd/node.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/strings.hpp"

namespace xmlmap {

std::optional<std::string> XsdNode::attribute(const char* name) const {
  for (const xmlAttr* attribute = node_->properties; attribute != nullptr; attribute = attribute->next) {
    if (attribute->ns != nullptr || as_view(attribute->name) != name) continue;
    // Entities are expanded, so a value is one node.
    return std::string(attribute->children == nullptr ? "" : as_view(attribute->children->content));
  }
  const xmlDtd* const defaults = node_->doc->intSubset;
  const XmlString value(defaults == nullptr ? nullptr : xmlGetNoNsProp(node_, as_xml(name)));
  return value ? std::optional<std::string>(as_view(value.get())) : std::nullopt;
}

std::string XsdNode::token(const char* name) const {
  return std::string(without_outer_space(attribute(name).value_or("")));
}

std::optional<std::string_view> XsdNode::namespace_of(std::string_view prefix) const {
  const xmlNs* space = xmlSearchNs(node_->doc, node_, prefix.empty() ? nullptr : as_xml(std::string(prefix)));
  if (space == nullptr) return prefix.empty() ? std::optional<std::string_view>("") : std::nullopt;
  return as_view(space->href);
}

ExpandedName XsdNode::resolve(const std::string& qualified) const {
  const std::size_t colon = qualified.find(':');
  const std::optional<std::string_view> uri =
      namespace_of(colon == std::string::npos ? "" : qualified.substr(0, colon));
  if (!uri) fail(fmt::format("the prefix of {} is not declared", qualified));
  return {.uri = uri->empty() && file().chameleon ? file().target : std::string(*uri),
          .local = qualified.substr(colon + 1)};
}

std::vector<XsdNode> XsdNode::children() const {
  std::vector<XsdNode> children;
  for (xmlNode* child = xmlFirstElementChild(node_); child; child = xmlNextElementSibling(child)) {
    children.emplace_back(child);
  }
  return children;
}

std::optional<XsdNode> XsdNode::child(std::string_view tag) const {
  for (xmlNode* child = xmlFirstElementChild(node_); child; child = xmlNextElementSibling(child)) {
    if (as_view(child->name) == tag) return XsdNode(child);
  }
  return std::nullopt;
}

bool XsdNode::is_within(XsdNode ancestor) const {
  const xmlNode* node = node_;
  while (node && node != ancestor.node_) node = node->parent;
  return node != nullptr;
}

Place XsdNode::place() const { return {file().path, static_cast<std::uint64_t>(xmlGetLineNo(node_))}; }

Error XsdNode::error(std::string cause, std::string hint) const {
  return {ErrorCode::mapping, place(), std::move(cause), std::move(hint)};
}

void XsdNode::fail(std::string cause, std::string hint) const { throw error(std::move(cause), std::move(hint)); }

OpenDefinition::OpenDefinition(std::vector<XsdNode>& open, XsdNode node) : open_(open) {
  constexpr std::size_t deepest = 500;
  if (std::ranges::count(open_, node) != 0) node.fail(node.token("name") + " is defined in terms of itself");
  if (open_.size() > deepest) node.fail("definitions are nested too deeply here");
  open_.push_back(node);
}

}  // namespace xmlmap
