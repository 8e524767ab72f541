#include "mapper/building/append/edited_document.hpp"

#include <algorithm>

#include "mapper/building/write/writer.hpp"

namespace xmlmap::building {
namespace {

struct EditHead {
  std::uint64_t at = 0;
  std::uint64_t erased = 0;
  std::uint64_t escaped_from = 0;
  std::uint64_t text_size = 0;  ///< the text follows, and then its traces
};

}  // namespace

void Edits::add(const XmlChunk& written) {
  for (std::size_t index = 0; index < written.edits.size(); ++index) {
    const Edit& edit = written.edits[index];
    const bool is_last = index + 1 == written.edits.size();
    const std::size_t end = is_last ? written.xml.size() : written.edits[index + 1].offset;
    key_.clear();
    append_ordered(key_, edit.at);
    append_ordered(key_, count_++);
    payload_.clear();
    append_raw(payload_, EditHead{edit.at, edit.erased, edit.escaped_from, end - edit.offset});
    payload_.append(written.xml.substr(edit.offset, end - edit.offset));
    const std::size_t traces_end = is_last ? written.traces.size() : written.edits[index + 1].first_trace;
    copy_traces(written.traces.view().substr(edit.first_trace, traces_end - edit.first_trace),
                -static_cast<std::int64_t>(edit.offset), payload_);
    store_.add(0, {}, key_.view(), payload_.view());
  }
}

bool EditedDocument::edit_escaped(const Piece& piece, std::uint64_t at, std::uint64_t erased, std::string_view text,
                                  ByteBuffer& out) {
  std::string_view rest = piece.bytes.view().substr(done_ - piece.offset);
  bool is_done = escaped_.advance(rest, at, false, out);
  if (is_done) {
    if (!has_inserted_) append_as_text(out, text, escaped_.is_in_cdata());
    is_done = escaped_.advance(rest, at + erased, true, out);
    has_inserted_ = !is_done;
  }
  done_ = piece.offset + piece.bytes.size() - rest.size();
  return is_done;
}

bool EditedDocument::next(const Piece& piece, XmlChunk& written) {
  constexpr std::size_t most_bytes = 1 << 20;
  ByteBuffer& out = written.storage;
  out.clear();
  written.traces.clear();
  const std::uint64_t end = piece.offset + piece.bytes.size();
  const auto copy_up_to = [&](std::uint64_t offset) {
    if (offset > done_) out.append(piece.bytes.view().substr(done_ - piece.offset, offset - done_));
    done_ = std::max(done_, offset);
  };
  for (; edit_ && out.size() < most_bytes; edit_ = cursor_.next()) {
    RawReader reader(edit_.payload().data());
    const auto head = reader.raw<EditHead>();
    if (head.escaped_from != 0) {
      if (head.escaped_from >= end) break;
      copy_up_to(head.escaped_from);
      if (escaped_.content_begin() != head.escaped_from) escaped_ = EscapedCursor(head.escaped_from);
      if (!edit_escaped(piece, head.at, head.erased, reader.bytes(head.text_size), out)) break;
      continue;
    }
    if (head.at >= end && !piece.is_last) break;
    copy_up_to(head.at);
    const std::string_view text = reader.bytes(head.text_size);
    copy_traces({reader.at(), edit_.payload().end()}, out.size(), written.traces);
    out.append(text);
    done_ = std::max(done_, head.at + head.erased);
  }
  const bool has_more = edit_ && out.size() >= most_bytes;
  if (!has_more) copy_up_to(end);
  written.xml = out.view();
  return has_more;
}

}  // namespace xmlmap::building
