// What the writer does for `$escaped`: it writes the elements as usual, and then turns them into text.

#include <utility>

#include "io/xml_writer/escape.hpp"
#include "mapper/building/write/writer.hpp"

namespace xmlmap::building {

void append_as_text(ByteBuffer& out, std::string_view markup, bool is_in_cdata) {
  if (!is_in_cdata) return append_escaped(out, Cell::padded(markup), TextPlace::content);
  for (std::size_t end = 0; (end = markup.find("]]>")) != std::string_view::npos; markup.remove_prefix(end + 2)) {
    out.append(markup.substr(0, end));
    out.append("]]]]><![CDATA[");
  }
  out.append(markup);
}

char* Writer::write_escaped_children(char* out, const Item& item) {
  const std::size_t start = offset_of(out);
  ++escaped_depth_;
  out = write_children(out, item, {});
  --escaped_depth_;

  const bool as_cdata = item.content == Item::Content::cdata;
  ByteBuffer& storage = written_->storage;
  const std::size_t end = offset_of(out);
  if (end == start && begin_ < start && (!end_ || end_->bytes < start)) return out;
  markup_.clear();
  markup_.append({storage.data() + start, end - start});
  storage.truncate(start);
  if (as_cdata) storage.append("<![CDATA[");
  // The chunk may begin or end in there, before a tag. That is always inside the section.
  std::size_t done = start;
  for (std::size_t* const mark : {&begin_, end_ ? &end_->bytes : nullptr}) {
    if (mark == nullptr || *mark < start) continue;
    append_as_text(storage, markup_.view().substr(done - start, *mark - done), as_cdata);
    done = std::exchange(*mark, storage.size());
  }
  append_as_text(storage, markup_.view().substr(done - start), as_cdata);
  if (as_cdata) storage.append("]]>");
  return grow(storage.data() + storage.size(), 0);
}

}  // namespace xmlmap::building
