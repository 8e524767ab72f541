#include "mapper/infer_and_flatten.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "io/tables/open.hpp"
#include "mapper/inference/choose_mapping.hpp"
#include "mapper/inference/extend/gaps.hpp"
#include "mapper/inference/passes.hpp"
#include "mapper/inference/samples.hpp"
#include "mapper/inference/wide/wide_table.hpp"

namespace xmlmap {
namespace {

/// The first thing in `samples` that the mapping would lose or change.
std::optional<std::string> first_gap(const StoredMapping& stored, MappingOverrides overrides, DocumentSource& samples,
                                     const InferOptions& options) {
  const Mapping loaded = parse_mapping(stored.yaml, stored.name, overrides);
  overrides.as_written = true;
  const Mapping written = parse_mapping(stored.yaml, stored.name, overrides);
  inference::Survey survey =
      inference::survey_samples(samples, loaded.schema.get(), options, &written.namespaces, loaded.repair);
  if (!options.root.empty()) inference::keep_root(survey.top, options.root);
  return inference::find_gaps(written, survey.top).first();
}

[[noreturn]] void refuse_stored(const StoredMapping& stored, const std::string& gap, bool can_be_extended) {
  const std::string cure =
      can_be_extended ? "change it (xmlmap infer INPUT --extend " + stored.name + " adds keys and loops), " : "";
  throw Error(ErrorCode::data, {stored.name}, "the mapping that is there already does not cover this input: " + gap,
              cure + "name the mapping to use with -m, or write to another place");
}

bool is_pipe(const std::string& input) { return input == "-" || is_pipe_or_device(input); }

}  // namespace

StoredMapping choose_mapping(const std::string& earlier, const inference::Rereadable& samples,
                             const InferOptions& options, MappingOverrides& overrides,
                             std::vector<std::string>& notes) {
  std::optional<StoredMapping> stored = mapping_at_destination(earlier);
  if (stored && options.rows.empty()) {
    const std::optional<std::string> gap = first_gap(*stored, overrides, samples(), options);
    if (gap && inference::infer_from(samples, options).yaml != stored->yaml)
      refuse_stored(*stored, *gap, is_folder(earlier));
    return *stored;
  }
  InferredMapping inferred = inference::infer_from(samples, options);
  notes = std::move(inferred.notes);
  if (!stored) {
    overrides.schema_files.clear();
    return {.name = "mapping.yaml", .yaml = std::move(inferred.yaml)};
  }
  const std::optional<std::string> difference = inference::first_difference(
      parse_mapping(inferred.yaml, "mapping.yaml", overrides), parse_mapping(stored->yaml, stored->name, overrides));
  if (difference) refuse_stored(*stored, *difference, false);
  return *stored;
}

Summary infer_and_flatten(std::span<const std::string> inputs, InferOptions inference, MappingOverrides overrides,
                          const std::function<FlattenTarget(const Mapping&)>& target_for, const FlattenOptions& options,
                          const std::string& earlier) {
  static_cast<RunOptions&>(inference) = options;
  inference.quotes_samples = false;
  inference.schema_files = overrides.schema_files;
  overrides.limits = options.limits;
  std::unique_ptr<DocumentSource> documents = open_documents(inputs, options.input_options(options.strict));
  std::optional<xmlmap::inference::SpooledDocuments> spooled;
  if (std::ranges::any_of(inputs, is_pipe)) spooled.emplace(*documents, options.temp_dir);
  const xmlmap::inference::Rereadable from_start = [&, is_first = true]() mutable -> DocumentSource& {
    if (spooled) return spooled->rewound();
    if (std::exchange(is_first, false)) return *documents;
    // The progress bar starts again.
    if (options.control != nullptr) options.control->progress.done = options.control->progress.total = 0;
    return *(documents = open_documents(inputs, options.input_options(options.strict)));
  };

  std::vector<std::string> notes;
  const StoredMapping chosen = choose_mapping(earlier, from_start, inference, overrides, notes);
  const Mapping mapping = parse_mapping(chosen.yaml, chosen.name, overrides);
  const auto with_notes = [&](Summary summary) {
    summary.notes.insert(summary.notes.begin(), notes.begin(), notes.end());
    return summary;
  };
  FlattenOptions flattening = options;
  if (options.around_publishing) {
    flattening.around_publishing = [&](const Summary& summary, const std::function<void()>& publish) {
      options.around_publishing(with_notes(summary), publish);
    };
  }
  return with_notes(flatten(mapping, from_start(), target_for(mapping), flattening));
}

}  // namespace xmlmap
