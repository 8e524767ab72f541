#include "mapper/matching/captures.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "io/xml/characters.hpp"

namespace xmlmap::flattening {
namespace {

bool is_markup(const Capture& capture) {
  return capture.take.what == Take::What::xml || capture.take.what == Take::What::inner_xml;
}

void own_piece(Capture& capture) { capture.pieces.append(std::exchange(capture.only_piece, Cell()).text()); }

}  // namespace

Cell Capture::result(Arena& arena) const {
  if (is_nil) return {};
  if (is_markup(*this)) return arena.copy(markup.markup());
  const Cell text = only_piece.is_null() ? arena.copy(pieces.view()) : only_piece;
  return take.what == Take::What::own_text && had_child && is_blank(text.text()) ? Cell() : text;
}

Capture& Captures::push(const Take& take, RowBuilder::Handle row, std::uint64_t line) {
  if (size_ == all_.size()) all_.push_back(std::make_unique<Capture>(amid_default_namespace_));
  Capture& capture = *all_[size_++];
  capture.take = take;
  capture.row = row;
  capture.line = line;
  capture.any_of = Row::none;
  capture.is_nil = false;
  capture.is_unread = take.is_escaped;
  capture.nested.clear();
  capture.depth = 0;
  capture.had_child = false;
  capture.only_piece = {};
  capture.pieces.clear();
  capture.markup.clear();
  return capture;
}

void Captures::start(std::size_t first_own, const Tag& tag, std::span<const Attribute> attributes,
                     const XmlPosition& position) {
  for (std::size_t index = first_hearing_; index < size_; ++index) {
    Capture& capture = *all_[index];
    const bool is_inside = index < first_own;
    capture.depth += is_inside;
    capture.had_child |= is_inside;
    if (is_inside ? is_markup(capture) : capture.take.what == Take::What::xml)
      capture.markup.start(tag, attributes, position);
  }
}

void Captures::text(std::string_view piece) {
  for (const auto& capture : open()) {
    if (is_markup(*capture)) {
      capture->markup.text(piece);
    } else if (capture->take.what == Take::What::own_text && capture->depth > 0) {
      continue;
    } else if (capture->only_piece.is_null() && capture->pieces.empty()) {
      capture->only_piece = Cell::padded(piece);
    } else {
      own_piece(*capture);
      capture->pieces.append(piece);
    }
  }
}

void Captures::end(const Tag& tag, const XmlPosition& position) {
  for (const auto& capture : open()) {
    const bool is_inside = capture->depth > 0;
    capture->depth -= is_inside;
    if (is_inside ? is_markup(*capture) : capture->take.what == Take::What::xml) capture->markup.end(tag, position);
  }
}

void Captures::aside(std::string_view markup) {
  for (const auto& capture : open()) {
    if (is_markup(*capture)) capture->markup.aside(markup);
  }
}

bool Captures::wait_for_outer(std::size_t index, std::size_t first_own, Arena& arena) {
  Capture& inner = *all_[index];
  while (first_own-- > 0) {
    Capture* const outer = all_[first_own].get();
    if (outer->take.slot != inner.take.slot || outer->row != inner.row || inner.take.test != nullptr) continue;
    const Cell value = inner.result(arena);
    outer->nested.push_back({value.is_null() ? std::nullopt : std::optional<std::string>(value.text()), inner.line});
    std::ranges::move(inner.nested, std::back_inserter(outer->nested));
    return true;
  }
  return false;
}

const Capture* Captures::take_escaped(std::size_t first_own) {
  const Capture* found = nullptr;
  for (std::size_t index = first_own; index < size_; ++index) {
    if (std::exchange(all_[index]->is_unread, false)) found = all_[index].get();
  }
  return found;
}

void Captures::own_text() {
  for (const auto& capture : open()) own_piece(*capture);
}

bool Captures::takes_whole_element(std::size_t index, std::size_t first_own) const {
  const Take::What what = all_[index]->take.what;
  return index < first_own ? what != Take::What::own_text : what == Take::What::xml;
}

}  // namespace xmlmap::flattening
