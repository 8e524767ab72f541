#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/xml/events.hpp"
#include "model/limits.hpp"

// Markup that a table holds, to be written as it stands.

namespace xmlmap {

/// What stands at the top level of a piece of element content.
struct MarkupOutline {
  struct Element {
    std::string local;
    std::string uri;
    std::size_t name_end = 0;  ///< where attributes may be added to its start tag
    std::vector<NamespaceDeclaration> declarations;
  };
  std::vector<Element> elements;
  bool has_text = false;             ///< other than white space
  std::optional<std::string> fault;  ///< why it is not well-formed
};

/// ` xmlns:p="uri"`
[[nodiscard]] std::string declaration_text(const NamespaceDeclaration& declaration);

/// Parses `markup` as the content of an element with `bindings` in scope.
[[nodiscard]] MarkupOutline read_markup(std::string_view markup, std::span<const NamespaceDeclaration> bindings,
                                        const Limits& limits);

/// A text that is the same for the same elements, attributes and text, however they are spelt.
[[nodiscard]] std::string markup_digest(std::string_view markup, std::span<const NamespaceDeclaration> bindings,
                                        const Limits& limits);

/// Well-formed `markup` with `bindings` declared on each of its top elements, so that it means the same anywhere.
[[nodiscard]] std::string self_contained(std::string_view markup, std::span<const NamespaceDeclaration> bindings,
                                         const Limits& limits);

}  // namespace xmlmap
