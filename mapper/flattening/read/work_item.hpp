#pragma once

#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "io/xml/lexer.hpp"
#include "mapper/flattening/read/feed.hpp"
#include "mapper/matching/automaton.hpp"

namespace xmlmap::flattening {

/// Where the records of a document probably are: the children of an element that has been open for long.
struct Guess {
  std::string start;  ///< of one of them; see `start_of`
  Lexer::Context lexer;
  Automaton::Context automaton;
  friend bool operator==(const Guess&, const Guess&) = default;
};

/// A run of sibling elements in a piece, read on a guess. It counts only if the guess proves right.
struct Segment {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::uint32_t children = 0;
  std::uint64_t expansion = 0;
  std::vector<Automaton::RelativePosition> positions;
  std::unique_ptr<RowBlock> block;  ///< null once the ordered reader has adopted it
  std::set<UnmatchedName> unmatched_names;
};

/// One item of flatten's pipeline: a load, and what each stage makes of it.
struct WorkItem {
  Load load;
  std::shared_ptr<const Guess> guess;

  std::vector<Segment> segments;        ///< of a piece
  std::unique_ptr<RowBlock> documents;  ///< the rows of whole documents
  std::uint64_t document_count = 0;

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
