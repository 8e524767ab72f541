// The versions of a format differ in their namespaces, and have most paths in common. They get one set of shapes, under
// the URIs of the first.

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "mapper/inference/passes.hpp"

namespace xmlmap::inference {
namespace {

using Uris = std::set<std::string>;

/// More namespaces than this for one root are data, such as one for each customer.
constexpr std::size_t most_versions = 100;

void gather_uris(const Shape& shape, Uris& uris) {
  uris.insert(shape.name.uri());
  for (const AttributeShape& attribute : shape.attributes) {
    if (!attribute.name.uri().empty()) uris.insert(attribute.name.uri());
  }
  for (const Shape& child : shape.children) gather_uris(child, uris);
}

Uris uris_in(const Shape& root) {
  Uris uris;
  gather_uris(root, uris);
  return uris;
}

std::set<std::string> names_of_children(const Shape& shape) {
  std::set<std::string> names;
  for (const Shape& child : shape.children) names.insert(child.name.local());
  return names;
}

void rename_uris(Shape& shape, const Namespaces& namespaces) {
  shape.name.expanded.uri = std::string(namespaces.first_listed(shape.name.uri()));
  for (AttributeShape& attribute : shape.attributes) {
    if (!attribute.name.uri().empty())
      attribute.name.expanded.uri = std::string(namespaces.first_listed(attribute.name.uri()));
  }
  for (Shape& child : shape.children) rename_uris(child, namespaces);
}

/// Works out which namespaces of some roots stand for each other.
class VersionLists {
 public:
  explicit VersionLists(const std::vector<const Shape*>& roots) {
    for (std::size_t version = 0; version < roots.size(); ++version) {
      used_.push_back(uris_in(*roots[version]));
      for (std::size_t earlier = 0; earlier < version; ++earlier) pair_uris(*roots[earlier], *roots[version]);
      for (const std::string& uri : used_.back()) first_.emplace(uri, uri);
    }
  }

  /// For each namespace that varies, its URI in each version. None if a version has two URIs of one list.
  [[nodiscard]] std::vector<std::vector<std::string>> lists() const {
    std::map<std::string, std::vector<std::string>> by_first;
    for (std::size_t version = 0; version < used_.size(); ++version) {
      Uris firsts;
      for (const std::string& uri : used_[version]) {
        const std::string& first = first_.at(uri);
        if (!firsts.insert(first).second) return {};
        if (uri != first) by_first.try_emplace(first, used_.size(), first).first->second[version] = uri;
      }
    }
    std::vector<std::vector<std::string>> all;
    all.reserve(by_first.size());
    for (auto& [first, list] : by_first) all.push_back(std::move(list));
    return all;
  }

 private:
  /// A URI that is new in the latest version stands for the one that an earlier version has at the same place.
  void pair_uris(const Shape& earlier, const Shape& latest) {
    if (!used_.back().contains(earlier.name.uri())) first_.emplace(latest.name.uri(), first_.at(earlier.name.uri()));
    std::map<std::string, const Shape*> namesakes;
    for (const Shape& child : earlier.children) namesakes.emplace(child.name.local(), &child);
    for (const Shape& child : latest.children) {
      if (const auto found = namesakes.find(child.name.local()); found != namesakes.end())
        pair_uris(*found->second, child);
    }
  }

  std::vector<Uris> used_;                    ///< by each version
  std::map<std::string, std::string> first_;  ///< for each URI, the first that it stands for
};

/// Only `default` can list no namespace, and only if no prefix shares its list.
bool can_be_written(const std::vector<std::string>& list, const std::vector<const Shape*>& roots,
                    const Survey& survey) {
  if (std::ranges::count(list, "") == 0) return true;
  const auto shares_it = [&](const NamespaceDeclaration& declaration) {
    return !declaration.prefix.empty() && std::ranges::count(list, declaration.uri) > 0;
  };
  return !list.front().empty() && list.front() == roots.front()->name.uri() &&
         roots.size() == survey.top.children.size() && std::ranges::none_of(survey.declarations, shares_it);
}

/// Adds the lists for `roots` to the survey, unless the roots must stay apart.
void list_versions(std::vector<const Shape*> roots, Survey& survey) {
  std::stable_partition(roots.begin(), roots.end(), [](const Shape* root) { return !root->name.uri().empty(); });
  const std::vector<std::vector<std::string>> lists = VersionLists(roots).lists();
  const Namespaces namespaces{.lists = lists};
  const auto is_listed = [&](const std::string& uri) { return namespaces.list_with(uri) != nullptr; };
  for (const Shape& root : survey.top.children) {
    const bool is_version = std::ranges::count(roots, &root) > 0;
    if (is_version ? namespaces.first_listed(root.name.uri()) != roots.front()->name.uri()
                   : std::ranges::any_of(uris_in(root), is_listed)) {
      return;
    }
  }
  if (std::ranges::all_of(lists, [&](const auto& list) { return can_be_written(list, roots, survey); }))
    std::ranges::copy(lists, std::back_inserter(survey.versions.lists));
}

}  // namespace

bool is_version_of(const Shape& root, const std::string& name, const std::set<std::string>& children) {
  const std::set<std::string> own = names_of_children(root);
  const auto shared = std::ranges::count_if(own, [&](const std::string& child) { return children.contains(child); });
  return root.name.local() == name && (shared > 0 || own == children) &&
         std::cmp_greater_equal(2 * shared, std::min(own.size(), children.size()));
}

void merge_listed_versions(Shape& top, const Namespaces& namespaces) {
  if (namespaces.lists.empty()) return;
  Shape renamed{.count = top.count};
  for (Shape& root : top.children) {
    rename_uris(root, namespaces);
    root.site = {};
    Shape one;
    one.children.push_back(std::move(root));
    renamed.merge(std::move(one));
  }
  top = std::move(renamed);
}

void merge_versions(Survey& survey) {
  std::vector<std::vector<const Shape*>> formats;
  std::map<std::string, std::vector<std::size_t>> formats_by_name;
  for (const Shape& root : survey.top.children) {
    std::vector<std::size_t>& namesakes = formats_by_name[root.name.local()];
    const auto same = std::ranges::find_if(namesakes, [&](std::size_t format) {
      return is_version_of(root, root.name.local(), names_of_children(*formats[format].front()));
    });
    if (same != namesakes.end()) {
      formats[*same].push_back(&root);
    } else {
      namesakes.push_back(formats.size());
      formats.push_back({&root});
    }
  }
  for (const std::vector<const Shape*>& roots : formats) {
    if (roots.size() > 1 && roots.size() <= most_versions) list_versions(roots, survey);
  }
  merge_listed_versions(survey.top, survey.versions);
  for (NamespaceDeclaration& declaration : survey.declarations)
    declaration.uri = std::string(survey.versions.first_listed(declaration.uri));
}

}  // namespace xmlmap::inference
