#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/mapping.hpp"

namespace xmlmap {

/// The columns that can be named at one place in a mapping, as NAME or TABLE.NAME. The nearest loop's name wins.
class ColumnNames {
 public:
  /// For a table's expressions and `columns`: each name gives the last field that has been computed for it, by the
  /// tables around this one and by the first `computed` entries of its own.
  ColumnNames(const Mapping& mapping, TableId table, Direction direction, std::size_t computed = SIZE_MAX);
  /// For a node of the tree: each name gives the field with the value that is written. Under build that is the tree's
  /// own, also if the name is computed anew.
  [[nodiscard]] static ColumnNames in_scope(const Mapping& mapping, ScopeId scope, Direction direction);

  /// Throws a mapping error at `place` if two loops of a combination have the name.
  [[nodiscard]] std::optional<FieldId> find(std::string_view name, const Place& place) const;
  /// The field that has taken the place of `field`, or that field itself.
  [[nodiscard]] FieldId latest(FieldId field) const;
  /// For suggestions.
  [[nodiscard]] std::vector<std::string> all() const;

 private:
  struct Entry {
    FieldId field = 0;
    std::string table;
    bool ambiguous = false;
  };
  explicit ColumnNames(const Mapping& mapping) : mapping_(mapping) {}
  void add(FieldId field, const std::string& table);
  void add_scope(ScopeId scope);
  void add_work(const Table& table, Direction direction, bool replacing, std::size_t computed = SIZE_MAX);

  const Mapping& mapping_;
  std::vector<Entry> entries_;  ///< the outermost first
  std::unordered_map<std::string, std::size_t> by_name_;
  std::unordered_map<FieldId, FieldId> replacements_;
};

}  // namespace xmlmap
