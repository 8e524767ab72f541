#include "mapper/infer.hpp"

#include <algorithm>
#include <set>

#include "mapper/inference/design/outline.hpp"
#include "mapper/inference/passes.hpp"
#include "mapper/inference/samples.hpp"
#include "mapper/inference/wide/wide_table.hpp"
#include "model/load/load.hpp"
#include "model/support/limit_errors.hpp"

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

/// With the samples' shapes, or else the schema's.
inference::Survey survey_of(DocumentSource& samples, ContentModels* models, const InferOptions& options) {
  inference::Survey survey = inference::survey_samples(samples, models ? &models->schema() : nullptr, options);
  if (survey.top.children.empty()) {
    if (models == nullptr || survey.top.count > 0)
      throw Error(ErrorCode::data, {}, "there is no well-formed XML document to infer a mapping from");
    return inference::survey_schema(*models, options.root, options.depth);
  }
  if (!options.root.empty()) inference::keep_root(survey.top, options.root);
  if (models) inference::check_against_schema(survey.top, *models);
  if (!models) inference::merge_versions(survey);
  return survey;
}

void finish_shapes(inference::Shape& top, ContentModels* models, const InferOptions& options) {
  const bool has_samples = top.count > 0;
  for (inference::Shape& root : top.children) {
    if (has_samples) inference::keep_narratives(root);
    // A schema gives each name its own type and place.
    if (!models) inference::merge_alike_siblings(root);
  }
  inference::fold_recursion(top);
  // Folding brings together shapes that the schema saw apart.
  if (has_samples && models) inference::check_against_schema(top, *models);
  if (has_samples) inference::limit_depth(top, options.depth);
  inference::arrange_children(top);
}

/// Takes the tables and columns under `branch` from `left`, and throws once there are more than it has.
void count_against(Limits& left, const inference::Branch& branch, const Limits& limits) {
  if (branch.is_loop && !branch.is_like && left.tables-- == 0) throw too_many_tables(limits, {});
  if (branch.columns.size() > left.columns) throw too_many_columns(limits, {});
  left.columns -= branch.columns.size();
  for (const inference::Branch& child : branch.children) count_against(left, child, limits);
}

std::string text_of(const inference::Branch& top, const inference::Survey& survey, const Prefixes& prefixes,
                    const InferOptions& options) {
  YamlDraft mapping;
  if (options.repair == Repair::all) mapping["repair"] = "all";
  if (!options.schema_files.empty()) mapping["schema"] = schema_names(options);
  if (!prefixes.added().empty()) mapping["namespaces"] = prefixes.draft();
  // A QName in a value needs all prefixes declared, and one default throughout.
  if (options.rows.empty() && !survey.has_qnames && changes_default_namespace(survey))
    mapping["xml"]["prefixes"] = "false";
  mapping["tree"] = inference::draft_children(top);
  return mapping.lines(0);
}

std::string finished_text(inference::Branch& top, const inference::Survey& survey, const Prefixes& prefixes,
                          const InferOptions& options) {
  Limits left = options.limits;
  count_against(left, top, options.limits);
  inference::name_branches(top);
  if (!options.quotes_samples) inference::drop_examples(top);
  return text_of(top, survey, prefixes, options);
}

InferredMapping infer_linked_tables(inference::Survey& survey, ContentModels* models, const InferOptions& options) {
  finish_shapes(survey.top, models, options);
  Prefixes prefixes = inference::prefixes_of(survey);
  inference::Branch top;
  for (const inference::Shape& root : survey.top.children)
    top.children.push_back(
        inference::outline_root(root, survey.top, std::max(survey.top.count, survey.files), prefixes));
  return {finished_text(top, survey, prefixes, options)};
}

InferredMapping infer_wide_table(inference::Survey& survey, const inference::Rereadable& samples,
                                 const InferOptions& options) {
  if (survey.top.count > 0) inference::limit_depth(survey.top, options.depth.value_or(inference::deepest_shape));
  Prefixes prefixes = inference::prefixes_of(survey);
  const inference::RowPath rows = inference::find_rows(survey.top, options.rows);
  if (survey.top.count > 0 && rows.at_any_depth == nullptr) {
    inference::keep_narratives(*rows.steps.front(), rows.steps);
    if (options.schema_files.empty())
      inference::merge_alike_siblings(*rows.steps.back(), inference::Merges::that_make_no_loop);
  }

  inference::FieldSurvey fields;
  const inference::Branch questions = inference::outline_questions(survey, rows, prefixes, fields);
  if (fields.has_questions() && survey.top.count > 0) {
    InferOptions anywhere = options;
    anywhere.mapping_folder.reset();
    const std::string yaml = text_of(questions, survey, prefixes, anywhere);
    fields.read(parse_mapping(yaml, "mapping.yaml", {.limits = options.limits}), samples(), options);
  }
  inference::WideTable table = inference::outline_wide_table(survey, rows, prefixes, fields);
  return {finished_text(table.top, survey, prefixes, options), std::move(table.notes)};
}

}  // namespace

InferredMapping inference::infer_from(const Rereadable& samples, const InferOptions& options) {
  const auto schema = options.schema_files.empty() ? nullptr : Schema::load(options.schema_files, options.limits);
  const auto models = schema ? std::make_unique<ContentModels>(*schema) : nullptr;
  Survey survey = survey_of(samples(), models.get(), options);
  if (options.expects_more_files) ++survey.files;
  return options.rows.empty() ? infer_linked_tables(survey, models.get(), options)
                              : infer_wide_table(survey, samples, options);
}

InferredMapping infer(DocumentSource& samples, const InferOptions& options) {
  std::optional<inference::SpooledDocuments> spooled;
  if (!options.rows.empty()) spooled.emplace(samples, options.temp_dir);
  return inference::infer_from([&]() -> DocumentSource& { return spooled ? spooled->rewound() : samples; }, options);
}

std::string infer_mapping(DocumentSource& samples, const InferOptions& options) { return infer(samples, options).yaml; }

}  // namespace xmlmap
