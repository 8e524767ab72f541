#include "mapper/validating/whole_documents.hpp"

#include <exception>

namespace xmlmap::validating {
namespace {

class SharedBytes final : public ByteSource {
 public:
  explicit SharedBytes(std::shared_ptr<const ByteBuffer> bytes) : bytes_(std::move(bytes)), source_(bytes_->view()) {}
  std::size_t read(std::span<char> room) override { return source_.read(room); }

 private:
  std::shared_ptr<const ByteBuffer> bytes_;
  MemorySource source_;
};

/// What goes wrong in reading it is left to whoever opens it, and so counts against this document in its turn.
void read_into_memory(Document& document) {
  const auto bytes = std::make_shared<ByteBuffer>();
  try {
    const std::unique_ptr<ByteSource> source = document.open();
    constexpr std::size_t step = 32 << 10;
    while (source->read_more(*bytes, step)) continue;
    document.open = [bytes] { return std::make_unique<SharedBytes>(bytes); };
  } catch (const Error&) {
    document.open = [failure = std::current_exception()]() -> std::unique_ptr<ByteSource> {
      std::rethrow_exception(failure);
    };
  }
  document.file_size = bytes->size();
}

class WholeDocuments final : public flattening::Feed {
 public:
  explicit WholeDocuments(DocumentSource& documents) : documents_(documents) {}

  bool next(flattening::Load& load, std::string_view /*next_start*/) override {
    // Rules take far longer over a byte than reading does, so small loads spread the work better.
    constexpr std::uint64_t load_bytes = 64 << 10;
    constexpr std::uint64_t cost_of_opening = 2 << 10;
    for (std::uint64_t bytes = 0; bytes < load_bytes;) {
      std::optional<Document> document = documents_.next();
      if (!document) break;
      if (!document->file_size) read_into_memory(*document);
      bytes += document->file_size.value_or(0) + cost_of_opening;
      load.files.push_back(std::move(*document));
    }
    return !load.files.empty();
  }
  [[nodiscard]] std::vector<std::string> notes() const override { return documents_.notes(); }

 private:
  DocumentSource& documents_;
};

}  // namespace

std::unique_ptr<flattening::Feed> whole_documents(DocumentSource& documents) {
  return std::make_unique<WholeDocuments>(documents);
}

}  // namespace xmlmap::validating
