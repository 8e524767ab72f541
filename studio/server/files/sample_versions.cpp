#include "studio/server/files/sample_versions.hpp"

#include <algorithm>

#include "mapper/inference/passes.hpp"
#include "model/schema/schema.hpp"

namespace xmlmap::studio {
namespace {

void put_version_first(const Schema& schema, Namespaces& versions) {
  for (const ElementDeclaration* root : schema.roots) {
    const std::vector<std::string>* const own = versions.list_with(root->name.uri);
    if (own == nullptr) continue;
    const std::size_t version = std::ranges::find(*own, root->name.uri) - own->begin();
    for (std::vector<std::string>& list : versions.lists) {
      if (version < list.size()) std::swap(list.front(), list[version]);
    }
    return;
  }
}

}  // namespace

MergedSamples merge_sample_versions(std::shared_ptr<const inference::Shape> top, const Mapping& mapping,
                                    const Schema* schema) {
  Namespaces found;
  if (mapping.namespaces.lists.empty() && top->children.size() > 1) {
    inference::Survey survey{.top = *top};
    inference::merge_versions(survey);
    const auto is_listed = [&](const Namespaces::Binding& one) {
      return survey.versions.list_with(one.uri) != nullptr;
    };
    if (std::ranges::none_of(mapping.namespaces.bindings, is_listed)) found = survey.versions;
    if (schema != nullptr) put_version_first(*schema, found);
  }
  const Namespaces& lists = found.lists.empty() ? mapping.namespaces : found;
  if (lists.lists.empty()) return {std::move(top)};
  auto merged = std::make_shared<inference::Shape>(*top);
  inference::merge_listed_versions(*merged, lists);
  return {merged, found};
}

}  // namespace xmlmap::studio
