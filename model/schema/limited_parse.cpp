#include "model/schema/limited_parse.hpp"

#include <libxml/SAX2.h>
#include <libxml/entities.h>

#include <algorithm>
#include <exception>

#include "model/libxml_limits.hpp"
#include "model/limit_errors.hpp"
#include "model/schema/local_files.hpp"

namespace xmlmap {
namespace {

/// About what a copy of these siblings adds to a document.
std::size_t bytes_of_nodes(const xmlNode* node) {
  std::size_t bytes = 0;
  for (; node != nullptr; node = node->next) {
    if (node->type == XML_ELEMENT_NODE) {
      bytes += sizeof(xmlNode) + bytes_of_nodes(node->children);
      for (const xmlAttr* one = node->properties; one; one = one->next)
        bytes += sizeof(xmlAttr) + bytes_of_nodes(one->children);
    } else {
      bytes += 1 + as_view(node->content).size();
    }
  }
  return bytes;
}

/// Callbacks that check the limits, and then do what libxml2's own do. One at a time on a thread.
class LimitedCallbacks {
 public:
  LimitedCallbacks(const std::filesystem::path& file, std::size_t file_size, const Limits& limits)
      : file_(file), file_size_(file_size), limits_(limits), counts_(limits) {
    current_ = this;
  }
  ~LimitedCallbacks() { current_ = nullptr; }

  static void install(xmlSAXHandler& sax) {
    sax.startElementNs = on_start;
    sax.endElementNs = on_end;
    sax.elementDecl = on_element;
    sax.attributeDecl = on_attribute;
    sax.getEntity = on_entity<xmlSAX2GetEntity>;
    sax.getParameterEntity = on_entity<xmlSAX2GetParameterEntity>;
  }

  /// Nothing else has a meaning in an XSD.
  static void keep_only_elements(xmlSAXHandler& sax) {
    sax.characters = sax.ignorableWhitespace = sax.cdataBlock = nullptr;
    sax.comment = nullptr;
    sax.processingInstruction = nullptr;
  }

  void throw_any_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  /// False, with the parser stopped, if `check` or an earlier one has thrown.
  template <class Check>
  static bool passes(void* context, const Check& check) noexcept {
    auto& parser = *static_cast<xmlParserCtxt*>(context);
    LimitedCallbacks& self = *current_;
    try {
      self.throw_any_failure();
      if (parser.inputNr > 0) self.line_ = parser.inputTab[0]->line;
      if (!self.counts_.allows_names_of(parser)) throw too_many_names(self.limits_, self.place());
      check(self, parser);
      return true;
    } catch (...) {
      self.failure_ = std::current_exception();
      xmlStopParser(&parser);
      return false;
    }
  }

  static void on_start(void* context, const xmlChar* local, const xmlChar* prefix, const xmlChar* uri,
                       int namespace_count, const xmlChar** namespaces, int attribute_count, int defaulted_count,
                       const xmlChar** attributes) noexcept {
    const auto check = [](LimitedCallbacks& self, const xmlParserCtxt& parser) {
      if (parser.nodeNr + self.annotation_depth_ >= self.limits_.depth) throw too_deep(self.limits_, self.place());
    };
    if (!passes(context, check)) return;
    // Annotations are most of many schemas, and no nodes are made for them.
    const bool has_root = static_cast<xmlParserCtxt*>(context)->nodeNr > 0;
    if (current_->annotation_depth_ > 0 || (has_root && as_view(local) == "annotation")) {
      ++current_->annotation_depth_;
      return;
    }
    xmlSAX2StartElementNs(context, local, prefix, uri, namespace_count, namespaces, attribute_count, defaulted_count,
                          attributes);
  }

  static void on_end(void* context, const xmlChar* local, const xmlChar* prefix, const xmlChar* uri) noexcept {
    if (current_->annotation_depth_ == 0) return xmlSAX2EndElementNs(context, local, prefix, uri);
    --current_->annotation_depth_;
  }

  static void on_element(void* context, const xmlChar* name, int type, xmlElementContent* content) noexcept {
    if (passes(context, [](auto&...) {})) xmlSAX2ElementDecl(context, name, type, content);
  }

  static void on_attribute(void* context, const xmlChar* element, const xmlChar* name, int type, int use,
                           const xmlChar* default_value, xmlEnumeration* words) noexcept {
    const auto check = [&](LimitedCallbacks& self, const xmlParserCtxt& /*parser*/) {
      if (!self.counts_.allows_attribute_of(as_view(element))) throw too_many_attributes(self.limits_, self.place());
    };
    if (!passes(context, check)) return xmlFreeEnumeration(words);
    xmlSAX2AttributeDecl(context, element, name, type, use, default_value, words);
  }

  template <auto find>
  static xmlEntity* on_entity(void* context, const xmlChar* name) noexcept {
    xmlEntity* entity = find(context, name);
    const auto check = [&](LimitedCallbacks& self, const xmlParserCtxt& /*parser*/) {
      if (entity == nullptr) return;
      // After an entity's first use libxml2 copies its nodes, and asks no more for the entities inside it.
      const std::size_t bytes = 1 + std::max<std::size_t>(entity->length, bytes_of_nodes(entity->children));
      if (!self.expansion_.add(bytes, self.file_size_, self.limits_))
        throw too_much_expansion(self.limits_, self.place());
      if (!self.counts_.allows_attributes_in(as_view(entity->content)))
        throw too_many_attributes(self.limits_, self.place());
    };
    return passes(context, check) ? entity : nullptr;
  }

  [[nodiscard]] Place place() const { return {file_, line_}; }

  // libxml2 makes the parser of a DTD itself, and gives its callbacks nothing of ours.
  static inline thread_local LimitedCallbacks* current_ = nullptr;

  const std::filesystem::path& file_;
  std::size_t file_size_;
  const Limits& limits_;
  LibxmlLimits counts_;
  Expansion expansion_;
  std::size_t annotation_depth_ = 0;
  std::uint64_t line_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

XmlDocument parse_xsd_file(const std::filesystem::path& file, const std::string& bytes, const Limits& limits) {
  if (!LibxmlLimits(limits).allows_attributes_in(bytes)) throw too_many_attributes(limits, {file});
  const LimitedCallbacks callbacks(file, bytes.size(), limits);
  const XmlParser parser(xmlNewParserCtxt());
  if (!parser) throw std::bad_alloc();
  LimitedCallbacks::install(*parser->sax);
  LimitedCallbacks::keep_only_elements(*parser->sax);
  // HUGE turns off libxml2's own bounds, which no option could raise.
  constexpr int options = XML_PARSE_NOENT | XML_PARSE_COMPACT | XML_PARSE_BIG_LINES | XML_PARSE_HUGE;
  XmlDocument document(xmlCtxtReadMemory(parser.get(), bytes.data(), static_cast<int>(bytes.size()),
                                         url_of(file).c_str(), nullptr, options));
  callbacks.throw_any_failure();
  return document;
}

std::shared_ptr<const xmlDtd> parse_dtd_file(const std::filesystem::path& file, const Limits& limits) {
  const LimitedCallbacks callbacks(file, std::filesystem::file_size(file), limits);
  xmlSAXHandler sax{};
  xmlSAXVersion(&sax, 2);
  LimitedCallbacks::install(sax);
  std::shared_ptr<const xmlDtd> dtd(xmlSAXParseDTD(&sax, nullptr, as_xml(url_of(file))), xmlFreeDtd);
  callbacks.throw_any_failure();
  return dtd;
}

}  // namespace xmlmap
