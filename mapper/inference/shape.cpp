#include "mapper/inference/shape.hpp"

#include <algorithm>
#include <map>

#include "mapper/matching/names.hpp"

namespace xmlmap::inference {
namespace {

template <class Named>
std::map<ExpandedName, Named*> by_name(std::list<Named>& all) {
  std::map<ExpandedName, Named*> index;
  for (Named& one : all) index.emplace(one.name.expanded, &one);
  return index;
}

}  // namespace

bool ShapeName::is_meant_by(const NameTest& test, const Mapping& mapping, std::string_view root_uri) const {
  DocumentName name{.prefix = prefix, .local = local(), .uri = uri()};
  // Applying the schema would give a plain name the namespace that it has there.
  if (test.prefix.empty() && !mapping.schema_files.empty()) name.uri = test.uri ? *test.uri : root_uri;
  return name_matches(test, name, mapping.namespaces, root_uri);
}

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
  std::map<ExpandedName, AttributeShape*> attributes_by_name = by_name(attributes);
  for (const AttributeShape& attribute : other.attributes) {
    AttributeShape* own = attributes_by_name[attribute.name.expanded];
    if (own == nullptr) own = &attributes.emplace_back(AttributeShape{.name = attribute.name, .rule = attribute.rule});
    own->count += attribute.count;
    own->values.merge(attribute.values);
  }

  std::map<ExpandedName, Shape*> children_by_name = by_name(children);
  std::vector<Shape*> own_children;
  for (const Shape& child : other.children) {
    Shape* own = children_by_name[child.name.expanded];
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

}  // namespace xmlmap::inference
