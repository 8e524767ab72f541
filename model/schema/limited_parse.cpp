#include "model/schema/limited_parse.hpp"

#include <libxml/SAX2.h>
#include <libxml/entities.h>

#include <algorithm>
#include <exception>
#include <span>

#include "model/schema/local_files.hpp"
#include "model/support/libxml_limits.hpp"
#include "model/support/limit_errors.hpp"

namespace xmlmap {
namespace {

/// Callbacks that check the limits, and then build an XSD's tree or leave a DTD to libxml2's own. One at a time on a
/// thread.
class LimitedCallbacks {
 public:
  LimitedCallbacks(const std::filesystem::path& file, std::size_t file_size, const Limits& limits,
                   XsdFile* xsd = nullptr)
      : file_(file), file_size_(file_size), limits_(limits), counts_(limits), xsd_(xsd) {
    current_ = this;
  }
  ~LimitedCallbacks() { current_ = nullptr; }

  static void install(xmlSAXHandler& sax) {
    sax.elementDecl = on_element;
    sax.attributeDecl = on_attribute;
    sax.getEntity = on_entity<xmlSAX2GetEntity>;
    sax.getParameterEntity = on_entity<xmlSAX2GetParameterEntity>;
  }

  /// Nothing else has a meaning in an XSD.
  static void keep_only_elements(xmlSAXHandler& sax) {
    sax.startElementNs = on_start;
    sax.endElementNs = on_end;
    sax.reference = nullptr;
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

  static void on_start(void* context, const xmlChar* local, const xmlChar* /*prefix*/, const xmlChar* uri,
                       int namespace_count, const xmlChar** namespaces, int attribute_count, int /*defaulted_count*/,
                       const xmlChar** attributes) noexcept {
    passes(context, [&](LimitedCallbacks& self, const xmlParserCtxt& /*parser*/) {
      if (self.depth_++ >= self.limits_.depth) throw too_deep(self.limits_, self.place());
      // Annotations are most of many schemas, and are left out.
      if (self.annotation_depth_ > 0 || (self.open_ != nullptr && as_view(local) == "annotation")) {
        ++self.annotation_depth_;
      } else {
        self.add_element(as_view(local), as_view(uri), {namespaces, 2 * static_cast<std::size_t>(namespace_count)},
                         {attributes, 5 * static_cast<std::size_t>(attribute_count)});
      }
    });
  }

  /// libxml2 gives two pointers for each namespace, and five for each attribute: its local name, its prefix, its URI,
  /// and both ends of its value.
  void add_element(std::string_view tag, std::string_view uri, std::span<const xmlChar*> namespaces,
                   std::span<const xmlChar*> attributes) {
    const auto keep = [&](std::string_view text) { return xsd_->texts.copy(text).text(); };
    XsdElement& element = xsd_->elements.emplace_back(XsdElement{
        .file = xsd_, .parent = open_, .tag = keep(tag), .is_in_xsd_namespace = uri == xsd_namespace, .line = line_});
    for (std::size_t at = 0; at < namespaces.size(); at += 2) {
      element.bindings.push_back({.prefix = keep(as_view(namespaces[at])), .uri = keep(as_view(namespaces[at + 1]))});
    }
    element.attributes.reserve(attributes.size() / 5);
    for (std::size_t at = 0; at < attributes.size(); at += 5) {
      element.attributes.push_back(
          {.uri = keep(as_view(attributes[at + 2])),
           .name = keep(as_view(attributes[at])),
           .value = keep(as_view(attributes[at + 3], attributes[at + 4] - attributes[at + 3]))});
    }
    if (open_ != nullptr) open_->children.emplace_back(element);
    xsd_->root = &xsd_->elements.front();
    open_ = &element;
  }

  static void on_end(void* /*context*/, const xmlChar* /*local*/, const xmlChar* /*prefix*/,
                     const xmlChar* /*uri*/) noexcept {
    LimitedCallbacks& self = *current_;
    if (self.failure_) return;
    --self.depth_;
    if (self.annotation_depth_ > 0) {
      --self.annotation_depth_;
    } else {
      self.open_ = self.open_->parent;
    }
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
      // Elements take far more room in the tree than in the text.
      const std::size_t bytes =
          1 + entity->length + sizeof(XsdElement) * std::ranges::count(as_view(entity->content), '<');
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
  XsdFile* xsd_;
  XsdElement* open_ = nullptr;
  std::size_t depth_ = 0;
  std::size_t annotation_depth_ = 0;
  std::uint64_t line_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

bool parse_xsd_file(XsdFile& xsd, const std::string& bytes, const Limits& limits) {
  const std::filesystem::path& file = xsd.path;
  if (!LibxmlLimits(limits).allows_attributes_in(bytes)) throw too_many_attributes(limits, {file});
  const LimitedCallbacks callbacks(file, bytes.size(), limits, &xsd);
  const XmlParser parser(xmlNewParserCtxt());
  if (!parser) throw std::bad_alloc();
  LimitedCallbacks::install(*parser->sax);
  LimitedCallbacks::keep_only_elements(*parser->sax);
  // HUGE turns off libxml2's own bounds, which no option could raise.
  constexpr int options = XML_PARSE_NOENT | XML_PARSE_HUGE;
  const XmlDocument document(xmlCtxtReadMemory(parser.get(), bytes.data(), static_cast<int>(bytes.size()),
                                               url_of(file).c_str(), nullptr, options));
  callbacks.throw_any_failure();
  return document != nullptr && xsd.root != nullptr;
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
