#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "mapper/matching/plan/states.hpp"

namespace xmlmap::flattening {

/// Where many keys differ in the value of one attribute, as `Data[@Name='a']` and `Data[@Name='b']` do, finds those
/// that an element may match without trying each. It only leaves out edges whose predicates would fail.
class EdgesByValue {
 public:
  /// Null if too few of `edges` are of that kind. The plan must outlive it.
  [[nodiscard]] static std::shared_ptr<const EdgesByValue> index(const std::vector<Edge>& edges, const Plan& plan);

  /// In the order of all edges.
  [[nodiscard]] const std::vector<Edge>& edges_for(std::span<const Attribute> attributes) const;
  /// The node of one of the keys.
  [[nodiscard]] std::uint32_t some_node() const { return some_node_; }

 private:
  std::string_view attribute_;
  std::uint32_t some_node_ = 0;
  std::unordered_map<std::string_view, std::vector<Edge>> by_value_;
  std::vector<Edge> others_;  ///< those that ask for no value of the attribute
};

}  // namespace xmlmap::flattening
