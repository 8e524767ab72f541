#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/schema/schema.hpp"

namespace xmlmap {

/// Answers questions on the order and number of an element's children. It points into the `Schema`.
class ContentModel {
 public:
  /// A place where a child may stand: an element or wildcard particle.
  struct Leaf {
    struct Link {
      const Particle* group = nullptr;
      std::size_t part = 0;
    };
    const Particle* particle = nullptr;
    std::vector<Link> path;                     ///< from the top
    const Particle* repeating_group = nullptr;  ///< the outermost one around it

    [[nodiscard]] bool repeats() const { return repeating_group != nullptr || particle->max > 1; }
  };
  /// Indexes into `leaves()`, ascending: the places of one name.
  using Places = std::vector<std::size_t>;

  /// Several types are alternatives, as `xsi:type` offers them.
  ContentModel(const Schema& schema, std::vector<const ElementType*> types);
  ContentModel(const ContentModel&) = delete;
  ContentModel& operator=(const ContentModel&) = delete;

  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] const std::vector<const ElementType*>& types() const { return types_; }
  [[nodiscard]] const std::vector<Leaf>& leaves() const { return leaves_; }
  [[nodiscard]] const std::map<ExpandedName, Places>& declared() const { return declared_; }
  [[nodiscard]] const Places& wildcards() const { return wildcards_; }
  /// Of all the types. One is required only if each type requires it.
  [[nodiscard]] const std::vector<AttributeDeclaration>& attributes() const { return attributes_; }
  [[nodiscard]] const AttributeDeclaration* attribute(const ExpandedName& name) const;
  [[nodiscard]] bool allows_attribute(const ExpandedName& name) const;

  /// Where the name is declared, else the wildcards that allow it.
  [[nodiscard]] Places places_of(const ExpandedName& name) const;
  /// Null if only a wildcard allows it, and that leaves it unchecked.
  [[nodiscard]] const ElementDeclaration* declaration_of(const ExpandedName& name) const;
  /// The places of a name's nth occurrence, from 1, if the model has the name several times in a row.
  [[nodiscard]] Places places_of_nth(const Places& places, std::size_t nth) const;

  [[nodiscard]] bool may_repeat(const Places& places) const;
  /// Within one round of any repeating group.
  [[nodiscard]] bool precedes(const Places& first, const Places& second) const;
  /// True if the two can stand either way round, outside `xs:all`.
  [[nodiscard]] bool may_alternate(const Places& one, const Places& other) const;
  [[nodiscard]] bool exclude_each_other(const Places& one, const Places& other) const;

  /// The indexes of `children` in the schema's order, and in their own wherever it leaves a choice. A child with no
  /// place stays behind the one before it.
  [[nodiscard]] std::vector<std::size_t> order(std::span<const Places> children) const;

  /// What each element holds, given that no choice takes a branch with none of `used` in it: element particles, and
  /// choices that have only such branches.
  [[nodiscard]] std::vector<const Particle*> required(const Places& used) const;
  [[nodiscard]] bool may_be_empty() const;

 private:
  void list_leaves(const Particle& particle, Leaf leaf);
  void list_attributes();
  [[nodiscard]] bool comes_before(std::size_t first, std::size_t second) const;
  [[nodiscard]] bool may_come_before(const Places& first, const Places& second) const;
  [[nodiscard]] std::vector<std::size_t> preferred_order(std::span<const Places> children) const;

  const Schema& schema_;
  std::vector<const ElementType*> types_;
  Particle top_{.kind = Particle::Kind::choice};
  std::vector<Leaf> leaves_;
  std::map<ExpandedName, Places> declared_;
  Places wildcards_;
  std::vector<AttributeDeclaration> attributes_;
};

/// Makes each model once.
class ContentModels {
 public:
  explicit ContentModels(const Schema& schema) : schema_(schema) {}

  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] const std::shared_ptr<const ContentModel>& of(const std::vector<const ElementType*>& types);
  /// With the types that `xsi:type` may name instead.
  [[nodiscard]] const std::shared_ptr<const ContentModel>& with_derived(std::vector<const ElementType*> types);

 private:
  const Schema& schema_;
  std::map<std::vector<const ElementType*>, std::shared_ptr<const ContentModel>> models_;
};

}  // namespace xmlmap
