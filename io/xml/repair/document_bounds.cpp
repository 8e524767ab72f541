#include "io/xml/repair/document_bounds.hpp"

#include <algorithm>
#include <utility>

#include "io/xml/characters.hpp"
#include "io/xml/declaration.hpp"
#include "io/xml/repair/landmarks.hpp"
#include "io/xml/scanner/byte_index.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t longest_opening = std::string_view("<!NOTATION").size();

bool ends_tag_name(char c) { return c == '>' || c == '/' || is_xml_space(c); }

std::string_view quote_like(char quote) { return quote == '"' ? "\"" : "'"; }

}  // namespace

bool starts_with_element(std::string_view text) {
  if (text.size() < 2 || text[0] != '<') return false;
  const auto byte = static_cast<unsigned char>(text[1]);
  return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || byte == '_' || byte == ':' || byte >= 0x80;
}

bool starts_with_markup(std::string_view text) {
  return starts_with_element(text) || text == "<" || text.starts_with("<!") || text.starts_with("<?") ||
         text.starts_with("</") || text.starts_with("<<");
}

bool starts_with_html_message(std::string_view text) { return text.starts_with("<br />") || text.starts_with("<br>"); }

void blank_out(std::span<char> bytes) {
  std::ranges::replace_if(
      bytes, [](char byte) { return byte != '\n'; }, ' ');
}

void DocumentBounds::start(std::uint64_t line, bool blanks_text) {
  stage_ = Stage::prolog;
  closing_ = {};
  depth_ = text_line_ = 0;
  line_ = line;
  blanks_text_ = blanks_text;
  ends_at_root_ = was_interrupted_ = is_in_message_ = false;
}

std::size_t DocumentBounds::scan_prolog(std::span<char> bytes, bool is_last) {
  ends_at_root_ = true;
  return scan(bytes, is_last);
}

std::size_t DocumentBounds::scan(std::span<char> bytes, bool is_last) {
  bytes_ = bytes.data();
  text_ = {bytes.data(), bytes.size()};
  is_last_ = is_last;
  at_ = counted_ = 0;
  while (at_ < text_.size() && step()) continue;
  count_lines();
  if (is_last) stage_ = Stage::ended;
  return at_;
}

void DocumentBounds::count_lines() {
  if (at_ > counted_) line_ += count_newlines(text_.substr(counted_, at_ - counted_));
  counted_ = at_;
}

bool DocumentBounds::step() {
  if (!closing_.empty()) return find_closing();
  switch (stage_) {
    case Stage::prolog:
      return step_in_prolog();
    case Stage::declaration:
      return step_in_declaration();
    case Stage::start_tag:
      return step_in_start_tag();
    case Stage::content:
      return step_in_content();
    case Stage::epilog:
      return step_in_epilog();
    case Stage::unknown:
      at_ = text_.size();
      break;
    case Stage::ended:
      break;
  }
  return false;
}

bool DocumentBounds::find_closing() {
  const std::size_t found = text_.find(closing_, at_);
  if (found == std::string_view::npos) {
    at_ = text_.size() - (is_last_ ? 0 : std::min(rest().size(), closing_.size() - 1));
    return false;
  }
  at_ = found + closing_.size();
  closing_ = {};
  return true;
}

bool DocumentBounds::open_aside() {
  const bool is_comment = rest().starts_with("<!--");
  if (!is_comment && !rest().starts_with("<?")) return false;
  closing_ = is_comment ? "-->" : "?>";
  at_ += is_comment ? 4 : 2;
  return true;
}

/// A DOCTYPE counts as a row of declarations, so the root is found after a broken one too.
bool DocumentBounds::step_in_prolog() {
  constexpr std::size_t longest_name = 4 << 10;
  at_ = std::min(text_.find('<', at_), text_.size());
  if (!can_see(longest_opening)) return false;
  if (!starts_with_element(rest())) {
    if (at_ == text_.size() || open_aside()) return true;
    // The literals of these three may hold a <.
    if (rest().starts_with("<!DOCTYPE") || rest().starts_with("<!ENTITY") || rest().starts_with("<!NOTATION")) {
      stage_ = Stage::declaration;
    }
    ++at_;
    return true;
  }
  if (ends_at_root_) {
    stage_ = Stage::ended;
    return false;
  }
  const std::string_view after = rest().substr(1, longest_name);
  const std::string_view name(after.begin(), std::ranges::find_if(after, ends_tag_name));
  if (!can_see(name.size() + 2)) return false;
  if (root_ != name) {
    root_ = name;
    probes_ = {0, name.size() - 1};
  }
  stage_ = name.size() == longest_name ? Stage::unknown : Stage::start_tag;
  at_ += 1 + name.size();
  return true;
}

