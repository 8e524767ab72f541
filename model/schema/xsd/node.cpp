#include "model/schema/xsd/node.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/step.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {

std::string XsdNode::token(std::string_view name) const {
  const std::optional<std::string_view> value = attribute(name);
  return value ? std::string(without_outer_space(*value)) : std::string();
}

bool XsdNode::flag(std::string_view name) const {
  const std::string value = token(name);
  return !value.empty() && (value == "true" || value == "1");
}

std::optional<std::string_view> XsdNode::namespace_of(std::string_view prefix) const {
  for (const XsdElement* scope = element_; scope != nullptr; scope = scope->parent) {
    const auto binding = std::ranges::find(scope->bindings, prefix, &Binding::prefix);
    if (binding != scope->bindings.end()) return binding->uri;
  }
  if (prefix == "xml") return xml_namespace;
  return prefix.empty() ? std::optional<std::string_view>("") : std::nullopt;
}

std::string XsdNode::xpath_default_namespace() const {
  constexpr std::string_view name = "xpathDefaultNamespace";
  const XsdNode holder = attribute(name) ? *this : XsdNode(file());
  std::string uri = holder.token(name);
  if (uri == "##defaultNamespace") return std::string(holder.namespace_of("").value_or(""));
  if (uri == "##targetNamespace") return file().target;
  return uri == "##local" ? "" : uri;
}

ExpandedName XsdNode::resolve(const std::string& qualified) const {
  const std::size_t colon = qualified.find(':');
  const std::optional<std::string_view> uri =
      namespace_of(colon == std::string::npos ? "" : qualified.substr(0, colon));
  if (!uri) fail(fmt::format("the prefix of {} is not declared", qualified));
  return {.uri = uri->empty() && file().chameleon ? file().target : std::string(*uri),
          .local = qualified.substr(colon + 1)};
}

std::optional<XsdNode> XsdNode::child(std::string_view tag) const {
  const auto found = std::ranges::find(element_->children, tag, &XsdNode::tag);
  return found == element_->children.end() ? std::nullopt : std::optional(*found);
}

bool XsdNode::is_within(XsdNode ancestor) const {
  const XsdElement* element = element_;
  while (element != nullptr && element != ancestor.element_) element = element->parent;
  return element != nullptr;
}

Place XsdNode::place() const { return {.source = file().path, .line = element_->line}; }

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
