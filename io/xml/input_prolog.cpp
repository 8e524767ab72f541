// What `XmlInput` does before the root element: the encoding, the declaration and the DOCTYPE, and their repairs.

#include <fmt/core.h>
#include <libxml/encoding.h>
#include <strings.h>

#include <algorithm>
#include <utility>

#include "io/encoding.hpp"
#include "io/xml/characters.hpp"
#include "io/xml/input.hpp"
#include "io/xml/repair/document_bounds.hpp"
#include "model/error.hpp"

namespace xmlmap {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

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
      return {"UTF-8", std::string(utf8_mark)};
  }
}

/// For UTF-16 that starts with neither a byte-order mark nor a declaration, as XML says it must; else null.
const char* unmarked_utf16_in(std::string_view head) {
  if (head.size() < 4) return nullptr;
  if (head[0] != 0 && head[1] == 0 && head[2] != 0 && (head[0] == '<' || head[3] == 0)) return "UTF-16LE";
  return head[0] == 0 && head[1] != 0 && head[3] != 0 && (head[1] == '<' || head[2] == 0) ? "UTF-16BE" : nullptr;
}

bool names_wide_encoding(const std::string& name) {
  constexpr std::string_view wide_names[] = {"UTF-16", "UTF16", "UTF-32", "UTF32", "UCS", "ISO-10646", "UNICODE"};
  return std::ranges::any_of(wide_names,
                             [&](auto wide) { return strncasecmp(name.c_str(), wide.data(), wide.size()) == 0; });
}

}  // namespace

bool XmlInput::looks_at(std::size_t at, std::string_view text) {
  return has(at + text.size()) && ahead_.view().substr(at).starts_with(text);
}

std::uint64_t XmlInput::line_of(std::size_t at) const { return line_ + count_newlines(ahead_.view().substr(0, at)); }

void XmlInput::drop_front(std::size_t size) {
  line_ = line_of(size);
  std::memmove(ahead_.data(), ahead_.data() + size, ahead_.size() - size);
  ahead_.truncate(ahead_.size() - size);
}

bool XmlInput::drop_byte_order_mark(std::string_view mark) {
  if (mark.empty() || !looks_at(0, mark)) return false;
  drop_front(mark.size());
  return true;
}

void XmlInput::decode_from(const std::string& encoding) {
  if (!source_) source_ = std::make_unique<MemorySource>("");
  const char* const hint =
      options_.repair.is_choice ? "state the encoding that the file was saved in, with --xml-encoding" : "";
  source_ = decode(prepend(std::string(ahead_.view()), std::move(source_)), encoding, file_.name, line_, hint);
  ahead_.clear();
}

/// Decodes all of the file, if its first bytes or the options tell its encoding.
XmlStorage XmlInput::decode_file() {
  has(4);
  XmlStorage storage = storage_shown_by(ahead_.view());
  const char* const unmarked = is_utf8(storage.encoding) ? unmarked_utf16_in(ahead_.view()) : nullptr;
  if (!drop_byte_order_mark(storage.byte_order_mark)) storage.byte_order_mark.clear();
  if (unmarked != nullptr) {
    storage.encoding = unmarked;
    if (options_.encoding.empty() && !options_.repair.allows(RepairKind::encoding)) {
      throw Error(ErrorCode::malformed, {file_.name, 1},
                  fmt::format("the document is stored as {}, but does not start by saying so", unmarked),
                  options_.repair.hint(Repair::safe, "save it with a byte-order mark"));
    }
    if (options_.encoding.empty()) repairs_.add(RepairKind::encoding, 1);
  }
  if (!is_utf8(storage.encoding)) file_.encoding = XmlFile::Encoding::shown;
  if (!options_.encoding.empty()) {
    // No other encoding can give markup from the bytes of UTF-16 or UTF-32.
    if (is_utf8(storage.encoding) && !is_utf8(options_.encoding)) storage.encoding = options_.encoding;
    file_.encoding = XmlFile::Encoding::stated;
  }
  if (!is_utf8(storage.encoding)) decode_from(storage.encoding);
  return storage;
}

XmlDeclaration XmlInput::read_declaration() {
  if (!has(6) || !starts_with_declaration(ahead_.view())) return {};
  find(">", 0);
  return parse_declaration(ahead_.view(), {file_.name, line_});
}

/// `storage` is what holds unless the declaration says otherwise.
XmlStorage XmlInput::read_storage(XmlStorage storage) {
  skip_to_declaration();
  if (file_.encoding == XmlFile::Encoding::stated) return storage;
  const XmlDeclaration declaration = read_declaration();
  const std::string& declared = declaration.encoding;
  const bool is_wide = file_.encoding == XmlFile::Encoding::shown;
  if (!is_wide && declaration.size > 0) storage.encoding = "UTF-8";

  if (!declared.empty() && !(is_wide ? names_wide_encoding(declared) : is_utf8(declared))) {
    if (!is_wide && storage.byte_order_mark.empty() && !names_wide_encoding(declared)) {
      storage.encoding = declared;
    } else if (options_.repair.allows(RepairKind::encoding)) {
      repairs_.add(RepairKind::encoding, line_);
    } else {
      throw Error(ErrorCode::malformed, {file_.name, line_},
                  fmt::format("the document declares the encoding {}, but is stored as {}", declared, storage.encoding),
                  options_.repair.hint(Repair::safe, "correct its first line"));
    }
  }
  if ((is_decoded_ = !is_wide && !is_utf8(storage.encoding))) decode_from(storage.encoding);
  return storage;
}

