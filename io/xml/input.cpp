#include "io/xml/input.hpp"

#include <fmt/core.h>
#include <libxml/encoding.h>
#include <strings.h>

#include <algorithm>
#include <utility>

#include "io/encoding.hpp"
#include "io/xml/characters.hpp"
#include "model/error.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// The family of encodings that the first bytes show, and how its byte-order mark looks.
XmlStorage storage_shown_by(std::string_view head) {
  using namespace std::string_literals;
  const int size = static_cast<int>(std::min<std::size_t>(head.size(), 4));
  if (head.starts_with("\xFF\xFE\0\0"s)) return {"UTF-32LE", "\xFF\xFE\0\0"s};
  if (head.starts_with("\0\0\xFE\xFF"s)) return {"UTF-32BE", "\0\0\xFE\xFF"s};
  switch (xmlDetectCharEncoding(reinterpret_cast<const unsigned char*>(head.data()), size)) {
    case XML_CHAR_ENCODING_UTF16LE:
      return {"UTF-16LE", "\xFF\xFE"};
    case XML_CHAR_ENCODING_UTF16BE:
      return {"UTF-16BE", "\xFE\xFF"};
    case XML_CHAR_ENCODING_UCS4LE:
      return {"UTF-32LE", ""};
    case XML_CHAR_ENCODING_UCS4BE:
      return {"UTF-32BE", ""};
    default:
      return {"UTF-8", "\xEF\xBB\xBF"};
  }
}

bool names_wide_encoding(const std::string& name) {
  return std::ranges::any_of(std::initializer_list<std::string_view>{"UTF-16", "UTF16", "UTF-32", "UCS", "ISO-10646"},
                             [&](auto wide) { return strncasecmp(name.c_str(), wide.data(), wide.size()) == 0; });
}

bool is_start_tag(std::string_view text, std::string_view start) {
  if (text.size() <= start.size() || !text.starts_with(start)) return false;
  const char after = text[start.size()];
  return after == '>' || after == '/' || is_xml_space(after);
}

std::size_t find_last_markup(std::string_view text) {
  const void* found = text.empty() ? nullptr : memrchr(text.data(), '<', text.size());
  return found == nullptr ? npos : static_cast<const char*>(found) - text.data();
}

/// The offset after the tag that `text` starts with; else its size.
std::size_t end_of_tag(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '>') return at + 1;
    if ((text[at] == '"' || text[at] == '\'') && (at = text.find(text[at], at + 1)) == npos) break;
  }
  return text.size();
}

/// How long `text`, which has no `<` but at its start, may grow for its tag and its text each to have `limit` bytes.
std::size_t most_bytes_of(std::string_view text, std::size_t limit) {
  if (text.starts_with("<![CDATA[")) return limit + std::string_view("<![CDATA[]]>").size();
  const std::size_t tag = text.starts_with('<') ? end_of_tag(text) : 0;
  return tag > limit ? limit : tag + limit;
}

}  // namespace

std::size_t find_start_tag(std::string_view text, std::string_view start, std::size_t from) {
  const std::size_t indent = start.find('<');
  // A piece is cut before a tag, and so after its indentation.
  if (from == 0 && is_start_tag(text, start.substr(indent))) return 0;
  std::size_t at = text.find(start, from);
  while (at != npos && !is_start_tag(text.substr(at), start)) at = text.find(start, at + 1);
  return at == npos ? npos : at + indent;
}

std::size_t find_last_start_tag(std::string_view text, std::string_view start) {
  const std::size_t indent = start.find('<');
  std::size_t at = find_last_markup(text);
  while (at != npos && (at < indent || !is_start_tag(text.substr(at - indent), start))) {
    at = find_last_markup(text.substr(0, at));
  }
  return at;
}

Prolog XmlInput::open(std::unique_ptr<ByteSource> source, const std::string& name) {
  start(name, 1);
  source_ = std::move(source);
  return read_prolog(read_storage());
}

Prolog XmlInput::open_text(std::string_view text, const std::string& name, std::uint64_t line) {
  start(name, line);
  ahead_.append(text);
  return read_prolog({});
}

void XmlInput::jump(std::unique_ptr<ByteSource> source, std::uint64_t offset, std::uint64_t line) {
  start(name_, line);
  source_ = std::move(source);
  offset_ = offset;
}

void XmlInput::start(const std::string& name, std::uint64_t line) {
  name_ = name;
  source_.reset();
  ahead_.clear();
  given_ = offset_ = 0;
  line_ = line;
}

/// Reads ahead until there are `size` bytes; false if the document is shorter.
bool XmlInput::has(std::size_t size) {
  constexpr std::size_t step = 16 << 10;
  while (ahead_.size() < size && source_) {
    if (ahead_.size() > std::max(options_.limits.value_bytes, step)) throw too_long(options_.limits, {name_, line_});
    const std::size_t count = source_->read({ahead_.reserve(step), step});
    ahead_.extend(count);
    if (count == 0) source_.reset();
  }
  return ahead_.size() >= size;
}

/// Reads ahead until `text` is found. Returns the offset after it, else that of the document's end.
std::size_t XmlInput::find(std::string_view text, std::size_t from) {
  while (has(from + text.size())) {
    if (const std::size_t at = ahead_.view().find(text, from); at != npos) return at + text.size();
    from = ahead_.size() + 1 - text.size();
  }
  return ahead_.size();
}

