// Siblings of one shape, such as the facts of a financial report or the kinds of entry in a bibliography, share one key
// of the mapping. A merge loses nothing, since `$name` keeps each element's name; the rules only say where it helps.

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "mapper/inference/passes.hpp"
#include "model/step.hpp"

namespace xmlmap::inference {
namespace {

// How many it takes. A record with a list each of phones, faxes, emails and links is better off with four tables.
constexpr std::size_t fewest_repeating_records = 4;
constexpr std::size_t fewest_repeating_values = 10;
constexpr std::size_t fewest_single_records = 20;
constexpr std::size_t fewest_numbered_records = 5;
constexpr std::size_t fewest_alternatives = 3;
constexpr std::size_t fewest_parts_of_alternatives = 3;

/// An attribute or a child that siblings may have in common.
struct Part {
  enum class Kind { none, attribute_of_value, attribute, child };
  Kind kind = Kind::none;
  ExpandedName name;
  bool operator<(const Part& other) const { return std::tie(kind, name) < std::tie(other.kind, other.name); }
};

struct Sibling {
  const Shape* shape = nullptr;
  std::vector<Part> parts;
};
using Siblings = std::vector<const Sibling*>;

std::vector<Part> parts_of(const Shape& shape) {
  std::vector<Part> parts;
  for (const AttributeShape& attribute : shape.attributes) {
    if (attribute.name.uri() == xsi_namespace) continue;
    parts.push_back(
        {shape.children.empty() ? Part::Kind::attribute_of_value : Part::Kind::attribute, attribute.name.expanded});
  }
  for (const Shape& child : shape.children) parts.push_back({Part::Kind::child, child.name.expanded});
  if (parts.empty()) parts.emplace_back();
  return parts;
}

std::map<Part, Siblings> by_part(const Siblings& siblings) {
  std::map<Part, Siblings> holders;
  for (const Sibling* sibling : siblings) {
    for (const Part& part : sibling->parts) holders[part].push_back(sibling);
  }
  return holders;
}

/// Drops those whose parts are mostly their own.
Siblings only_alike(Siblings siblings) {
  for (std::size_t before = 0; siblings.size() != before && siblings.size() > 1;) {
    before = siblings.size();
    const std::map<Part, Siblings> holders = by_part(siblings);
    const auto is_shared = [&](const Part& part) {
      return holders.at(part).size() > std::max<std::size_t>(1, before / 5);
    };
    std::erase_if(siblings, [&](const Sibling* one) {
      return std::cmp_less(2 * std::ranges::count_if(one->parts, is_shared), one->parts.size());
    });
  }
  return siblings;
}

/// The attributes and children that at least half of them have.
std::size_t count_common_parts(const Siblings& siblings) {
  return std::ranges::count_if(by_part(siblings), [&](const auto& entry) {
    return entry.first.kind != Part::Kind::none && 2 * entry.second.size() >= siblings.size();
  });
}

std::vector<std::size_t> indexes_of(const Siblings& siblings) {
  std::vector<std::size_t> indexes;
  for (const Sibling* sibling : siblings) indexes.push_back(sibling->shape->site.index);
  return indexes;
}

bool are_numbered(const Siblings& siblings) {
  const auto stem = [](const Sibling* one) {
    const std::string& name = one->shape->name.local();
    return name.substr(0, name.find_last_not_of("0123456789") + 1);
  };
  return std::ranges::all_of(siblings, [&](const Sibling* one) { return stem(one) == stem(siblings.front()); });
}

/// Those of `alike` that are better off merged; none if they are too few.
Siblings worth_merging(const Siblings& alike, const Shape& parent) {
  const std::size_t common = count_common_parts(alike);
  const bool are_records = std::ranges::none_of(alike, [](const Sibling* one) { return one->shape->children.empty(); });
  const bool has_wildcard =
      std::ranges::any_of(alike, [](const Sibling* one) { return one->shape->name.is_wildcard(); });
  if (common >= 1 && has_wildcard) return alike;
  if (common >= 2 && alike.size() >= (are_numbered(alike) ? fewest_numbered_records : fewest_single_records) &&
      (are_records || parent.count < alike.size())) {
    return alike;
  }
  Siblings repeating = alike;
  std::erase_if(repeating, [](const Sibling* one) { return !one->shape->site.repeats; });
  if (repeating.size() >= (common >= 2 ? fewest_repeating_records : fewest_repeating_values)) {
    // Among many single values, a few lists are no reason to give up the columns.
    return common >= 1 && 3 * repeating.size() >= alike.size() ? alike : repeating;
  }
  const bool are_alternatives = are_records && alike.size() >= fewest_alternatives &&
                                common >= fewest_parts_of_alternatives && !parent.may_have_several(indexes_of(alike));
  return are_alternatives ? alike : Siblings();
}

/// True for such as the ICMS00, ICMS10 and ICMS40 in an ICMS: all its children, of which it has one, named alike.
bool are_variants(const Siblings& siblings, const Shape& parent) {
  constexpr std::size_t shortest_stem = 3;
  const auto is_variant = [&](const Sibling* one) {
    return !one->shape->children.empty() && one->shape->name.local().starts_with(parent.name.local());
  };
  return siblings.size() == parent.children.size() && parent.name.local().size() >= shortest_stem &&
         std::ranges::all_of(siblings, is_variant) && !parent.may_have_several(indexes_of(siblings));
}

bool holds_name(const Shape& shape, const ExpandedName& name) {
  return std::ranges::any_of(
      shape.children, [&](const Shape& child) { return child.name.expanded == name || holds_name(child, name); });
}

class SiblingMerger {
 public:
  explicit SiblingMerger(Merges merges) : merges_(merges) {}