/// Passes over blanks, comments and instructions, and overwrites text if that is allowed. The scanner checks them.
std::size_t XmlInput::skip_asides(std::size_t at) {
  for (bool has_text = false; has(at + 1);) {
    has(at + 6);
    const std::string_view rest = ahead_.view().substr(at);
    if (is_xml_space(rest[0])) {
      ++at;
    } else if (rest.starts_with("<!--")) {
      at = find("-->", at + 4);
    } else if (rest.starts_with("<?") && !starts_with_declaration(rest)) {
      at = find("?>", at + 2);
    } else if (starts_with_markup(rest) || !options_.repair.allows(RepairKind::outer_text)) {
      break;
    } else {
      if (!std::exchange(has_text, true)) repairs_.add(RepairKind::outer_text, line_of(at));
      ahead_.data()[at++] = ' ';
    }
  }
  return at;
}

void XmlInput::skip_html_message() {
  constexpr std::size_t longest_message = 64 << 10;
  std::size_t begin = 0;
  while (has(begin + 1) && is_xml_space(ahead_.view()[begin])) ++begin;
  if (!looks_at(begin, "<br")) return;
  has(std::min(longest_message, options_.limits.value_bytes));
  if (!starts_with_html_message(ahead_.view().substr(begin))) return;
  const std::size_t declaration = ahead_.view().substr(0, longest_message).find("<?xml ");
  if (declaration == std::string_view::npos) return;
  if (!options_.repair.allows(RepairKind::outer_text)) {
    throw Error(ErrorCode::malformed, {file_.name, line_of(begin)}, "a message in HTML stands before the document",
                options_.repair.hint(Repair::all, "remove it"));
  }
  repairs_.add(RepairKind::outer_text, line_of(begin));
  drop_front(declaration);
}

/// Drops what stands before the declaration, if there is one.
void XmlInput::skip_to_declaration() {
  if (has(6) && (starts_with_declaration(ahead_.view()) || starts_with_element(ahead_.view()))) return;
  std::size_t blanks = 0;
  const bool drops_marks = options_.repair.allows(RepairKind::leading_blanks);
  while (has(blanks + 1) && (is_xml_space(ahead_.view()[blanks]) || (drops_marks && looks_at(blanks, utf8_mark)))) {
    blanks += is_xml_space(ahead_.view()[blanks]) ? 1 : utf8_mark.size();
  }
  Repairs before = repairs_;
  const std::size_t at = skip_asides(blanks);
  if (at == 0 || !starts_with_declaration(ahead_.view().substr(at))) return;
  const RepairKind kind = at == blanks ? RepairKind::leading_blanks : RepairKind::outer_text;
  if (!options_.repair.allows(kind)) {
    throw Error(ErrorCode::malformed, {file_.name, line_of(at)},
                "an XML declaration can only be the very first thing in a document",
                options_.repair.hint(level_of(kind), "remove what comes before it"));
  }
  before.add(kind, at == blanks ? line_ : line_of(blanks));
  repairs_ = std::move(before);
  drop_front(at);
}

/// The offset of the root's start tag, else of the document's end.
std::size_t XmlInput::find_root(std::size_t from) {
  DocumentBounds bounds;
  bounds.start(line_, false);
  while (true) {
    from += bounds.scan_prolog({ahead_.data() + from, ahead_.size() - from}, !source_);
    if (bounds.has_ended()) return from;
    has(ahead_.size() + 1);
  }
}

void XmlInput::add_doctype(Prolog& prolog, std::size_t begin) {
  const std::size_t end = find_root(begin);
  try {
    prolog.dtd = read_doctype(ahead_.view().substr(0, end), prolog, options_);
    prolog.doctype = {begin, end};
  } catch (const Error& error) {
    // A fault before the DOCTYPE is not mended with it, and neither is a file that ends in it.
    if (error.code() != ErrorCode::malformed || error.place().line < line_of(begin) || end == ahead_.size()) throw;
    if (!options_.repair.allows(RepairKind::broken_doctype)) {
      throw Error(error.code(), error.place(), error.cause(),
                  options_.repair.hint(Repair::all, error.hint().empty() ? "correct the DOCTYPE" : error.hint()));
    }
    prolog.dtd = dtd_in_place_of(ahead_.view().substr(begin, end - begin), options_);
    repairs_.add(RepairKind::broken_doctype, line_of(begin));
    blank_out({ahead_.data() + begin, end - begin});
  }
}

Prolog XmlInput::read_prolog(XmlStorage storage) {
  Prolog prolog{.source = file_.name,
                .first_line = line_,
                .storage = std::move(storage),
                .dtd = options_.dtd,
                .repair = options_.repair,
                .known_prefixes = options_.known_prefixes};
  if (!has(2) || !starts_with_element(ahead_.view())) {
    prolog.declaration_end = read_declaration().size;
    const std::size_t at = skip_asides(prolog.declaration_end);
    constexpr std::string_view doctype = "<!DOCTYPE";
    // One in small letters is broken, but a DOCTYPE.
    if (looks_at(at, "<!") && has(at + doctype.size()) &&
        strncasecmp(ahead_.data() + at, doctype.data(), doctype.size()) == 0) {
      add_doctype(prolog, at);
    }
  }
  prolog.needs_libxml2 = options_.use_libxml2 || (prolog.dtd && prolog.dtd->needs_libxml2);
  prolog.repairs = std::exchange(repairs_, {});
  return prolog;
}

}  // namespace xmlmap
