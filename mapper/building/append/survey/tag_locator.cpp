#include "mapper/building/append/survey/tag_locator.hpp"

#include <algorithm>

#include "io/xml/characters.hpp"

namespace xmlmap::building {

SourceRange StartTag::attribute(std::string_view name) const {
  constexpr std::string_view space = " \t\r\n";
  std::size_t first = text.find_first_of(space);
  for (std::size_t quote = 0; (quote = text.find_first_of("\"'", first)) != std::string_view::npos;) {
    const std::size_t end = text.find(text[quote], quote + 1) + 1;
    const std::string_view rest = text.substr(text.find_first_not_of(space, first));
    if (rest.substr(0, rest.find_first_of("= \t\r\n")) == name) {
      return {.begin = begin + first, .content_begin = begin + quote, .end = begin + end, .is_present = true};
    }
    first = end;
  }
  return {.is_present = true};
}

void TagLocator::begin_piece(std::string_view piece, std::uint64_t offset) {
  piece_ = piece;
  offset_ = offset;
}

void TagLocator::end_piece() { margin_before_piece_ = std::string(margin_before(offset_ + piece_.size())); }

StartTag TagLocator::start(XmlPosition::Extent tag, std::span<const Attribute> attributes) {
  const StartTag start_tag{tag.begin, piece_.substr(tag.begin - offset_, tag.end - tag.begin)};
  SourceRange& range = open_.emplace_back();
  const SourceRange& parent = open_.end()[-2];
  range.begin = tag.begin;
  range.content_begin = range.insertion = start_tag.content_begin();
  range.is_present = true;
  range.preserves_space = parent.preserves_space;
  if (!parent.preserves_space) {
    const std::string_view margin = margin_before(tag.begin);
    range.margin = margin == styles_.margin(parent.child_margin) ? parent.child_margin : styles_.margin_id(margin);
  }
  for (const auto& [name, value] : attributes) {
    if (name->uri == xml_namespace && name->local == "space") range.preserves_space = value == "preserve";
    if (name->uri != xsi_namespace || name->local != "nil") continue;
    if (const SourceRange nil = start_tag.attribute(name->qualified); nil.end != 0) {
      range.nil_begin = nil.begin - tag.begin;
      range.nil_end = nil.end - tag.begin;
    }
  }
  return start_tag;
}

void TagLocator::text(std::string_view piece) {
  if (!open_.back().has_text) open_.back().has_text = !is_blank(piece);
}

SourceRange TagLocator::end(const Tag& tag, XmlPosition::Extent end_tag, bool skipped) {
  SourceRange range = open_.back();
  open_.pop_back();
  const bool is_empty_tag = end_tag.begin == end_tag.end;
  range.end = end_tag.end;
  range.content_end = is_empty_tag ? range.content_begin : end_tag.begin;
  if (is_empty_tag && !skipped) range.name = styles_.name_id(tag.qualified);
  if (!range.has_children && !skipped && range.content_end > range.content_begin) {
    const std::size_t margin = range.preserves_space ? 0 : margin_before(range.content_end).size();
    range.end_has_margin = margin > 0;
    range.insertion = range.content_end - margin;
  }
  SourceRange& parent = open_.back();
  parent.insertion = range.end;
  parent.child_margin = range.margin;
  parent.has_children = true;
  return range;
}

std::string_view TagLocator::margin_before(std::uint64_t offset) const {
  constexpr std::size_t widest = 8192;
  const std::size_t end = offset - offset_;
  if (end == 0) return margin_before_piece_;
  const std::size_t first = end - std::min(end, widest);
  std::size_t at = end;
  while (at > first && (piece_[at - 1] == ' ' || piece_[at - 1] == '\t')) --at;
  const std::size_t blanks = at;
  if (at > 0 && piece_[at - 1] == '\n') --at;
  if (at > 0 && piece_[at - 1] == '\r') --at;
  return at == blanks ? std::string_view() : piece_.substr(at, end - at);
}

std::uint64_t TagLocator::end_of_tag(std::uint64_t begin) const {
  std::size_t at = begin - offset_;
  for (; piece_[at] != '>'; ++at) {
    if (piece_[at] == '"' || piece_[at] == '\'') at = piece_.find(piece_[at], at + 1);
  }
  return offset_ + at + 1;
}

}  // namespace xmlmap::building
