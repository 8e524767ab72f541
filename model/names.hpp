#pragma once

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
  /// For a table's expressions and `columns`: each name gives the last field that has been computed for it so far.
  ColumnNames(const Mapping& mapping, TableId table, Direction direction);
  /// For a node of the tree. A name that `build` computes anew still gives the tree's field.
  ColumnNames(const Mapping& mapping, ScopeId scope);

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
  void add(FieldId field, const std::string& table);
  void add_scope(ScopeId scope);
  void add_work(const Table& table, Direction direction, bool replacing);

  const Mapping& mapping_;
  std::vector<Entry> entries_;  ///< the outermost first
  std::unordered_map<std::string, std::size_t> by_name_;
  std::unordered_map<FieldId, FieldId> replacements_;
};

/// The loop that `$count: TABLE` means inside `scope`. Throws a mapping error at `place`.
[[nodiscard]] ScopeId loop_inside(const Mapping& mapping, ScopeId scope, std::string_view table, const Place& place);

/// Likewise the loop and the number that `$sum: TABLE.NAME` means.
[[nodiscard]] std::pair<ScopeId, FieldId> summed_column(const Mapping& mapping, ScopeId scope, std::string_view column,
                                                        const Place& place);

}  // namespace xmlmap
