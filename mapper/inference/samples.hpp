#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/files/input.hpp"
#include "io/files/spill_file.hpp"
#include "mapper/infer.hpp"

namespace xmlmap::inference {

/// Gives the samples from the first one, each time that it is called.
using Rereadable = std::function<DocumentSource&()>;

/// `infer` for a caller that can read the samples again by itself.
[[nodiscard]] InferredMapping infer_from(const Rereadable& samples, const InferOptions& options);

/// Documents that can be read again, though they came through a pipe.
class SpooledDocuments final : public DocumentSource {
 public:
  SpooledDocuments(DocumentSource& source, const std::filesystem::path& temp_dir);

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
  Document spool(const Document& document);

  SpillFile spool_;
  std::vector<FileId> files_;
  std::vector<Document> documents_;
  std::vector<std::string> notes_;
  std::size_t next_ = 0;
};

}  // namespace xmlmap::inference
