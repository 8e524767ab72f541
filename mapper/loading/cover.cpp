#include "mapper/loading/cover.hpp"

#include <algorithm>

#include "mapper/inference/design/words.hpp"
#include "mapper/inference/extend/gaps.hpp"
#include "mapper/inference/extend/tree_text.hpp"
#include "mapper/inference/passes.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::loading {
namespace {

std::size_t line_start(const std::string& yaml, const Field& field) {
  std::size_t start = 0;
  for (std::uint64_t line = 1; line < field.place.line; ++line) start = yaml.find('\n', start) + 1;
  return start;
}

/// Moves the columns of elements that have gained children to `text()`, which leaves room for keys beside them.
std::string with_own_texts(const Mapping& mapping, const inference::Gaps& gaps) {
  constexpr std::string_view directive = "$column";
  std::string yaml = mapping.yaml;
  for (const FieldId id : gaps.with_children) {
    const Field& field = mapping.fields[id];
    const std::size_t start = line_start(yaml, field);
    const std::size_t colon = yaml.rfind(": " + field.name, yaml.find('\n', start));
    if (colon == std::string::npos || colon < start) continue;
    if (std::string_view(yaml).substr(0, colon).ends_with(directive)) {
      yaml.replace(colon - directive.size(), directive.size(), "text()");
    } else {
      const std::size_t end = yaml.find_last_not_of(' ', yaml.find_first_of("#,}\r\n", colon) - 1) + 1;
      yaml.insert(end, "}").insert(colon + 2, "{text(): ");
    }
  }
  return yaml;
}

std::optional<std::string> first_gap_in(const Mapping& mapping, const inference::Gaps& gaps) {
  if (gaps.with_children.empty()) return gaps.first();
  return "the element of the column " + mapping.fields[*gaps.with_children.begin()].name + " has children";
}

/// Puts the new type in place of the one after the column's name. Does nothing if it is not written so.
void retype(std::string& yaml, const Field& field, const Type& wider) {
  const std::size_t start = line_start(yaml, field);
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
  const inference::Survey first_survey = survey_by(written);
  const inference::Gaps gaps = inference::find_gaps(written, first_survey.top);
  const std::optional<std::string> gap = first_gap_in(written, gaps);
  if (!gap || inference::infer_from(from_start, options).yaml == stored.yaml) return {.yaml = stored.yaml};

  const auto extended = [&](const std::string& yaml) {
    MappingOverrides with_schema = overrides;
    with_schema.as_written = false;
    return parse_mapping(extend_mapping(parse_mapping(yaml, stored.name, with_schema), from_start(), options).yaml,
                         stored.name, overrides);
  };
  written = extended(stored.yaml);
  // It may list further namespaces now, and only so match the elements of a new version.
  const inference::Survey survey = survey_by(written);
  const std::string with_texts = with_own_texts(written, inference::find_gaps(written, survey.top));
  if (with_texts != written.yaml) written = extended(with_texts);
  for (const auto change : {with_wider_types, with_presence}) {
    written = parse_mapping(change(written, inference::find_gaps(written, survey.top)), stored.name, overrides);
  }
  if (const std::optional<std::string> rest = first_gap_in(written, inference::find_gaps(written, survey.top))) {
    throw Error(ErrorCode::data, {stored.name},
                "the mapping that is there already does not cover this input, and cannot be extended to: " + *rest,
                "save it (SELECT yaml FROM xmlmap_mapping), change it, and name it with -m");
  }
  return {.yaml = written.yaml, .gap = *gap};
}

}  // namespace xmlmap::loading
