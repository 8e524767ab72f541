#pragma once

#include <functional>
#include <map>

#include "model/mapping.hpp"

namespace xmlmap {

/// A schema describes one version of a format, and a tree may hold the paths of others. So a branch that the schema
/// lacks is no error if it is ignored, or if all its columns also stand at paths that the schema has.
class OtherVersions {
 public:
  explicit OtherVersions(Mapping& mapping) : mapping_(mapping) {}

  /// Calls `find_in_schema`. If that throws for a branch of this kind, marks its fields instead.
  void bind(const Node& branch, const std::function<void()>& find_in_schema);
  /// Marks the path of a column at an element that may have no text. `element.content` must be set.
  void check_text(const Node& element);
  /// Throws what the schema said of a column that is left with no path.
  void check_that_columns_remain() const;

 private:
  [[nodiscard]] bool may_be_left_out(const Node& branch) const;
  void leave_out(const Node& branch, const Error& refusal);

  Mapping& mapping_;
  std::map<FieldId, Error> refusals_;  ///< the first for each column
};

}  // namespace xmlmap
