#include <boost/dynamic_bitset.hpp>

#include <algorithm>
#include <map>

#include "mapper/inference/passes.hpp"

namespace xmlmap::inference {
namespace {

using Bits = boost::dynamic_bitset<>;
using Places = ContentModel::Places;

std::vector<Shape*> children_of(Shape& shape) {
  std::vector<Shape*> children;
  for (Shape& child : shape.children) children.push_back(&child);
  return children;
}

Places places_in(const ContentModel& content, const Shape& child) {
  return child.kind == Shape::Kind::any ? content.wildcards() : content.places_of(child.name.in(content.schema()));
}

/// Each child after all that stand before it in the samples. Those that stand both ways round come together.
std::vector<Shape*> in_sample_order(const std::vector<Shape*>& children) {
  if (std::ranges::all_of(children, [](const Shape* child) { return child->site.follows.empty(); })) return children;
  const std::size_t count = children.size();
  std::vector<Bits> earlier(count, Bits(count));
  for (std::size_t i = 0; i < count; ++i) {
    const std::vector<bool>& follows = children[i]->site.follows;
    for (std::size_t j = 0; j < count; ++j) {
      earlier[i][j] = i == j || (children[j]->site.index < follows.size() && follows[children[j]->site.index]);
    }
  }
  for (std::size_t between = 0; between < count; ++between) {
    for (Bits& row : earlier) {
      if (row[between]) row |= earlier[between];
    }
  }
  std::vector<Shape*> order;
  Bits placed(count);
  while (order.size() < count) {
    // From the first unplaced child, go back to one whose unplaced predecessors all come after it too.
    std::size_t next = (~placed).find_first();
    for (std::size_t other = 0; other < count; ++other) {
      if (!placed[other] && earlier[next][other] && !earlier[other][next]) next = other;
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (!placed[i] && earlier[next][i]) order.push_back(children[i]);
    }
    placed |= earlier[next];
  }
  return order;
}

std::vector<Shape*> in_schema_order(const std::vector<Shape*>& children, const ContentModel& content) {
  std::vector<Places> places;
  places.reserve(children.size());
  for (const Shape* child : children) places.push_back(places_in(content, *child));
  std::vector<Shape*> order;
  for (const std::size_t index : content.order(places)) order.push_back(children[index]);
  return order;
}

/// Marks the children that the samples, or without any the schema, also have the other way round.
void mark_disorder(const Shape& parent, const std::vector<Shape*>& order) {
  std::vector<Places> places;
  if (parent.count == 0 && parent.content) {
    for (const Shape* child : order) places.push_back(places_in(*parent.content, *child));
  }
  for (std::size_t first = 0; first < order.size(); ++first) {
    const std::vector<bool>& follows = order[first]->site.follows;
    for (std::size_t second = first + 1; second < order.size(); ++second) {
      const std::size_t index = order[second]->site.index;
      if (places.empty() ? index < follows.size() && follows[index]
                         : parent.content->may_alternate(places[first], places[second])) {
        order[first]->site.positioned = order[second]->site.positioned = true;
      }
    }
  }
}

/// Puts the members of a schema's repeating groups into unnamed loops.
class Grouper {
 public:
  explicit Grouper(Shape& parent) : parent_(parent), content_(*parent.content) {}

  /// Returns false, and changes nothing, if named loops with `$position` are needed or would read better.
  bool group() {
    bool has_group = false;
    std::map<const Particle*, std::size_t> members;
    for (Shape& child : parent_.children) {
      const Places places = places_in(content_, child);
      if (places.size() != 1) return false;
      const ContentModel::Leaf& leaf = content_.leaves()[places.front()];
      const bool is_in_all = leaf.path.back().group->kind == Particle::Kind::all;
      if (is_in_all || !children_.emplace(leaf.particle, &child).second) return false;
      if (leaf.repeating_group && ++members[leaf.repeating_group] > 1) has_group = true;
    }
    if (!has_group || !std::ranges::all_of(members, [&](const auto& group) { return suits_a_table(*group.first); }))
      return false;
    std::list<Shape> grouped;
    add(*content_.leaves().front().path.front().group, grouped);
    parent_.children = std::move(grouped);
    return true;
  }

