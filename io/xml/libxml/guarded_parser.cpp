#include "io/xml/libxml/guarded_parser.hpp"

#include <libxml/SAX2.h>
#include <libxml/entities.h>

#include "io/xml/characters.hpp"

namespace xmlmap {
namespace {

/// For a fault in a document's content that a higher level may mend.
std::string repair_hint_for(const xmlError& error, const Prolog& prolog) {
  const bool is_after_root = error.code == XML_ERR_DOCUMENT_END || error.code == XML_ERR_RESERVED_XML_NAME;
  const bool is_in_reference = error.code == XML_ERR_INVALID_CHAR || error.code == XML_ERR_ENTITYREF_SEMICOL_MISSING ||
                               message_of(error).find("EntityRef") != std::string::npos;
  if (!prolog.needs_libxml2 || prolog.repair.level == Repair::all || !(is_after_root || is_in_reference)) return "";
  return prolog.repair.hint(is_after_root && prolog.repair.level == Repair::none ? Repair::safe : Repair::all, "");
}

}  // namespace

GuardedParser::GuardedParser(const Prolog& prolog, const Dtd* external, const Limits& limits)
    : prolog_(prolog), limits_(limits), counts_(limits), external_(external) {
  start_libxml();
  xmlSAXHandler sax{};
  xmlSAXVersion(&sax, 2);
  sax.startElementNs = nullptr;
  sax.endElementNs = nullptr;
  sax.startElement = nullptr;
  sax.endElement = nullptr;
  sax.characters = sax.ignorableWhitespace = sax.cdataBlock = nullptr;
  sax.comment = nullptr;
  sax.processingInstruction = nullptr;
  sax.reference = nullptr;
  sax.externalSubset = nullptr;
  sax.serror = on_error;
  sax.entityDecl = on_entity_declaration;
  sax.elementDecl = on_element_declaration;
  sax.attributeDecl = on_attribute_declaration;
  sax.getEntity = on_entity;
  sax.getParameterEntity = on_parameter_entity;
  parser_.reset(xmlCreatePushParserCtxt(&sax, nullptr, nullptr, 0, nullptr));
  if (!parser_) throw std::bad_alloc();
  parser_->_private = this;
  // Without HUGE a long CDATA section is refused. With it, `charge` is the only guard on entities.
  xmlCtxtUseOptions(parser_.get(), XML_PARSE_NOENT | XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_IGNORE_ENC);
}

GuardedParser::~GuardedParser() { xmlFreeDoc(parser_->myDoc); }

void GuardedParser::feed(std::string_view bytes, bool is_last) {
  // libxml2 2.9 leaves carriage returns in CDATA when it is fed in chunks.
  normalised_.extend(copy_with_unix_newlines(bytes, normalised_.reserve(bytes.size())));
  if (!counts_.allows_attributes_in(bytes)) throw too_many_attributes(limits_, place());
  const std::size_t size = normalised_.size();
  // With each chunk it searches all of an unfinished section again, so chunks must grow with that.
  if (!is_last && size < unread_bytes() && size + unread_bytes() <= limits_.value_bytes) return;
  const char* text = normalised_.data();
  normalised_.clear();
  fed_ += size;
  constexpr std::size_t most = 1 << 30;
  for (std::size_t done = 0; done <= size; done += most) {
    const auto count = static_cast<int>(std::min(size - done, most));
    const int status = xmlParseChunk(parser_.get(), text + done, count, is_last && size - done < most);
    if (failure_) std::rethrow_exception(failure_);
    if (status != 0 && !parser_->wellFormed) throw Error(ErrorCode::malformed, place(), "not well-formed XML");
  }
  constexpr std::size_t longest_mark = std::string_view("<![CDATA[").size();
  if (!is_last && unread_bytes() - std::min(unread_bytes(), longest_mark) > limits_.value_bytes)
    throw too_long(limits_, place());
}

std::size_t GuardedParser::unread_bytes() const { return parser_->input->end - parser_->input->cur; }

void GuardedParser::check_names() const {
  if (!counts_.allows_names_of(*parser_)) throw too_many_names(limits_, place());
}

Place GuardedParser::place() const {
  return {prolog_.source, prolog_.first_line + std::max(parser_->inputTab[0]->line, 1) - 1};
}

void GuardedParser::charge(std::size_t bytes) {
  // An empty entity costs time too, and nested ones are not paid for by the size of the input.
  if (!expansion_.add(bytes + 1, fed_, limits_)) throw too_much_expansion(limits_, place());
}

void GuardedParser::stop(void* context) {
  // Stopping frees the input, which the code that reports an error may still be reading.
  if (in_error_callback_) return;
  xmlStopParser(static_cast<xmlParserCtxt*>(context));
}

void GuardedParser::on_error(void* context, XmlErrorPointer error) noexcept {
  // Validity is not checked, and neither is the form of a namespace name or an identifier.
  const bool matters = error->level >= XML_ERR_ERROR && error->domain != XML_FROM_VALID &&
                       error->domain != XML_FROM_DTD && error->code != XML_WAR_NS_URI &&
                       error->code != XML_ERR_INVALID_URI;
  if (!matters) return;
  auto& parser = *static_cast<GuardedParser*>(static_cast<xmlParserCtxt*>(context)->_private);
  // The reader of the content judges prefixes itself.
  if (error->code == XML_NS_ERR_UNDEFINED_NAMESPACE) return;
  parser.in_error_callback_ = true;
  guarded<GuardedParser>(context, [&](GuardedParser& self) {
    const bool is_cut_off = error->code == XML_ERR_DOCUMENT_END && self.parser_->nameNr > 0;
    throw Error(ErrorCode::malformed, self.place(), is_cut_off ? "the document is cut off" : message_of(*error),
                is_cut_off ? "" : repair_hint_for(*error, self.prolog_));
  });
  parser.in_error_callback_ = false;
}

void GuardedParser::on_entity_declaration(void* context, const xmlChar* name, int type, const xmlChar* public_id,
                                          const xmlChar* system_id, xmlChar* content) noexcept {
  guarded<GuardedParser>(context, [&](GuardedParser& self) {
    const bool is_parameter = type == XML_INTERNAL_PARAMETER_ENTITY || type == XML_EXTERNAL_PARAMETER_ENTITY;
    const std::string key = (is_parameter ? "%" : "") + std::string(as_view(name));
    const auto find = is_parameter ? xmlGetParameterEntity
                                   : [](xmlDoc* in, const xmlChar* entity) { return xmlGetDocEntity(in, entity); };
    if (!self.counts_.allows_attributes_in(as_view(content))) throw too_many_attributes(self.limits_, self.place());
    // The first declaration of a name holds.
    if (self.refused_.entities.contains(key) || find(self.parser_->myDoc, name) != nullptr) return;
    if (type == XML_EXTERNAL_GENERAL_PARSED_ENTITY || type == XML_EXTERNAL_PARAMETER_ENTITY) {
      self.refused_.entities[key] = std::nullopt;
    } else {
      xmlSAX2EntityDecl(context, name, type, public_id, system_id, content);
    }
  });
}

void GuardedParser::on_element_declaration(void* context, const xmlChar* name, int type,
                                           xmlElementContent* content) noexcept {
  guarded<GuardedParser>(context, [&](GuardedParser& /*self*/) { xmlSAX2ElementDecl(context, name, type, content); });
}

void GuardedParser::on_attribute_declaration(void* context, const xmlChar* element, const xmlChar* name, int type,
                                             int use, const xmlChar* default_value, xmlEnumeration* words) noexcept {
  std::unique_ptr<xmlEnumeration, FreeWith<xmlFreeEnumeration>> owned_words(words);
  guarded<GuardedParser>(context, [&](GuardedParser& self) {
    if (!self.counts_.allows_attribute_of(as_view(element))) throw too_many_attributes(self.limits_, self.place());
    xmlSAX2AttributeDecl(context, element, name, type, use, default_value, owned_words.release());
  });
}

xmlEntity* GuardedParser::on_entity(void* context, const xmlChar* name) noexcept {
  xmlEntity* entity = nullptr;
  guarded<GuardedParser>(context, [&](GuardedParser& self) {
    const bool is_refused = self.refused_.entities.contains(as_view(name));
    xmlEntity* found = xmlGetDocEntity(self.parser_->myDoc, name);
    if (found == nullptr && !is_refused) found = self.borrow_external(name);
    // Inside the DOCTYPE, libxml2 also looks up each entity that it has just declared.
    if (found == nullptr && self.parser_->inSubset == 0) {
      throw entity_error(is_refused ? &self.refused_ : self.prolog_.dtd.get(), as_view(name), self.place(),
                         self.prolog_.repair);
    }
    if (found != nullptr) self.charge(found->length);
    entity = found;
  });
  return entity;
}

xmlEntity* GuardedParser::on_parameter_entity(void* context, const xmlChar* name) noexcept {
  xmlEntity* entity = nullptr;
  guarded<GuardedParser>(context, [&](GuardedParser& self) {
    const std::string key = '%' + std::string(as_view(name));
    if (self.refused_.entities.contains(key)) throw entity_error(&self.refused_, key, self.place());
    xmlEntity* found = xmlGetParameterEntity(self.parser_->myDoc, name);
    if (found != nullptr) self.charge(found->length);
    entity = found;
  });
  return entity;
}

xmlEntity* GuardedParser::borrow_external(const xmlChar* name) {
  const std::string* text = find_entity(external_, as_view(name));
  xmlDoc* document = parser_->myDoc;
  if (text == nullptr || document == nullptr) return nullptr;
  if (document->intSubset == nullptr) xmlCreateIntSubset(document, name, nullptr, nullptr);
  return xmlAddDocEntity(document, name, XML_INTERNAL_GENERAL_ENTITY, nullptr, nullptr, as_xml(*text));
}

}  // namespace xmlmap
