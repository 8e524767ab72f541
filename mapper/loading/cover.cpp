#include "mapper/loading/cover.hpp"

#include <algorithm>

#include "mapper/inference/design/words.hpp"
#include "mapper/inference/extend/gaps.hpp"
#include "mapper/inference/extend/tree_text.hpp"
#include "mapper/inference/passes.hpp"
#include "model/nearest.hpp"

namespace xmlmap::loading {
namespace {

/// Puts the new type in place of the one after the column's name. Does nothing if it is not written so.
void retype(std::string& yaml, const Field& field, const Type& wider) {
  std::size_t start = 0;
  for (std::uint64_t line = 1; line < field.place.line; ++line) start = yaml.find('\n', start) + 1;
  const std::string old = field.name + ' ' + field.type.name();
  const std::size_t at = yaml.find(old, start + std::max<std::uint64_t>(field.place.column, 1) - 1);
  if (at >= yaml.find('\n', start)) return;
  // A schema could give a plain name its old type again.
  yaml.replace(at, old.size(), field.name + ' ' + wider.name());
}

std::string with_wider_types(const Mapping& mapping, const inference::Gaps& gaps) {
  std::vector<std::pair<const Field*, Type>> changes;
  for (const auto& [id, kind] : gaps.misfits) {
    const Field& field = mapping.fields[id];
    const bool are_numbers = field.type.kind == TypeKind::integer && kind == TypeKind::decimal;
    changes.emplace_back(&field, Type{are_numbers ? TypeKind::decimal : TypeKind::text});
  }
  std::ranges::sort(changes, std::greater(), [](const auto& change) { return change.first->place.column; });
  std::string yaml = mapping.yaml;
  for (const auto& [field, wider] : changes) retype(yaml, *field, wider);
  return yaml;
}

bool find_path(inference::NodePath& path, const Node* wanted) {
  if (path.back() == wanted) return true;
  for (const Node& child : path.back()->children) {
    path.push_back(&child);
    if (find_path(path, wanted)) return true;
    path.pop_back();
  }
  return false;
}

std::string with_presence(const Mapping& mapping, const inference::Gaps& gaps) {
  if (gaps.bare.empty()) return mapping.yaml;
  std::set<std::string> taken;
  for (const Field& field : mapping.fields) taken.insert(lower_case(field.name));
  inference::TreeText text(mapping);
  for (const Node* node : gaps.bare) {
    inference::NodePath path{&mapping.tree};
    if (node->step.names.empty() || !find_path(path, node)) continue;
    const std::string stem = "has_" + inference::snake_case(node->step.names.front().local);
    std::string name = stem;
    for (int number = 2; !taken.insert(name).second; ++number) name = stem + '_' + std::to_string(number);
    static_cast<void>(text.add_last_directive(path, "$present", name));
  }
  return text.editor().text();
}

}  // namespace

CoveringMapping cover(const StoredMapping& stored, MappingOverrides overrides, const inference::Rereadable& from_start,
                      const InferOptions& options) {
  const Mapping loaded = parse_mapping(stored.yaml, stored.name, overrides);
  overrides.as_written = true;
  Mapping written = parse_mapping(stored.yaml, stored.name, overrides);
  const auto survey_by = [&](const Mapping& mapping) {
    inference::Survey survey =
        inference::survey_samples(from_start(), loaded.schema.get(), options, &mapping.namespaces, loaded.repair);
    if (!options.root.empty()) inference::keep_root(survey.top, options.root);
    return survey;
  };
  const std::optional<std::string> gap = inference::find_gaps(written, survey_by(written).top).first();
  if (!gap || inference::infer_from(from_start, options).yaml == stored.yaml) return {.yaml = stored.yaml};

  written = parse_mapping(extend_mapping(loaded, from_start(), options).yaml, stored.name, overrides);
  // It may list further namespaces now, whose names the survey must take for one.
  const inference::Survey survey = survey_by(written);
  for (const auto change : {with_wider_types, with_presence}) {
    written = parse_mapping(change(written, inference::find_gaps(written, survey.top)), stored.name, overrides);
  }
  if (const std::optional<std::string> rest = inference::find_gaps(written, survey.top).first()) {
    throw Error(ErrorCode::data, {stored.name},
                "the mapping that is there already does not cover this input, and cannot be extended to: " + *rest,
                "save it (SELECT yaml FROM xmlmap_mapping), change it, and name it with -m");
  }
  return {.yaml = written.yaml, .gap = *gap};
}

}  // namespace xmlmap::loading
