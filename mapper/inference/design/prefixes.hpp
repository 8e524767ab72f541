#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mapper/inference/shape.hpp"
#include "model/mapping.hpp"

namespace xmlmap::inference {

/// How a mapping spells names. It binds a new prefix where it has to.
class Prefixes {
 public:
  enum class Use { element, attribute };

  /// For a new mapping. It keeps all of the samples' prefixes, since values such as xsd:int may use them.
  explicit Prefixes(const Survey& survey);
  /// For more lines in a mapping. A plain name also matches `root_uri` if there is no default.
  Prefixes(Namespaces namespaces, std::string root_uri);

  [[nodiscard]] std::string spell(const ShapeName& name, Use use);
  /// Those from the `first` on, as lines under `namespaces`.
  [[nodiscard]] std::string yaml(std::size_t indent, std::size_t first = 0) const;

 private:
  [[nodiscard]] bool is_bound(const std::string& prefix) const;
  [[nodiscard]] std::string new_prefix(const ShapeName& name) const;

  Namespaces namespaces_;
  std::string root_uri_;
};

}  // namespace xmlmap::inference
