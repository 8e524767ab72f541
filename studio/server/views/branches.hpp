#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mapper/inference/shape.hpp"
#include "model/mapping.hpp"
#include "model/schema/content_model.hpp"
#include "model/write/prefixes.hpp"
#include "studio/server/files/sample_versions.hpp"

namespace xmlmap::studio {

/// An element or attribute as the samples, the schema and the mapping know it; any of the three may lack it.
struct Branch {
  struct Binding {
    std::string prefix;
    std::vector<std::string> uris;  ///< one for each version
  };

  inference::ShapeName name;
  bool is_attribute = false;
  std::string step;                ///< as the mapping spells it, or would
  std::optional<Binding> binding;  ///< what the mapping must declare before it can use `step`
  std::string root_uri;
  std::string owner;  ///< the name of the element around it

  std::vector<const inference::Shape*> shapes;  ///< several where one key of the mapping takes several paths
  std::optional<inference::Values> values;
  std::uint64_t count = 0;
  const ElementType* type = nullptr;
  const ValueRule* rule = nullptr;
  bool repeats = false;
  bool is_seen_twice = false;   ///< within one parent in the samples
  bool is_conditional = false;  ///< a predicate picks among what `count` and `values` cover, here or further out
  bool required = false;
  const Node* node = nullptr;
  /// Neither the samples nor the schema were asked about it, as inside markup, so it may well exist.
  bool is_uncharted = false;
};

/// Lays the three trees over each other, a level at a time, since a schema's may be endless. All must outlive it.
class Branches {
 public:
  enum class Extent { all, sampled };  ///< with `sampled`, what only the schema has is left out

  /// `mapping` is as written. `schema` may be null.
  Branches(const MergedSamples& samples, const Schema* schema, const Mapping& mapping, Direction direction,
           Extent extent);

  [[nodiscard]] Branch top() const { return {.shapes = {&samples_}, .node = &mapping_.tree}; }
  /// Attributes first. For build, in the order in which they are written.
  [[nodiscard]] std::vector<Branch> children(const Branch& parent);

 private:
  class Siblings;
  using Shapes = std::vector<const inference::Shape*>;

  void add_declared(const Branch& parent, Siblings& siblings);
  void add_sampled(const inference::Shape& shape, Siblings& siblings) const;
  void add_mapped(const Branch& parent, std::vector<Branch>& children) const;
  void add_recursions(Branch& loop) const;
  [[nodiscard]] Branch unlisted(const Branch& parent, const Step& step) const;
  [[nodiscard]] inference::ShapeName declared_name(const ExpandedName& name) const;
  [[nodiscard]] bool is_named_by(const inference::ShapeName& name, const NameTest& test, const std::string& root) const;
  [[nodiscard]] Shapes matches(const Shapes& parents, const Step& step, const std::string& root) const;
  [[nodiscard]] Shapes recursions(const Shapes& shapes, const Node& node, ScopeId loop, const std::string& root) const;
  void spell(Branch& branch);
  [[nodiscard]] Branch::Binding binding_of(const std::string& prefix, const std::string& uri) const;

  const inference::Shape& samples_;
  const Namespaces& versions_;
  const Schema* schema_;
  const Mapping& mapping_;
  Direction direction_;
  Extent extent_;
  Prefixes prefixes_;
  std::optional<ContentModels> models_;
};

/// The key that stands for the node alone.
[[nodiscard]] std::string step_of(const Node& node, const Mapping& mapping);

}  // namespace xmlmap::studio
