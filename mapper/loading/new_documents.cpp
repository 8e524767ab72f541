#include "mapper/loading/new_documents.hpp"

#include <stdexcept>
#include <utility>

#include "io/cancel.hpp"
#include "io/database/ledger.hpp"
#include "io/files/spilled_bytes.hpp"
#include "io/sha256.hpp"
#include "mapper/run/pipeline.hpp"

namespace xmlmap::loading {
namespace {

/// A file may be finished or replaced after it was looked up, so the ledger gets the hash of what was really loaded.
class HashedBytes final : public ByteSource {
 public:
  HashedBytes(std::unique_ptr<ByteSource> bytes, std::string& result) : bytes_(std::move(bytes)), result_(&result) {}

  std::size_t read(std::span<char> room) override {
    const std::size_t count = bytes_->read(room);
    hash_.add({room.data(), count});
    if (count == 0 && result_ != nullptr) *std::exchange(result_, nullptr) = hash_.finish();
    return count;
  }

 private:
  std::unique_ptr<ByteSource> bytes_;
  std::string* result_;
  Sha256 hash_;
};

bool is_damaged_packing(const Error& error) {
  return error.code() == ErrorCode::data && error.cause().starts_with("cannot unpack");
}

/// Opening it fails in a way that lets the run reject it.
Document failing_document(std::string name, const Error& error) {
  const Error fault(error.code() == ErrorCode::limit ? ErrorCode::limit : ErrorCode::malformed, error.place(),
                    error.cause(), error.hint());
  return {.name = std::move(name), .file_size = 0, .open = [fault]() -> std::unique_ptr<ByteSource> {
            throw Error(fault);
          }};
}

/// With `goes_on`, an archive that cannot be opened is a document that fails. A source that fails twice at one place is
/// in the middle of an archive, whose earlier members cannot be trusted.
std::optional<Document> next_of(DocumentSource& source, bool goes_on, std::string& last_failure) {
  try {
    return source.next();
  } catch (const Error& error) {
    if (!goes_on || !is_damaged_packing(error) || error.place().source == last_failure) throw;
    last_failure = error.place().source;
    return failing_document(last_failure, error);
  }
}

/// Reads documents to their end. One thread.
class DocumentReader {
 public:
  DocumentReader(bool hashes, const std::atomic<bool>* cancel) : cancel_(cancel) {
    if (hashes) hash_.emplace();
  }

  /// Returns its hash. With `copy`, the document is read from there from now on. One that is damaged has no hash, and
  /// fails in the same way when it is opened again, so that the run can reject it.
  std::string read(Document& document, const std::shared_ptr<SpillFile>& copy) {
    const std::uint64_t begin = copy ? copy->size() : 0;
    try {
      const std::unique_ptr<ByteSource> bytes = document.open();
      while (const std::size_t count = bytes->read(buffer_)) {
        stop_if_cancelled(cancel_);
        if (hash_) hash_->add({buffer_.data(), count});
        if (copy) copy->append({buffer_.data(), count});
      }
    } catch (const Error& error) {
      const bool is_its_fault = error.code() == ErrorCode::malformed || error.code() == ErrorCode::limit;
      if (!is_its_fault && !(hash_ && is_damaged_packing(error))) throw;
      if (hash_) hash_.emplace();
      document = failing_document(document.name, error);
      return {};
    }
    if (copy) {
      document.file_size = copy->size() - begin;
      document.open = [copy, begin, end = copy->size()] { return std::make_unique<SpilledBytes>(*copy, begin, end); };
    }
    return hash_ ? hash_->finish() : "";
  }

