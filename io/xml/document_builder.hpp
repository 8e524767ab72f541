#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <string>

#include "io/xml/events.hpp"
#include "model/xpath/tree/document.hpp"

namespace xmlmap {

/// Fills a tree for XPath from a reader's events, and finishes it when its outermost element ends. The origin of an
/// element is its `Tag`, and that of an attribute its `XmlName`; they last only while the reader keeps them. One
/// thread.
class DocumentBuilder final : public XmlHandler {
 public:
  struct Options {
    /// The URI that XPath is to see in place of an element's or attribute's own. Its answer for a name is kept.
    std::function<std::string_view(const XmlName& name, bool is_attribute)> namespace_for;
    /// Notes where each start tag begins. A document whose entities hold markup is refused then.
    bool notes_offsets = false;
  };
  explicit DocumentBuilder(xpath::Document& document) : document_(document) {}
  DocumentBuilder(xpath::Document& document, Options options) : document_(document), options_(std::move(options)) {}

  /// Clears the document for the next tree. If that starts at an inner element, the element also gets the namespace
  /// declarations that it inherits.
  void clear();

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override;
  void text(std::string_view piece) override { document_.add_text(Cell::padded(piece)); }
  void end(const Tag& tag, const XmlPosition& position) override;
  /// An element with no children but its text.
  void leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
            const XmlPosition& position);
  void aside(std::string_view markup) override;

  /// The size of the text, comment or instruction that is being read.
  [[nodiscard]] std::size_t unfinished_bytes() const;

 private:
  xpath::NameId id_of(const XmlName& name, bool is_attribute) {
    if (name.names_epoch != document_.names_epoch()) [[unlikely]] {
      name.name_id = look_up(name, is_attribute);
      name.names_epoch = document_.names_epoch();
    }
    return name.name_id;
  }
  xpath::NameId look_up(const XmlName& name, bool is_attribute);
  void declare_inherited_namespaces(const Tag& tag);

  xpath::Document& document_;
  Options options_;
  /// By the address of a name, for when several builders take turns. It is only a guess, since a reader may use an
  /// address again.
  std::array<xpath::NameId, 1024> likely_ids_{};
  std::string pending_aside_;
};

}  // namespace xmlmap
