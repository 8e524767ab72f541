#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "model/schema/types/atomic_value.hpp"
#include "model/schema/types/pattern.hpp"

namespace xmlmap {

/// The namespace that a prefix has where a value stands; nothing if it is not declared.
using PrefixResolver = std::function<std::optional<std::string_view>(std::string_view prefix)>;

struct SimpleType;
struct XPathTest;

/// What a text fails.
enum class TypeFailure : std::uint8_t {
  none,
  spelling,
  prefix,
  too_short,
  too_long,
  total_digits,
  fraction_digits,
  too_low,
  too_high,
  pattern,
  enumeration,
  no_member,
  assertion,
};

/// What checking a text needs and yields, beyond the verdict. It is reused from one text to the next. One thread.
struct ValueReading {
  struct Identifier {
    std::string name;
    bool is_reference = false;
  };

  PrefixResolver resolve_prefix;
  /// Runs an `xs:assertion` on a text that fits the rest of its type. Without it, assertions count as met.
  std::function<bool(const XPathTest& test, const SimpleType& type, std::string_view text)> passes;
  /// If set, bytes are appended to `key` that are the same for equal values only, as 01 and 1 are for a number.
  bool wants_key = false;
  std::string key;
  std::vector<Identifier> identifiers;  ///< each ID and IDREF is appended

  /// After a failure: the type, which may be that of a list's items, and the pattern or assertion.
  const SimpleType* failed_type = nullptr;
  const Pattern* failed_pattern = nullptr;
  const XPathTest* failed_assertion = nullptr;

  std::string_view normalised;  ///< the last text, with its white space as its type has it
  std::string storage;          ///< for that

  /// What the failed type wants, to follow "expected": "a whole number", "at most 35 characters".
  [[nodiscard]] std::string expectation(TypeFailure failure) const;
};

/// A facet as the schema spells it.
struct Facet {
  std::string name;
  std::string value;
  PrefixResolver resolve_prefix;
  const XPathTest* test = nullptr;  ///< of an `xs:assertion`
};

/// A simple type of XML Schema, with the facets of all that it is derived from. Immutable; threads share it.
struct SimpleType {
  enum class Variety : std::uint8_t { atomic, list, one_of };
  enum class WhiteSpace : std::uint8_t { preserve, replace, collapse };
  /// What a built-in type asks beyond its primitive.
  enum class Form : std::uint8_t { any, integer, language, name_token, name, name_without_colon, id, id_reference };

  struct Bound {
    std::string text;
    OrderedValue value;  ///< views `text`
    bool is_inclusive = true;
  };
  struct Enumeration {
    struct Hash : std::hash<std::string_view> {
      using is_transparent = void;
    };
    std::vector<std::string> texts;
    /// The normalised texts if the values are strings, else their keys.
    std::unordered_set<std::string, Hash, std::equal_to<>> keys;
  };
  static constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

  Variety variety = Variety::atomic;
  Primitive primitive = Primitive::string;
  Form form = Form::any;
  WhiteSpace white_space = WhiteSpace::preserve;
  bool has_further_facets = false;  ///< patterns, an enumeration or assertions
  std::size_t min_length = 0;
  std::size_t max_length = no_limit;
  std::size_t total_digits = no_limit;
  std::size_t fraction_digits = no_limit;
  std::shared_ptr<const Bound> lowest;
  std::shared_ptr<const Bound> highest;
  std::vector<std::shared_ptr<const Pattern>> patterns;  ///< each must match
  std::shared_ptr<const Enumeration> enumeration;
  std::vector<const SimpleType*> members;  ///< those of a union, or the type of a list's items
  std::size_t size = 1;                    ///< how many types one check may try
  std::vector<const XPathTest*> assertions;

  [[nodiscard]] static SimpleType list_of(const SimpleType& item);
  [[nodiscard]] static SimpleType union_of(std::vector<const SimpleType*> members);
  /// Throws `WrongFacet`.
  [[nodiscard]] SimpleType restricted(std::span<const Facet> facets) const;

  [[nodiscard]] TypeFailure check(std::string_view text, ValueReading& reading) const;
  /// True if its values are strings, so that two are equal only if their normalised texts are.
  [[nodiscard]] bool holds_strings() const { return variety == Variety::atomic && primitive == Primitive::string; }
};

/// One of XML Schema's own simple types.
struct BuiltInType {
  std::string_view name;
  std::string_view base;
  SimpleType type;
};
/// All of them, each after its base. The first is `anySimpleType`, whose base is `anyType`.
[[nodiscard]] std::span<const BuiltInType> built_in_types();
/// Null if there is none of that name.
[[nodiscard]] const SimpleType* built_in_type(std::string_view name);

/// Calls `take` with each word of a text, between white space, until it returns false.
template <class Take>
void for_each_word(std::string_view text, Take take) {
  constexpr std::string_view space = " \t\r\n";
  for (std::size_t at = 0; (at = text.find_first_not_of(space, at)) != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(space, at) - at);
    if (!take(word)) return;
    at += word.size();
  }
}

}  // namespace xmlmap
