#include "model/schema/content_model.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "model/step.hpp"

namespace xmlmap {
namespace {

/// How many links two leaves share. The next link of each is in the same group, unless they are one leaf.
std::size_t shared_links(const ContentModel::Leaf& one, const ContentModel::Leaf& other) {
  std::size_t count = 0;
  while (count < one.path.size() && one.path[count].part == other.path[count].part) ++count;
  return count;
}

bool is_emptiable(const Particle& particle) {
  if (particle.min == 0) return true;
  if (particle.is_leaf()) return false;
  return particle.kind == Particle::Kind::choice ? std::ranges::any_of(particle.parts, is_emptiable)
                                                 : std::ranges::all_of(particle.parts, is_emptiable);
}

std::vector<const Particle*> required_in(const Particle& particle, const std::set<const Particle*>& used) {
  if (particle.kind == Particle::Kind::wildcard || is_emptiable(particle)) return {};
  if (particle.kind == Particle::Kind::element) return {&particle};
  if (particle.kind != Particle::Kind::choice || particle.parts.size() == 1) {
    std::vector<const Particle*> all;
    for (const Particle& part : particle.parts) std::ranges::copy(required_in(part, used), std::back_inserter(all));
    return all;
  }
  std::optional<std::vector<const Particle*>> common;
  for (const Particle& branch : particle.parts) {
    if (!used.contains(&branch)) continue;
    const std::vector<const Particle*> needs = required_in(branch, used);
    if (!common) common = needs;
    std::erase_if(*common, [&](const Particle* one) {
      return std::ranges::none_of(needs, [&](const Particle* other) {
        return one == other || (one->element && other->element && one->element->name == other->element->name);
      });
    });
  }
  return common.value_or(std::vector{&particle});
}

}  // namespace

ContentModel::ContentModel(const Schema& schema, std::vector<const ElementType*> types)
    : schema_(schema), types_(std::move(types)) {
  const bool all_abstract = std::ranges::all_of(types_, &ElementType::abstract);
  for (const ElementType* type : types_) {
    if (!type->abstract || all_abstract) top_.parts.push_back(type->content);
  }
  list_leaves(top_, {});
  list_attributes();
}

void ContentModel::list_leaves(const Particle& particle, Leaf leaf) {
  if (particle.is_leaf()) {
    (particle.element ? declared_[particle.element->name] : wildcards_).push_back(leaves_.size());
    leaf.particle = &particle;
    leaves_.push_back(std::move(leaf));
    return;
  }
  if (leaf.repeating_group == nullptr && particle.max > 1) leaf.repeating_group = &particle;
  leaf.path.push_back({&particle});
  for (const Particle& part : particle.parts) {
    list_leaves(part, leaf);
    ++leaf.path.back().part;
  }
}

void ContentModel::list_attributes() {
  for (const ElementType* type : types_) {
    for (const AttributeDeclaration& own : type->attributes) {
      const auto known = std::ranges::find(attributes_, own.name, &AttributeDeclaration::name);
      if (known == attributes_.end()) {
        attributes_.push_back(own);
        continue;
      }
      if (known->fixed != own.fixed) known->fixed.reset();
      if (known->value.kind != own.value.kind) known->value = {};
    }
  }
  for (AttributeDeclaration& attribute : attributes_) {
    attribute.required = std::ranges::all_of(types_, [&](const ElementType* type) {
      const auto own = std::ranges::find(type->attributes, attribute.name, &AttributeDeclaration::name);
      return own != type->attributes.end() && own->required;
    });
  }
}

const AttributeDeclaration* ContentModel::attribute(const ExpandedName& name) const {
  const auto found = std::ranges::find(attributes_, name, &AttributeDeclaration::name);
  return found == attributes_.end() ? nullptr : &*found;
}

bool ContentModel::allows_attribute(const ExpandedName& name) const {
  return attribute(name) != nullptr || name.uri == xsi_namespace ||
         std::ranges::any_of(types_, [&](const ElementType* type) {
           return type->other_attributes && type->other_attributes->allows(name.uri);
         });
}

ContentModel::Places ContentModel::places_of(const ExpandedName& name) const {
  if (const auto found = declared_.find(name); found != declared_.end()) return found->second;
  Places places = wildcards_;
  std::erase_if(places, [&](std::size_t leaf) {
    const Wildcard& wildcard = leaves_[leaf].particle->wildcard;
    return !wildcard.allows(name.uri) || (wildcard.check == Wildcard::Check::strict && !schema_.globals.contains(name));
  });
  return places;
}

const ElementDeclaration* ContentModel::declaration_of(const ExpandedName& name) const {
  const Places places = places_of(name);
  if (places.empty()) return nullptr;
  const Particle& particle = *leaves_[places.front()].particle;
  if (particle.element) return particle.element;
  const auto global = schema_.globals.find(name);
  return particle.wildcard.check == Wildcard::Check::skip || global == schema_.globals.end() ? nullptr : global->second;
}

ContentModel::Places ContentModel::places_of_nth(const Places& places, std::size_t nth) const {
  for (std::size_t i = 0; i + 1 < places.size(); ++i) {
    const Leaf& leaf = leaves_[places[i]];
    if (leaf.repeating_group || !comes_before(places[i], places[i + 1])) return places;
    if (nth <= leaf.particle->max) return {places[i]};
    nth -= leaf.particle->max;
  }
  return places.empty() ? places : Places{places.back()};
}

bool ContentModel::comes_before(std::size_t first, std::size_t second) const {
  if (first >= second) return false;
  return leaves_[first].path[shared_links(leaves_[first], leaves_[second])].group->kind == Particle::Kind::sequence;
}

bool ContentModel::may_come_before(const Places& first, const Places& second) const {
  return std::ranges::any_of(first, [&](std::size_t one) {
    return std::ranges::any_of(second, [&](std::size_t other) { return comes_before(one, other); });
  });
}

bool ContentModel::may_repeat(const Places& places) const {
  return std::ranges::any_of(places, [&](std::size_t leaf) { return leaves_[leaf].repeats(); }) ||
         may_come_before(places, places);
}

bool ContentModel::precedes(const Places& first, const Places& second) const {
  return may_come_before(first, second) && (!may_come_before(second, first) || first.front() < second.front());
}

bool ContentModel::may_alternate(const Places& one, const Places& other) const {
  for (const std::size_t a : one) {
    for (const std::size_t b : other) {
      if (leaves_[a].repeating_group && leaves_[a].repeating_group == leaves_[b].repeating_group) return true;
    }
  }
  return may_come_before(one, other) && may_come_before(other, one);
}

bool ContentModel::exclude_each_other(const Places& one, const Places& other) const {
  for (const std::size_t a : one) {
    for (const std::size_t b : other) {
      if (a == b) return false;
      const auto around = std::span(leaves_[a].path).first(shared_links(leaves_[a], leaves_[b]) + 1);
      if (around.back().group->kind != Particle::Kind::choice) return false;
      if (std::ranges::any_of(around, [](const Leaf::Link& link) { return link.group->max > 1; })) return false;
    }
  }
  return !one.empty() && !other.empty();
}

// The branches of a choice and the parts of xs:all come in the order in which they are first used.
std::vector<std::size_t> ContentModel::preferred_order(std::span<const Places> children) const {
  std::map<const Particle*, std::size_t> first_use;
  std::vector<std::vector<std::size_t>> keys(children.size());
  for (std::size_t child = 0; child < children.size(); ++child) {
    if (children[child].empty()) {
      if (child > 0) keys[child] = keys[child - 1];
      continue;
    }
    for (const Leaf::Link& link : leaves_[children[child].front()].path) {
      const std::size_t first = first_use.emplace(&link.group->parts[link.part], child).first->second;
      keys[child].push_back(link.group->kind == Particle::Kind::sequence ? link.part : first);
    }
  }
  std::vector<std::size_t> order(children.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](std::size_t child) -> const auto& { return keys[child]; });
  return order;
}

