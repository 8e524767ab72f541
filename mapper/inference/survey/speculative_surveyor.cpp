#include "mapper/inference/survey/speculative_surveyor.hpp"

#include <utility>

namespace xmlmap::inference {

std::optional<RecordGuess> guess_records(const Lexer& lexer, const Surveyor& surveyor, std::size_t depth) {
  const KnownTag* child = lexer.last_child();
  for (const KnownTag* parent = lexer.element_in_content(); parent != nullptr && parent->depth > 0;
       child = std::exchange(parent, parent->outer)) {
    if (child == nullptr || parent->depth > depth) continue;
    return RecordGuess{start_of(*child), Lexer::Context::inside(*parent), surveyor.shape_at(parent->depth)};
  }
  return std::nullopt;
}

bool SpeculativeSurveyor::read(Piece& piece, const Prolog& prolog) {
  const std::string_view text = piece.bytes.view();
  begin_ = find_start_tag(text, guess_->start, 0);
  if (begin_ == std::string_view::npos) return false;
  surveyor_.start_document(prolog.source);
  scanner_.start_inside(prolog, guess_->context);
  try {
    const std::size_t second_tag = scanner_.scan(piece, begin_, std::min(text.find('<', begin_ + 1), text.size()));
    first_ = surveyor_.root();
    end_ = scanner_.scan(piece, second_tag, text.size());
  } catch (const Error&) {
    // The guess may be wrong, and if not, the true reading meets the same error.
    return false;
  }
  const KnownTag* element = scanner_.element_in_content();
  return element != nullptr && element->depth == guess_->context.depth;
}

bool SpeculativeSurveyor::report_to(Lexer& lexer, Surveyor& surveyor) {
  const KnownTag* element = lexer.element_in_content();
  const bool was_right = element != nullptr && Lexer::Context::inside(*element) == guess_->context &&
                         surveyor.shape_at(element->depth) == guess_->parent;
  if (!was_right || !lexer.can_expand_by(scanner_.expansion()) || !surveyor.adopt(surveyor_, *first_)) return false;
  lexer.count_expansion(scanner_.expansion());
  return true;
}

}  // namespace xmlmap::inference
