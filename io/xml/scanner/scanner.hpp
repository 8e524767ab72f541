#pragma once

#include "io/xml/characters.hpp"
#include "io/xml/scanner/lexer.hpp"

namespace xmlmap {

/// Reads UTF-8 content, and checks all of well-formedness and namespaces. One thread at a time.
///
/// It is fast because documents repeat themselves: the next tag, with its indentation, is guessed from the last time
/// that the scanner stood at this path, and one compare confirms it. Only a wrong guess is lexed.
///
/// `Handler` is an `XmlHandler`, whose calls are inlined if it is `final`. It may also have:
///   bool wants_text()                          false: indentation need not be reported
///   void leaf(tag, attributes, text, lexer)    for start, text (which may be empty) and end in one call
template <class Handler>
class Scanner final : public Lexer {
 public:
  Scanner(Handler& handler, const Limits& limits) : Lexer(limits), handler_(handler) {}

  /// Reads a prepared piece between two offsets, each at a `<` or an end of the piece. Returns where it stopped, which
  /// is `until` unless the element of `start_inside` ends first.
  std::size_t scan(Piece& piece, std::size_t from, std::size_t until) {
    const Window window(*this, piece, until);
    if (!handler_.keeps_tags()) tags_.trim(last_child_ != nullptr ? *last_child_ : *open_);
    const char* at = tag_begin_ = begin_ + from;
    if (section_ != Section::none) at = scan_section(at, at);
    do {
      // A piece may start inside the DOCTYPE, where something may look like the root of the document before.
      if (open_->depth == 0) skip_outside_root(at);
      at = scan_guessed(at);
    } while (scan_token(at));
    return at - begin_;
  }

 private:
  static constexpr bool takes_leaves = requires { &Handler::leaf; };

  [[gnu::noinline]] const char* scan_guessed(const char* at) {
    while (true) {
      const Guesses<KnownTag>& guesses = last_child_ != nullptr ? last_child_->next_sibling : open_->first_child;
      KnownTag* tag = guesses.first;
      if (!opens_at(*tag, at)) {
        if (const Literal& closing = open_->indented_closing; closing.is_at(at)) {
          pass_indent(at, closing);
          end_element(at + closing.indent(), at + closing.size());
          at += closing.size();
          continue;
        }
        if (tag = guesses.second; !opens_at(*tag, at)) return at;
      }
      const char* rest = at + tag->opening.size();
      std::span<const Attribute> found;
      if (*rest != '>' || !tag->may_be_bare) {
        const char* after = rest;
        if (!read_attributes(*tag, after)) return at;
        rest = after;
        found = attributes();
      }
      pass_indent(at, tag->opening);
      at = start_element(*tag, found, at + tag->opening.indent(), rest);
    }
  }

  [[gnu::always_inline]] static bool opens_at(const KnownTag& tag, const char* at) {
    if (!tag.opening.is_at(at)) return false;
    const char next = at[tag.opening.size()];
    return next == '>' || next == '/' || static_cast<unsigned char>(next) <= ' ';
  }

  /// Reads one token the careful way. False at the end.
  [[gnu::noinline]] bool scan_token(const char*& at) {
    const char* indent = at;
    if (open_->depth == 0) {
      skip_outside_root(at);
    } else if (*at != '<' && at != end_) {
      pass_text(read_text(at));
      if (!is_blank({indent, at})) return true;
    }
    if (at == end_) return false;

    if (at[1] == '!' || at[1] == '?') {
      const char* from = at;
      open_section(at);
      at = scan_section(from, at);
    } else if (const char* bracket = at; at[1] != '/') {
      KnownTag& tag = read_start_tag(indent, at);
      at = start_element(tag, attributes(), bracket, at);
    } else if (open_ == &tags_.top() && open_->depth > 0) {
      return false;
    } else {
      read_end_tag(indent, at);
      end_element(bracket, at);
    }
    return true;
  }

  const char* scan_section(const char* from, const char* at) {
    const bool is_text = section_ == Section::cdata;
    const std::string_view content = read_section(from, at);
    if (is_text) {
      pass_text(content);
    } else if (open_->depth > 0) {
      handler_.aside(content);
    }
    return at;
  }

  /// `at` is at the `>` or `/>` of the start tag. Returns where to go on.
  [[gnu::always_inline]] const char* start_element(KnownTag& tag, std::span<const Attribute> found, const char* bracket,
                                                   const char* at) {
    tag_begin_ = bracket;
    if (*at == '/') return empty_element(tag, found, at + 2);
    tag_end_ = ++at;
    std::string_view text;
    if constexpr (takes_leaves) {
      if (tag.was_leaf && is_plain_leaf(tag, text, at)) {
        handler_.leaf(tag, found, text, *this);
        last_child_ = &tag;
        return at;
      }
    }
    enter(tag, found);
    if (!tag.was_leaf) return at;
    pass_text(takes_leaves ? text : read_text(at));
    if (takes_leaves || !tag.closing.is_at(at)) return at;
    end_element(at, at + tag.closing.size());
    return at + tag.closing.size();
  }

  const char* empty_element(KnownTag& tag, std::span<const Attribute> found, const char* after) {
    tag_end_ = after;
    if constexpr (takes_leaves) {
      handler_.leaf(tag, found, Cell::empty().text(), *this);
      last_child_ = &tag;
    } else {
      enter(tag, found);
      end_element(after, after);
    }
    return after;
  }

  [[gnu::always_inline]] void enter(KnownTag& tag, std::span<const Attribute> found) {
    handler_.start(tag, found, *this);
    open_ = &tag;
    last_child_ = nullptr;
  }

  /// Reads the text, or one CDATA section, and the end tag if it is next.
  [[gnu::always_inline]] bool is_plain_leaf(const KnownTag& tag, std::string_view& text, const char*& at) {
    text = read_text(at);
    if (!tag.closing.is_at(at)) [[unlikely]] {
      const std::string_view cdata = text.empty() ? plain_cdata_at(at) : std::string_view();
      if (cdata.empty() || !tag.closing.is_at(cdata.end() + 3)) return false;
      text = cdata;
      at = cdata.end() + 3;
    }
    tag_end_ = at += tag.closing.size();
    return true;
  }

  [[gnu::always_inline]] void end_element(const char* bracket, const char* after) {
    KnownTag& tag = *open_;
    tag_begin_ = bracket;
    tag_end_ = after;
    tag.was_leaf = last_child_ == nullptr;
    open_ = tag.outer;
    last_child_ = &tag;
    handler_.end(tag, *this);
  }

  [[gnu::always_inline]] void pass_indent(const char* at, const Literal& literal) {
    if constexpr (requires { handler_.wants_text(); }) {
      if (!handler_.wants_text()) return;
    }
    if (literal.indent() > 0) pass_text(read_text(at));
  }

  void pass_text(std::string_view text) {
    if (!text.empty()) handler_.text(text);
  }

  Handler& handler_;
};

}  // namespace xmlmap