  void merge_under(Shape& parent) {
    around_.push_back(&parent);
    for (std::vector<std::size_t> indexes; !(indexes = next_group(parent)).empty();) parent.merge_children(indexes);
    for (Shape& child : parent.children) merge_under(child);
    around_.pop_back();
  }

 private:
  /// `$like` needs a loop with one name.
  [[nodiscard]] bool may_be_recursive_loop(const Shape& shape) const {
    const auto is_namesake = [&](const Shape* outer) { return outer->name.expanded == shape.name.expanded; };
    return shape.site.repeats && !shape.name.is_wildcard() &&
           (std::ranges::any_of(around_, is_namesake) || holds_name(shape, shape.name.expanded));
  }

  /// Tries the siblings that share one part, the commonest part first.
  [[nodiscard]] std::vector<std::size_t> next_group(const Shape& parent) const {
    if (parent.children.size() < 2) return {};
    std::list<Sibling> siblings;
    Siblings all;
    for (const Shape& child : parent.children) {
      if (child.markup == Markup::no && child.other_names.empty() && !may_be_recursive_loop(child))
        all.push_back(&siblings.emplace_back(Sibling{&child, parts_of(child)}));
    }
    std::vector<Siblings> groups;
    std::set<Siblings> seen;
    for (auto& [part, holders] : by_part(all)) {
      if (holders.size() > 1 && seen.insert(holders).second) groups.push_back(std::move(holders));
    }
    std::ranges::stable_sort(groups, std::greater(), &Siblings::size);
    groups.resize(std::min(groups.size(), most_groups_tried));
    for (const Siblings& group : groups) {
      if (are_variants(group, parent)) return indexes_of(group);
      const Siblings alike = only_alike(group);
      if (alike.size() < 2) continue;
      std::vector<std::size_t> chosen = indexes_of(worth_merging(alike, parent));
      if (!chosen.empty() && (merges_ == Merges::all || !parent.may_have_several(chosen))) return chosen;
    }
    return {};
  }

  /// Keeps the time in step with the number of paths.
  static constexpr std::size_t most_groups_tried = 20;

  Merges merges_;
  std::vector<const Shape*> around_;
};

}  // namespace

void merge_alike_siblings(Shape& element, Merges merges) { SiblingMerger(merges).merge_under(element); }

}  // namespace xmlmap::inference
