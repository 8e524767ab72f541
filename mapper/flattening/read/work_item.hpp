#pragma once

#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "io/xml/read_ahead.hpp"
#include "mapper/flattening/read/feed.hpp"
#include "mapper/matching/automaton.hpp"

namespace xmlmap::flattening {

using Guess = RecordGuess<Automaton::Context>;

/// What was read on a guess. It counts only if the guess proves right.
struct Segment : RecordRun {
  std::uint32_t children = 0;
  std::vector<Automaton::RelativePosition> positions;
  std::unique_ptr<RowBlock> block;  ///< null once the ordered reader has adopted it
  LossCounter::Result losses;
  std::unique_ptr<validating::Checker::Run> checked;  ///< null unless the run validates
};

/// One item of flatten's pipeline: a load, and what each stage makes of it.
struct WorkItem {
  Load load;
  std::shared_ptr<const Guess> guess;

  std::vector<Segment> segments;        ///< of a piece
  std::unique_ptr<RowBlock> documents;  ///< the rows of whole documents
  std::uint64_t document_count = 0;
  Repairs repairs;      ///< of the documents that end in it
  LossLog left_behind;  ///< by the documents that end in it

  std::vector<std::unique_ptr<RowBlock>> ready;  ///< to be finished and written
  std::exception_ptr failure;                    ///< ends the run, once those are
  RowBlockPool pool;

  /// Empties it for the next load, keeping its memory.
  void clear();
};

/// Adds a document that has no rows and is itself a bad one.
void add_bad_document(RowBlock& block, const Plan& plan, BadRow bad);

/// The same for one whose reading failed. False if that was not the document's fault, and must end the run.
[[nodiscard]] bool reject_document(const std::exception_ptr& failure, const Plan& plan, const std::string& source,
                                   RowBlock& block);

}  // namespace xmlmap::flattening
