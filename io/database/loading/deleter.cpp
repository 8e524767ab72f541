#include "io/database/loading/deleter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace xmlmap {

void Deleter::delete_rows(const LoadTarget& target, const LoadTarget& keys, const StagingTable& staging) {
  const Keys all{.table = staging.name(), .side = {"s", keys, staging.key()}, .action = "delete"};
  std::vector<std::string> emptied;
  for (const LoadTarget* output : stored_) {
    if (output->rules.loop != target.rules.loop || !output->layout.has_natural_key()) continue;
    delete_inside(*output, all, output->layout.primary_key, emptied);
    if (output->may_have_rows) delete_from(*output, all, output->layout.primary_key);
  }
}

std::vector<std::string> Deleter::delete_children(const LoadTarget& target, const StagingTable& staging) {
  std::vector<std::string> emptied;
  delete_inside(target, {.table = staging.name(), .side = {"s", target, staging.key()}, .action = "replace"},
                target.layout.primary_key, emptied);
  return emptied;
}

void Deleter::delete_inside(const LoadTarget& parent, const Keys& keys, const std::vector<std::size_t>& carried,
                            std::vector<std::string>& emptied) {
  const std::vector<std::size_t>& parent_key = parent.layout.primary_key;
  for (const LoadTarget* child : stored_) {
    if (child->parent != &parent) continue;
    std::vector<std::size_t> in_child;
    in_child.reserve(carried.size());
    for (const std::size_t column : carried) {
      in_child.push_back(child->layout.parent_key[std::ranges::find(parent_key, column) - parent_key.begin()]);
    }
    if (child->may_have_rows) emptied.push_back(child->layout.name);
    delete_inside(*child, keys, in_child, emptied);
    if (child->may_have_rows) delete_from(*child, keys, in_child);
  }
}

void Deleter::delete_from(const LoadTarget& target, const Keys& keys, const std::vector<std::size_t>& carried) {
  const JoinSide side{target.table, target, carried};
  const std::string matches = same_key(dialect_, keys.side, side) + " AND s.xmlmap_found = 1";
  std::string is_deleted = fmt::format("EXISTS (SELECT 1 FROM {} AS s WHERE {})", keys.table, matches);
  // SQLite and MySQL would ask that of each row in the table.
  if (dialect_.product == Product::sqlite && can_use_index(dialect_, keys.side, side)) {
    is_deleted =
        fmt::format("({}) IN (SELECT {} FROM {} WHERE xmlmap_found = 1) AND {}",
                    quoted_names(dialect_, target.names_of(carried), target.table),
                    quoted_names(dialect_, keys.side.target.names_of(keys.side.columns)), keys.table, is_deleted);
  }
  refuse_stranded_rows(target, keys, is_deleted);
  std::string statement = fmt::format("DELETE FROM {} WHERE {}", target.table, is_deleted);
  if (dialect_.product == Product::mysql && target.layout.enclosing_row) {
    // MySQL checks each row as it goes, so no row may refer to another that is deleted.
    connection_.execute(fmt::format("UPDATE {0} JOIN {1} AS s ON {2} SET {0}.{3} = NULL", target.table, keys.table,
                                    matches, dialect_.quote(target.columns[*target.layout.enclosing_row].name)));
  }
  if (dialect_.product == Product::mysql) {
    statement = fmt::format("DELETE {0} FROM {1} AS s JOIN {0} ON {2}", target.table, keys.table, matches);
  }
  changes_[target.index].deleted += connection_.execute(statement);
}

/// SQLite would leave such rows without their parent, and ON DELETE CASCADE would delete them with nothing in their
/// place.
void Deleter::refuse_stranded_rows(const LoadTarget& target, const Keys& keys, const std::string& is_deleted) {
  for (const ForeignKey& key : outside_keys_to(target)) {
    std::vector<std::string> links;
    links.reserve(key.columns.size());
    for (const auto& [own, parents] : key.columns) {
      links.push_back(
          fmt::format("xmlmap_other.{} = {}.{}", dialect_.quote(own), target.table, dialect_.quote(parents)));
    }
    if (connection_
            .fetch(fmt::format("SELECT 1 FROM {} JOIN {} AS xmlmap_other ON {} WHERE {} LIMIT 1", target.table,
                               key.quoted_table, fmt::join(links, " AND "), is_deleted))
            .empty()) {
      continue;
    }
    throw Error(
        ErrorCode::data, {connection_.name()},
        fmt::format("cannot {} rows of {}, because the table {} refers to them", keys.action, target.name, key.table),
        "load that table too, or remove those rows of it first");
  }
}

std::vector<ForeignKey> Deleter::outside_keys_to(const LoadTarget& target) {
  if (!foreign_keys_) foreign_keys_ = foreign_keys(connection_);
  std::vector<ForeignKey> keys;
  for (const ForeignKey& key : *foreign_keys_) {
    const bool is_loaded =
        key.table.starts_with("xmlmap_") ||
        std::ranges::any_of(stored_, [&](const LoadTarget* other) { return other->name == key.table; });
    if (key.parent == target.name && !is_loaded) keys.push_back(key);
  }
  return keys;
}

}  // namespace xmlmap