bool DocumentBounds::step_in_declaration() {
  at_ = std::min(text_.find_first_of("\"'<>[", at_), text_.size());
  if (at_ == text_.size()) return false;
  if (text_[at_] == '"' || text_[at_] == '\'') {
    closing_ = quote_like(text_[at_++]);
  } else {
    stage_ = Stage::prolog;
  }
  return true;
}

bool DocumentBounds::step_in_start_tag() {
  for (; at_ < text_.size() && can_see(2); ++at_) {
    const char c = text_[at_];
    if (c == '"' || c == '\'') {
      closing_ = quote_like(c);
      ++at_;
      return true;
    }
    if (c != '>' && c != '<' && (c != '/' || !rest().starts_with("/>"))) continue;
    depth_ += c == '/' ? 0 : 1;
    at_ += c == '/' ? 2 : c == '>' ? 1 : 0;
    stage_ = depth_ > 0 ? Stage::content : Stage::epilog;
    return true;
  }
  return false;
}

bool DocumentBounds::step_in_content() {
  if (!can_see(root_.size() + longest_opening + 1)) return false;
  std::size_t until = text_.size() - (is_last_ ? 0 : root_.size() + longest_opening);
  // The two bytes of </ are judged together.
  if (!is_last_ && text_[until - 1] == '<') --until;

  // Inside a CDATA section or not, what follows "<![CDATA[" is inside one. So of many in a row, only the last matters.
  LandmarkSearch search{.root = root_};
  std::size_t cdata_end = 0;
  const auto is_in_cdata = [&] {
    if (const char* const opening = std::exchange(search.last_cdata, nullptr); opening != nullptr) {
      const std::size_t start = opening - text_.data();
      if (start >= cdata_end) cdata_end = text_.find("]]>", start);
    }
    return at_ < cdata_end;
  };
  count_lines();
  for (;; ++at_) {
    search.probes = probes_;
    counted_ = at_ += search.next(rest(), until - at_);
    line_ += std::exchange(search.newlines, 0);
    if (at_ == until) break;
    if (rest().starts_with("<![")) {
      search.passes_cdata = true;
      search.last_cdata = &text_[at_];
    } else if (!is_in_cdata() && take_landmark()) {
      return true;
    }
  }
  if (is_in_cdata()) closing_ = "]]>";
  return !closing_.empty();
}

bool DocumentBounds::take_landmark() {
  const bool is_end_tag = text_[at_] == '/';
  if (is_end_tag && (at_ == 0 || text_[at_ - 1] != '<')) return false;
  if (!is_end_tag && starts_with_declaration(rest())) {
    was_interrupted_ = true;
    stage_ = Stage::ended;
    return true;
  }
  if (!is_end_tag && open_aside()) return true;
  const std::string_view name = rest().substr(1);
  if (name.size() <= root_.size()) return false;
  if (const std::size_t same = std::ranges::mismatch(root_, name).in1 - root_.begin(); same < root_.size()) {
    if (same != probes_[0]) probes_ = {same, probes_[0]};
    return false;
  }
  if (!ends_tag_name(name[root_.size()])) return false;
  at_ += 1 + root_.size();
  if (!is_end_tag) {
    stage_ = Stage::start_tag;
  } else if (--depth_ == 0) {
    stage_ = Stage::epilog;
    closing_ = ">";
  }
  return true;
}

bool DocumentBounds::step_in_epilog() {
  for (; at_ < text_.size(); ++at_) {
    if (is_xml_space(text_[at_])) continue;
    if (!can_see(root_.size() + longest_opening)) return false;
    is_in_message_ |= starts_with_html_message(rest());
    const bool is_like_root = rest().substr(1).starts_with(root_) && rest().size() > root_.size() + 1 &&
                              ends_tag_name(rest()[root_.size() + 1]);
    if ((starts_with_element(rest()) && (!is_in_message_ || is_like_root)) || starts_with_declaration(rest()) ||
        rest().starts_with("<!DOCTYPE") || rest().starts_with("\uFEFF")) {
      stage_ = Stage::ended;
      return false;
    }
    if (open_aside()) return true;
    if (starts_with_markup(rest()) && !is_in_message_) {
      // The scanner will refuse it.
      closing_ = ">";
      return true;
    }
    if (blanks_text_) bytes_[at_] = ' ';
    if (text_line_ != 0) continue;
    count_lines();
    text_line_ = line_;
  }
  return false;
}

}  // namespace xmlmap
