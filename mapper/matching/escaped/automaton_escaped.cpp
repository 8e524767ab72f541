// What the automaton does at the end of an `$escaped` element.

#include <fmt/core.h>

#include <utility>

#include "mapper/matching/automaton.hpp"
#include "mapper/matching/escaped/escaped_reader.hpp"

namespace xmlmap::flattening {

void Automaton::read_escaped(const Tag& tag, const XmlPosition& end) {
  read_escaped(tag, end, [&](const EscapedText& escaped) {
    // Append reads such a text itself, unless it comes too late for that.
    if (observer_ != nullptr) {
      throw Error(ErrorCode::usage, {source_, escaped.start_line},
                  "--append cannot read an $escaped element inside one that XPath needs", "build the document anew");
    }
    if (!escaped_readers_) escaped_readers_ = std::make_shared<EscapedReaders<Automaton>>();
    static const XmlOptions usual;
    escaped_readers_->of(escaped, *this, checks_.xml != nullptr ? *checks_.xml : usual)->read(escaped);
  });
}

void Automaton::read_escaped(const Tag& tag, const XmlPosition& end,
                             const std::function<void(const EscapedText&)>& read) {
  const Capture* const capture = is_holding_ ? nullptr : captures_.take_escaped(frames_.back().first_capture);
  if (capture == nullptr) return;
  if (observer_ != nullptr && (capture->had_child || escaped_depth_ > 0)) {
    throw Error(ErrorCode::data, {source_, capture->line},
                fmt::format("--append cannot add to <{}>, whose content is escaped {}", tag.qualified,
                            capture->had_child ? "in the mapping, but not in the document" : "twice"),
                "build the document anew");
  }
  const Limits& limits = checks_.xml != nullptr ? checks_.xml->limits : checks_.options.limits;
  if (escaped_depth_ == limits.archive_depth) {
    throw Error(
        ErrorCode::limit, {source_, capture->line},
        fmt::format("escaped documents lie inside each other deeper than the limit of {}", limits.archive_depth),
        "raise it with --max-archive-depth");
  }

  // The schema, and the columns that take this element or one around it, have had the text as text.
  struct Inside {
    Automaton& automaton;
    std::unique_ptr<validating::Checker> checker = std::move(automaton.checker_);
    std::uint32_t heard_from = automaton.captures_.hear_from(automaton.captures_.size());
    ~Inside() {
      automaton.checker_ = std::move(checker);
      automaton.captures_.hear_from(heard_from);
      --automaton.escaped_depth_;
      automaton.update_listeners();
    }
  } const inside{*this};
  ++escaped_depth_;
  update_listeners();

  const std::size_t frames = frames_.size();
  const std::uint32_t captures = captures_.size();
  try {
    read({.text = capture->only_piece.is_null() ? capture->pieces.view() : capture->only_piece.text(),
          .element = tag,
          .state = frames_.back().state,
          .source = source_,
          .start_line = capture->line,
          .end = end,
          .arena = rows_.block().arena});
  } catch (const Error& error) {
    if (error.code() != ErrorCode::malformed || observer_ != nullptr) throw;
    // The document around it is sound, so only the row that has the text is bad. It takes the inner rows along.
    Handle row = rows_.innermost();
    if (frames_.size() > frames) row = frames_[frames].first_handle - 1;
    while (!rows_.has_row(row)) --row;
    rows_.fault(row, "", {error.cause(), error.hint()}, error.place().line);
    captures_.truncate(captures);
    while (frames_.size() > frames) pop_frame();
  }
}

}  // namespace xmlmap::flattening