 private:
  [[nodiscard]] std::vector<Shape*> members_of(const Particle& particle) const {
    if (const auto child = children_.find(&particle); child != children_.end()) return {child->second};
    std::vector<Shape*> members;
    for (const Particle& part : particle.parts) std::ranges::copy(members_of(part), std::back_inserter(members));
    return members;
  }

  /// The innermost particle that still has all the members of `group`.
  [[nodiscard]] const Particle& core_of(const Particle& group) const {
    const std::size_t count = members_of(group).size();
    const auto inner =
        std::ranges::find_if(group.parts, [&](const Particle& part) { return members_of(part).size() == count; });
    return inner == group.parts.end() ? group : core_of(*inner);
  }

  /// Records of different kinds are better off in a table each than in the columns of one.
  [[nodiscard]] bool suits_a_table(const Particle& group) const {
    const std::vector<Shape*> members = members_of(group);
    const bool is_choice = core_of(group).kind == Particle::Kind::choice;
    return members.size() == 1 || std::ranges::all_of(members, [&](const Shape* member) {
             const bool is_simple = member->children.empty() && member->attributes.size() <= 1;
             return member->site.repeats && !member->has_like && (is_simple || !is_choice);
           });
  }

  void add(const Particle& particle, std::list<Shape>& out) {
    const std::vector<Shape*> members = members_of(particle);
    if (members.empty()) return;
    if (members.size() == 1) {
      members.front()->site.repeats = repeats_within(particle);
      return out.push_back(std::move(*members.front()));
    }
    if (particle.max == 1) {
      for (const Particle& part : particle.parts) add(part, out);
      return;
    }
    const Particle& core = core_of(particle);
    Shape& loop = out.emplace_back(Shape{.site = {.repeats = true}});
    loop.kind = core.kind == Particle::Kind::choice ? Shape::Kind::choice : Shape::Kind::sequence;
    if (loop.kind == Shape::Kind::sequence) {
      for (const Particle& part : core.parts) add(part, loop.children);
      return;
    }
    for (Shape* member : members) {
      member->site.repeats = false;
      loop.children.push_back(std::move(*member));
    }
  }

  /// Whether the particle's only member repeats inside it. A member that was not a loop before does not become one.
  [[nodiscard]] bool repeats_within(const Particle& particle) const {
    const std::vector<Shape*> members = members_of(particle);
    if (members.empty() || !members.front()->site.repeats) return false;
    return particle.max > 1 ||
           std::ranges::any_of(particle.parts, [&](const Particle& part) { return repeats_within(part); });
  }

  Shape& parent_;
  const ContentModel& content_;
  std::map<const Particle*, Shape*> children_;
};

void order_children(Shape& shape) {
  for (Shape& child : shape.children) order_children(child);
  if (shape.content && !shape.leads_to_like && Grouper(shape).group()) return;
  std::vector<Shape*> order = in_sample_order(children_of(shape));
  if (shape.content) order = in_schema_order(order, *shape.content);
  mark_disorder(shape, order);
  std::list<Shape> ordered;
  for (Shape* child : order) ordered.push_back(std::move(*child));
  shape.children = std::move(ordered);
}

/// Build writes all positioned siblings together, so those between them need positions too; and `$like` has a position
/// only if its loop has. True if that changed anything.
bool spread_positions(Shape& shape, Shape* recursive_loop) {
  if (shape.has_like) recursive_loop = &shape;
  bool changed = false;
  const auto position = [&](Shape& one) { changed |= !std::exchange(one.site.positioned, true); };
  if (shape.is_like && recursive_loop && shape.site.positioned != recursive_loop->site.positioned) {
    position(shape);
    position(*recursive_loop);
  }
  auto left = std::ranges::count_if(shape.children, [](const Shape& child) { return child.site.positioned; });
  bool is_between = false;
  for (Shape& child : shape.children) {
    if (child.site.positioned) {
      is_between = --left > 0;
    } else if (is_between) {
      position(child);
    }
  }
  for (Shape& child : shape.children) changed |= spread_positions(child, recursive_loop);
  return changed;
}

}  // namespace

void arrange_children(Shape& shape) {
  order_children(shape);
  while (spread_positions(shape, nullptr)) {
  }
}

}  // namespace xmlmap::inference
