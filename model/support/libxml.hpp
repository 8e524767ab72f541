#pragma once

#include <libxml/parser.h>
#include <libxml/tree.h>
#include <libxml/xmlerror.h>
#include <libxml/xmlmemory.h>
#include <libxml/xmlversion.h>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

/// What every user of libxml2 needs. Include it from source files and private headers only.
namespace xmlmap {

/// The deleter of a C handle: `std::unique_ptr<xmlSchema, FreeWith<xmlSchemaFree>>`.
template <auto release>
struct FreeWith {
  template <class Handle>
  void operator()(Handle* handle) const {
    release(handle);
  }
};

/// `xmlFree` is a variable, so it cannot be a template's argument.
inline void free_xml_memory(void* memory) { xmlFree(memory); }

using XmlString = std::unique_ptr<xmlChar, FreeWith<free_xml_memory>>;
using XmlDocument = std::unique_ptr<xmlDoc, FreeWith<xmlFreeDoc>>;
using XmlParser = std::unique_ptr<xmlParserCtxt, FreeWith<xmlFreeParserCtxt>>;

/// What a structured error callback is given.
#if LIBXML_VERSION >= 21200
using XmlErrorPointer = const xmlError*;
#else
using XmlErrorPointer = xmlError*;
#endif

/// Null is empty.
[[nodiscard]] inline std::string_view as_view(const xmlChar* text) {
  return text ? std::string_view(reinterpret_cast<const char*>(text)) : std::string_view();
}
[[nodiscard]] inline std::string_view as_view(const xmlChar* text, std::ptrdiff_t size) {
  return {reinterpret_cast<const char*>(text), static_cast<std::size_t>(size)};
}
[[nodiscard]] inline const xmlChar* as_xml(const char* text) { return reinterpret_cast<const xmlChar*>(text); }
[[nodiscard]] inline const xmlChar* as_xml(const std::string& text) { return as_xml(text.c_str()); }

/// The error's words, without the line end that libxml2 adds.
[[nodiscard]] inline std::string message_of(const xmlError& error) {
  const std::string_view words = error.message ? error.message : "";
  return std::string(words.substr(0, words.find_last_not_of('\n') + 1));
}

/// Sets libxml2 up, once for the process. Any thread may call it.
inline void start_libxml() { [[maybe_unused]] static const bool started = (xmlInitParser(), true); }

}  // namespace xmlmap
