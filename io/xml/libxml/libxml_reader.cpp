#include "io/xml/libxml/libxml_reader.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/xml/libxml/guarded_parser.hpp"
#include "io/xml/repair/prefixes.hpp"
#include "io/xml/repair/references.hpp"
#include "io/xml/scanner/tag_tree.hpp"

namespace xmlmap {

class LibxmlReader::Parser final : public GuardedParser, XmlPosition {
 public:
  Parser(const Prolog& prolog, const Limits& limits, XmlHandler& handler)
      : GuardedParser(prolog, prolog.dtd.get(), limits), document_(prolog), references_(prolog), handler_(handler) {
    tags_.reset(prolog.dtd);
    tags_.set_host(prolog.host);
    open_ = &tags_.top();
    xmlSAXHandler& sax = callbacks();
    sax.startElementNs = on_start;
    sax.endElementNs = on_end;
    sax.characters = sax.ignorableWhitespace = sax.cdataBlock = on_text;
    sax.comment = on_comment;
    sax.processingInstruction = on_instruction;
  }

  void read(Piece& piece) {
    values_ = &piece.decoded;
    if (!handler_.keeps_tags()) tags_.trim(*open_);
    repairs_ = &piece.repairs;
    feed(references_.rewritten(piece), piece.is_last);
    piece.check(document_.source);
  }

 private:
  [[nodiscard]] std::uint64_t line() const override { return place().line; }
  void count_repairs(const Repairs& repairs) const override { repairs_->add(repairs); }
  [[nodiscard]] Extent extent() const override {
    throw Error(ErrorCode::data, place(), "a document whose entities hold markup cannot be edited in place",
                "expand them first, with xmllint --noent");
  }

  static std::string qualified(const xmlChar* prefix, const xmlChar* local) {
    return prefix == nullptr ? std::string(as_view(local)) : fmt::format("{}:{}", as_view(prefix), as_view(local));
  }

  [[noreturn]] void fail_on_name(std::string_view name) const {
    throw Error(ErrorCode::malformed, place(), fmt::format("the prefix of {} is not declared", name),
                document_.repair.hint(Repair::all, "declare it"));
  }

  void declare_lacking_prefixes(const std::string& element, std::span<const xmlChar*> attributes) {
    std::vector<std::string> names = {element};
    for (std::size_t i = 0; i < attributes.size(); i += 5) names.push_back(qualified(attributes[i + 1], attributes[i]));
    const std::vector<std::string_view> views(names.begin(), names.end());
    if (assume_declarations(*open_, views, document_.known_prefixes.get(), declarations_) > 0) {
      repairs_->add(RepairKind::undeclared_prefix, line());
    }
  }

  KnownTag& tag_of(const std::string& name, std::span<const xmlChar*> namespaces,
                   std::span<const xmlChar*> attributes) {
    if (open_->depth >= limits().depth) throw too_deep(limits(), place());
    declarations_.clear();
    for (std::size_t i = 0; i < namespaces.size(); i += 2) {
      declarations_.push_back({std::string(as_view(namespaces[i])), std::string(as_view(namespaces[i + 1]))});
    }
    if (document_.repair.allows(RepairKind::undeclared_prefix)) declare_lacking_prefixes(name, attributes);
    KnownTag* tag = tags_.child(*open_, name, declarations_);
    if (tag == nullptr) fail_on_name(name);
    return *tag;
  }

  /// libxml2 gives five pointers for each: the local name, the prefix, the URI, and both ends of the value.
  void take_attributes(KnownTag& tag, std::span<const xmlChar*> parts) {
    if (parts.size() / 5 > limits().attributes) throw too_many_attributes(limits(), place());
    attributes_.clear();
    for (std::size_t i = 0; i < parts.size(); i += 5) {
      const std::string name = qualified(parts[i + 1], parts[i]);
      const KnownAttribute* known = tags_.attribute(tag, name);
      if (known == nullptr) fail_on_name(name);
      attributes_.push_back({known, values_->copy(as_view(parts[i + 3], parts[i + 4] - parts[i + 3])).text()});
    }
    if (tag.rules == nullptr) return;
    charge(tags_.apply_rules(tag, attributes_, *values_, [this](std::string_view name) { fail_on_name(name); }));
  }

  static void on_start(void* context, const xmlChar* local, const xmlChar* prefix, const xmlChar* /*uri*/,
                       int namespace_count, const xmlChar** namespaces, int attribute_count, int defaulted_count,
                       const xmlChar** attributes) noexcept {
    guarded<Parser>(context, [&](Parser& self) {
      const std::span written(attributes, 5 * static_cast<std::size_t>(attribute_count - defaulted_count));
      KnownTag& tag =
          self.tag_of(qualified(prefix, local), {namespaces, 2 * static_cast<std::size_t>(namespace_count)}, written);
      self.take_attributes(tag, written);
      self.open_ = &tag;
      self.handler_.start(tag, self.attributes_, self);
    });
  }

  static void on_end(void* context, const xmlChar* /*local*/, const xmlChar* /*prefix*/,
                     const xmlChar* /*uri*/) noexcept {
    guarded<Parser>(context,
                    [](Parser& self) { self.handler_.end(*std::exchange(self.open_, self.open_->outer), self); });
  }

  static void on_text(void* context, const xmlChar* text, int size) noexcept {
    guarded<Parser>(context, [&](Parser& self) {
      if (size > 0 && self.open_->depth > 0) self.handler_.text(self.values_->copy(as_view(text, size)).text());
    });
  }

  static void on_comment(void* context, const xmlChar* text) noexcept {
    guarded<Parser>(context, [&](Parser& self) {
      if (self.open_->depth > 0) self.handler_.aside(fmt::format("<!--{}-->", as_view(text)));
    });
  }

  static void on_instruction(void* context, const xmlChar* target, const xmlChar* data) noexcept {
    guarded<Parser>(context, [&](Parser& self) {
      if (self.open_->depth == 0) return;
      self.handler_.aside(fmt::format("<?{}{}{}?>", as_view(target), as_view(data).empty() ? "" : " ", as_view(data)));
    });
  }

  const Prolog& document_;
  ReferenceRewriter references_;
  XmlHandler& handler_;
  TagTree tags_;
  KnownTag* open_ = nullptr;
  Arena* values_ = nullptr;
  Repairs* repairs_ = nullptr;
  std::vector<NamespaceDeclaration> declarations_;
  std::vector<Attribute> attributes_;
};

LibxmlReader::LibxmlReader(const Prolog& prolog, const Limits& limits, XmlHandler& handler)
    : parser_(std::make_unique<Parser>(prolog, limits, handler)) {}

LibxmlReader::~LibxmlReader() = default;

void LibxmlReader::read(Piece& piece) { parser_->read(piece); }

}  // namespace xmlmap
