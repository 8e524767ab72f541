#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "mapper/inference/design/outline.hpp"

// Some formats name their fields in the data: <Data Name="User">, <property><name>…, or a <key> before each value.

namespace xmlmap::inference {

/// The elements that have one name of that kind.
struct NamedField {
  std::optional<std::string> name;  ///< unset for those that lack one
  std::uint64_t count = 0;
  bool repeats = false;  ///< in one parent
  std::uint64_t last_parent = 0;
  std::map<const Values*, Values> values;  ///< its own share of the values of the shape
  std::set<std::string> elements;          ///< after a key: the local names of the elements that hold its values
};

/// All the fields at one path, as they first appear.
struct NamedFields {
  std::deque<NamedField> fields;
  bool has_more = false;  ///< there were too many names to keep
};

/// Which value of a repeating element names it, and which is the value of that name.
struct FieldNaming {
  const Branch* name = nullptr;
  const Branch* value = nullptr;
  /// The name says what kind of element it is, as a phone's type does, so it is no column name by itself.
  bool is_kind = false;
};

/// `element` is outlined as if it occurred once. The result points into it.
[[nodiscard]] std::optional<FieldNaming> naming_of(const Branch& element);
/// A copy of `element` for each of its commonest names, with a predicate. None if the names turn out to be data.
[[nodiscard]] std::list<Branch> outline_named_fields(const Branch& element, const FieldNaming& naming,
                                                     const NamedFields& fields, std::vector<std::string>& left_out);

/// The child that names the sibling after it, as in a property list; null if there is none.
[[nodiscard]] const Shape* key_among_children(const Shape& dictionary);
/// An XPath column for each of the commonest keys that have a plain value. `key` is the step to the keys.
[[nodiscard]] std::vector<Column> outline_keyed_values(const Shape& dictionary, const std::string& key,
                                                       const NamedFields& fields, std::vector<std::string>& left_out);

}  // namespace xmlmap::inference
