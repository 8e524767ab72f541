#include <fmt/core.h>
#include <libxml/parserInternals.h>

#include <algorithm>
#include <array>

#include "io/xml/characters.hpp"
#include "io/xml/repair/references.hpp"
#include "io/xml/scanner/lexer.hpp"

namespace xmlmap {
namespace {

/// The references that files are full of, in a table with no collisions, so that decoding one takes no branch.
class CommonReferences {
 public:
  struct Entry {
    std::uint64_t bytes = 0;
    std::uint64_t mask = 0;
    std::uint32_t size = 0;
    char character = 0;
  };

  constexpr CommonReferences() {
    while (!fill()) multiplier_ += 0x9E37'79B2;
  }

  [[nodiscard]] const Entry* find(const char* at) const {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, at, sizeof bytes);
    const Entry& entry = entries_[slot_of(bytes)];
    return (bytes & entry.mask) == entry.bytes ? &entry : nullptr;
  }

 private:
  [[nodiscard]] constexpr std::size_t slot_of(std::uint64_t bytes) const {
    return static_cast<std::uint32_t>(bytes) * multiplier_ >> 27;
  }

  constexpr bool fill() {
    constexpr std::pair<std::string_view, char> common[] = {
        {"&lt;", '<'},   {"&gt;", '>'},   {"&amp;", '&'},  {"&quot;", '"'}, {"&apos;", '\''}, {"&#xA;", '\n'},
        {"&#xD;", '\r'}, {"&#10;", '\n'}, {"&#13;", '\r'}, {"&#39;", '\''}, {"&#34;", '"'}};
    constexpr Entry matches_nothing{.bytes = 1, .mask = 0};
    entries_.fill(matches_nothing);
    for (const auto& [text, character] : common) {
      std::uint64_t bytes = 0;
      for (std::size_t i = text.size(); i-- > 0;) bytes = bytes << 8 | static_cast<unsigned char>(text[i]);
      Entry& entry = entries_[slot_of(bytes)];
      if (entry.size != 0) return false;
      entry = {bytes, (std::uint64_t{1} << 8 * text.size()) - 1, static_cast<std::uint32_t>(text.size()), character};
    }
    return true;
  }

  std::array<Entry, 32> entries_;
  std::uint32_t multiplier_ = 1;
};

constexpr CommonReferences common_references;

/// May read and write up to `padding` bytes more.
void copy_wide(const char* from, std::size_t size, char* to) {
  std::size_t done = 0;
  do {
    std::memcpy(to + done, from + done, padding);
  } while ((done += padding) < size);
}

void append_character(std::string& text, char32_t code) {
  char character[4];
  text.append(character, xmlCopyCharMultiByte(reinterpret_cast<xmlChar*>(character), static_cast<int>(code)));
}

}  // namespace

std::string_view Lexer::decode_text(const char* from) {
  decoded_end_ = from + std::min(rest(from).find('<'), rest(from).size());
  return decode(from, decoded_end_, text_stops_, false);
}

std::string_view Lexer::decode_attribute(const char* from) {
  decoded_end_ = from + std::min(rest(from).find(from[-1]), rest(from).size());
  const std::string_view value = decode(from, decoded_end_, value_stops_, true);
  if (decoded_end_ == end_) expected(end_, "the value's closing quote", "in a value, write < as &lt;");
  return value;
}

