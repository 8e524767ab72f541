#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace xmlmap {

inline constexpr std::string_view xml_namespace = "http://www.w3.org/XML/1998/namespace";
inline constexpr std::string_view xsi_namespace = "http://www.w3.org/2001/XMLSchema-instance";

/// An element or attribute name in a mapping.
struct NameTest {
  std::string prefix;
  std::string local;  ///< "*" for any
  /// "" is no namespace. Unset for a plain element name that neither `default` nor a schema binds, which matches no
  /// namespace or the root element's; and for a bare "*", which matches every namespace.
  std::optional<std::string> uri;

  [[nodiscard]] std::string text() const { return prefix.empty() ? local : prefix + ':' + local; }
  friend bool operator==(const NameTest&, const NameTest&) = default;
};

/// `[@type='home']`, `[Code/Id='X']`, `[Code/@kind='X']`
struct ValuePredicate {
  std::vector<NameTest> elements;
  std::optional<NameTest> attribute;
  std::string value;
  friend bool operator==(const ValuePredicate&, const ValuePredicate&) = default;
};

/// One step of a path.
struct Step {
  enum class Kind {
    document,    ///< the top of the tree, above the root element
    child,       ///< `name`
    descendant,  ///< `//name`
    attribute,   ///< `@name`
    text,        ///< `text()`
    sequence,    ///< `$sequence TABLE`
    choice,      ///< `$choice TABLE`
    any,         ///< `$any`
  };

  Kind kind = Kind::child;
  std::vector<NameTest> names;  ///< several for `a|b`
  /// A step has value predicates, or a position, or both in that order, as in `tel[@type='home'][2]`. With any other
  /// predicates these two are empty and `xpath` holds all of them, brackets included.
  std::vector<ValuePredicate> values;
  std::optional<std::size_t> position;
  std::string xpath;

  [[nodiscard]] bool is_element() const { return kind == Kind::child || kind == Kind::descendant; }
  [[nodiscard]] bool is_unnamed() const { return kind == Kind::sequence || kind == Kind::choice; }
  /// As a mapping spells it.
  [[nodiscard]] std::string text() const;
  /// All of them as XPath, brackets included.
  [[nodiscard]] std::string predicates() const;
  friend bool operator==(const Step&, const Step&) = default;
};

}  // namespace xmlmap
