#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mapper/infer/shape.hpp"
#include "model/mapping.hpp"
#include "model/schema/content_model.hpp"

namespace xmlmap::studio {

/// An element or attribute as the samples, the schema and the mapping know it; any of the three may lack it.
struct Branch {
  infer::ShapeName name;
  bool is_attribute = false;
  std::string step;                            ///< as the mapping spells it, or would
  std::optional<Namespaces::Binding> binding;  ///< what the mapping must declare before it can use `step`
  std::string root_uri;

  const infer::Shape* shape = nullptr;
  const infer::Values* values = nullptr;
  std::uint64_t count = 0;
  const ElementType* type = nullptr;
  const ValueRule* rule = nullptr;
  bool repeats = false;
  bool required = false;
  const Node* node = nullptr;
};

/// Lays the three trees over each other, a level at a time, since a schema's may be endless. All must outlive it.
class Branches {
 public:
  /// `mapping` is as written. `schema` may be null.
  Branches(const infer::Shape& samples, const Schema* schema, const Mapping& mapping);

  [[nodiscard]] Branch top() const { return {.shape = &samples_, .node = &mapping_.tree}; }
  /// Attributes first.
  [[nodiscard]] std::vector<Branch> children(const Branch& parent);

 private:
  class Level;
  void add_declared(const Branch& parent, Level& level);
  void add_sampled(const infer::Shape& shape, Level& level) const;
  void add_mapped(const Branch& parent, std::vector<Branch>& children) const;
  [[nodiscard]] infer::ShapeName declared_name(const ExpandedName& name) const;
  [[nodiscard]] bool is_named_by(const Branch& branch, const Step& step) const;
  void spell(Branch& branch) const;

  const infer::Shape& samples_;
  const Schema* schema_;
  const Mapping& mapping_;
  std::optional<ContentModels> models_;
};

/// The key that stands for the node alone.
[[nodiscard]] std::string step_of(const Node& node, const Mapping& mapping);

}  // namespace xmlmap::studio
