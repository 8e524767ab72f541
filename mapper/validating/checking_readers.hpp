#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/xml/read_ahead.hpp"
#include "mapper/validating/check.hpp"

// Checking documents on all threads where no rows are wanted from them. See io/xml/read_ahead.hpp.

namespace xmlmap::validating {

/// Passes events on to a checker, and keeps count of where the reader is.
class CheckingHandler final : public XmlHandler {
 public:
  /// How far a reader that started inside an element has come, in whole children.
  struct Progress {
    std::uint64_t offset = 0;
    std::size_t children = 0;
  };

  CheckingHandler(const Check& check, const CheckOptions& options) : checker(check.make_checker(options)) {}

  void start_document(const std::string& source);
  void start_inside(const std::string& context);

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override {
    count_child(position);
    ++depth_;
    checker->start(tag, attributes, position);
  }
  void leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
            const XmlPosition& position) {
    count_child(position);
    checker->leaf(tag, attributes, content, position);
  }
  void text(std::string_view piece) override { checker->text(piece); }
  void aside(std::string_view markup) override { checker->aside(markup); }
  void end(const Tag& tag, const XmlPosition& position) override {
    checker->end(tag, position);
    least_depth_ = std::min(least_depth_, --depth_);
  }
  [[nodiscard]] bool wants_text() const { return checker->wants_text(); }

  /// Returns how many of the open elements were open at the last call too.
  std::size_t count_lasting_elements() { return std::exchange(least_depth_, depth_); }
  /// After `start_inside`: up to `offset` if it is given and no child is open, else up to the start of the last child.
  [[nodiscard]] Progress progress(std::optional<std::uint64_t> offset) const;

  const std::unique_ptr<Checker> checker;

 private:
  void count_child(const XmlPosition& position) {
    if (depth_ == 0 && is_inside_) last_child_ = {.offset = position.extent().begin, .children = children_++};
  }

  std::size_t depth_ = 0;
  std::size_t least_depth_ = 0;
  bool is_inside_ = false;
  std::size_t children_ = 0;
  Progress last_child_;
};

/// What was checked of one piece on a guess.
struct CheckedAhead {
  struct Records : RecordRun {
    std::unique_ptr<Checker::Run> outcome;
  };
  AdoptingReader<CheckingHandler, std::string>::Guess guess;
  std::vector<Records> runs;
};

/// Checks what needs nothing from the input before it: whole documents, and records on a guess. Each thread has one.
class SpeculativeChecker {
 public:
  SpeculativeChecker(const Check& check, const CheckOptions& options)
      : handler_(check, options), reader_(handler_, options.limits), scanner_(handler_, options.limits) {}

  /// Fills `ahead.runs` from a prepared piece, if `ahead` has a guess.
  void read_ahead(Piece& piece, const Prolog& prolog, CheckedAhead& ahead);

  /// A whole document, in prepared pieces. `prolog` must last while it is read.
  void start(const Prolog& prolog);
  void read(Piece& piece) { reader_.read(piece); }
  [[nodiscard]] std::vector<Fault>& faults() { return handler_.checker->faults; }
  [[nodiscard]] std::string& svrl() { return handler_.checker->svrl; }

 private:
  /// Returns where to look for the next one.
  std::size_t read_run(Piece& piece, const Prolog& prolog, std::size_t begin, CheckedAhead& ahead);

  CheckingHandler handler_;
  DocumentReader<CheckingHandler> reader_;
  Scanner<CheckingHandler> scanner_;  ///< for runs; its tags are those under `guess_`
  AdoptingReader<CheckingHandler, std::string>::Guess guess_;
};

/// Goes through a document from its start, adopts the runs that were checked in their true context, and checks the
/// rest. So it finds the same faults on any number of threads. One thread at a time, but any may ask for the guess.
class OrderedChecker {
 public:
  OrderedChecker(const Check& check, const CheckOptions& options);

  [[nodiscard]] auto guess() const { return reader_.guess(); }
  /// `prolog` must last while its document is read.
  void start(const Prolog& prolog);
  void read(Piece& piece, CheckedAhead& ahead);
  [[nodiscard]] std::vector<Fault>& faults() { return handler_.checker->faults; }

 private:
  CheckingHandler handler_;
  AdoptingReader<CheckingHandler, std::string> reader_;
};

}  // namespace xmlmap::validating
