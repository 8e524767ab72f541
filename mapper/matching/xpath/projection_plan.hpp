#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace xmlmap::flattening {

/// Which parts of a document its projection keeps. Names are local ones, so it may keep more than is needed.
struct ProjectionPlan {
  /// What has a path that ends in these names is kept whole. The last may be an attribute's, as `@name`, and an empty
  /// one at the start stands for the document.
  std::vector<std::vector<std::string>> paths;

  /// An element inside which XPath needs the projection, and needs it of that element alone.
  struct Scope {
    std::string name;  ///< "*" for any
    std::size_t least_depth = 1;
  };
  std::vector<Scope> scopes;
};

}  // namespace xmlmap::flattening
