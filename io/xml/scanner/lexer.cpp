#include "io/xml/scanner/lexer.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <utility>

#include "io/xml/characters.hpp"
#include "io/xml/repair/prefixes.hpp"

namespace xmlmap {

Lexer::Window::Window(Lexer& lexer, Piece& piece, std::size_t until)
    : end_(piece.bytes.data() + until), hidden_(std::exchange(*end_, '\0')) {
  lexer.piece_ = &piece;
  lexer.begin_ = piece.bytes.data();
  lexer.end_ = end_;
  lexer.text_stops_ = piece.index.text_stops();
  lexer.value_stops_ = piece.index.value_stops();
}

void Lexer::start_inside(const Prolog& prolog, const Context& context) {
  if (std::exchange(tags_are_stale_, false) || !tags_.follows(prolog.dtd)) {
    tags_.reset(prolog.dtd, context.depth, context.bindings);
  }
  prolog_ = &prolog;
  tags_.set_host(prolog.host);
  open_ = &tags_.top();
  last_child_ = nullptr;
  section_ = Section::none;
  expansion_ = {};
  repairs_.clear();
  handlers_repairs_.clear();
}

Repairs Lexer::take_repairs(std::size_t end) {
  Repairs taken;
  if (!std::ranges::is_sorted(repairs_)) std::ranges::sort(repairs_);
  for (std::size_t index = 0; index < repairs_.size() && repairs_[index].first < end; ++index) {
    const auto [offset, kind] = repairs_[index];
    if (index == 0 || repairs_[index - 1] != repairs_[index]) taken.add(kind, piece_->line_at(offset));
  }
  for (const auto& [offset, made] : handlers_repairs_) {
    if (offset < end) taken.add(made);
  }
  repairs_.clear();
  handlers_repairs_.clear();
  return taken;
}

void Lexer::finish_piece() const {
  piece_->check(prolog_->source);
  if (!piece_->is_last) return;
  const char* cut_off = "the file may be cut off; fetch or write it again";
  if (section_ != Section::none) fail(end_, "the document ends inside a comment, CDATA or instruction", cut_off);
  if (open_->depth > 0) fail(end_, fmt::format("the document ends before </{}>", open_->qualified), cut_off);
  if (last_child_ == nullptr) fail(end_, "the document has no root element", "is it empty, or not XML?");
}

void Lexer::skip_outside_root(const char*& at) {
  const auto skip_to = [&](std::uint64_t offset) { at += std::min<std::uint64_t>(offset - offset_of(at), end_ - at); };
  while (at != end_) {
    const std::uint64_t offset = offset_of(at);
    if (offset < prolog_->declaration_end) {
      skip_to(prolog_->declaration_end);
    } else if (offset >= prolog_->doctype.begin && offset < prolog_->doctype.end) {
      skip_to(prolog_->doctype.end);
    } else if (is_xml_space(*at)) {
      ++at;
    } else if (*at == '<') {
      return;
    } else if (last_child_ == nullptr) {
      fail(at, "expected XML, found " + in_quotes(rest(at).substr(0, rest(at).find_first_of("\r\n<"))),
           prolog_->repair.hint(
               Repair::all,
               "a table or multi-record file is input for build; if XML follows, remove what comes before it"));
    } else {
      const bool is_next_document = rest(at).starts_with("\uFEFF");
      expected(at, "nothing after the root element",
               prolog_->repair.hint(is_next_document ? Repair::safe : Repair::all, "remove what follows it"));
    }
  }
}

KnownTag& Lexer::read_start_tag(const char* indent, const char*& at) {
  const char* bracket = at;
  const std::string_view name = leading_name(rest(++at));
  if (name.empty()) expected(at, "an element name after <", "in text, write < as &lt;");
  if (open_->depth == 0 && last_child_ != nullptr) {
    fail(at, fmt::format("<{}> is a second root element", name),
         prolog_->repair.hint(Repair::safe, "give each document a file of its own"));
  }
  if (open_->depth >= limits_.depth) throw too_deep(limits_, place_of(at));
  at += name.size();

  const std::string_view opening(open_->depth == 0 ? bracket : indent, at);
  KnownTag* tag = tags_.recall(*open_, name);
  if (tag == nullptr || !read_attributes(*tag, at)) tag = &read_unguessed(name, at);
  if (tag->opening.size() != opening.size() || !tag->opening.is_at(opening.data())) {
    tag->opening.learn(opening, bracket - opening.data());
  }
  (last_child_ != nullptr ? last_child_->next_sibling : open_->first_child).learn(*tag);
  return *tag;
}

/// Finds the tag by its declarations, and then reads its attributes.
KnownTag& Lexer::read_unguessed(std::string_view name, const char*& at) {
  read_declarations(at);
  if (const AttributeRules* rules = prolog_->dtd ? prolog_->dtd->rules_of(name) : nullptr) {
    rules->add_default_declarations(declarations_);
  }
  names_.push_back(name);
  const std::size_t assumed = prolog_->repair.allows(RepairKind::undeclared_prefix)
                                  ? assume_declarations(*open_, names_, prolog_->known_prefixes.get(), declarations_)
                                  : 0;
  KnownTag* tag = tags_.child(*open_, name, declarations_);
  if (tag == nullptr) fail_on_name(name.data() - 1, name);
  tag->assumed_declarations = assumed;
  tag->has_additions = tag->rules != nullptr || assumed > 0;
  tag->written_declarations.reset();
  read_attributes(*tag, at, true);
  return *tag;
}

void Lexer::read_end_tag(const char* indent, const char*& at) {
  const char* bracket = at;
  const std::string_view name = leading_name(rest(at += 2));
  if (open_->depth == 0) fail(at, fmt::format("</{}> ends an element that never started", name));
  if (name != open_->qualified) {
    // A piece may end before any <, and the message must not depend on that.
    if (const char* after = at + name.size(); after == end_ || *after == '<')
      expected(after, fmt::format("</{}>", open_->qualified));
    fail(at, fmt::format("expected </{}>, found </{}>", open_->qualified, name),
         "an end tag is missing, or spelt differently from its start tag");
  }
  for (at += name.size(); is_xml_space(*at);) ++at;
  if (*at != '>') expected(at, fmt::format("> after </{}", name));
  open_->indented_closing.learn({indent, ++at}, bracket - indent);
}

std::string_view Lexer::plain_cdata_at(const char* at) const {
  constexpr std::string_view opening = "<![CDATA[";
  if (std::memcmp(at, opening.data(), opening.size()) != 0) return {};
  const char* text = at + opening.size();
  const char* stop = text - 1;
  do {
    stop = begin_ + text_stops_.next(stop + 1 - begin_);
  } while (*stop == '<' || *stop == '&');
  return *stop == ']' ? std::string_view(text, stop) : std::string_view();
}

void Lexer::open_section(const char*& at) {
  const auto opens = [&](std::string_view opening, Section section) {
    if (!rest(at).starts_with(opening)) return false;
    at += opening.size();
    section_ = section;
    return true;
  };
  if (opens("<!--", Section::comment) || (open_->depth > 0 && opens("<![CDATA[", Section::cdata))) return;
  if (!opens("<?", Section::instruction)) {
    // What follows the next < may lie in another piece.
    const std::string_view start = rest(at).substr(0, 9);
    const bool is_next_document = open_->depth == 0 && last_child_ != nullptr && start == "<!DOCTYPE";
    fail(at, in_quotes(start.substr(0, start.find('<', 1))) + " cannot stand here",
         is_next_document ? prolog_->repair.hint(Repair::safe, "give each document a file of its own")
                          : "a DOCTYPE comes once, before the root element");
  }
  const std::string_view target = leading_name(rest(at));
  if (target.size() == 3 && strncasecmp(target.data(), "xml", 3) == 0) {
    const std::string hint =
        open_->depth > 0 ? fmt::format("the document may be cut off here, before </{}>; if not, remove the declaration",
                                       open_->qualified)
        : last_child_ != nullptr && prolog_->repair.level == Repair::none
            ? prolog_->repair.hint(Repair::safe, "give each document a file of its own")
            : "remove it, or what comes before it";
    fail(at, "an XML declaration can only be the very first thing in a document", hint);
  }
  if (target.empty() || target.find(':') != std::string_view::npos) expected(at, "a name without a colon after <?");
  at += target.size();
  if (!is_xml_space(*at) && !rest(at).starts_with("?>")) expected(at, "a space or ?>");
}

std::string_view Lexer::read_section(const char* from, const char*& at) {
  const Section section = section_;
  const std::string_view closing = section == Section::comment ? "--" : section == Section::cdata ? "]]>" : "?>";
  const char* content = at;
  const std::size_t size = std::min(rest(at).find(closing), rest(at).size());
  if ((at += size) != end_) {
    at += closing.size();
    if (section == Section::comment && *at++ != '>') fail(at - 1, "a comment cannot hold --");
    section_ = Section::none;
  }
  const std::string_view text =
      section == Section::cdata ? std::string_view(content, size) : std::string_view(from, at);
  if (text.find('\r') == std::string_view::npos) return text;
  char* out = piece_->decoded.reserve(text.size());
  return piece_->decoded.keep(copy_with_unix_newlines(text, out)).text();
}

void Lexer::fail(const char* at, const std::string& cause, const std::string& hint) const {
  throw Error(ErrorCode::malformed, place_of(at), cause, hint);
}

void Lexer::expected(const char* at, std::string_view what, const std::string& hint) const {
  if (at == end_ && piece_->is_last && end_ == begin_ + piece_->bytes.size()) {
    fail(at, fmt::format("expected {}, but the document ends", what),
         "the file may be cut off; fetch or write it again");
  }
  fail(at, fmt::format("expected {}, found {}", what, in_quotes(at == end_ ? "<" : leading_character(rest(at)))), hint);
}

void Lexer::fail_on_name(const char* at, std::string_view name) const {
  const std::size_t colon = name.find(':');
  if (colon == 0 || colon != name.rfind(':') || leading_name(name.substr(colon + 1)).empty()) {
    fail(at, fmt::format("{} is not a name, or a prefix and a name", in_quotes(name)));
  }
  fail(at, fmt::format("the prefix of {} is not declared", name),
       prolog_->repair.hint(
           Repair::all, fmt::format(R"(add xmlns:{}="…" to this element or one around it)", name.substr(0, colon))));
}

}  // namespace xmlmap
