#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <string>
#include <vector>

#include "io/xml/events.hpp"
#include "mapper/inference/survey/values.hpp"
#include "model/mapping.hpp"
#include "model/schema/content_model.hpp"
#include "model/write/prefixes.hpp"

namespace xmlmap::inference {

struct ShapeName {
  ExpandedName expanded;
  std::string prefix;  ///< as it was first written

  [[nodiscard]] const std::string& uri() const { return expanded.uri; }
  [[nodiscard]] const std::string& local() const { return expanded.local; }
  [[nodiscard]] bool is_wildcard() const { return local() == "*"; }
  [[nodiscard]] std::string qualified() const { return prefix.empty() ? local() : prefix + ':' + local(); }
  [[nodiscard]] ExpandedName in(const Schema& schema) const {
    return schema.is_dtd() ? ExpandedName{"", qualified()} : expanded;
  }
  [[nodiscard]] Prefixes::Name to_spell(bool is_attribute) const {
    return {.uri = uri(), .local = local(), .prefix = prefix, .is_attribute = is_attribute};
  }
  /// Whether a name in `mapping`, which is as written, means this one.
  [[nodiscard]] bool is_meant_by(const NameTest& test, const Mapping& mapping, std::string_view root_uri) const;
};

struct AttributeShape {
  std::uint64_t count = 0;
  Values values;
  ShapeName name;
  const ValueRule* rule = nullptr;  ///< from the schema
};

/// Why the inside of an element goes into one column.
enum class Markup { no, mixed, narrative, spaced, open, deep, recursive };

/// What samples and a schema show of the elements at one path.
struct Shape {
  enum class Kind { element, sequence, choice, any };

  std::uint64_t count = 0;
  bool has_text = false;   ///< some occurrence has no child element, but text, which may be blank
  bool has_bare = false;   ///< some occurrence has neither a child element nor an attribute
  std::uint64_t nils = 0;  ///< occurrences that are empty, with xsi:nil="true"
  Values values;
  Markup markup = Markup::no;

  /// How it stands in its parent. Unlike the rest, this stays with the place when recursion is folded.
  struct Site {
    bool repeats = false;
    std::size_t index = 0;          ///< among its siblings, as they first appeared
    std::vector<bool> follows;      ///< by that index: the siblings that have stood just before it
    std::uint64_t last_parent = 0;  ///< the parent's `count` when it last occurred
    std::uint64_t repetitions = 0;  ///< occurrences that were not the first in their parent
    bool positioned = false;

    void count_repetitions(std::uint64_t more) {
      repetitions += more;
      repeats |= more > 0;
    }
    [[nodiscard]] bool comes_after(const Site& sibling) const {
      return sibling.index < follows.size() && follows[sibling.index];
    }
  } site;

  Kind kind = Kind::element;
  ShapeName name;                      ///< "*" stands for very many names of one namespace
  std::vector<ShapeName> other_names;  ///< of the siblings that were merged into it
  std::list<AttributeShape> attributes;
  std::list<Shape> children;

  const ContentModel* content = nullptr;
  bool is_like = false;  ///< it has the shape of the nearest namesake around it that `has_like`
  bool has_like = false;
  bool leads_to_like = false;  ///< it lies between the two, so it cannot be a loop
  bool is_partial = false;     ///< the elements have further children, which a mapping has keys for already

  Shape& add_child(ShapeName child_name);
  /// Adds the occurrences of `other`, but not its site or its names.
  void merge(Shape other);
  /// Makes one child of those at `indexes`, which ascend. It has all their names, and the place of the first.
  Shape& merge_children(const std::vector<std::size_t>& indexes);
  /// False if no occurrence has two of the children at `indexes`, or one of them twice.
  [[nodiscard]] bool may_have_several(const std::vector<std::size_t>& indexes) const;
  /// `name` and `other_names`.
  [[nodiscard]] std::vector<ShapeName> names() const;
  [[nodiscard]] bool has_many_names() const { return !other_names.empty() || name.is_wildcard(); }
  void keep_as_markup(Markup reason);
  [[nodiscard]] bool is_loop() const { return site.repeats || has_like; }
};

/// All that is known of some documents.
struct Survey {
  /// If set, names that a mapping with these cannot tell apart share a shape, and those that it can do not. So a name
  /// that it spells plainly has no URI here, and under `as-written` the prefix stands in for the URI.
  const Namespaces* namespaces = nullptr;
  Shape top;                ///< its children are the roots, and its count is that of the documents
  std::uint64_t files = 0;  ///< fewer than the documents if some follow each other in one
  std::vector<NamespaceDeclaration> declarations;
  Namespaces versions;              ///< only its lists: those of the roots that were merged
  bool has_plain_elements = false;  ///< in no namespace, also inside markup
  bool has_qnames = false;          ///< some values hold a prefix
};

/// A mapping that nobody asked to be deeper stops at about this many elements and attributes, and any at the second.
inline constexpr std::size_t readable_paths = 10'000;
inline constexpr std::size_t most_paths = 100'000;
/// Well within what a mapping may have.
inline constexpr std::size_t deepest_shape = 200;
/// Recursion that `$like` cannot express is written out this many times.
inline constexpr std::size_t most_rounds = 5;

}  // namespace xmlmap::inference
