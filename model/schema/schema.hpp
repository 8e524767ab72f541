#pragma once

#include <compare>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "model/error.hpp"
#include "model/limits.hpp"
#include "model/value/type.hpp"

struct _xmlDtd;

namespace xmlmap {

/// A DTD knows no namespaces, so its names have no `uri`, and any prefix is part of `local`.
struct ExpandedName {
  std::string uri;
  std::string local;

  friend bool operator==(const ExpandedName&, const ExpandedName&) = default;
  /// By the local name first, so that namesakes are neighbours in a map.
  friend std::strong_ordering operator<=>(const ExpandedName& one, const ExpandedName& other) {
    return std::tie(one.local, one.uri) <=> std::tie(other.local, other.uri);
  }
};

struct SimpleType;
struct XPathTest;
class XPathTests;

/// What a schema says of a text.
struct ValueRule {
  TypeKind kind = TypeKind::text;  ///< a column type that holds every allowed value and keeps it valid
  std::vector<std::string> enumeration;
  const SimpleType* type = nullptr;  ///< null for an element that has no simple content
};

/// The `default` or `fixed` value of a declaration, which an absent attribute or an empty element has.
struct PresetValue {
  std::string text;
  std::string key;  ///< see `ValueReading`
};

/// A set of the ways in which one type comes from another.
struct Derivations {
  bool extension = false;
  bool restriction = false;

  [[nodiscard]] bool overlaps(Derivations other) const {
    return (extension && other.extension) || (restriction && other.restriction);
  }
  [[nodiscard]] Derivations with(Derivations other) const {
    return {.extension = extension || other.extension, .restriction = restriction || other.restriction};
  }
  friend bool operator==(const Derivations&, const Derivations&) = default;
};

/// An `xs:key`, `xs:unique` or `xs:keyref`.
struct IdentityConstraint {
  enum class Kind { key, unique, reference };
  struct NameTest {
    std::optional<std::string> uri;  ///< unset for any
    std::string local;               ///< empty for any

    [[nodiscard]] bool matches(const std::string& other_uri, const std::string& other_local) const {
      return (local.empty() || local == other_local) && (!uri || *uri == other_uri);
    }
    friend bool operator==(const NameTest&, const NameTest&) = default;
  };
  /// One of the alternatives of a selector or field.
  struct Path {
    bool starts_at_any_depth = false;
    std::vector<NameTest> steps;
    std::optional<NameTest> attribute;
  };
  struct Field {
    std::string text;
    std::vector<Path> paths;
  };

  Kind kind = Kind::key;
  std::string name;
  std::vector<Path> selector;
  std::vector<Field> fields;
  const IdentityConstraint* referred = nullptr;  ///< the key of a reference
};

/// `xs:any` or `xs:anyAttribute`.
struct Wildcard {
  enum class Check { strict, lax, skip };

  std::vector<std::string> namespaces;
  bool all_but = true;  ///< `namespaces` are those that it refuses
  Check check = Check::lax;

  [[nodiscard]] bool allows(const std::string& uri) const;
};

struct AttributeDeclaration {
  ExpandedName name;
  ValueRule value;
  bool required = false;
  std::optional<std::string> fixed;
  std::optional<PresetValue> preset;
  bool inheritable = false;  ///< the alternatives of the elements inside see it too
};

struct ElementDeclaration;

/// A part of a content model. Named groups are spelt out, and a substitution group is a choice of its members.
struct Particle {
  enum class Kind { element, wildcard, sequence, choice, all };
  static constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();

  Kind kind = Kind::sequence;
  std::size_t min = 1;
  std::size_t max = 1;
  const ElementDeclaration* element = nullptr;
  Wildcard wildcard;
  std::vector<Particle> parts;

  [[nodiscard]] bool is_leaf() const { return kind == Kind::element || kind == Kind::wildcard; }
};

/// What an element may hold, with all that it inherits.
struct ElementType {
  ExpandedName name;  ///< empty if it has none
  bool abstract = false;
  bool has_text = false;  ///< simple or mixed content
  bool is_empty = false;  ///< it may not even hold white space
  bool is_simple = false;
  bool is_error = false;  ///< `xs:error`, which nothing fits
  ValueRule value;
  Particle content;
  std::vector<AttributeDeclaration> attributes;
  std::optional<Wildcard> other_attributes;
  std::vector<const ElementType*> derived;  ///< the named complex types that `xsi:type` may put in its place
  std::string default_namespace;            ///< what a DTD gives its `xmlns`

  const ElementType* base = nullptr;  ///< null for `xs:anyType`, and in a DTD
  bool extends_base = false;
  Derivations blocked;  ///< those that may not stand in its place
  std::vector<const ElementType*> union_members;
  std::vector<const XPathTest*> assertions;  ///< its `xs:assert`, and those of its base

  /// True if it is `ancestor`, or comes from it by none of the `barred` ways.
  [[nodiscard]] bool is_derived_from(const ElementType& ancestor, Derivations barred) const;
};

struct ElementDeclaration {
  /// An `xs:alternative`: the first whose test is true of an element's attributes gives it its type.
  struct Alternative {
    const XPathTest* test = nullptr;  ///< null for the default
    const ElementType* type = nullptr;
  };

  ExpandedName name;
  const ElementType* type = nullptr;
  bool nillable = false;
  bool abstract = false;
  std::optional<std::string> fixed;
  std::optional<PresetValue> preset;
  Derivations blocked;  ///< the types that may not take the place of its own
  bool blocks_substitution = false;
  std::vector<const IdentityConstraint*> constraints;
  std::vector<Alternative> alternatives;

  /// The types that say what it may hold, `xsi:type` aside: its own, or those that its alternatives give it.
  [[nodiscard]] std::vector<const ElementType*> possible_types() const;
};

/// All that some XSDs, or one DTD, say of documents. Immutable once loaded; threads share it.
class Schema {
 public:
  /// Reads local files only. Throws a `mapping` or `limit` error with the file and line of the first fault.
  [[nodiscard]] static std::shared_ptr<const Schema> load(std::span<const std::filesystem::path> files,
                                                          const Limits& limits = {});

  Schema() = default;
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;

  std::string source;                           ///< the first file, for messages
  Limits limits;                                ///< that it was loaded under
  std::shared_ptr<const _xmlDtd> parsed_dtd;    ///< set if it is a DTD
  std::map<std::string, std::string> prefixes;  ///< by namespace, as the schema's own files spell them
  std::vector<std::string> files;               ///< the DTD, or the XSDs with all that they include and import
  /// The first mistake that leaves its names and their order usable, but not its rules. Validating throws it.
  std::optional<Error> mistake;

  std::deque<ElementType> types;
  std::deque<ElementDeclaration> elements;
  std::map<ExpandedName, const ElementDeclaration*> globals;
  std::vector<const ElementDeclaration*> roots;  ///< the globals of the named files' namespaces, as declared
  std::map<ExpandedName, const ElementType*> named_types;
  std::map<ExpandedName, AttributeDeclaration> global_attributes;
  const ElementType* any_type = nullptr;
  std::vector<std::shared_ptr<const SimpleType>> simple_types;
  std::deque<IdentityConstraint> constraints;
  std::shared_ptr<XPathTests> tests;  ///< null unless it has assertions or alternatives
  bool has_inheritable_attributes = false;

  [[nodiscard]] bool is_dtd() const { return parsed_dtd != nullptr; }
};

/// By its name: it ends in .xsd or .dtd.
[[nodiscard]] bool is_schema_file(const std::filesystem::path& file);

}  // namespace xmlmap
