#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "io/xml/document_reader.hpp"

// Reading one document on several threads. The ordered reader goes through it from the start, and guesses where its
// records are. Other threads read runs of records ahead on that guess, and the ordered reader adopts a run only if the
// guess was true there. So a wrong guess can cost time but never change a result.
//
// `Context` is all that the handler's work on the children of an element depends on.

namespace xmlmap {

/// Where the records of a document probably are: the children of an element that has been open for long.
template <class Context>
struct RecordGuess {
  std::string start;  ///< of one of them; see `start_of`
  Lexer::Context lexer;
  Context handler;
  friend bool operator==(const RecordGuess&, const RecordGuess&) = default;
};

/// Sibling elements in a piece that were read on a guess.
struct RecordRun {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::uint64_t expansion = 0;  ///< as `Lexer::expansion`
  Repairs repairs;
};

/// Calls `read_run(begin)` wherever a record seems to begin in a piece. That returns where to look for the next one.
template <class ReadRun>
void read_runs(const Piece& piece, std::string_view record_start, const ReadRun& read_run) {
  // A guess that keeps failing should not cost much more than reading the piece.
  constexpr int most_tries = 200;
  const std::string_view text = piece.bytes.view();
  std::size_t from = 0;
  for (int tries = 0; tries < most_tries && (from = find_start_tag(text, record_start, from)) != text.npos; ++tries) {
    from = read_run(from);
  }
}

/// The ordered reader's side. Any thread may ask for the guess; the rest is for one at a time.
template <class Handler, class Context>
class AdoptingReader : public DocumentReader<Handler> {
 public:
  using Guess = std::shared_ptr<const RecordGuess<Context>>;
  /// Gives the handler's context inside an open element; none if that element's children cannot be read apart.
  using ContextInside = std::optional<Context> (*)(const Handler&, const KnownTag&);

  AdoptingReader(Handler& handler, const Limits& limits, ContextInside context_inside)
      : DocumentReader<Handler>(handler, limits), handler_(handler), context_inside_(context_inside) {}

  [[nodiscard]] Guess guess() const {
    const std::lock_guard lock(mutex_);
    return guess_;
  }

  /// Reads a piece, but for those of `runs` that were read in their true context and that `adopt` takes in.
  /// If they were too small a part of it, it guesses again.
  template <class Runs, class Adopt>
  void read_adopting(Piece& piece, const Guess& guess, Runs& runs, const Adopt& adopt) {
    Scanner<Handler>* const scanner = this->scanner();
    std::size_t at = 0;
    std::size_t adopted = 0;
    for (auto& run : runs) {
      scanner->scan(piece, std::exchange(at, run.begin), run.begin);
      const KnownTag* const element = scanner->element_in_content();
      const bool was_right = element != nullptr && Lexer::Context::inside(*element) == guess->lexer &&
                             context_inside_(handler_, *element) == guess->handler;
      if (!was_right || !scanner->can_expand_by(run.expansion) || !adopt(run)) continue;
      scanner->count_expansion(run.expansion);
      piece.repairs.add(run.repairs);
      adopted += run.end - run.begin;
      at = run.end;
    }
    this->read(piece, at);
    const std::size_t lasting = std::max<std::size_t>(handler_.count_lasting_elements(), 1);
    if (scanner != nullptr && adopted < piece.bytes.size() / 4 * 3) guess_again(*scanner, lasting);
  }

 private:
  /// Picks the innermost element, down to `depth`, that has had a child and whose children can be read apart.
  void guess_again(const Lexer& lexer, std::size_t depth) {
    const KnownTag* child = lexer.last_child();
    for (const KnownTag* parent = lexer.element_in_content(); parent != nullptr;
         child = std::exchange(parent, parent->outer)) {
      if (child == nullptr || parent->depth > depth) continue;
      std::optional<Context> context = context_inside_(handler_, *parent);
      if (!context) continue;
      RecordGuess<Context> next{
          .start = start_of(*child), .lexer = Lexer::Context::inside(*parent), .handler = std::move(*context)};
      const std::lock_guard lock(mutex_);
      if (!guess_ || *guess_ != next) guess_ = std::make_shared<RecordGuess<Context>>(std::move(next));
      return;
    }
  }

  Handler& handler_;
  ContextInside context_inside_;
  mutable std::mutex mutex_;
  Guess guess_;
};

}  // namespace xmlmap
