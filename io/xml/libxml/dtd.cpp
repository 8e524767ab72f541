#include "io/xml/libxml/dtd.hpp"

#include <fmt/core.h>
#include <libxml/entities.h>

#include <algorithm>

#include "io/files/names.hpp"
#include "io/xml/libxml/guarded_parser.hpp"
#include "io/xml/repair/references.hpp"

namespace xmlmap {
namespace {

void add_entity(Dtd& dtd, const xmlEntity& entity) {
  const std::string name(as_view(entity.name));
  if (entity.etype == XML_INTERNAL_GENERAL_ENTITY && xmlGetPredefinedEntity(entity.name) == nullptr) {
    const std::string_view text = as_view(entity.content);
    dtd.entities.emplace(name, text);
    dtd.needs_libxml2 |= text.find_first_of("<\r") != text.npos || text.find("]]>") != text.npos;
  } else if (entity.etype == XML_EXTERNAL_GENERAL_PARSED_ENTITY) {
    dtd.entities.emplace(name, std::nullopt);
  }
}

void add_attribute(Dtd& dtd, const xmlAttribute& attribute) {
  AttributeRules::Rule rule{.is_tokens = attribute.atype != XML_ATTRIBUTE_CDATA};
  if (attribute.defaultValue != nullptr) rule.default_value = as_view(attribute.defaultValue);
  const std::string_view prefix = as_view(attribute.prefix);
  const std::string local(as_view(attribute.name));
  const std::string element(as_view(attribute.elem));
  if (prefix == "xmlns" || (prefix.empty() && local == "xmlns")) {
    dtd.needs_libxml2 |= rule.is_tokens;
    if (rule.default_value)
      dtd.elements[element].declarations.push_back({prefix.empty() ? "" : local, *rule.default_value});
  } else if (rule.default_value || rule.is_tokens) {
    dtd.elements[element].attributes.emplace(prefix.empty() ? local : fmt::format("{}:{}", prefix, local), rule);
  }
}

void add_declarations(Dtd& dtd, const xmlDtd& declarations) {
  for (const xmlNode* node = declarations.children; node != nullptr; node = node->next) {
    if (node->type == XML_ENTITY_DECL) add_entity(dtd, *reinterpret_cast<const xmlEntity*>(node));
    if (node->type == XML_ATTRIBUTE_DECL) add_attribute(dtd, *reinterpret_cast<const xmlAttribute*>(node));
  }
}

const std::optional<std::string>* declaration_of(const Dtd* dtd, std::string_view entity) {
  for (; dtd != nullptr; dtd = dtd->external.get()) {
    if (const auto found = dtd->entities.find(entity); found != dtd->entities.end()) return &found->second;
  }
  return nullptr;
}

}  // namespace

void AttributeRules::add_default_declarations(std::vector<NamespaceDeclaration>& written) const {
  for (const NamespaceDeclaration& declaration : declarations) {
    if (std::ranges::find(written, declaration.prefix, &NamespaceDeclaration::prefix) == written.end()) {
      written.push_back(declaration);
    }
  }
}

const AttributeRules* Dtd::rules_of(std::string_view element) const {
  const auto found = elements.find(element);
  if (found != elements.end()) return &found->second;
  return external ? external->rules_of(element) : nullptr;
}

const std::string* find_entity(const Dtd* dtd, std::string_view name) {
  const std::optional<std::string>* text = declaration_of(dtd, name);
  return text != nullptr && text->has_value() ? &**text : nullptr;
}

bool declares_entity(const Dtd* dtd, std::string_view name) { return declaration_of(dtd, name) != nullptr; }

Error entity_error(const Dtd* dtd, std::string_view name, Place place, const RepairPolicy& repair) {
  if (declares_entity(dtd, name) && dtd->is_broken) {
    return {ErrorCode::malformed, std::move(place),
            fmt::format("the entity {} is declared in a DOCTYPE that is not well-formed", name), "correct the DOCTYPE"};
  }
  if (declares_entity(dtd, name)) {
    return {ErrorCode::malformed, std::move(place), fmt::format("the entity {} is external", name),
            "a document cannot make xmlmap read another file; if you trust it, expand it first with xmllint --noent"};
  }
  const bool names_file = dtd != nullptr && !dtd->unread_file.empty();
  const std::string by_hand =
      names_file ? fmt::format("name the document's DTD, {}, with --schema or schema:", in_quotes(dtd->unread_file))
                 : "write the character itself, or declare the entity in a DTD named with --schema";
  const std::optional<MendedReference> mended = mend_reference(fmt::format("&{};", name), dtd);
  return {ErrorCode::malformed, std::move(place), fmt::format("the entity &{}; is not declared", name),
          mended ? repair.hint(mended->level, by_hand) : by_hand};
}

std::shared_ptr<const Dtd> read_doctype(std::string_view head, const Prolog& prolog, const XmlOptions& options) {
  GuardedParser parser(prolog, options.dtd.get(), options.limits);
  parser.feed(std::string(head) + "<_/>", true);
  auto dtd = std::make_shared<Dtd>(parser.refused());
  if (const xmlDtd* doctype = parser.doctype()) {
    add_declarations(*dtd, *doctype);
    if (!options.dtd) dtd->unread_file = as_view(doctype->SystemID);
  }
  if ((dtd->external = options.dtd)) {
    if (dtd->entities.empty() && dtd->elements.empty()) return options.dtd;
    dtd->needs_libxml2 |= options.dtd->needs_libxml2;
    for (auto& [element, rules] : dtd->elements) {
      if (const AttributeRules* more = options.dtd->rules_of(element)) {
        rules.attributes.insert(more->attributes.begin(), more->attributes.end());
        more->add_default_declarations(rules.declarations);
      }
    }
  }
  return dtd;
}

std::shared_ptr<const Dtd> dtd_in_place_of(std::string_view doctype, const XmlOptions& options) {
  auto dtd = std::make_shared<Dtd>(Dtd{.external = options.dtd, .is_broken = true});
  dtd->needs_libxml2 = options.dtd && options.dtd->needs_libxml2;
  constexpr std::string_view opening = "<!ENTITY";
  for (std::size_t at = 0; (at = doctype.find(opening, at)) != doctype.npos;) {
    at = std::min(doctype.find_first_not_of(" \t\r\n", at + opening.size()), doctype.size());
    const std::string_view name = doctype.substr(at, doctype.find_first_of(" \t\r\n\"'<>", at) - at);
    dtd->entities.emplace(name, std::nullopt);
  }
  const std::size_t identifier = std::min(doctype.find("SYSTEM"), doctype.find("PUBLIC"));
  if (identifier != doctype.npos && !options.dtd) {
    const std::string_view words = doctype.substr(identifier);
    dtd->unread_file = as_utf8_name(words.substr(0, words.find_first_of("[>\r\n")));
  }
  return dtd;
}

std::shared_ptr<const Dtd> dtd_from(const xmlDtd& declarations) {
  auto dtd = std::make_shared<Dtd>();
  add_declarations(*dtd, declarations);
  return dtd;
}

}  // namespace xmlmap
