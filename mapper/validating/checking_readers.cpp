#include "mapper/validating/checking_readers.hpp"

namespace xmlmap::validating {

void CheckingHandler::start_document(const std::string& source) {
  depth_ = least_depth_ = 0;
  is_inside_ = false;
  checker->start_document(source);
}

void CheckingHandler::start_inside(const std::string& context) {
  depth_ = children_ = 0;
  is_inside_ = true;
  last_child_ = {};
  checker->start_inside(context);
}

CheckingHandler::Progress CheckingHandler::progress(std::optional<std::uint64_t> offset) const {
  return offset && depth_ == 0 ? Progress{.offset = *offset, .children = children_} : last_child_;
}

void SpeculativeChecker::start(const Prolog& prolog) {
  handler_.start_document(prolog.source);
  reader_.start(prolog);
}

void SpeculativeChecker::read_ahead(Piece& piece, const Prolog& prolog, CheckedAhead& ahead) {
  ahead.runs.clear();
  if (!ahead.guess || prolog.needs_libxml2) return;
  if (std::exchange(guess_, ahead.guess) != ahead.guess) scanner_.forget_tags();
  read_runs(piece, guess_->start, [&](std::size_t begin) { return read_run(piece, prolog, begin, ahead); });
}

std::size_t SpeculativeChecker::read_run(Piece& piece, const Prolog& prolog, std::size_t begin, CheckedAhead& ahead) {
  handler_.start_inside(guess_->handler);
  scanner_.start_inside(prolog, guess_->lexer);
  std::optional<std::uint64_t> reached;
  try {
    const std::size_t stop = scanner_.scan(piece, begin, piece.bytes.size());
    if (scanner_.element_in_content() != nullptr) reached = piece.offset + stop;
  } catch (const Error&) {
    // The guess may be wrong. If it is not, the ordered checker meets the same fault, and reports it.
  }
  const auto [offset, children] = handler_.progress(reached);
  const std::size_t end = children == 0 ? begin : offset - piece.offset;
  if (end > begin) {
    ahead.runs.push_back(
        {{.begin = begin, .end = end, .expansion = scanner_.expansion()}, handler_.checker->take_run(children)});
  }
  return std::max(end + 1, scanner_.last_tag_offset());
}

OrderedChecker::OrderedChecker(const Check& check, const CheckOptions& options)
    : handler_(check, options),
      reader_(handler_, options.limits, [](const CheckingHandler& handler, const KnownTag& element) {
        return handler.checker->context_at(element.depth);
      }) {}

void OrderedChecker::start(const Prolog& prolog) {
  handler_.start_document(prolog.source);
  reader_.start(prolog);
}

void OrderedChecker::read(Piece& piece, CheckedAhead& ahead) {
  reader_.read_adopting(piece, ahead.guess, ahead.runs,
                        [&](const CheckedAhead::Records& run) { return handler_.checker->adopt(*run.outcome); });
}

}  // namespace xmlmap::validating
