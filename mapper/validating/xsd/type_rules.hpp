#pragma once

#include <deque>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "io/xml/events.hpp"
#include "mapper/validating/xsd/content_automaton.hpp"

// What a checker works out about a type when a document first uses it. Each thread has its own, so none takes a lock,
// and a large schema costs only the part that is used. A name in the reader's tree of paths remembers its rule.

namespace xmlmap::validating {

struct TypeRules;

/// What the schema says of an element at one place.
struct Assessment {
  const ElementDeclaration* element = nullptr;  ///< null if a wildcard allows it, and it is undeclared or skipped
  Wildcard::Check check = Wildcard::Check::strict;

  /// True if the same content is valid under both.
  [[nodiscard]] bool is_like(const Assessment& other) const;
};

/// One name among the children of a type. Names that the schema does not know share one for each namespace.
struct ChildRule {
  static constexpr std::uint16_t unknown_move = ContentState::in_counts;

  const TypeRules* parent = nullptr;
  /// For each state of the parent, the next one, if that is known, plain, and leads to the `usual` assessment.
  std::vector<std::uint16_t> moves;
  TypeRules* rules = nullptr;  ///< of its declared type, if it has a usual declaration with nothing special
  /// Set if, besides, its text needs nothing but this check.
  const SimpleType* plain_value = nullptr;
  Assessment usual;

  ExpandedName name;
  std::vector<ContentAutomaton::Place> candidates;  ///< declarations before wildcards
  const ElementDeclaration* global = nullptr;
};

struct AttributeRule {
  const TypeRules* owner = nullptr;
  const AttributeDeclaration* declaration = nullptr;
  const SimpleType* plain_value = nullptr;  ///< set if its value needs nothing but this check
  bool is_required = false;
};

/// What an element may hold besides its children.
enum class TextRule : std::uint8_t { anything, white_space, nothing, value };

struct TypeRules {
  explicit TypeRules(const ElementType& the_type);
  TypeRules(const TypeRules&) = delete;
  TypeRules& operator=(const TypeRules&) = delete;

  const ElementType& type;
  TextRule text;
  std::uint32_t first_state = 0;
  std::size_t required_attributes = 0;
  bool has_preset_references = false;  ///< an attribute that is left out may still refer to an ID
  std::vector<AttributeRule> attributes;
  ContentAutomaton content;
  std::map<ExpandedName, std::vector<ContentAutomaton::Place>> places_by_name;
  std::vector<ContentAutomaton::Place> wildcards;
  std::map<ExpandedName, ChildRule> children;

  [[nodiscard]] Assessment assessment_at(ContentAutomaton::Place place, const ChildRule& child) const;
};

/// The rules of all types that one checker has met. They never move.
class RuleBook {
 public:
  explicit RuleBook(const Schema& schema) : schema_(schema) {}

  [[nodiscard]] TypeRules& rules_of(const ElementType& type);
  [[nodiscard]] ChildRule& child_of(TypeRules& parent, const ExpandedName& name);
  [[nodiscard]] ChildRule& child_of(TypeRules& parent, const Tag& tag) {
    auto* const known = static_cast<ChildRule*>(tag.check_memo);
    if (known != nullptr && known->parent == &parent) return *known;
    return *static_cast<ChildRule*>(tag.check_memo = &child_of(parent, name_of(tag)));
  }
  /// Null if the type does not declare it.
  [[nodiscard]] const AttributeRule* attribute_of(TypeRules& owner, const XmlName& name) const;

  /// As the schema has it: a DTD knows no namespaces.
  [[nodiscard]] ExpandedName name_of(const XmlName& name) const {
    return schema_.is_dtd() ? ExpandedName{.local = name.qualified}
                            : ExpandedName{.uri = name.uri, .local = name.local};
  }

 private:
  const Schema& schema_;
  std::unordered_map<const ElementType*, TypeRules> rules_;
};

}  // namespace xmlmap::validating
