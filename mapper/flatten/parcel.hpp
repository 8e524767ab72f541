#pragma once

#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "io/xml/lexer.hpp"
#include "mapper/flatten/automaton.hpp"
#include "mapper/flatten/feed.hpp"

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
  std::unique_ptr<Block> block;  ///< null once the spine has adopted it
  std::set<Stranger> strangers;
};

/// One item of flatten's pipeline: a load, and what each stage makes of it.
struct Parcel {
  Load load;
  std::shared_ptr<const Guess> guess;

  std::vector<Segment> segments;     ///< of a piece
  std::unique_ptr<Block> documents;  ///< the rows of whole documents
  std::uint64_t document_count = 0;

  std::vector<std::unique_ptr<Block>> ready;  ///< to be finished and written
  std::exception_ptr failure;                 ///< ends the run, once those are
  BlockPool pool;

  /// Empties it for the next load, keeping its memory.
  void clear();
};

/// Adds a document that has no rows and is itself a bad one.
void add_bad_document(Block& block, const Plan& plan, BadRow bad);

/// The same for one whose reading failed. False if that was not the document's fault, and must end the run.
[[nodiscard]] bool reject_document(const std::exception_ptr& failure, const Plan& plan, const std::string& source,
                                   Block& block);

}  // namespace xmlmap::flattening
