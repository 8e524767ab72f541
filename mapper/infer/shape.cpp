#include "mapper/infer/shape.hpp"

#include <algorithm>

namespace xmlmap::infer {
namespace {

template <class Named>
Named* find_named(std::list<Named>& all, const ShapeName& name) {
  const auto found = std::ranges::find(
      all, name.expanded, [](const Named& one) -> auto& { return one.name.expanded; });
  return found == all.end() ? nullptr : &*found;
}

}  // namespace

Shape& Shape::add_child(ShapeName child_name) {
  Shape& child = children.emplace_back();
  child.name = std::move(child_name);
  child.site.index = children.size() - 1;
  return child;
}

void Shape::merge(Shape other) {
  count += other.count;
  nils += other.nils;
  has_text |= other.has_text;
  has_bare |= other.has_bare;
  values.merge(other.values);
  if (markup == Markup::no) markup = other.markup;
  if (content == nullptr) content = other.content;
  for (const AttributeShape& attribute : other.attributes) {
    AttributeShape* own = find_named(attributes, attribute.name);
    if (own == nullptr) own = &attributes.emplace_back(AttributeShape{.name = attribute.name, .rule = attribute.rule});
    own->count += attribute.count;
    own->values.merge(attribute.values);
  }

  std::vector<Shape*> own_children;
  for (const Shape& child : other.children) {
    Shape* own = find_named(children, child.name);
    own_children.push_back(own ? own : &add_child(child.name));
  }
  for (Shape& child : other.children) {
    Shape& own = *own_children[child.site.index];
    own.site.repeats |= child.site.repeats;
    own.site.follows.resize(children.size());
    for (std::size_t i = 0; i < std::min(child.site.follows.size(), own_children.size()); ++i) {
      if (child.site.follows[i]) own.site.follows[own_children[i]->site.index] = true;
    }
    if (own.count > 0) {
      own.merge(std::move(child));
    } else {
      child.site = std::move(own.site);
      own = std::move(child);
    }
  }
}

void Shape::keep_as_markup(Markup reason) {
  if (markup == Markup::no) markup = reason;
  children.clear();
}

}  // namespace xmlmap::infer
