#include "io/xml/element_tree.hpp"

#include <fmt/core.h>
#include <libxml/xpath.h>

#include "io/xml/characters.hpp"

namespace xmlmap {
namespace {

/// The node comes first, so that libxml2's pointers lead back to the whole.
struct TreeElement {
  xmlNode node;
  const Tag* tag;
  std::uint64_t line;
};

const TreeElement& whole_of(const xmlNode& element) { return reinterpret_cast<const TreeElement&>(element); }

void replay_leaf_node(const xmlNode& node, XmlHandler& handler, Arena& arena) {
  if (node.type == XML_ELEMENT_NODE) return;
  const std::string_view content = as_view(node.content);
  if (node.type == XML_TEXT_NODE) {
    handler.text(arena.copy(content).text());
  } else if (node.type == XML_COMMENT_NODE) {
    handler.aside(fmt::format("<!--{}-->", content));
  } else if (node.type == XML_PI_NODE) {
    handler.aside(fmt::format("<?{}{}{}?>", as_view(node.name), content.empty() ? "" : " ", content));
  }
}

}  // namespace

ElementTree::ElementTree(NamespaceRule namespace_for)
    : namespace_for_(std::move(namespace_for)),
      first_memory_(std::size_t{64} << 10),
      memory_(first_memory_.data(), first_memory_.size()) {
  clear();
}

void ElementTree::clear() {
  memory_.release();
  namespaces_.clear();
  pending_text_.clear();
  pending_aside_.clear();
  document_ = {};
  document_.type = XML_DOCUMENT_NODE;
  document_.doc = &document_;
  open_ = as_node(&document_);
}

template <class Node>
Node& ElementTree::make() {
  return *new (memory_.allocate(sizeof(Node), alignof(Node))) Node{};
}

xmlChar* ElementTree::keep(std::string_view text) {
  auto* copy = static_cast<char*>(memory_.allocate(text.size() + 1, 1));
  copy[text.copy(copy, text.size())] = '\0';
  return reinterpret_cast<xmlChar*>(copy);
}

xmlNs* ElementTree::namespace_of_name(const XmlName& name, bool is_attribute) {
  const std::string_view uri = namespace_for_(name, is_attribute);
  if (uri.empty()) return nullptr;
  xmlNs*& known = namespaces_[{name.prefix(), uri}];
  if (known == nullptr) {
    known = &make<xmlNs>();
    known->type = XML_NAMESPACE_DECL;
    known->href = keep(uri);
    known->prefix = name.prefix().empty() ? nullptr : keep(name.prefix());
  }
  return known;
}

void ElementTree::attach(xmlNode& node, xmlNode& parent) {
  node.doc = &document_;
  node.parent = &parent;
  node.prev = parent.last;
  (parent.last != nullptr ? parent.last->next : parent.children) = &node;
  parent.last = &node;
}

xmlNode& ElementTree::add_text(xmlElementType type, std::string_view content, xmlNode* parent) {
  auto& node = make<xmlNode>();
  node.type = type;
  node.name = as_xml("text");
  node.content = keep(content);
  attach(node, *parent);
  return node;
}

void ElementTree::flush_text() {
  if (!pending_text_.empty()) add_text(XML_TEXT_NODE, pending_text_, open_);
  pending_text_.clear();
}

void ElementTree::start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) {
  flush_text();
  auto& element = make<TreeElement>();
  element.tag = &tag;
  element.line = position.line();
  xmlNode& node = element.node;
  node.type = XML_ELEMENT_NODE;
  node.name = as_xml(tag.local);
  node.ns = namespace_of_name(tag, false);
  attach(node, *open_);
  open_ = &node;

  xmlAttr* last = nullptr;
  for (const auto& [name, value] : attributes) {
    auto& attribute = make<xmlAttr>();
    attribute._private = const_cast<XmlName*>(name);
    attribute.type = XML_ATTRIBUTE_NODE;
    attribute.name = as_xml(name->local);
    attribute.ns = namespace_of_name(*name, true);
    attribute.doc = &document_;
    attribute.parent = &node;
    attribute.prev = last;
    last = (last != nullptr ? last->next : node.properties) = &attribute;
    attribute.children = attribute.last = &make<xmlNode>();
    attribute.children->type = XML_TEXT_NODE;
    attribute.children->content = keep(value);
    attribute.children->parent = reinterpret_cast<xmlNode*>(&attribute);
  }
}

void ElementTree::end(const Tag& /*tag*/, const XmlPosition& /*position*/) {
  flush_text();
  open_ = open_->parent;
  if (is_complete()) xmlXPathOrderDocElems(&document_);
}

void ElementTree::aside(std::string_view markup) {
  const std::string_view whole = pending_aside_ += markup;
  const bool is_comment = whole.starts_with("<!--");
  if (is_comment ? whole.size() < 7 || !whole.ends_with("-->") : !whole.ends_with("?>")) return;
  flush_text();
  if (is_comment) {
    add_text(XML_COMMENT_NODE, whole.substr(4, whole.size() - 7), open_);
  } else {
    const std::string_view target = leading_name(whole.substr(2));
    std::string_view data = whole.substr(2 + target.size(), whole.size() - 4 - target.size());
    while (!data.empty() && is_xml_space(data[0])) data.remove_prefix(1);
    add_text(XML_PI_NODE, data, open_).name = keep(target);
  }
  pending_aside_.clear();
}

std::uint64_t ElementTree::Position::line() const { return whole_of(element_).line; }

void ElementTree::replay(xmlNode& node, XmlHandler& handler, Arena& arena) {
  std::vector<Attribute> attributes;
  for (xmlNode* at = &node;; at = at->next) {
    while (at->type == XML_ELEMENT_NODE) {
      attributes.clear();
      for (const xmlAttr* attribute = at->properties; attribute != nullptr; attribute = attribute->next) {
        const Cell value = arena.copy(as_view(attribute->children->content));
        attributes.push_back({static_cast<const XmlName*>(attribute->_private), value.text()});
      }
      handler.start(*whole_of(*at).tag, attributes, Position(*at));
      if (at->children == nullptr) break;
      at = at->children;
    }
    replay_leaf_node(*at, handler, arena);
    for (;; at = at->parent) {
      if (at->type == XML_ELEMENT_NODE) handler.end(*whole_of(*at).tag, Position(*at));
      if (at == &node) return;
      if (at->next != nullptr) break;
    }
  }
}

}  // namespace xmlmap
