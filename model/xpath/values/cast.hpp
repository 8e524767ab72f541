#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/xpath/mode.hpp"
#include "model/xpath/values/item.hpp"
#include "model/xpath/values/text_store.hpp"

// From one type to another. New texts go to the `TextStore`.

namespace xmlmap::xpath {

/// An atomic value as one of that type. Nothing if it cannot be one.
[[nodiscard]] std::optional<Item> try_cast(const Item& value, ItemType type, Mode mode, TextStore& texts);
/// Throws `XPathError` instead.
[[nodiscard]] Item cast(const Item& value, ItemType type, Mode mode, TextStore& texts);

/// What `string()` gives for any item, or for none.
[[nodiscard]] std::string_view string_value(const Item& item, Mode mode, TextStore& texts);
/// What `number()` gives for an atomic value, or for none.
[[nodiscard]] Item number_value(const Item& value, Mode mode);
/// The effective boolean value of one atomic value. Throws `XPathError` if its type has none.
[[nodiscard]] bool truth_of(const Item& value);

/// The values of a text that is valid for the type. `scope` is the element whose prefixes a QName uses.
void append_typed_values(const SimpleType& type, std::string_view text, Node scope, TextStore& texts, Sequence& out);
/// The most specific of XML Schema's own types that is known of an atomic type.
[[nodiscard]] ItemType item_type_of(const SimpleType& type);

[[nodiscard]] std::string_view collapse_space(std::string_view text, TextStore& texts);

struct NameParts {
  std::string_view uri;
  std::string_view qualified;

  [[nodiscard]] std::string_view local() const { return qualified.substr(qualified.find(':') + 1); }
  [[nodiscard]] std::string_view prefix() const {
    return qualified.substr(0, qualified.find(':') == qualified.npos ? 0 : qualified.find(':'));
  }
  /// True if `qualified` is a name with at most one prefix.
  [[nodiscard]] bool is_valid() const;
};
[[nodiscard]] Item make_qualified_name(const NameParts& name, TextStore& texts);
[[nodiscard]] NameParts parts_of_name(const Item& qualified_name);

/// For messages: `the xs:integer 5`, `the text "a"`, `the element a`.
[[nodiscard]] std::string describe(const Item& item);

}  // namespace xmlmap::xpath
