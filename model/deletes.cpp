#include "model/deletes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

std::optional<std::size_t> only_own_column(const TableLayout& layout) {
  std::vector<std::size_t> own;
  for (std::size_t index = 0; index < layout.columns.size(); ++index) {
    const ColumnLayout& column = layout.columns[index];
    if (!column.generated && column.name != "_" && std::ranges::count(layout.parent_key, index) == 0) {
      own.push_back(index);
    }
  }
  return own.size() == 1 ? std::optional(own.front()) : std::nullopt;
}

}  // namespace

void set_deletes(Mapping& mapping, TableId table, const std::string& target, const Place& place) {
  std::vector<std::string> names;
  for (const Table& other : mapping.tables) names.push_back(other.name);
  const TableId deleted = std::ranges::find(names, target) - names.begin();
  if (deleted == names.size()) {
    throw Error(ErrorCode::mapping, place, "there is no table " + in_quotes(target), suggestion(target, names));
  }
  const auto deletes_from_it = [&](const Table& other) { return other.deletes == table; };
  if (deleted == table || mapping.tables[deleted].deletes || std::ranges::any_of(mapping.tables, deletes_from_it)) {
    throw Error(ErrorCode::mapping, place, "the rows of a table that deletes are not stored, so none can be deleted",
                "give the deleting rows a table of their own: {loop: LOOP, flatten: {where: …}, deletes: TABLE}");
  }
  const auto shapes = table_shapes(mapping, std::array{table, deleted}, Direction::flatten, Medium::database);
  static_cast<void>(deleted_key(shapes[0].layout, shapes[1].layout, place));
  mapping.tables[table].deletes = deleted;
}

std::vector<std::size_t> deleted_key(const TableLayout& deleting, const TableLayout& target, const Place& place) {
  if (!target.has_natural_key()) {
    throw Error(ErrorCode::mapping, place, fmt::format("{} has no key by which to delete its rows", target.name),
                "give a $key to its loop, and to each loop around it");
  }
  std::vector<std::size_t> key;
  for (const std::size_t part : target.primary_key) {
    const ColumnLayout& wanted = target.columns[part];
    std::optional<std::size_t> column =
        std::ranges::find(deleting.columns, wanted.name, &ColumnLayout::name) - deleting.columns.begin();
    if (column == deleting.columns.size()) {
      column = key.size() + 1 == target.primary_key.size() ? only_own_column(deleting) : std::nullopt;
    }
    if (!column || std::ranges::count(key, *column) > 0) {
      throw Error(
          ErrorCode::mapping, place,
          fmt::format("{} has no column {}, which is in the key of {}", deleting.name, wanted.name, target.name),
          "name its columns as in that key");
    }
    if (const ColumnLayout& found = deleting.columns[*column]; found.type != wanted.type) {
      throw Error(ErrorCode::mapping, place,
                  fmt::format("{}.{} is {}, and the key {}.{} is {}", deleting.name, found.name, found.type.name(),
                              target.name, wanted.name, wanted.type.name()),
                  "give both the same type");
    }
    key.push_back(*column);
  }
  return key;
}

}  // namespace xmlmap
