#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "io/xml/input.hpp"
#include "io/xml/libxml/dtd.hpp"
#include "model/support/libxml_limits.hpp"

namespace xmlmap {

/// libxml2's push parser on UTF-8, made safe: it reads no other file, it bounds what entities expand to, and it throws
/// its first error. It builds the DTD but no content; a subclass adds its own callbacks for that.
class GuardedParser {
 public:
  /// `external` is the DTD that the user named, if any. It and `prolog` must outlive the parser.
  GuardedParser(const Prolog& prolog, const Dtd* external, const Limits& limits);
  ~GuardedParser();
  GuardedParser(const GuardedParser&) = delete;
  GuardedParser& operator=(const GuardedParser&) = delete;

  /// Events may come only with later bytes.
  void feed(std::string_view bytes, bool is_last);

  /// The DOCTYPE read so far, or null.
  [[nodiscard]] const xmlDtd* doctype() const { return parser_->myDoc ? parser_->myDoc->intSubset : nullptr; }
  /// What this parser refuses to read: the external entities that the DOCTYPE declares.
  [[nodiscard]] const Dtd& refused() const { return refused_; }

 protected:
  [[nodiscard]] xmlSAXHandler& callbacks() { return *parser_->sax; }
  [[nodiscard]] Place place() const;
  [[nodiscard]] const Limits& limits() const { return limits_; }
  void charge(std::size_t bytes);

  /// Runs a callback's work. An exception stops the parser, and `feed` throws it.
  template <class Self, class Work>
  static void guarded(void* context, Work work) noexcept {
    auto& self = *static_cast<GuardedParser*>(static_cast<xmlParserCtxt*>(context)->_private);
    try {
      if (!self.failure_) {
        self.check_names();
        work(static_cast<Self&>(self));
      }
    } catch (...) {
      self.failure_ = std::current_exception();
    }
    if (self.failure_) self.stop(context);
  }

 private:
  static void on_error(void* context, XmlErrorPointer error) noexcept;
  static void on_entity_declaration(void* context, const xmlChar* name, int type, const xmlChar* public_id,
                                    const xmlChar* system_id, xmlChar* content) noexcept;
  static void on_element_declaration(void* context, const xmlChar* name, int type, xmlElementContent* content) noexcept;
  static void on_attribute_declaration(void* context, const xmlChar* element, const xmlChar* name, int type, int use,
                                       const xmlChar* default_value, xmlEnumeration* words) noexcept;
  static xmlEntity* on_entity(void* context, const xmlChar* name) noexcept;
  static xmlEntity* on_parameter_entity(void* context, const xmlChar* name) noexcept;
  xmlEntity* borrow_external(const xmlChar* name);
  void check_names() const;
  [[nodiscard]] std::size_t unread_bytes() const;
  void stop(void* context);

  const Prolog& prolog_;
  Limits limits_;
  LibxmlLimits counts_;
  XmlParser parser_;
  Dtd refused_;
  const Dtd* external_;
  Expansion expansion_;
  std::uint64_t fed_ = 0;
  ByteBuffer normalised_;  ///< and not yet given to libxml2
  std::exception_ptr failure_;
  bool in_error_callback_ = false;
};

}  // namespace xmlmap
