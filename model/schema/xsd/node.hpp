#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"
#include "model/schema/schema.hpp"
#include "model/value/cell.hpp"

namespace xmlmap {

inline constexpr std::string_view xsd_namespace = "http://www.w3.org/2001/XMLSchema";

struct XsdFile;
struct XsdElement;

/// An element of a schema document. It views an `XsdFile`.
class XsdNode {
 public:
  struct Attribute {
    std::string_view uri;
    std::string_view name;
    std::string_view value;
  };
  struct Binding {
    std::string_view prefix;
    std::string_view uri;
  };

  explicit XsdNode(XsdElement& element) : element_(&element) {}
  /// Its root.
  explicit XsdNode(const XsdFile& file);

  [[nodiscard]] XsdElement& get() const { return *element_; }
  [[nodiscard]] const XsdFile& file() const;
  [[nodiscard]] std::string_view tag() const;
  /// Not for the root.
  [[nodiscard]] XsdNode parent() const;
  [[nodiscard]] std::span<const XsdNode> children() const;
  [[nodiscard]] std::optional<XsdNode> child(std::string_view tag) const;
  [[nodiscard]] bool is_within(XsdNode ancestor) const;

  [[nodiscard]] std::optional<std::string_view> attribute(std::string_view name) const;
  /// An attribute without outer white space; empty if it is absent.
  [[nodiscard]] std::string token(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name) const;
  /// The name that a QName in one of its attributes stands for.
  [[nodiscard]] ExpandedName resolve(const std::string& qualified) const;
  /// The namespace of a prefix here; nothing if it is not declared.
  [[nodiscard]] std::optional<std::string_view> namespace_of(std::string_view prefix) const;
  /// That of element names without a prefix in its XPath.
  [[nodiscard]] std::string xpath_default_namespace() const;

  [[nodiscard]] Place place() const;
  [[nodiscard]] Error error(std::string cause, std::string hint = {}) const;
  [[noreturn]] void fail(std::string cause, std::string hint = {}) const;

  friend bool operator==(const XsdNode&, const XsdNode&) = default;
  friend bool operator<(XsdNode one, XsdNode other) { return std::less<>()(one.element_, other.element_); }

 private:
  XsdElement* element_;
};

struct XsdElement {
  const XsdFile* file = nullptr;
  XsdElement* parent = nullptr;
  std::string_view tag;
  bool is_in_xsd_namespace = false;
  std::uint64_t line = 0;
  std::vector<XsdNode::Attribute> attributes;
  std::vector<XsdNode::Binding> bindings;  ///< that it declares itself
  std::vector<XsdNode> children;
};

/// One schema document: its elements, but for annotations. It must not move.
struct XsdFile {
  std::filesystem::path path;
  std::deque<XsdElement> elements;
  XsdElement* root = nullptr;
  Arena texts;
  std::string target;      ///< its namespace
  bool chameleon = false;  ///< it has none of its own, and took that of the schema that includes it
};

inline XsdNode::XsdNode(const XsdFile& file) : element_(file.root) {}
inline const XsdFile& XsdNode::file() const { return *element_->file; }
inline std::string_view XsdNode::tag() const { return element_->tag; }
inline XsdNode XsdNode::parent() const { return XsdNode(*element_->parent); }
inline std::span<const XsdNode> XsdNode::children() const { return element_->children; }

inline std::optional<std::string_view> XsdNode::attribute(std::string_view name) const {
  for (const Attribute& attribute : element_->attributes) {
    if (attribute.name == name && attribute.uri.empty()) return attribute.value;
  }
  return std::nullopt;
}

/// Takes out of a file what its `vc:` attributes mark as being for other versions of XML Schema. It is read as 1.1,
/// unless only its reading as 1.0 is one that we have all the parts for.
void drop_parts_for_other_versions(const XsdFile& file);

/// True for the built-in types that XSD 1.1 added, but for `xs:error`.
[[nodiscard]] bool is_unread_type(std::string_view local);
[[noreturn]] void refuse_unread_part(XsdNode node, std::string_view part);

/// The first element or attribute that XML Schema does not have at its place. Throws for a part of 1.1 that is not
/// read.
[[nodiscard]] std::optional<Error> check_grammar(const XsdFile& file);

/// Marks a definition as being read while it lasts, and refuses one that needs itself.
class OpenDefinition {
 public:
  OpenDefinition(std::vector<XsdNode>& open, XsdNode node);
  ~OpenDefinition() { open_.pop_back(); }
  OpenDefinition(const OpenDefinition&) = delete;
  OpenDefinition& operator=(const OpenDefinition&) = delete;

 private:
  std::vector<XsdNode>& open_;
};

}  // namespace xmlmap