std::vector<std::size_t> ContentModel::order(std::span<const Places> children) const {
  std::vector<std::size_t> waiting = preferred_order(children);
  if (std::ranges::all_of(children, [](const Places& places) { return places.size() <= 1; })) return waiting;

  // A name with several places may have to wait for what precedes it in another branch.
  std::vector<std::size_t> order;
  while (!waiting.empty()) {
    auto next = std::ranges::find_if(waiting, [&](std::size_t child) {
      return std::ranges::none_of(waiting,
                                  [&](std::size_t other) { return precedes(children[other], children[child]); });
    });
    if (next == waiting.end()) next = waiting.begin();
    order.push_back(*next);
    waiting.erase(next);
  }
  return order;
}

std::vector<const Particle*> ContentModel::required(const Places& used) const {
  std::set<const Particle*> parts;
  for (const std::size_t leaf : used) {
    for (const Leaf::Link& link : leaves_[leaf].path) parts.insert(&link.group->parts[link.part]);
  }
  return required_in(top_, parts);
}

bool ContentModel::may_be_empty() const { return is_emptiable(top_); }

const std::shared_ptr<const ContentModel>& ContentModels::of(const std::vector<const ElementType*>& types) {
  std::shared_ptr<const ContentModel>& model = models_[types];
  if (!model) model = std::make_shared<const ContentModel>(schema_, types);
  return model;
}

const std::shared_ptr<const ContentModel>& ContentModels::with_derived(std::vector<const ElementType*> types) {
  for (const ElementType* type : std::vector(types))
    types.insert(types.end(), type->derived.begin(), type->derived.end());
  return of(types);
}

}  // namespace xmlmap
