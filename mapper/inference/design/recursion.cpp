#include <algorithm>
#include <set>
#include <utility>

#include "mapper/inference/passes.hpp"

namespace xmlmap::inference {
namespace {

/// The way from a shape down to another, by `Site::index`.
using Way = std::vector<std::size_t>;

Shape& child_at(Shape& shape, std::size_t index) {
  return *std::next(shape.children.begin(), static_cast<std::ptrdiff_t>(index));
}

Shape& follow(Shape& shape, const Way& way) {
  Shape* end = &shape;
  for (const std::size_t index : way) end = &child_at(*end, index);
  return *end;
}

template <class Named>
bool share_a_name(const std::list<Named>& some, const std::list<Named>& others) {
  return std::ranges::any_of(some, [&](const Named& one) {
    return std::ranges::any_of(others, [&](const Named& other) { return one.name.expanded == other.name.expanded; });
  });
}

/// Tells recursion from a name that is only used again, as in Id/OrgId/Othr/Id.
bool resembles(const Shape& outer, const Shape& inner) {
  if (outer.content || inner.content) {
    return outer.content && inner.content && outer.content->types().front() == inner.content->types().front();
  }
  return share_a_name(outer.attributes, inner.attributes) || share_a_name(outer.children, inner.children);
}

/// Finds the commonest inner namesake with no loop on the way to it. A row of `$like` knows only its enclosing row,
/// so there can be no more than one.
class RecursionFinder {
 public:
  explicit RecursionFinder(const Shape& outer) : outer_(outer) { search(outer); }

  Way best;

 private:
  void search(const Shape& shape) {
    for (const Shape& child : shape.children) {
      way_.push_back(child.site.index);
      if (child.name.expanded != outer_.name.expanded || !child.other_names.empty()) {
        if (!child.site.repeats && !child.leads_to_like) search(child);
      } else if (!child.is_like && !child.leads_to_like && resembles(outer_, child) &&
                 (best.empty() || child.count > count_)) {
        best = way_;
        count_ = child.count;
      }
      way_.pop_back();
    }
  }

  const Shape& outer_;
  Way way_;
  std::uint64_t count_ = 0;
};

/// True if two siblings at or under `shape` take the same name, as when rounds had merged their siblings differently.
bool has_name_twice(const Shape& shape) {
  std::set<ExpandedName> seen;
  for (const Shape& child : shape.children) {
    for (const ShapeName& name : child.names()) {
      if (!seen.insert(name.expanded).second) return true;
    }
  }
  return std::ranges::any_of(shape.children, has_name_twice);
}

/// `shape` with all rounds of the recursion merged into it; nothing if that shows that `$like` cannot express it.
std::optional<Shape> folded(Shape shape, const Way& way) {
  std::size_t rounds = 0;
  for (Shape* inner = &follow(shape, way); inner->count > 0; inner = &follow(shape, way), ++rounds) {
    if (inner->has_many_names()) return std::nullopt;
    Shape round = std::exchange(*inner, Shape{.site = inner->site, .name = inner->name});
    shape.merge(std::move(round));
  }
  if (has_name_twice(shape)) return std::nullopt;
  // One element in another of its name, where neither repeats, is best left as columns.
  if (rounds == 1 && !shape.site.repeats && !follow(shape, way).site.repeats) return std::nullopt;
  Shape* step = &shape;
  for (const std::size_t index : way) {
    if (step->markup != Markup::no || (step != &shape && step->site.repeats)) return std::nullopt;
    step->leads_to_like = true;
    step = &child_at(*step, index);
  }
  *step = Shape{.site = step->site, .name = step->name, .is_like = true};
  shape.has_like = true;
  return shape;
}

void fold(Shape& shape, std::vector<const Shape*>& around) {
  if (shape.markup != Markup::no) shape.children.clear();
  if (shape.children.empty()) return;
  const auto rounds =
      std::ranges::count(around, shape.name.expanded, [](const Shape* outer) { return outer->name.expanded; });
  if (std::cmp_greater_equal(rounds, most_rounds)) return shape.keep_as_markup(Markup::recursive);
  if (around.size() >= deepest_shape) return shape.keep_as_markup(Markup::deep);
  if (const Way way = shape.leads_to_like || !shape.other_names.empty() ? Way() : RecursionFinder(shape).best;
      !way.empty()) {
    if (std::optional<Shape> merged = folded(shape, way)) shape = std::move(*merged);
  }
  around.push_back(&shape);
  for (Shape& child : shape.children) fold(child, around);
  around.pop_back();
}

}  // namespace

void fold_recursion(Shape& shape) {
  std::vector<const Shape*> around;
  for (Shape& child : shape.children) fold(child, around);
}

void limit_depth(Shape& top, std::optional<std::size_t> depth) {
  std::vector<Shape*> level;
  for (Shape& root : top.children) level.push_back(&root);
  std::size_t paths = 0;
  for (std::size_t below_root = 0; !level.empty(); ++below_root) {
    std::vector<Shape*> next;
    for (Shape* shape : level) {
      for (Shape& child : shape->children) {
        next.push_back(&child);
        paths += 1 + child.attributes.size();
      }
    }
    if (below_root == depth || (below_root > 1 && paths > (depth ? most_paths : readable_paths))) {
      next.clear();
      for (Shape* shape : level) {
        if (!shape->children.empty()) shape->keep_as_markup(Markup::deep);
      }
    }
    level = std::move(next);
  }
}

}  // namespace xmlmap::inference
