#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/load/yaml.hpp"
#include "model/value/type.hpp"

namespace xmlmap {

/// The kinds of map whose keys are ours.
enum class Section { top, directive, table, row_work, summarize, join, column, lookup, text, repeat, xml, embedded };

/// One key of the mapping language.
struct Key {
  enum class Kind {
    text,     ///< a scalar
    flag,     ///< true or false
    number,   ///< a whole number, 0 or more
    word,     ///< one of `words`
    texts,    ///< a scalar, or a list of them
    map,      ///< of a section's keys, or of the user's names
    entries,  ///< a list of anything; one map stands for a list of one
    any,      ///< checked by its reader
  };

  Section section = Section::top;
  std::string_view name;
  Kind kind = Kind::text;
  std::string_view description;
  std::string_view words;  ///< with spaces between, in the order of the enum that they stand for

  [[nodiscard]] std::vector<std::string> choices() const;  ///< `words`, one by one
};

/// The table of all keys. A key that is not in it is refused.
[[nodiscard]] std::span<const Key> all_keys();

/// The entries of a map, each known to its section and with the right kind of value. The YAML must outlive it.
class Keys {
 public:
  explicit Keys(Section section) : section_(section) {}
  Keys(Section section, const Yaml& map);

  /// Throws if the key is unknown or there already, or if its value is of another kind.
  void add(const YamlEntry& entry);

  [[nodiscard]] const std::vector<const YamlEntry*>& entries() const { return entries_; }
  [[nodiscard]] const YamlEntry* entry(std::string_view name) const;
  [[nodiscard]] const Yaml* find(std::string_view name) const;
  /// Throws if it is missing.
  [[nodiscard]] const Yaml& required(std::string_view name) const;
  /// Of the key if it is there, else of the map.
  [[nodiscard]] const Place& place(std::string_view name) const;

  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  [[nodiscard]] std::optional<bool> flag(std::string_view name) const;
  [[nodiscard]] std::optional<std::size_t> number(std::string_view name) const;
  /// The items of a list, or the value alone; none if the key is missing.
  [[nodiscard]] std::span<const Yaml> items(std::string_view name) const;
  template <class Enum>
  [[nodiscard]] std::optional<Enum> word(std::string_view name) const {
    return find(name) ? std::optional(static_cast<Enum>(word_index(name))) : std::nullopt;
  }

 private:
  [[nodiscard]] std::size_t word_index(std::string_view name) const;

  Section section_;
  Place place_;
  std::vector<const YamlEntry*> entries_;
};

/// The text of an entry whose key is the user's; throws unless it is a scalar. `what` is "a column name" or the like.
[[nodiscard]] const std::string& scalar_of(const YamlEntry& entry, std::string_view what);

/// Throws unless `name` is letters, digits and `_`. `what` is "table", "column" or the like.
void check_name(std::string_view name, std::string_view what, const Place& place);

/// `NAME [TYPE]`
struct TypedName {
  std::string name;
  std::optional<Type> type;
};
[[nodiscard]] TypedName parse_typed_name(std::string_view text, const Place& place);
[[nodiscard]] Type parse_type(std::string_view text, const Place& place);

}  // namespace xmlmap
