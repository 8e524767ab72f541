#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"
#include "io/xml/events.hpp"

namespace xmlmap {

/// Turns events back into markup that stands alone: each element declares the namespaces that it needs and that no
/// written element around it has declared.
class MarkupWriter final : public XmlHandler {
 public:
  /// `amid_default_namespace`: the markup is for a document with a default namespace, so an element in none says so.
  explicit MarkupWriter(bool amid_default_namespace) : amid_default_namespace_(amid_default_namespace) {}

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override;
  void text(std::string_view piece) override;
  void end(const Tag& tag, const XmlPosition& position) override;
  void aside(std::string_view markup) override;

  [[nodiscard]] std::string_view markup() const { return bytes_.view(); }
  void clear();

 private:
  void end_start_tag();
  void need(std::string_view prefix, std::string_view uri);
  void write_attribute(std::string_view name, std::string_view value);

  bool amid_default_namespace_;
  ByteBuffer bytes_;
  std::vector<NamespaceDeclaration> declared_;
  std::vector<std::size_t> declared_before_;  ///< for each open element
  bool in_start_tag_ = false;
  Arena padded_;
};

}  // namespace xmlmap
