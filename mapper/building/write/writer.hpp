#pragma once

#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "mapper/building/store/chunks.hpp"
#include "mapper/building/write/tags.hpp"
#include "mapper/building/write/xml_chunk.hpp"

namespace xmlmap::building {

/// The white space before tags: a line break, a first indentation, and then a unit for each level.
class Margin {
 public:
  /// How much of the margin stands before a tag, and how much more before its children's. Both 0: none.
  struct Indent {
    std::uint32_t size = 0;
    std::uint32_t step = 0;
    [[nodiscard]] Indent inner() const { return {size + step, step}; }
  };

  Margin(const Plan& plan, std::string_view start, std::string_view unit);
  [[nodiscard]] Indent first() const { return first_; }
  [[nodiscard]] const char* data() const { return text_.view().data(); }

 private:
  ByteBuffer text_;
  Indent first_;
};

/// Appends markup so that a parser reads it as text. It must be padded.
void append_as_text(ByteBuffer& out, std::string_view markup, bool is_in_cdata);

/// Turns chunks into XML: the one writer, for whole documents and for what append adds. One for each thread.
///
/// It walks the items and takes the next record whenever that belongs at the item reached. `out` is where the next
/// byte goes; the functions return it, as it is fastest in a register.
class Writer {
 public:
  using Indent = Margin::Indent;
  struct Wishes {
    std::span<const Slot> document_values;
    bool traces = false;
  };

  Writer(const Plan& plan, Wishes wishes);

  /// `tags` goes by version.
  void write_documents(const Chunk& chunk, const std::deque<Tags>& tags, const Margin& margin, XmlChunk& written);

  // The steps of that, for append.
  char* begin(const Chunk& chunk, XmlChunk& written);
  void finish(char* out);
  void use(const Tags& tags, const Margin& margin);

  /// The level of the next record, if that is directly inside the current one.
  [[nodiscard]] const Level* next_level() const {
    return next_head_.parent_size == current_.path_size ? levels_[next_head_.level] : nullptr;
  }
  [[nodiscard]] Record next() const { return Record(next_); }
  struct Current {
    Record owner;
    std::size_t path_size = 0;
  };
  /// Makes the next record the current one; the result is for `leave`.
  Current enter(char* out);
  void leave(const Level& level, const Current& outer);

  [[nodiscard]] Cell value(Slot slot) const { return values_[slot].cell; }
  [[nodiscard]] bool has_next_inside(const Item& item) const {
    const Level* const level = next_level();
    return level != nullptr && level->place > item.id && level->place < item.end;
  }
  [[nodiscard]] bool is_wanted(const Item& item) const { return item.always || has_content(item); }

  char* write_record(char* out, Indent indent);
  /// An element or `$any` that has no level.
  char* write_child(char* out, const Item& item, Indent indent);
  char* write_attribute(char* out, const Item& item);
  char* write_value(char* out, const Item& item, TextPlace place);
  [[gnu::always_inline]] char* write_margin(char* out, Indent indent) {
    return write_padded(out, {margin_, indent.size});
  }
  char* write_text(char* out, std::string_view text);
  void begin_edit(const char* out, std::uint64_t at, std::uint64_t erased, std::uint64_t escaped_from);
  [[nodiscard]] bool traces_current() const { return wishes_.traces && current_.owner.head().origin != 0; }
  void trace(const char* out, const Item& item, bool ends_markup = false);

 private:
  [[nodiscard]] bool has_content(const Item& item) const;
  [[nodiscard]] const ScannedCell& value_of(const Item& item) const;
  [[nodiscard]] bool is_nil(const Item& item) const;
  void unpack(Record record);
  void pass_mark(const char* out);

  char* write_root(char* out, const std::deque<Tags>& tags, Indent indent);
  char* write_children(char* out, const Item& item, Indent indent);
  char* write_leaf(char* out, const Item& item, Indent indent);
  char* write_list(char* out, const Item& item, Indent indent);
  char* write_element(char* out, const Item& item, Indent indent);
  // escaped_content.cpp
  char* write_escaped_children(char* out, const Item& item);
  char* end_empty(char* out, const Fragments::Name& name);
  [[nodiscard]] Fragments::Name picked_name(const Item& item);
  char* write_special(char* out, const Item& item, Cell value, TextPlace place);

  [[gnu::always_inline]] char* write_padded(char* out, std::string_view text) {
    return copy_padded(room(out, text.size()), text);
  }
  [[gnu::always_inline]] char* room(char* out, std::size_t size) {
    return size <= static_cast<std::size_t>(limit_ - out) ? out : grow(out, size);
  }
  char* grow(char* out, std::size_t size);
  [[nodiscard]] std::size_t offset_of(const char* out) const { return out - written_->storage.data(); }

  const Plan& plan_;
  Wishes wishes_;
  std::vector<const Level*> levels_;
  const Tags* tags_ = nullptr;
  const char* margin_ = nullptr;
  std::vector<ScannedCell> values_;
  Arena arena_;
  ByteBuffer markup_;
  std::size_t escaped_depth_ = 0;

  const char* next_ = nullptr;
  Record::Head next_head_;
  Current current_;

  XmlChunk* written_ = nullptr;
  char* limit_ = nullptr;
  /// The XML chunk is what is written between reaching the chunk's first record and reaching its next.
  const Chunk* chunk_ = nullptr;
  const char* mark_ = nullptr;
  std::size_t begin_ = 0;
  struct End {
    std::size_t bytes = 0, starts = 0, traces = 0, edits = 0;
  };
  std::optional<End> end_;
};

}  // namespace xmlmap::building
