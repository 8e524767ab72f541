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

/// What a schema says of a text.
struct ValueRule {
  enum class Identity { none, id, reference };

  TypeKind kind = TypeKind::text;  ///< a column type that holds every allowed value and keeps it valid
  std::vector<std::string> enumeration;
  Identity identity = Identity::none;  ///< references are known only in a DTD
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
  ValueRule value;
  Particle content;
  std::vector<AttributeDeclaration> attributes;
  std::vector<Wildcard> other_attributes;
  std::vector<const ElementType*> derived;  ///< the named complex types that `xsi:type` may put in its place
  std::string default_namespace;            ///< what a DTD gives its `xmlns`
};

struct ElementDeclaration {
  ExpandedName name;
  const ElementType* type = nullptr;
  bool nillable = false;
  bool abstract = false;
  std::optional<std::string> fixed;
};

/// A schema document as the validator is given it: no annotations, and each element on the line that it came from.
struct SchemaText {
  std::string url;   ///< what the other texts call it
  std::string file;  ///< where it came from
  std::string xsd;
  bool has_lines = true;  ///< false if it was made from a DTD
};

/// The content models of some XSDs or of one DTD. Immutable once loaded; threads share it.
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
  std::vector<SchemaText> texts;                ///< the first takes in all the others

  std::deque<ElementType> types;
  std::deque<ElementDeclaration> elements;
  std::map<ExpandedName, const ElementDeclaration*> globals;
  std::vector<const ElementDeclaration*> roots;  ///< the globals of the named files' namespaces, as declared

  [[nodiscard]] bool is_dtd() const { return parsed_dtd != nullptr; }
};

/// By its name: it ends in .xsd or .dtd.
[[nodiscard]] bool is_schema_file(const std::filesystem::path& file);

/// An XSD cannot declare a name that holds a colon, so the `texts` of a DTD have this in its place.
inline constexpr std::string_view dtd_colon_in_xsd = "·.·";
[[nodiscard]] std::string dtd_name_in_xsd(std::string name);

}  // namespace xmlmap
