#include "mapper/infer.hpp"

#include <algorithm>
#include <set>

#include "mapper/inference/design/outline.hpp"
#include "mapper/inference/passes.hpp"
#include "model/limit_errors.hpp"

namespace xmlmap {
namespace {

YamlDraft schema_names(const InferOptions& options) {
  std::vector<std::string> names;
  for (const std::filesystem::path& file : options.schema_files) {
    std::filesystem::path path = std::filesystem::absolute(file).lexically_normal();
    if (options.mapping_folder && file.is_relative()) {
      path = std::filesystem::proximate(path, std::filesystem::absolute(*options.mapping_folder / "."));
    }
    names.push_back(path.generic_string());
  }
  return names.size() == 1 ? YamlDraft(names.front()) : YamlDraft(names);
}

/// False if an element under `shape` has a prefix.
bool gather_default_namespaces(const inference::Shape& shape, std::set<std::string>& uris) {
  return std::ranges::all_of(shape.children, [&](const inference::Shape& child) {
    if (child.kind == inference::Shape::Kind::element) uris.insert(child.name.uri());
    return child.name.prefix.empty() && gather_default_namespaces(child, uris);
  });
}

/// True if the samples have elements in several namespaces, and none with a prefix.
bool changes_default_namespace(const inference::Survey& survey) {
  std::set<std::string> uris;
  return survey.top.count > 0 && gather_default_namespaces(survey.top, uris) && uris.size() > 1;
}

inference::Survey finished_survey(DocumentSource& samples, ContentModels* models, const InferOptions& options) {
  inference::Survey survey = inference::survey_samples(samples, models ? &models->schema() : nullptr, options);
  const bool has_samples = !survey.top.children.empty();
  if (!has_samples && (models == nullptr || survey.top.count > 0)) {
    throw Error(ErrorCode::data, {}, "there is no well-formed XML document to infer a mapping from");
  }
  if (!has_samples) survey = inference::survey_schema(*models, options.root, options.depth);
  if (has_samples && !options.root.empty()) inference::keep_root(survey.top, options.root);
  if (has_samples && models) inference::check_against_schema(survey.top, *models);
  inference::fold_recursion(survey.top);
  // Folding brings together shapes that the schema saw apart.
  if (has_samples && models) inference::check_against_schema(survey.top, *models);
  if (has_samples) inference::limit_depth(survey.top, options.depth);
  inference::arrange_children(survey.top);
  return survey;
}

/// Takes the tables and columns under `branch` from `left`, and throws once there are more than it has.
void count_against(Limits& left, const inference::Branch& branch, const Limits& limits) {
  if (branch.is_loop && !branch.is_like && left.tables-- == 0) throw too_many_tables(limits, {});
  if (branch.columns.size() > left.columns) throw too_many_columns(limits, {});
  left.columns -= branch.columns.size();
  for (const inference::Branch& child : branch.children) count_against(left, child, limits);
}

}  // namespace

std::string infer_mapping(DocumentSource& samples, const InferOptions& options) {
  const auto schema = options.schema_files.empty() ? nullptr : Schema::load(options.schema_files, options.limits);
  const auto models = schema ? std::make_unique<ContentModels>(*schema) : nullptr;
  const inference::Survey survey = finished_survey(samples, models.get(), options);

  Prefixes prefixes = inference::prefixes_of(survey);
  inference::Branch top;
  for (const inference::Shape& root : survey.top.children) {
    top.children.push_back(inference::outline_root(root, survey.top, prefixes));
  }
  Limits left = options.limits;
  count_against(left, top, options.limits);
  inference::name_branches(top);
  if (!options.quotes_samples) inference::drop_examples(top);
  YamlDraft mapping;
  if (options.repair == Repair::all) mapping["repair"] = "all";
  if (schema) mapping["schema"] = schema_names(options);
  if (!prefixes.added().empty()) mapping["namespaces"] = prefixes.draft();
  // A QName in a value needs all prefixes declared, and one default throughout.
  if (!survey.has_qnames && changes_default_namespace(survey)) mapping["xml"]["prefixes"] = "false";
  mapping["tree"] = inference::draft_children(top);
  return mapping.lines(0);
}

}  // namespace xmlmap
