#pragma once

#include <memory>
#include <vector>

#include "mapper/building/job.hpp"
#include "mapper/validating/checking_readers.hpp"

namespace xmlmap::building {

/// Checks whole documents as they are written. The thread that wrote a chunk checks its very bytes while they are in
/// its cache; only what spans chunks is settled in order.
class ChunkChecks {
 public:
  /// `job` must have a check.
  explicit ChunkChecks(const Job& job);

  /// The offset that faults give the start of a chunk. No thread knows the true one when it writes the chunk.
  [[nodiscard]] static std::uint64_t offset_of(const XmlChunk& chunk) { return chunk.number << 36; }

  /// `slot` and `thread` are those of the job's pipeline.
  void check_ahead(const XmlChunk& written, std::size_t slot, std::size_t thread);
  /// For each chunk in order, after `check_ahead`. The caller may take the faults out.
  [[nodiscard]] std::vector<validating::Fault>& check_in_order(std::size_t slot);

 private:
  struct Work {
    Piece rest;  ///< of the document before
    validating::CheckedAhead ahead;
    std::vector<validating::Fault> faults;  ///< of the documents that start and end here
    bool starts_document = false;
    Piece last;  ///< the last of those, which may go on
  };
  struct Worker {
    Worker(const validating::Check& check, const validating::CheckOptions& options) : checker(check, options) {}
    validating::SpeculativeChecker checker;
    Piece piece;
  };

  const Job& job_;
  validating::CheckOptions options_;
  Prolog prolog_;
  validating::OrderedChecker ordered_;
  std::vector<Work> works_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

[[nodiscard]] validating::CheckOptions check_options(const Plan& plan);

}  // namespace xmlmap::building
