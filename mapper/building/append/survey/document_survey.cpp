#include "mapper/building/append/survey/document_survey.hpp"

#include "mapper/building/append/survey/escaped_cursor.hpp"

namespace xmlmap::building {

DocumentSurvey::DocumentSurvey(Job& job, const OutlinePlan& outline, const NewRows& new_rows, Linker& linker,
                               Styles& styles, const Prolog& prolog)
    : tree_(outline.tree_to_match()),
      matching_plan_(job.plan.mapping, tree_),
      locator_(styles),
      occurrences_(job, outline, new_rows, linker, prolog.source),
      recorder_(job.plan, outline, matching_plan_, occurrences_, styles),
      automaton_(matching_plan_, {.options = {.limits = job.plan.options.limits}}, &recorder_),
      reader_(*this, job.plan.options.limits),
      escaped_options_{.limits = job.plan.options.limits} {
  occurrences_.read_values_from(matching_plan_, automaton_.rows());
  automaton_.start_document(rows_, prolog.source, prolog.first_line);
  reader_.start(prolog);
}

void DocumentSurvey::read(Piece& piece) {
  locator_.begin_piece(piece.bytes.view(), piece.offset);
  reader_.read(piece);
  locator_.end_piece();
  if (piece.is_last) return automaton_.end_document();
  // Only the open rows are still needed.
  automaton_.end_piece();
  automaton_.suspend(std::vector<bool>(matching_plan_.levels().size()));
  rows_.clear();
  automaton_.resume(rows_);
}

void DocumentSurvey::text(std::string_view piece) {
  if (is_skipping_) return;
  locator_.text(piece);
  automaton_.text(piece);
}

void DocumentSurvey::aside(std::string_view markup) {
  if (is_skipping_) return;
  locator_.comment();
  automaton_.aside(markup);
}

void DocumentSurvey::take_leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
                               const XmlPosition& position) {
  const auto [begin, end] = position.extent();
  const std::uint64_t start_tag_end = locator_.end_of_tag(begin);
  start_element(tag, attributes, position, {begin, start_tag_end});
  if (!content.empty()) text(content);
  const std::size_t end_tag_size = start_tag_end == end ? 0 : tag.qualified.size() + std::string_view("</>").size();
  end_element(tag, position, {end - end_tag_size, end});
}

void DocumentSurvey::start_element(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position,
                                   XmlPosition::Extent start_tag) {
  recorder_.expect_start(locator_.start(start_tag, attributes));
  automaton_.start(tag, attributes, position);
  if (automaton_.keeps_tags()) recorder_.own_expected_start();
  decide_on_skipping();
}

void DocumentSurvey::read_escaped(const Tag& tag, const XmlPosition& position, std::uint64_t content_end) {
  automaton_.read_escaped(tag, position, [&](const flattening::EscapedText& escaped) {
    const std::uint64_t begin = locator_.content_begin();
    if (escaped.text.size() > content_end - begin) throw entities_in_escaped_text({escaped.source, escaped.start_line});
    locator_.inside_text(escaped.text,
                         [&] { escaped_readers_.of(escaped, *this, escaped_options_)->read(escaped, begin); });
    is_skipping_ = false;
  });
}

void DocumentSurvey::end_element(const Tag& tag, const XmlPosition& position, XmlPosition::Extent end_tag) {
  if (automaton_.is_capturing()) read_escaped(tag, position, end_tag.begin);
  recorder_.expect_end(locator_.end(tag, end_tag, is_skipping_));
  automaton_.end(tag, position);
  decide_on_skipping();
}

}  // namespace xmlmap::building
