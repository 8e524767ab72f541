#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "importer/talend/components/document_reader.hpp"
#include "importer/talend/components/map_tables.hpp"
#include "importer/talend/translation.hpp"

namespace xmlmap::importing {

/// The rows of one input of a mapper, and what expressions can name in them.
class MapInput {
 public:
  /// `table` is null for a mapper with no input. `passes` are the loops of its document that will be followed.
  MapInput(const Translation& translation, const MapTable* table, Rows input, const std::vector<Loops>& passes);
  MapInput(const MapInput&) = delete;
  MapInput& operator=(const MapInput&) = delete;

  [[nodiscard]] Rows rows(const Loops& loops) const;
  /// A node in one of the loops `unread` is null.
  [[nodiscard]] std::optional<Value> value_of(const std::string& reference, const Loops& loops,
                                              const Loops& unread = {});
  /// True if an expression reads a node in a loop that is none of these.
  [[nodiscard]] bool is_out_of_reach(const std::string& expression, const Loops& loops) const;
  /// The name of a variable or a lookup in the mapping, which is the same for all outputs.
  [[nodiscard]] const std::string& name_of(const std::string& reference);

 private:
  const Translation& translation_;
  const MapTable* table_;
  Rows rows_;
  std::vector<std::pair<std::string, const TreeNode*>> references_;
  std::optional<DocumentReader> document_;
  std::map<std::string, std::string> names_;
};

/// A lookup of a mapper, as a lookup of the mapping that reads the main input.
struct MapLookup {
  /// `name` is free in that mapping. With `needs_present`, the lookup has the column `present`.
  MapLookup(const Translation& translation, const MapTables& tables, const MapTable& lookup, const std::string& name,
            bool needs_present);

  const MapTable* table;
  LookupDraft draft;
  std::map<std::string, Value> columns;  ///< by reference
  std::string filter;                    ///< the table's, unless it is applied already
};

}  // namespace xmlmap::importing
