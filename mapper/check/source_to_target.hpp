#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/mapping.hpp"

namespace xmlmap {

/// A node of the XML and a column that stand for each other. Either may be missing.
struct SourceAndTarget {
  std::string path;
  std::string table;
  std::string column;
  std::string type;
  std::string rule;
  bool opens_scope = false;  ///< the line is about a loop or a group
};

/// The nodes in the order of the tree, and then the columns of `shapes` that have no node.
[[nodiscard]] std::vector<SourceAndTarget> source_to_target(const Mapping& mapping, std::span<const TableShape> shapes);

}  // namespace xmlmap
