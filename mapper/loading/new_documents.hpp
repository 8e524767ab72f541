#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "io/files/input.hpp"
#include "mapper/run.hpp"

namespace xmlmap::loading {

/// A database's ledger, as one mapping sees it.
struct Ledger {
  std::string location;             ///< empty: there is none, so all documents are new
  std::vector<std::string> tables;  ///< of the mapping
};

/// The documents of a source that a ledger does not have, to be read as often as need be. The load asks the ledger
/// again in its transaction, so this only saves work. Those that are no plain files wait in a temporary file.
/// Memory: some 200 bytes for each document.
class NewDocuments final : public DocumentSource {
 public:
  /// Reads all of `source`, on the run's threads.
  NewDocuments(DocumentSource& source, Ledger ledger, const RunOptions& options);

  std::optional<Document> next() override;
  [[nodiscard]] std::vector<FileId> files() const override { return files_; }
  [[nodiscard]] std::vector<std::string> notes() const override { return notes_; }

  NewDocuments& rewound();
  [[nodiscard]] bool empty() const { return documents_.empty(); }

  /// `read` has an entry for each of the new documents. Gives these their hashes, and puts the skipped ones among them.
  /// With `may_lack`, it has none for those that held nothing.
  void complete(std::vector<InputTally>& read, bool may_lack) const;

 private:
  struct Entry {
    std::string name;
    std::string sha256;  ///< empty if it could not be read
    bool is_new = true;
  };
  struct Candidate;

  void keep_new(std::vector<Candidate>& candidates);

  Ledger ledger_;
  ReadProgress* progress_;
  std::deque<Entry> entries_;
  std::vector<Document> documents_;
  std::unordered_set<std::string> new_hashes_;
  std::vector<FileId> files_;
  std::vector<std::string> notes_;
  std::size_t next_ = 0;
};

}  // namespace xmlmap::loading
