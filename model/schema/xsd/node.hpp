#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"
#include "model/libxml.hpp"
#include "model/schema/schema.hpp"

namespace xmlmap {

inline constexpr std::string_view xsd_namespace = "http://www.w3.org/2001/XMLSchema";

/// One schema document.
struct XsdFile {
  std::filesystem::path path;
  XmlDocument document;
  std::string target;      ///< its namespace
  bool chameleon = false;  ///< it has none of its own, and took that of the schema that includes it
};

/// An element of a schema document, whose `_private` must point to its `XsdFile`.
class XsdNode {
 public:
  explicit XsdNode(xmlNode* node) : node_(node) {}
  explicit XsdNode(const XsdFile& file) : node_(xmlDocGetRootElement(file.document.get())) {}

  [[nodiscard]] xmlNode* get() const { return node_; }
  [[nodiscard]] const XsdFile& file() const { return *static_cast<const XsdFile*>(node_->doc->_private); }
  [[nodiscard]] std::string_view tag() const { return as_view(node_->name); }
  [[nodiscard]] bool is_in_xsd_namespace() const { return node_->ns && as_view(node_->ns->href) == xsd_namespace; }

  [[nodiscard]] std::optional<std::string> attribute(const char* name) const;
  /// An attribute without outer white space; empty if it is absent.
  [[nodiscard]] std::string token(const char* name) const;
  [[nodiscard]] bool flag(const char* name) const { return token(name) == "true" || token(name) == "1"; }
  /// The name that a QName in one of its attributes stands for.
  [[nodiscard]] ExpandedName resolve(const std::string& qualified) const;

  /// The namespace of a prefix here; nothing if it is not declared.
  [[nodiscard]] std::optional<std::string_view> namespace_of(std::string_view prefix) const;

  [[nodiscard]] std::vector<XsdNode> children() const;
  [[nodiscard]] std::optional<XsdNode> child(std::string_view tag) const;
  [[nodiscard]] bool is_within(XsdNode ancestor) const;

  [[nodiscard]] Place place() const;
  [[nodiscard]] Error error(std::string cause, std::string hint = {}) const;
  [[noreturn]] void fail(std::string cause, std::string hint = {}) const;

  friend bool operator==(const XsdNode&, const XsdNode&) = default;
  friend bool operator<(XsdNode one, XsdNode other) { return std::less<>()(one.node_, other.node_); }

 private:
  xmlNode* node_;
};

/// Takes out of a file what its `vc:` attributes mark as being for other versions of XML Schema.
void drop_parts_for_other_versions(const XsdFile& file);

/// The first element or attribute that XML Schema does not have at its place. Throws if the file uses XSD 1.1.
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
