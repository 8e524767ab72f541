#include "mapper/infer_and_flatten.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "io/files/spill_file.hpp"
#include "io/files/spilled_bytes.hpp"
#include "io/tables/open.hpp"
#include "mapper/inference/extend/gaps.hpp"
#include "mapper/inference/passes.hpp"

namespace xmlmap {
namespace {

/// Documents that can be read again, though they came through a pipe.
class SpooledDocuments final : public DocumentSource {
 public:
  SpooledDocuments(DocumentSource& source, const std::filesystem::path& temp_dir)
      : spool_(temp_dir), files_(source.files()) {
    while (std::optional<Document> document = source.next()) {
      documents_.push_back(document->file_size ? std::move(*document) : spool(*document));
    }
    notes_ = source.notes();
  }

  std::optional<Document> next() override {
    return next_ < documents_.size() ? std::optional(documents_[next_++]) : std::nullopt;
  }
  [[nodiscard]] std::vector<FileId> files() const override { return files_; }
  [[nodiscard]] std::vector<std::string> notes() const override { return notes_; }
  SpooledDocuments& rewound() {
    next_ = 0;
    return *this;
  }

 private:
  Document spool(const Document& document) {
    const std::unique_ptr<ByteSource> bytes = document.open();
    const std::uint64_t begin = spool_.size();
    ByteBuffer buffer;
    for (bool more = true; more; buffer.clear()) {
      more = bytes->read_more(buffer, 1 << 20);
      spool_.append(buffer.view());
    }
    const std::uint64_t end = spool_.size();
    return {document.name, end - begin,
            [this, begin, end] { return std::make_unique<SpilledBytes>(spool_, begin, end); }};
  }

  SpillFile spool_;
  std::vector<FileId> files_;
  std::vector<Document> documents_;
  std::vector<std::string> notes_;
  std::size_t next_ = 0;
};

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

bool is_pipe(const std::string& input) { return input == "-" || is_pipe_or_device(input); }

}  // namespace

Summary infer_and_flatten(std::span<const std::string> inputs, InferOptions inference, MappingOverrides overrides,
                          const std::function<FlattenTarget(const Mapping&)>& target_for, const FlattenOptions& options,
                          const std::string& earlier) {
  static_cast<RunOptions&>(inference) = options;
  inference.quotes_samples = false;
  inference.schema_files = overrides.schema_files;
  overrides.limits = options.limits;
  std::unique_ptr<DocumentSource> documents = open_documents(inputs, options.input_options(options.strict));
  std::optional<SpooledDocuments> spooled;
  if (std::ranges::any_of(inputs, is_pipe)) spooled.emplace(*documents, options.temp_dir);
  auto from_start = [&, is_first = true]() mutable -> DocumentSource& {
    if (spooled) return spooled->rewound();
    if (std::exchange(is_first, false)) return *documents;
    // The progress bar starts again.
    if (options.control != nullptr) options.control->progress.done = options.control->progress.total = 0;
    return *(documents = open_documents(inputs, options.input_options(options.strict)));
  };

  std::optional<StoredMapping> chosen = mapping_at_destination(earlier);
  if (!chosen) {
    chosen = {.name = "mapping.yaml", .yaml = infer_mapping(from_start(), inference)};
    overrides.schema_files.clear();
  } else if (const auto gap = first_gap(*chosen, overrides, from_start(), inference);
             gap && infer_mapping(from_start(), inference) != chosen->yaml) {
    const std::string cure =
        is_folder(earlier) ? "change it (xmlmap infer INPUT --extend " + chosen->name + " adds keys and loops), " : "";
    throw Error(ErrorCode::data, {chosen->name}, "the mapping that is there already does not cover this input: " + *gap,
                cure + "name the mapping to use with -m, or write to another place");
  }
  const Mapping mapping = parse_mapping(chosen->yaml, chosen->name, overrides);
  return flatten(mapping, from_start(), target_for(mapping), options);
}

}  // namespace xmlmap
