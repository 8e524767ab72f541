#pragma once

#include <memory>
#include <optional>
#include <string>

#include "io/xml/scanner.hpp"
#include "mapper/inference/survey/surveyor.hpp"

namespace xmlmap::inference {

/// Where the records of a sample probably are: the children of an element that has been open for long.
struct RecordGuess {
  std::string start;  ///< see `start_of`
  Lexer::Context context;
  const Shape* parent = nullptr;
  friend bool operator==(const RecordGuess&, const RecordGuess&) = default;
};

/// The children of the innermost open element, up to `depth`, that has had one.
[[nodiscard]] std::optional<RecordGuess> guess_records(const Lexer& lexer, const Surveyor& surveyor, std::size_t depth);

/// Surveys the records of a piece on a guess, ahead of the reading that knows their true context. A wrong guess costs
/// time, and cannot change a survey. One thread at a time.
class SpeculativeSurveyor {
 public:
  SpeculativeSurveyor(std::shared_ptr<const RecordGuess> guess, const Limits& limits)
      : guess_(std::move(guess)),
        surveyor_(survey_, limits, Surveyor::Role::speculative),
        scanner_(surveyor_, limits) {}

  /// False if it found no run of whole records. After a false from this or `report_to`, it is of no more use.
  [[nodiscard]] bool read(Piece& piece, const Prolog& prolog);
  /// Has `surveyor`, whose `lexer` has come to `begin()`, count in the run.
  [[nodiscard]] bool report_to(Lexer& lexer, Surveyor& surveyor);

  [[nodiscard]] std::size_t begin() const { return begin_; }
  [[nodiscard]] std::size_t end() const { return end_; }
  [[nodiscard]] const std::shared_ptr<const RecordGuess>& guess() const { return guess_; }

 private:
  std::shared_ptr<const RecordGuess> guess_;
  Survey survey_;
  Surveyor surveyor_;
  Scanner<Surveyor> scanner_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  const Shape* first_ = nullptr;
};

}  // namespace xmlmap::inference
