#include "mapper/inference/samples.hpp"

#include "io/files/spilled_bytes.hpp"

namespace xmlmap::inference {

SpooledDocuments::SpooledDocuments(DocumentSource& source, const std::filesystem::path& temp_dir)
    : spool_(temp_dir), files_(source.files()) {
  while (std::optional<Document> document = source.next()) {
    try {
      documents_.push_back(document->file_size ? *document : spool(*document));
    } catch (const Error& error) {
      if (error.code() != ErrorCode::malformed) throw;
      // It is for the reader to say whether that ends the run.
      documents_.push_back({document->name, 0, [error]() -> std::unique_ptr<ByteSource> { throw Error(error); }});
    }
  }
  notes_ = source.notes();
}

Document SpooledDocuments::spool(const Document& document) {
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

}  // namespace xmlmap::inference
