#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "importer/talend/components/map_tables.hpp"
#include "importer/talend/translation.hpp"

namespace xmlmap::importing {

/// The rows of one input of a mapper, and what expressions can name in them.
class MapInput {
 public:
  /// `start` is from `starting_rows`. `loops` are those of the table's document to follow.
  MapInput(const MapTable* table, Rows start, const std::vector<const TreeNode*>& loops);
  MapInput(const MapInput&) = delete;
  MapInput& operator=(const MapInput&) = delete;

  [[nodiscard]] static Rows starting_rows(const Translation& translation, const MapTable& table);
  [[nodiscard]] std::optional<Value> value_of(const std::string& reference);
  /// True if an expression reads a node in a loop that these rows do not follow.
  [[nodiscard]] bool is_out_of_reach(const std::string& expression) const;

  Rows rows;

 private:
  const MapTable* table_;
  std::vector<std::pair<std::string, const TreeNode*>> references_;
  std::optional<DocumentReader> document_;
};

/// A lookup whose rows are in a temporary file.
struct StoredLookup {
  StoredLookup(const Translation& translation, const MapTables& tables, const MapTable& lookup);

  const MapTable* table;
  std::string file;
  std::map<std::string, Value> columns;  ///< by reference
  std::string filter;                    ///< the table's, unless it is applied already
};

/// The rows that reach one output of a mapper, as its main input is read along some of its loops.
class MapPass {
 public:
  MapPass(const Translation& translation, const MapTables& tables, const std::vector<StoredLookup>& lookups,
          const Rows& start, const MapTable& output, const std::vector<const TreeNode*>& loops);

  [[nodiscard]] Value value_of(const TreeNode& node);
  /// To be taken after all values.
  [[nodiscard]] Rows rows() const;

 private:
  [[nodiscard]] Value translate(const std::string& java, TypeKind kind);
  [[nodiscard]] std::optional<Value> find(const std::string& reference);
  [[nodiscard]] std::optional<Value> variable(const std::string& name);
  void join(const StoredLookup& lookup, bool keeps_unmatched);
  void add_keys(const StoredLookup& lookup, YamlDraft& join);
  void choose_rows();

  const Translation& translation_;
  const MapTables& tables_;
  const MapTable& output_;
  MapInput main_;
  std::map<std::string, Value> known_;  ///< lookups' columns and variables, by reference
  std::vector<Value> matched_;          ///< all true if no inner join failed
};

}  // namespace xmlmap::importing
