#pragma once

#include <libxml/tree.h>

#include <functional>
#include <map>
#include <memory_resource>
#include <string>
#include <vector>

#include "io/xml/events.hpp"
#include "model/libxml.hpp"
#include "model/value/cell.hpp"

namespace xmlmap {

/// One element and all inside it, as libxml2 nodes for XPath to read. The nodes lie in one block of memory and borrow
/// their names from the tags, which makes them several times cheaper than libxml2's own. One thread.
class ElementTree final : public XmlHandler {
 public:
  /// `namespace_for` gives the URI that XPath is to see in place of an element's or attribute's own.
  using NamespaceRule = std::function<std::string_view(const XmlName& name, bool is_attribute)>;
  explicit ElementTree(NamespaceRule namespace_for);

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override;
  void text(std::string_view piece) override { pending_text_ += piece; }
  void end(const Tag& tag, const XmlPosition& position) override;
  void aside(std::string_view markup) override;

  [[nodiscard]] bool is_complete() const { return open_ == as_node(&document_) && document_.children != nullptr; }
  [[nodiscard]] xmlNode& root() const { return *document_.children; }
  void clear();
  /// The size of the text, comment or instruction that is being read, and the line of the element that it is in.
  [[nodiscard]] std::size_t unfinished_bytes() const { return std::max(pending_text_.size(), pending_aside_.size()); }
  [[nodiscard]] std::uint64_t open_line() const { return Position(*open_).line(); }

  /// Gives `handler` the events of a node again, with their values copied into `arena`.
  static void replay(xmlNode& node, XmlHandler& handler, Arena& arena);

  /// The position during a replay.
  class Position final : public XmlPosition {
   public:
    explicit Position(xmlNode& element) : element_(element) {}
    [[nodiscard]] std::uint64_t line() const override;
    [[nodiscard]] Extent extent() const override { return {}; }
    [[nodiscard]] xmlNode& element() const { return element_; }

   private:
    xmlNode& element_;
  };

 private:
  static xmlNode* as_node(const xmlDoc* document) { return reinterpret_cast<xmlNode*>(const_cast<xmlDoc*>(document)); }

  template <class Node>
  Node& make();
  xmlChar* keep(std::string_view text);
  xmlNs* namespace_of_name(const XmlName& name, bool is_attribute);
  xmlNode& add_text(xmlElementType type, std::string_view content, xmlNode* parent);
  void attach(xmlNode& node, xmlNode& parent);
  void flush_text();

  NamespaceRule namespace_for_;
  std::vector<std::byte> first_memory_;
  std::pmr::monotonic_buffer_resource memory_;
  xmlDoc document_{};
  xmlNode* open_ = nullptr;
  std::map<std::pair<std::string_view, std::string_view>, xmlNs*> namespaces_;
  std::string pending_text_;
  std::string pending_aside_;
};

}  // namespace xmlmap
