#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/xml/events.hpp"
#include "io/xml/options.hpp"
#include "model/error.hpp"
#include "model/support/limit_errors.hpp"

namespace xmlmap {

struct Prolog;

/// What a DTD does to the attributes of one element.
struct AttributeRules {
  struct Rule {
    std::optional<std::string> default_value;
    bool is_tokens = false;  ///< its spaces are trimmed and collapsed
  };
  std::map<std::string, Rule, std::less<>> attributes;
  std::vector<NamespaceDeclaration> declarations;

  void add_default_declarations(std::vector<NamespaceDeclaration>& written) const;
};

/// The parts of a DTD that change a document's content. Immutable once read; threads share it.
struct Dtd {
  std::map<std::string, std::optional<std::string>, std::less<>> entities;  ///< an external one has no text
  std::map<std::string, AttributeRules, std::less<>> elements;
  std::shared_ptr<const Dtd> external;  ///< the one that the user named, for what this one does not declare
  std::string unread_file;              ///< the external DTD that the document names, if the user did not
  /// The scanner leaves it to libxml2: an entity holds tags, or a namespace name is to be normalised.
  bool needs_libxml2 = false;
  bool is_broken = false;  ///< it was passed over, and its entities have no text

  [[nodiscard]] const AttributeRules* rules_of(std::string_view element) const;
};

/// The text of an entity; null if it is external or not declared, which `entity_error` explains. `dtd` may be null.
[[nodiscard]] const std::string* find_entity(const Dtd* dtd, std::string_view name);
[[nodiscard]] bool declares_entity(const Dtd* dtd, std::string_view name);
[[nodiscard]] Error entity_error(const Dtd* dtd, std::string_view name, Place place, const RepairPolicy& repair = {});

/// Checks and reads the DOCTYPE at the end of `head`, which is the document so far.
[[nodiscard]] std::shared_ptr<const Dtd> read_doctype(std::string_view head, const Prolog& prolog,
                                                      const XmlOptions& options);
/// For a DOCTYPE that is not well-formed: it knows which names that may have declared, so that none is misread.
[[nodiscard]] std::shared_ptr<const Dtd> dtd_in_place_of(std::string_view doctype, const XmlOptions& options);

}  // namespace xmlmap
