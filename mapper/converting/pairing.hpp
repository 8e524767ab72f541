#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/mapping.hpp"

namespace xmlmap::converting {

/// Which table and field of one mapping feeds each table and column of another.
struct Pairing {
  struct Pair {
    std::size_t wanted = 0;  ///< among the layouts
    /// A table of `from`, with just the columns of the wanted layout. They keep their own types, and one that `from`
    /// lacks has no field.
    TableShape shape;
  };

  /// `wanted` are layouts of `to` for a database. Throws a usage error for a column that is needed and has no source,
  /// and also for a table if `needs_all`.
  Pairing(const Mapping& from, const Mapping& to, std::span<const TableLayout> wanted, bool needs_all);

  std::vector<Pair> pairs;         ///< in the order of the tables of `from`
  std::vector<std::string> notes;  ///< what is left behind, and what comes from an outer table
};

/// `from`, as it must read for `to`. With rejects, a loop that is a `$whole` in `to` is one here too, since a row that
/// `from` refuses never reaches `to`. And `$keep-parent` adds no blank row if `to` has the parent's table itself.
[[nodiscard]] Mapping reader_for(const Mapping& to, Mapping from, bool has_rejects);

/// Throws a data error if `to` would write a `$whole` without `row`, which `from` has refused.
void refuse_to_cut_a_whole(const Mapping& from, const Mapping& to, const BadRow& row);

}  // namespace xmlmap::converting
