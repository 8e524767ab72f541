#include "mapper/inference/shape.hpp"

#include <algorithm>
#include <map>

#include "mapper/matching/names.hpp"

namespace xmlmap::inference {
namespace {

std::map<ExpandedName, AttributeShape*> by_name(std::list<AttributeShape>& attributes) {
  std::map<ExpandedName, AttributeShape*> index;
  for (AttributeShape& attribute : attributes) index.emplace(attribute.name.expanded, &attribute);
  return index;
}

/// The child of `parent` that takes each child of `other`, and has its names. Those that `parent` lacks are added.
std::vector<Shape*> counterparts(Shape& parent, const Shape& other) {
  std::map<ExpandedName, Shape*> known;
  for (Shape& child : parent.children) {
    for (const ShapeName& name : child.names()) known.emplace(name.expanded, &child);
  }
  std::vector<Shape*> found;
  for (const Shape& child : other.children) {
    const std::vector<ShapeName> names = child.names();
    const auto shared = std::ranges::find_if(names, [&](const ShapeName& one) { return known.contains(one.expanded); });
    Shape* const own = shared == names.end() ? &parent.add_child(child.name) : known.at(shared->expanded);
    for (const ShapeName& name : names) {
      if (name.expanded == own->name.expanded) continue;
      const auto is_it = [&](const ShapeName& one) { return one.expanded == name.expanded; };
      if (std::ranges::none_of(own->other_names, is_it)) own->other_names.push_back(name);
    }
    found.push_back(own);
  }
  return found;
}

/// In pairs, since a merge takes time for all that both sides have.
Shape merged(std::list<Shape> all) {
  while (all.size() > 1) {
    for (auto one = all.begin(); one != all.end() && std::next(one) != all.end(); one = all.erase(std::next(one))) {
      one->merge(std::move(*std::next(one)));
    }
  }
  return std::move(all.front());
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

  const std::vector<Shape*> own_children = counterparts(*this, other);
  for (Shape& child : other.children) {
    Shape& own = *own_children[child.site.index];
    own.site.repeats |= child.site.repeats;
    own.site.repetitions += child.site.repetitions;
    own.site.follows.resize(children.size());
    for (std::size_t i = 0; i < std::min(child.site.follows.size(), own_children.size()); ++i) {
      if (child.site.follows[i]) own.site.follows[own_children[i]->site.index] = true;
    }
    if (own.count > 0) {
      own.merge(std::move(child));
    } else {
      child.site = std::move(own.site);
      child.name = std::move(own.name);
      child.other_names = std::move(own.other_names);
      own = std::move(child);
    }
  }
}

bool Shape::may_have_several(const std::vector<std::size_t>& indexes) const {
  std::vector<const Site*> sites;
  for (const Shape& child : children) sites.push_back(&child.site);
  // Two children of one element are linked by those between them, each of which follows the one before.
  std::vector<bool> is_earlier(sites.size());
  for (std::vector<std::size_t> waiting = indexes; !waiting.empty();) {
    const std::vector<bool>& follows = sites[waiting.back()]->follows;
    waiting.pop_back();
    for (std::size_t i = 0; i < std::min(follows.size(), sites.size()); ++i) {
      if (!follows[i] || is_earlier[i]) continue;
      is_earlier[i] = true;
      waiting.push_back(i);
    }
  }
  return std::ranges::any_of(indexes, [&](std::size_t index) { return is_earlier[index] || sites[index]->repeats; });
}

Shape& Shape::merge_children(const std::vector<std::size_t>& indexes) {
  const auto is_member = [&](std::size_t index) { return std::ranges::binary_search(indexes, index); };
  std::vector<std::size_t> new_index;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < children.size(); ++i)
    new_index.push_back(is_member(i) && i != indexes.front() ? indexes.front() : kept++);

  std::vector<Site> sites(kept);
  sites[indexes.front()].repeats = may_have_several(indexes);
  for (const Shape& child : children) {
    Site& new_site = sites[new_index[child.site.index]];
    new_site.index = new_index[child.site.index];
    new_site.repeats |= child.site.repeats;
    new_site.repetitions += child.site.repetitions;
    new_site.follows.resize(kept);
    for (std::size_t i = 0; i < std::min(child.site.follows.size(), new_index.size()); ++i) {
      if (child.site.follows[i]) new_site.follows[new_index[i]] = true;
    }
  }

  std::list<Shape> members;
  std::vector<ShapeName> all_names;
  for (auto next = children.begin(); next != children.end();) {
    const auto child = next++;
    if (!is_member(child->site.index)) continue;
    std::ranges::copy(child->names(), std::back_inserter(all_names));
    members.splice(members.end(), children, child);
  }
  Shape& one = *children.insert(std::next(children.begin(), static_cast<std::ptrdiff_t>(indexes.front())),
                                merged(std::move(members)));
  one.other_names.assign(all_names.begin() + 1, all_names.end());
  auto next_site = sites.begin();
  for (Shape& child : children) child.site = std::move(*next_site++);
  return one;
}

std::vector<ShapeName> Shape::names() const {
  std::vector<ShapeName> all = {name};
  all.insert(all.end(), other_names.begin(), other_names.end());
  return all;
}

void Shape::keep_as_markup(Markup reason) {
  if (markup == Markup::no) markup = reason;
  children.clear();
}

}  // namespace xmlmap::inference
