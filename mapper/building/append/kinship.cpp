#include "mapper/building/append/kinship.hpp"

#include <algorithm>

#include "model/schema/apply.hpp"

namespace xmlmap::building {

bool Kinships::fits(const NameTest& test, const XmlName& name, bool is_attribute) const {
  if (test.local != "*" && test.local != name.local) return false;
  if (test.uri) return *test.uri == name.uri;
  return plan_.mapping.namespaces.ignore || test.local == "*" || name.uri.empty() ||
         (!is_attribute && name.uri == root_uri);
}

void Kinships::find_candidates(const Tag& tag, const Item& parent, std::vector<const Item*> path,
                               Kinship& kinship) const {
  path.emplace_back();
  for (const Item* child : parent.children) {
    path.back() = child;
    const Step& step = child->node->step;
    if (step.is_unnamed()) {
      find_candidates(tag, *child, path, kinship);
    } else if (std::ranges::any_of(step.names, [&](const NameTest& test) { return fits(test, tag, false); })) {
      kinship.candidates.push_back({path});
    }
  }
}

const Kinship& Kinships::work_out(const Tag& tag, const Item& parent) {
  std::vector<const Kinship*>& known = by_name_[tag.qualified + ' ' + tag.uri];
  tag.memo = &known;
  if (const auto found = std::ranges::find(known, &parent, &Kinship::parent); found != known.end()) return **found;

  Kinship& kinship = all_.emplace_back(Kinship{&parent});
  known.push_back(&kinship);
  find_candidates(tag, parent, {}, kinship);
  const auto any = std::ranges::find(parent.children, Step::Kind::any, &Item::kind);
  if (any != parent.children.end()) kinship.any = *any;

  const Item* const own = kinship.candidates.empty() ? kinship.any : kinship.candidates.back().path.front();
  const Node& node =
      *(parent.level != nullptr && parent.level->is_recursion() ? parent.level->owner->item : &parent)->node;
  const auto place_of = [](const Item& item) { return item.level == nullptr ? item.id : item.level->place; };
  for (const Item* child : parent.children) {
    const bool is_namesake =
        std::ranges::count(kinship.candidates, child, [](const auto& found) { return found.path.front(); }) > 0;
    const bool is_earlier = own != nullptr && place_of(*child) < place_of(*own) && !is_namesake;
    if (outline_[*child].spot && (is_earlier || goes_before(node, *child->node, tag.uri, tag.qualified))) {
      kinship.followed.push_back(child);
    }
  }
  return kinship;
}

}  // namespace xmlmap::building
