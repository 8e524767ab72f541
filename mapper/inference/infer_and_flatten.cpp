#include "mapper/infer_and_flatten.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "io/files/spill_file.hpp"

namespace xmlmap {
namespace {

class SpilledBytes final : public ByteSource {
 public:
  SpilledBytes(const SpillFile& file, std::uint64_t begin, std::uint64_t end) : file_(file), at_(begin), end_(end) {}

  std::size_t read(std::span<char> room) override {
    const std::size_t count = std::min<std::uint64_t>(room.size(), end_ - at_);
    if (count > 0) file_.read(at_, room.first(count));
    at_ += count;
    return count;
  }

 private:
  const SpillFile& file_;
  std::uint64_t at_;
  std::uint64_t end_;
};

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
  void rewind() { next_ = 0; }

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

bool is_pipe(const std::string& input) { return input == "-" || is_pipe_or_device(input); }

}  // namespace

Summary infer_and_flatten(std::span<const std::string> inputs, InferOptions inference, MappingOverrides overrides,
                          const std::function<FlattenTarget(const Mapping&)>& target_for,
                          const FlattenOptions& options) {
  static_cast<RunOptions&>(inference) = options;
  overrides.limits = options.limits;
  inference.schema_files = std::exchange(overrides.schema_files, {});
  std::unique_ptr<DocumentSource> documents = open_documents(inputs, options.input_options());
  std::optional<SpooledDocuments> spooled;
  if (std::ranges::any_of(inputs, is_pipe)) spooled.emplace(*documents, options.temp_dir);

  const Mapping mapping =
      parse_mapping(infer_mapping(spooled ? *spooled : *documents, inference), "mapping.yaml", overrides);
  if (spooled) {
    spooled->rewind();
  } else {
    // The progress bar starts again.
    if (options.control != nullptr) options.control->progress.done = options.control->progress.total = 0;
    documents = open_documents(inputs, options.input_options());
  }
  return flatten(mapping, spooled ? *spooled : *documents, target_for(mapping), options);
}

}  // namespace xmlmap
