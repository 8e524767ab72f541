#include "mapper/building/append/source_text.hpp"

#include <algorithm>

namespace xmlmap::building {

void SourceText::move_to(std::string_view piece, std::uint64_t offset) {
  piece_ = piece;
  offset_ = offset;
}

void SourceText::leave() { margin_before_piece_ = std::string(margin_before(offset_ + piece_.size())); }

std::string_view SourceText::margin_before(std::uint64_t offset) const {
  constexpr std::size_t widest = 8192;
  const std::size_t end = offset - offset_;
  if (end == 0) return margin_before_piece_;
  std::size_t at = end;
  for (const std::size_t first = end - std::min(end, widest);
       at > first && (piece_[at - 1] == ' ' || piece_[at - 1] == '\t');)
    --at;
  const std::size_t blanks = at;
  if (at > 0 && piece_[at - 1] == '\n') --at;
  if (at > 0 && piece_[at - 1] == '\r') --at;
  return at == blanks ? std::string_view() : piece_.substr(at, end - at);
}

std::uint64_t SourceText::end_of_tag(std::uint64_t begin) const {
  std::size_t at = begin - offset_;
  for (; piece_[at] != '>'; ++at) {
    if (piece_[at] == '"' || piece_[at] == '\'') at = piece_.find(piece_[at], at + 1);
  }
  return offset_ + at + 1;
}

std::optional<SourceText::AttributeExtent> SourceText::find_attribute(XmlPosition::Extent tag,
                                                                      std::string_view name) const {
  constexpr std::string_view space = " \t\r\n";
  const std::string_view text = piece_.substr(tag.begin - offset_, tag.end - tag.begin);
  std::size_t begin = text.find_first_of(space);
  for (std::size_t quote = 0; (quote = text.find_first_of("\"'", begin)) != std::string_view::npos;) {
    const std::size_t end = text.find(text[quote], quote + 1) + 1;
    const std::string_view rest = text.substr(text.find_first_not_of(space, begin));
    if (rest.substr(0, rest.find_first_of("= \t\r\n")) == name) {
      return AttributeExtent{tag.begin + begin, tag.begin + quote, tag.begin + end};
    }
    begin = end;
  }
  return std::nullopt;
}

}  // namespace xmlmap::building
