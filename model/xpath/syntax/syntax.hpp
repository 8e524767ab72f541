#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/xpath/mode.hpp"
#include "model/xpath/tree/document.hpp"
#include "model/xpath/values/atomic_type.hpp"

// An expression as a plain tree, which a caller may analyse, rewrite or put together before it is compiled.

namespace xmlmap::xpath {

inline constexpr std::string_view function_namespace = "http://www.w3.org/2005/xpath-functions";
inline constexpr std::string_view schema_namespace = "http://www.w3.org/2001/XMLSchema";

struct ExpandedName {
  std::string uri;
  std::string local;
  // NOLINTNEXTLINE(modernize-use-nullptr): the comparison that the compiler writes has a literal 0
  friend auto operator<=>(const ExpandedName&, const ExpandedName&) = default;
};

enum class Axis : std::uint8_t {
  child,
  attribute,
  self,
  descendant,
  descendant_or_self,
  following_sibling,
  following,
  namespaces,
  parent,
  ancestor,
  ancestor_or_self,
  preceding_sibling,
  preceding,
};

constexpr bool is_reverse(Axis axis) {
  using enum Axis;
  return axis == parent || axis == ancestor || axis == ancestor_or_self || axis == preceding_sibling ||
         axis == preceding;
}
constexpr bool goes_one_down(Axis axis) { return axis == Axis::child || axis == Axis::attribute; }
/// True if it finds only the context node and what is inside it.
constexpr bool stays_inside(Axis axis) {
  return goes_one_down(axis) || axis == Axis::self || axis == Axis::descendant || axis == Axis::descendant_or_self;
}

/// What is left out matches anything: `node()` has none of the three, and `*` only a kind.
struct NodeTest {
  std::optional<NodeKind> kind;
  std::optional<std::string> uri;
  std::optional<std::string> local;
  /// `document-node(element(…))`: the name is that of the root element.
  bool names_root_element = false;
  /// `element(*, xs:date)`: XML Schema's name for the type; empty for any.
  std::string type;
  friend bool operator==(const NodeTest&, const NodeTest&) = default;
};

/// The default is `item()*`.
struct SequenceType {
  enum class Kind : std::uint8_t { any_item, node, atomic, empty };
  Kind kind = Kind::any_item;
  NodeTest node;
  ItemType atomic = ItemType::any_atomic;
  bool allows_none = true;
  bool allows_many = true;
};

enum class Operator : std::uint8_t {
  // Comparisons. Those of nodes are `equal` for is, `less` for << and `greater` for >>.
  equal,
  not_equal,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  // Arithmetic.
  plus,
  minus,
  times,
  divide,
  integer_divide,
  modulo,
};

struct Syntax {
  /// Each with the members that it uses. Parentheses leave no trace, but `(a/b)/c` is a path inside a path.
  enum class Kind : std::uint8_t {
    sequence,          ///< any number of `parts`; none for `()`
    string,            ///< `text`
    number,            ///< `text`, as written
    variable,          ///< `name`
    context_item,      ///< `.`
    root,              ///< `/`, alone or as the first part of a path
    step,              ///< `axis` and `test`; `parts` are its predicates. `..` is parent::node()
    path,              ///< two or more `parts` with `/` between them; `//` is a descendant-or-self::node() step
    filter,            ///< the first of `parts`, with the others as its predicates
    call,              ///< `name`, with `parts` as arguments. Standard functions have `function_namespace`
    any_of,            ///< `or` between two or more `parts`
    all_of,            ///< `and`
    union_of,          ///< `|`
    intersection,      ///< two `parts`
    difference,        ///< `except`
    range,             ///< `to`
    comparison,        ///< `operation` on two `parts`: =, !=, <
    value_comparison,  ///< eq, ne, lt
    node_comparison,   ///< is, <<, >>
    arithmetic,        ///< `operation` on two `parts`
    sign,              ///< `operation` is plus or minus, on one part
    condition,         ///< if, then and else are its three `parts`
    for_each,          ///< binds `name` to each item of the first part, for the second
    some,              ///< likewise
    every,             ///< likewise
    let,               ///< binds `name` to all of the first part, for the second. Only a caller makes this
    instance_of,       ///< one part and `type`
    treat,             ///< likewise
    castable,          ///< likewise
    cast,              ///< likewise. A call such as xs:date(…) is parsed as one
    convert,           ///< likewise, by the rules for arguments, as XSLT's `as` does. Only a caller makes this
  };

  Kind kind = Kind::sequence;
  std::vector<Syntax> parts;
  /// Also the name of a variable or function as it was written, for messages.
  std::string text;
  ExpandedName name;
  Axis axis = Axis::child;
  NodeTest test;
  Operator operation = Operator::equal;
  SequenceType type;
  /// Where it starts in the expression, in bytes.
  std::size_t offset = 0;

  /// True for a call of the standard function of that name.
  [[nodiscard]] bool calls(std::string_view function) const {
    return kind == Kind::call && name.local == function && name.uri == function_namespace;
  }
};

/// Of an operator with two operands: "idiv".
[[nodiscard]] std::string_view spelling_of(Syntax::Kind kind, Operator operation);

struct ParseOptions {
  Mode mode = Mode::standard;
  /// The URI of a prefix. Where it gives none, `xml`, `xs` and `fn` have their usual ones.
  std::function<std::optional<std::string>(std::string_view prefix)> namespace_of;
  /// That of element and type names without a prefix.
  std::string default_namespace;
  /// Name tests match by their local name alone, and their prefixes need not be bound.
  bool ignores_namespaces = false;
};

/// These throw `XPathError`.
[[nodiscard]] Syntax parse(std::string_view expression, const ParseOptions& options = {});
[[nodiscard]] SequenceType parse_sequence_type(std::string_view text, const ParseOptions& options = {});
/// The name of a variable, function or key, such as "u:total". Without a prefix it has no namespace.
[[nodiscard]] ExpandedName parse_name(std::string_view text, const ParseOptions& options = {});

}  // namespace xmlmap::xpath