/// Checks each tag and text of a piece, of which the last may be unfinished. Returns how long the piece may grow.
std::size_t XmlInput::check_lengths(std::string_view text) const {
  constexpr std::size_t indexable = std::size_t{3} << 30;
  const std::size_t limit = std::min(options_.limits.value_bytes, indexable);
  std::size_t most = limit;
  for (std::size_t start = 0; text.size() - start > limit;) {
    const std::string_view stretch = text.substr(start, text.find('<', start + 1) - start);
    most = stretch.size() > limit ? most_bytes_of(stretch, limit) : limit;
    if (stretch.size() > most || text.size() > indexable) {
      throw too_long(options_.limits, {name_, line_ + count_newlines(text.substr(0, start))});
    }
    start += stretch.size();
  }
  return most;
}

void XmlInput::decode_from(const std::string& encoding) {
  if (!source_) source_ = std::make_unique<MemorySource>("");
  source_ = decode(prepend(std::string(ahead_.view()), std::move(source_)), encoding, name_);
  ahead_.clear();
}

XmlDeclaration XmlInput::read_declaration() {
  if (has(6) && starts_with_declaration(ahead_.view())) find(">", 0);
  return parse_declaration(ahead_.view(), name_);
}

XmlStorage XmlInput::read_storage() {
  has(4);
  XmlStorage storage = storage_shown_by(ahead_.view());
  if (!ahead_.view().starts_with(storage.byte_order_mark)) storage.byte_order_mark.clear();
  if (const std::size_t mark = storage.byte_order_mark.size(); mark > 0) {
    std::memmove(ahead_.data(), ahead_.data() + mark, ahead_.size() - mark);
    ahead_.truncate(ahead_.size() - mark);
  }
  const bool is_wide = !is_utf8(storage.encoding);
  if (is_wide) decode_from(storage.encoding);

  const std::string declared = read_declaration().encoding;
  if (declared.empty() || (is_wide ? names_wide_encoding(declared) : is_utf8(declared))) return storage;
  if (is_wide || !storage.byte_order_mark.empty() || names_wide_encoding(declared)) {
    throw Error(ErrorCode::malformed, {name_, 1},
                fmt::format("the document declares the encoding {}, but is stored as {}", declared, storage.encoding),
                "correct its first line, or save it in the encoding that it declares");
  }
  decode_from(declared);
  return {declared, ""};
}

/// Only finds the ends. The scanner checks what comes before the DOCTYPE, and libxml2 what is in it.
XmlPosition::Extent XmlInput::find_doctype(std::size_t from) {
  std::size_t at = from;
  const auto looks_at = [&](std::string_view text) {
    return has(at + text.size()) && ahead_.view().substr(at).starts_with(text);
  };
  const auto skip_aside = [&] {
    const std::size_t before = at;
    at = looks_at("<!--") ? find("-->", at + 4) : looks_at("<?") ? find("?>", at + 2) : at;
    return at != before;
  };
  do {
    while (has(at + 1) && is_xml_space(ahead_.view()[at])) ++at;
  } while (skip_aside());
  if (!looks_at("<!DOCTYPE")) return {};

  const std::size_t begin = at;
  for (bool in_subset = false; has(at + 1);) {
    if (in_subset && skip_aside()) continue;
    const char c = ahead_.view()[at++];
    if (c == '"' || c == '\'') at = find({&c, 1}, at);
    if (c == '[' || c == ']') in_subset = c == '[';
    if (c == '>' && !in_subset) break;
  }
  return {begin, at};
}

Prolog XmlInput::read_prolog(XmlStorage storage) {
  Prolog prolog{.source = name_, .first_line = line_, .storage = std::move(storage), .dtd = options_.dtd};
  const bool starts_with_root = has(2) && ahead_.view()[0] == '<' && ahead_.view()[1] != '?' && ahead_.view()[1] != '!';
  if (!starts_with_root) {
    prolog.declaration_end = read_declaration().size;
    prolog.doctype = find_doctype(prolog.declaration_end);
  }
  if (prolog.doctype.end > 0) prolog.dtd = read_doctype(ahead_.view().substr(0, prolog.doctype.end), prolog, options_);
  prolog.needs_libxml2 = options_.use_libxml2 || (prolog.dtd && prolog.dtd->needs_libxml2);
  return prolog;
}

void XmlInput::next(Piece& piece, std::size_t size, std::string_view next_start) {
  ByteBuffer& bytes = piece.bytes;
  const auto take = [&](std::size_t count) {
    const std::string_view ready = ahead_.view().substr(given_, count);
    bytes.append(ready);
    given_ += ready.size();
    if (ready.size() < count && source_ && !source_->read_more(bytes, count - ready.size())) source_.reset();
    return source_ || given_ < ahead_.size();
  };

  const bool is_all_ahead = !source_ && given_ == 0 && ahead_.size() <= size;
  bytes.clear();
  if (is_all_ahead) std::swap(bytes, ahead_);
  std::size_t cut = npos;
  bool more = !is_all_ahead && take(size);
  if (more && !next_start.empty()) cut = find_last_start_tag(bytes.view(), next_start);
  for (std::size_t searched = 1, most = 0; more && (cut == npos || cut == 0);) {
    if (cut = find_last_markup(bytes.view().substr(searched)); cut != npos) {
      cut += searched;
    } else {
      searched = bytes.size();
      if (searched > most) most = check_lengths(bytes.view());
      more = take(size);
    }
  }
  if (more && given_ < ahead_.size()) {
    given_ -= bytes.size() - cut;
  } else if (more) {
    ahead_.clear();
    ahead_.append(bytes.view().substr(cut));
    given_ = 0;
  }
  if (more) bytes.truncate(cut);
  check_lengths(bytes.view());

  piece.is_last = !more;
  piece.offset = std::exchange(offset_, offset_ + bytes.size());
  piece.first_line = std::exchange(line_, more ? line_ + count_newlines(bytes.view()) : line_);
}

}  // namespace xmlmap
