// Counting in what another surveyor has read on another thread.

#include <utility>

#include "mapper/inference/survey/surveyor.hpp"

namespace xmlmap::inference {

bool Surveyor::adopt(Surveyor& speculative, const Shape& first) {
  const Survey& theirs = speculative.survey_;
  const auto is_known = [&](const auto& declaration) { return std::ranges::count(survey_.declarations, declaration); };
  Shape& parent = *open_->shape;
  if (parent.markup != Markup::no || theirs.top.markup != Markup::no ||
      !std::ranges::all_of(theirs.declarations, is_known) || !find_twins(speculative, theirs.top, parent)) {
    return false;
  }
  const auto own_of = [&](const Shape* shape) { return speculative.twins_[shape].own; };
  const auto note_order = [&](const Shape* previous, Shape* shape) {
    if (previous != nullptr && shape != nullptr && !shape->site.comes_after(previous->site)) {
      learn_order(*previous, *shape);
    }
  };
  note_order(open_->last_child, own_of(&first));
  for (const auto& [previous, shape] : speculative.new_neighbours_) note_order(own_of(previous), own_of(shape));
  for (const Shape& child : theirs.top.children) {
    if (child.site.last_parent != theirs.top.count) continue;
    Shape::Site& site = own_of(&child)->site;
    if (std::exchange(site.last_parent, parent.count) == parent.count) site.count_repetitions(1);
  }
  add_children(speculative, theirs.top);
  open_->last_child = own_of(speculative.open_->last_child);
  open_->has_words |= speculative.open_->has_words;
  survey_.has_plain_elements |= theirs.has_plain_elements;
  return true;
}

/// Pairs each shape under `theirs` with ours for the same path; false if we lack one. Shapes inside markup are left
/// out, since they are dropped in the end.
bool Surveyor::find_twins(Surveyor& speculative, const Shape& theirs, Shape& own) {
  for (const Shape& child : theirs.children) {
    Twin<Shape>& twin = speculative.twins_[&child];
    if (twin.count == child.count) continue;
    if (twin.own == nullptr) {
      const auto known = children_.find({&own, child.name.expanded});
      if (known == children_.end()) return false;
      twin.own = known->second;
    }
    for (const AttributeShape& attribute : child.attributes) {
      AttributeShape*& own_attribute = speculative.attribute_twins_[&attribute].own;
      if (own_attribute != nullptr) continue;
      const auto known = attributes_.find({twin.own, attribute.name.expanded});
      if (known == attributes_.end()) return false;
      own_attribute = known->second;
    }
    if (twin.own->markup != Markup::no) continue;
    if (child.markup != Markup::no || !find_twins(speculative, child, *twin.own)) return false;
  }
  return true;
}

void Surveyor::add_children(Surveyor& speculative, const Shape& theirs) {
  for (const Shape& child : theirs.children) {
    Twin<Shape>& twin = speculative.twins_[&child];
    if (twin.count == child.count) continue;
    Shape& own = *twin.own;
    own.count += child.count - std::exchange(twin.count, child.count);
    own.nils += child.nils - std::exchange(twin.nils, child.nils);
    own.site.count_repetitions(child.site.repetitions - std::exchange(twin.repetitions, child.site.repetitions));
    own.has_text |= child.has_text;
    own.has_bare |= child.has_bare;
    own.values.merge(child.values);
    for (const AttributeShape& attribute : child.attributes) {
      Twin<AttributeShape>& attribute_twin = speculative.attribute_twins_[&attribute];
      attribute_twin.own->count += attribute.count - std::exchange(attribute_twin.count, attribute.count);
      attribute_twin.own->values.merge(attribute.values);
    }
    if (own.markup == Markup::no) add_children(speculative, child);
  }
}

}  // namespace xmlmap::inference