std::string_view Lexer::decode(const char* from, const char* to, ByteMarks stops, bool is_attribute) {
  // Only an entity of the DTD can make a value longer than it is written.
  std::size_t room = to - from;
  char* value = piece_->decoded.reserve(room);
  char* out = value;
  const char* const base = begin_;
  for (const char *at = from, *search = from;;) {
    const char* stop = base + stops.next(search - base);
    copy_wide(at, stop - at, out);
    out += stop - at;
    if (stop == to) return piece_->decoded.keep(out - value).text();

    if (const CommonReferences::Entry* common = common_references.find(stop)) [[likely]] {
      *out++ = common->character;
      at = stop + common->size;
      search = stop + 1;
      continue;
    }
    if (*stop == '&') {
      expanded_.clear();
      const char* const after = stop + expand(rest(stop), is_attribute, stop, 0);
      if (const std::size_t needed = (out - value) + expanded_.size() + (to - after); needed > room) {
        if (needed > limits_.value_bytes) throw too_long(limits_, place_of(stop));
        const std::string_view so_far = piece_->decoded.keep(out - value).text();
        value = piece_->decoded.reserve(room = 2 * needed);
        out = std::ranges::copy(so_far, value).out;
      }
      out = std::ranges::copy(expanded_, out).out;
      at = after;
    } else if (*stop == '<') {
      expected(stop, "the value's closing quote", "in a value, write < as &lt;");
    } else if (*stop == ']') {
      fail(stop, "text cannot hold ]]>", "write it as ]]&gt;");
    } else {
      *out++ = !is_xml_space(*stop) ? *stop : is_attribute ? ' ' : '\n';
      at = stop + (stop[0] == '\r' && stop[1] == '\n' ? 2 : 1);
    }
    search = at;
  }
}

std::size_t Lexer::expand(std::string_view text, bool is_attribute, const char* origin, int depth) {
  constexpr int deepest = 40;
  char head[sizeof(std::uint64_t)] = {};
  text.copy(head, sizeof head);
  if (const CommonReferences::Entry* common = common_references.find(head)) {
    expanded_ += common->character;
    return common->size;
  }
  if (text.starts_with("&#")) {
    const NumericReference reference = leading_numeric_reference(text);
    if (reference.size == 0 || !is_xml_character(reference.code)) return expand_faulty(text, origin);
    append_character(expanded_, reference.code);
    return reference.size;
  }

  const std::string_view name = prolog_->dtd ? leading_entity_name(text) : std::string_view();
  const std::string* entity = find_entity(prolog_->dtd.get(), name);
  if (entity == nullptr) return expand_faulty(text, origin);
  if (depth == deepest)
    fail(origin, fmt::format("the entity {} holds itself, or lies inside {} others", name, deepest));
  charge(entity->size(), origin);
  if (expanded_.size() > limits_.value_bytes) throw too_long(limits_, place_of(origin));
  for (std::string_view left = *entity; !left.empty();) {
    if (left[0] != '&') expanded_ += is_attribute && is_xml_space(left[0]) ? ' ' : left[0];
    left.remove_prefix(left[0] == '&' ? expand(left, is_attribute, origin, depth + 1) : 1);
  }
  return name.size() + 2;
}

std::size_t Lexer::expand_faulty(std::string_view text, const char* origin) {
  const RepairPolicy& repair = prolog_->repair;
  const std::optional<MendedReference> mended = mend_reference(text, prolog_->dtd.get());
  if (mended && repair.level >= mended->level) {
    for (const char32_t character : mended->characters) {
      if (character != 0) append_character(expanded_, character);
    }
    note_repair(mended->kind, origin);
    return mended->size;
  }
  if (const std::string_view name = leading_entity_name(text); !name.empty()) {
    throw entity_error(prolog_->dtd.get(), name, place_of(origin), repair);
  }
  const std::size_t size = leading_numeric_reference(text).size;
  if (size == 0) fail(origin, "& does not start a reference", repair.hint(Repair::all, "write it as &amp;"));
  const bool is_pair = mended && mended->kind == RepairKind::surrogate_pair;
  const char* const by_hand = is_pair ? "write the pair as one character" : "remove it from the document";
  fail(origin, fmt::format("XML does not allow the character {}", text.substr(0, size)),
       mended ? repair.hint(mended->level, by_hand) : by_hand);
}

bool Lexer::can_expand_by(std::uint64_t bytes) const {
  return bytes == 0 || Expansion(expansion_).add(bytes, offset_of(end_), limits_);
}

void Lexer::charge(std::size_t bytes, const char* at) {
  if (!expansion_.add(bytes, offset_of(at), limits_)) throw too_much_expansion(limits_, place_of(at));
}

}  // namespace xmlmap
