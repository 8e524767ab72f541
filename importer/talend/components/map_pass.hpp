#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "importer/talend/components/map_inputs.hpp"

namespace xmlmap::importing {

/// The rows that reach one output of a mapper, as its main input is read along some of its loops.
class MapPass {
 public:
  /// The nodes in the loops `unread` are null, and those in any other that is not followed have their first value.
  MapPass(const Translation& translation, const MapTables& tables, MapInput& main,
          const std::vector<MapLookup>& lookups, const MapTable& output, Loops loops, Loops unread = {});

  [[nodiscard]] Value value_of(const TreeNode& node);
  /// To be taken after all values.
  [[nodiscard]] Rows rows() const;

 private:
  [[nodiscard]] Value translate(const std::string& java, TypeKind kind);
  [[nodiscard]] std::optional<Value> find(const std::string& reference);
  [[nodiscard]] std::optional<Value> variable(const std::string& name);
  void join(const MapLookup& lookup, bool keeps_unmatched);
  /// True if one of the keys can be null.
  bool add_keys(const MapLookup& lookup, YamlDraft& join);
  void choose_rows();

  const Translation& translation_;
  const MapTables& tables_;
  MapInput& main_;
  const MapTable& output_;
  Loops loops_;
  Loops unread_;
  Rows rows_;
  std::map<std::string, Value> known_;  ///< lookups' columns and variables, by reference
  std::vector<Value> matched_;          ///< all true if no inner join failed
};

}  // namespace xmlmap::importing