 private:
  const std::atomic<bool>* cancel_;
  std::optional<Sha256> hash_;
  std::vector<char> buffer_ = std::vector<char>(128 << 10);
};

}  // namespace

struct NewDocuments::Candidate {
  Document document;
  std::string sha256;
  bool is_plain = false;
};

NewDocuments::NewDocuments(DocumentSource& source, Ledger ledger, const RunOptions& options)
    : ledger_(std::move(ledger)), progress_(options.input_options().progress), files_(source.files()) {
  constexpr std::uint64_t bytes_of_a_chunk = 1 << 20;
  constexpr std::uint64_t cost_of_opening = 4 << 10;
  constexpr std::size_t enough_to_look_up = 16'384;
  constexpr std::uint64_t bytes_of_a_copy = 256 << 20;
  const bool hashes = !ledger_.location.empty();
  const Pipeline pipeline(options);
  std::vector<std::vector<Candidate>> chunks(pipeline.slots());
  std::vector<std::optional<DocumentReader>> readers(pipeline.threads());
  DocumentReader stream_reader(hashes, options.cancel());
  // A copy goes once no new document is in it.
  std::shared_ptr<SpillFile> copy;
  std::vector<Candidate> waiting;
  std::uint64_t waiting_bytes = 0;
  std::string last_failure;

  const auto take = [&](std::size_t slot) {
    chunks[slot].clear();
    for (std::uint64_t bytes = 0; bytes < bytes_of_a_chunk;) {
      std::optional<Document> document = next_of(source, hashes, last_failure);
      if (!document) break;
      Candidate& candidate = chunks[slot].emplace_back(Candidate{.document = std::move(*document)});
      candidate.is_plain = candidate.document.file_size.has_value();
      if (!candidate.is_plain) {
        if (!copy || copy->size() > bytes_of_a_copy) copy = std::make_shared<SpillFile>(options.temp_dir);
        candidate.sha256 = stream_reader.read(candidate.document, copy);
      }
      bytes += candidate.document.file_size.value_or(0) + cost_of_opening;
    }
    return !chunks[slot].empty();
  };
  const auto hash = [&](std::size_t slot, std::size_t thread) {
    if (!readers[thread]) readers[thread].emplace(hashes, options.cancel());
    for (Candidate& candidate : chunks[slot]) {
      if (candidate.is_plain && hashes) candidate.sha256 = readers[thread]->read(candidate.document, nullptr);
    }
  };
  const auto collect = [&](std::size_t slot, std::size_t /*thread*/) {
    for (Candidate& candidate : chunks[slot]) {
      if (!candidate.is_plain) waiting_bytes += candidate.document.file_size.value_or(0);
      waiting.push_back(std::move(candidate));
    }
    if (waiting.size() < enough_to_look_up && waiting_bytes < bytes_of_a_copy) return;
    keep_new(waiting);
    waiting_bytes = 0;
  };
  pipeline.run(take, {{Pipeline::Order::any, hash}, {Pipeline::Order::as_taken, collect}});
  keep_new(waiting);
  notes_ = source.notes();
}

/// Empties `candidates`.
void NewDocuments::keep_new(std::vector<Candidate>& candidates) {
  std::vector<std::string> hashes;
  for (const Candidate& candidate : candidates) {
    if (!candidate.sha256.empty()) hashes.push_back(candidate.sha256);
  }
  const std::unordered_set<std::string> known = known_documents(ledger_.location, std::move(hashes), ledger_.tables);
  for (auto& [document, sha256, is_plain] : candidates) {
    const bool is_new = sha256.empty() || (!known.contains(sha256) && new_hashes_.insert(sha256).second);
    Entry& entry = entries_.emplace_back(Entry{.name = document.name, .sha256 = std::move(sha256), .is_new = is_new});
    if (!is_new) continue;
    if (is_plain && !entry.sha256.empty()) {
      document.open = [open = std::move(document.open), &entry] {
        return std::make_unique<HashedBytes>(open(), entry.sha256);
      };
    }
    documents_.push_back(std::move(document));
  }
  candidates.clear();
}

std::optional<Document> NewDocuments::next() {
  return next_ < documents_.size() ? std::optional(documents_[next_++]) : std::nullopt;
}

NewDocuments& NewDocuments::rewound() {
  next_ = 0;
  if (progress_ == nullptr) return *this;
  // The progress bar starts again.
  progress_->done = progress_->total = 0;
  for (const Document& document : documents_) progress_->total += document.file_size.value_or(0);
  return *this;
}

void NewDocuments::complete(std::vector<InputTally>& read, bool may_lack) const {
  if (!may_lack && read.size() != documents_.size()) throw std::logic_error("the inputs that were read are miscounted");
  std::vector<InputTally> all;
  all.reserve(entries_.size());
  auto next = read.begin();
  for (const Entry& entry : entries_) {
    const bool was_read = entry.is_new && next != read.end() && (!may_lack || next->source == entry.name);
    all.push_back(was_read ? std::move(*next++)
                           : InputTally{.source = entry.name, .status = InputTally::Status::skipped});
    all.back().sha256 = entry.sha256;
  }
  if (next != read.end()) throw std::logic_error("an input that was read is not among the new ones");
  read = std::move(all);
}

}  // namespace xmlmap::loading
