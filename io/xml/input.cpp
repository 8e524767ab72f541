#include "io/xml/input.hpp"

#include <algorithm>
#include <utility>

#include "io/xml/characters.hpp"
#include "io/xml/repair/document_sequence.hpp"
#include "model/error.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t npos = std::string_view::npos;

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

XmlInput::XmlInput(const XmlOptions& options) : options_(options) {
  if (options.allows_several || options.repair.allows(RepairKind::following_document)) {
    sequence_ = std::make_unique<DocumentSequence>(options.repair.allows(RepairKind::outer_text));
  }
}

XmlInput::~XmlInput() = default;

Prolog XmlInput::open(std::unique_ptr<ByteSource> source, const std::string& name) {
  close();
  file_.name = name;
  file_.encoding = XmlFile::Encoding::declared;
  source_ = std::move(source);
  file_.storage = decode_file();
  start_sequence();
  file_.storage = read_storage(file_.storage);
  return read_prolog(file_.storage);
}

Prolog XmlInput::open_text(std::string_view text, const std::string& name, std::uint64_t line) {
  close();
  line_ = line;
  file_.name = name;
  file_.encoding = XmlFile::Encoding::stated;
  file_.storage = {};
  ahead_.append(text);
  start_sequence();
  return read_prolog(read_storage({}));
}

void XmlInput::jump(std::unique_ptr<ByteSource> source, std::uint64_t offset, std::uint64_t line) {
  close();
  source_ = std::move(source);
  offset_ = offset;
  line_ = line;
}

void XmlInput::close() {
  start(1);
  taken_ = {};
  if (std::exchange(is_in_sequence_, false)) sequence_->close();
}

void XmlInput::start(std::uint64_t line) {
  source_.reset();
  is_decoded_ = false;
  ahead_.clear();
  given_ = offset_ = 0;
  line_ = line;
  repairs_.clear();
}

void XmlInput::start_sequence() {
  if (!sequence_) return;
  skip_html_message();
  sequence_->start(ahead_, std::move(source_), line_);
  is_in_sequence_ = true;
  if (!sequence_->is_through()) source_ = std::make_unique<BorrowedSource>(*sequence_);
}

bool XmlInput::skip_rest(std::size_t most) { return !is_in_sequence_ || sequence_->skip(most); }

bool XmlInput::has_following() {
  return !taken_.empty() || (skip_rest(SIZE_MAX) && is_in_sequence_ && sequence_->has_next());
}

Prolog XmlInput::open_following() {
  if (taken_.empty()) {
    sequence_->next();
    start(sequence_->line());
    source_ = std::make_unique<BorrowedSource>(*sequence_);
  } else {
    const FollowingDocuments::Entry document = taken_.front();
    start(document.line);
    ahead_.append(taken_bytes_.substr(0, document.size));
    taken_bytes_.remove_prefix(document.size);
    taken_ = taken_.subspan(1);
    is_in_sequence_ = false;
    if (document.has_text) start_sequence();
  }
  XmlStorage storage{.encoding = file_.storage.encoding};
  // Where each record is a document, most have nothing to say.
  const bool is_bare = has(2) && starts_with_element(ahead_.view()) && storage.encoding == "UTF-8";
  if (!is_bare && drop_byte_order_mark("\uFEFF") && file_.encoding == XmlFile::Encoding::declared) {
    storage = {"UTF-8", "\uFEFF"};
  }
  Prolog prolog = read_prolog(is_bare ? std::move(storage) : read_storage(std::move(storage)));
  prolog.follows_another = true;
  return prolog;
}

void XmlInput::take_following(FollowingDocuments& documents, std::size_t size) {
  documents.file = file_;
  sequence_->take_whole(documents, size);
}

void XmlInput::continue_with(const FollowingDocuments& documents) {
  close();
  file_ = documents.file;
  taken_ = documents.documents;
  taken_bytes_ = documents.bytes.view();
}

/// Reads ahead until there are `size` bytes; false if the document is shorter.
bool XmlInput::has(std::size_t size) {
  constexpr std::size_t step = 16 << 10;
  while (ahead_.size() < size && source_) {
    if (ahead_.size() > std::max(options_.limits.value_bytes, step))
      throw too_long(options_.limits, {file_.name, line_});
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
      throw too_long(options_.limits, {file_.name, line_ + count_newlines(text.substr(0, start))});
    }
    start += stretch.size();
  }
  return most;
}

/// Appends at least `count` bytes; false if the end came first.
bool XmlInput::read_source(ByteBuffer& bytes, std::size_t count) {
  // A sequence keeps back the last few bytes of each read, which would take another if there were no room to spare.
  const std::size_t enough = bytes.size() + count;
  const std::size_t most = enough + count / 64;
  while (bytes.size() < enough) {
    const std::size_t got = source_->read({bytes.reserve(most - bytes.size()), most - bytes.size()});
    if (got == 0) return false;
    bytes.extend(got);
  }
  return true;
}

std::uint64_t XmlInput::line_after(std::string_view piece) const {
  // The sequence has counted them already.
  const std::string_view unused = ahead_.view().substr(given_);
  if (is_in_sequence_ && !is_decoded_ && unused.size() < piece.size())
    return sequence_->line() - count_newlines(unused);
  return line_ + count_newlines(piece);
}

void XmlInput::next(Piece& piece, std::size_t size, std::string_view next_start) {
  ByteBuffer& bytes = piece.bytes;
  const auto take = [&](std::size_t count) {
    const std::string_view ready = ahead_.view().substr(given_, count);
    bytes.append(ready);
    given_ += ready.size();
    if (ready.size() < count && source_ && !read_source(bytes, count - ready.size())) source_.reset();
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
  piece.first_line = std::exchange(line_, more ? line_after(bytes.view()) : line_);
  piece.repair = options_.repair;
  piece.repairs.clear();
  if (!more && is_in_sequence_ && sequence_->text_line() > 0) {
    piece.repairs.add(RepairKind::outer_text, sequence_->text_line());
  }
}

}  // namespace xmlmap
