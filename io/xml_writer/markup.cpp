#include "io/xml_writer/markup.hpp"

#include <algorithm>

#include "io/xml/reader.hpp"
#include "io/xml_writer/escape.hpp"
#include "model/error.hpp"

namespace xmlmap {
namespace {

// Control characters set the parts off, as XML holds none.
void digest_start(std::string& digest, const Tag& tag, std::span<const Attribute> attributes) {
  std::vector<std::string> sorted;
  for (const Attribute& attribute : attributes) {
    sorted.push_back('\2' + attribute.name->uri + ' ' + attribute.name->local + '=' + std::string(attribute.value));
  }
  std::ranges::sort(sorted);
  digest += '\1' + tag.uri + ' ' + tag.local;
  for (const std::string& attribute : sorted) digest += attribute;
  digest += '\3';
}

class OutlineReader final : public XmlHandler {
 public:
  OutlineReader(MarkupOutline& outline, std::size_t markup_start, std::string* digest)
      : outline_(outline), markup_start_(markup_start), digest_(digest) {}

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override {
    if (++depth_ == 2) {
      const std::size_t name_end = position.extent().begin + 1 + tag.qualified.size() - markup_start_;
      outline_.elements.push_back({tag.local, tag.uri, name_end, tag.declarations});
    }
    if (depth_ > 1 && digest_ != nullptr) digest_start(*digest_, tag, attributes);
  }
  void text(std::string_view piece) override {
    if (depth_ == 1 && piece.find_first_not_of(" \t\r\n") != std::string_view::npos) outline_.has_text = true;
    if (digest_ != nullptr) *digest_ += piece;
  }
  void end(const Tag& /*tag*/, const XmlPosition& /*position*/) override {
    if (--depth_ > 0 && digest_ != nullptr) *digest_ += '\4';
  }

 private:
  MarkupOutline& outline_;
  std::size_t markup_start_;
  std::string* digest_;
  std::size_t depth_ = 0;
};

MarkupOutline parse_markup(std::string_view markup, std::span<const NamespaceDeclaration> bindings,
                           const Limits& limits, std::string* digest) {
  // Markup that closes the wrapper leaves its end tag after the root, which no parser accepts.
  std::string document = "<value";
  for (const NamespaceDeclaration& binding : bindings) document += declaration_text(binding);
  document += '>';
  MarkupOutline outline;
  OutlineReader reader(outline, document.size(), digest);
  document.append(markup).append("</value>");
  try {
    read_xml(std::make_unique<MemorySource>(document), "", reader, {.limits = limits, .piece_bytes = 16 << 10});
  } catch (const Error& error) {
    outline.fault = error.cause();
  }
  return outline;
}

}  // namespace

std::string declaration_text(const NamespaceDeclaration& declaration) {
  Arena arena;
  ByteBuffer text;
  text.append(declaration.prefix.empty() ? " xmlns=\"" : " xmlns:" + declaration.prefix + "=\"");
  append_escaped(text, arena.copy(declaration.uri), TextPlace::attribute);
  text.append('"');
  return std::string(text.view());
}

MarkupOutline read_markup(std::string_view markup, std::span<const NamespaceDeclaration> bindings,
                          const Limits& limits) {
  return parse_markup(markup, bindings, limits, nullptr);
}

std::string markup_digest(std::string_view markup, std::span<const NamespaceDeclaration> bindings,
                          const Limits& limits) {
  std::string digest;
  parse_markup(markup, bindings, limits, &digest);
  return digest;
}

std::string self_contained(std::string_view markup, std::span<const NamespaceDeclaration> bindings,
                           const Limits& limits) {
  std::vector<NamespaceDeclaration> all(bindings.begin(), bindings.end());
  if (std::ranges::count(all, "", &NamespaceDeclaration::prefix) == 0) all.emplace_back();
  std::string result;
  std::size_t copied = 0;
  for (const MarkupOutline::Element& element : read_markup(markup, bindings, limits).elements) {
    result += markup.substr(copied, element.name_end - copied);
    copied = element.name_end;
    for (const NamespaceDeclaration& binding : all) {
      if (std::ranges::count(element.declarations, binding.prefix, &NamespaceDeclaration::prefix) == 0) {
        result += declaration_text(binding);
      }
    }
  }
  return result.append(markup.substr(copied));
}

}  // namespace xmlmap
