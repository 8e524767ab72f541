// What a match takes from its element.

#include <fmt/core.h>

#include "mapper/matching/automaton.hpp"
#include "mapper/matching/qnames.hpp"
#include "mapper/matching/xpath/xpath.hpp"

namespace xmlmap::flattening {

bool Automaton::take_attributes(const PlanNode& node, Handle row, std::span<const Attribute> attributes,
                                const State& state, const XmlPosition& position, const Tag* counted_in) {
  bool is_nil = false;
  for (const Attribute& written : attributes) {
    const auto& [name, value] = written;
    const State& attribute = states_.of_attribute(*name, state);
    const Cell text = Cell::padded(value);
    if (attribute.edge.from == &node && attribute.slot != nullptr && !attribute.is_nil) [[likely]] {
      matched_[attribute.edge.to->index] = 1;
      rows_.take(row, *attribute.slot, text, position);
      continue;
    }
    if (attribute.whole != Coverage::kept && counted_in != nullptr && state.has_one_match) {
      if (attribute.whole == Coverage::left && LossCounter::count_again(*name, Loss::whole)) continue;
      count_attribute(*counted_in, written, attribute, position);
    }
    if (attribute.is_nil) is_nil = trimmed(text).text() == "true" || trimmed(text).text() == "1";
    for (const auto& [from, to] : attribute.edges) {
      if (from != &node) continue;
      matched_[to->index] = 1;
      if (observer_ != nullptr && to->source != nullptr) observer_->match_attribute(*to, row, *name);
      for (const Take& take : to->takes) {
        // A QName needs the tag, and is taken by `enter`.
        if (take.is_qname) continue;
        take_value(take, row, take.what == Take::What::present ? boolean_cell(true) : text, position);
      }
    }
  }
  return is_nil;
}

void Automaton::take_value(const Take& take, Handle row, Cell text, const XmlPosition& position) {
  if (take.test != nullptr) {
    if (take.test->passes(text.text())) rows_.store(row, *take.slot, Cell::empty(), 0);
  } else if (text.is_null()) {
    rows_.store(row, *take.slot, marks::null, position.line());
  } else {
    rows_.take(row, *take.slot, text, position);
  }
}

void Automaton::take_from_element(const Take& take, Handle row, const Element& element, bool is_nil) {
  Arena& arena = rows_.block().arena;
  const XmlPosition& position = element.position;
  switch (take.what) {
    case Take::What::name:
      return take_value(take, row, arena.copy(name_of(element.tag)), position);
    case Take::What::namespace_uri:
      return take_value(take, row, arena.copy(element.tag.uri), position);
    case Take::What::position:
      return take_position(*take.slot, row, element);
    case Take::What::present:
      return take_value(take, row, boolean_cell(true), position);
    case Take::What::file:
      return take_value(take, row, arena.copy(source_), position);
    case Take::What::line:
      return take_value(take, row, number_cell(position.line(), arena), position);
    case Take::What::alias:
      return rows_.store(row, *take.slot, marks::alias, position.line());
    case Take::What::xpath:
      if (auto value = xpath_->value_of(*take.slot->field, arena); const Cell* text = get_if<Cell>(&value)) {
        return take_value(take, row, *text, position);
      } else {
        return rows_.fault(row, take.slot->field->name, get<Misfit>(value), position.line());
      }
    case Take::What::text:
    case Take::What::own_text:
    case Take::What::xml:
    case Take::What::inner_xml:
      Capture& capture = captures_.push(take, row, position.line());
      capture.is_nil = is_nil && take.what != Take::What::xml;
      capture.tag = &element.tag;
      update_listeners();
  }
}

/// With the mapping's prefix for its namespace, whatever the document's is.
std::string Automaton::name_of(const Tag& tag) const {
  if (plan_.mapping().namespaces.by_prefix) return tag.qualified;
  const std::string_view uri = plan_.mapping().namespaces.first_listed(tag.uri);
  const std::string* prefix = nullptr;
  for (const Namespaces::Binding& binding : plan_.mapping().namespaces.bindings) {
    if (binding.uri == uri && (prefix == nullptr || binding.prefix.empty())) prefix = &binding.prefix;
  }
  return prefix == nullptr || prefix->empty() ? tag.local : *prefix + ':' + tag.local;
}

void Automaton::take_position(const Slot& slot, Handle row, const Element& element) {
  if (frames_.size() == floor_ + 1 && floor_ > 0) {
    if (slot.passes_to != nullptr) throw NeedsContext();
    relative_positions_.push_back({rows_.index_of(row, slot), element.place});
  }
  rows_.store(row, slot, number_cell(element.place, rows_.block().arena), element.position.line());
}

void Automaton::capture_if_any(std::uint32_t first_of_parent, const Element& element) {
  for (std::uint32_t index = first_of_parent; index < frames_.back().first_match; ++index) {
    const Match& match = matches_[index];
    if (match.node->any == nullptr || match.last_claimed == element.place) continue;
    const Handle row =
        match.node->kind == PlanNode::Kind::unnamed ? row_in_unnamed(index, *match.node->any, element) : match.row;
    captures_.push({Take::What::xml, match.node->any->takes.front().slot}, row, element.position.line()).any_of = index;
    if (observer_ != nullptr) observer_->match_element(*match.node->any, row);
    update_listeners();
  }
}

/// Those for `$any` are left until the element's conditions have been decided.
void Automaton::finish_captures(std::size_t first) {
  for (std::size_t index = first; index < captures_.size(); ++index) {
    if (captures_[index].any_of == Row::none) finish_capture(index, first);
  }
}

void Automaton::finish_any_captures(std::size_t first) {
  const std::uint32_t place = frames_.back().children;
  for (std::size_t index = first; index < captures_.size(); ++index) {
    const Capture& capture = captures_[index];
    if (capture.any_of != Row::none && matches_[capture.any_of].last_claimed != place) finish_capture(index, first);
  }
  captures_.truncate(first);
  update_listeners();
}

void Automaton::finish_capture(std::size_t index, std::size_t first_own) {
  if (captures_[index].take.is_escaped) return;
  if (captures_[index].take.slot == nullptr)
    return watch_constant(captures_[index].result(rows_.block().arena).text(), captures_[index].line);
  if (first_own > 0 && captures_.wait_for_outer(index, first_own, rows_.block().arena)) return;
  const Capture& capture = captures_[index];
  Arena& arena = rows_.block().arena;
  const auto take = [&](Cell text, std::uint64_t line) {
    if (capture.take.is_qname && !text.is_null()) [[unlikely]] {
      return take_qname(plan_, rows_, capture.row, *capture.take.slot, text, *capture.tag, LinePosition(line));
    }
    take_value(capture.take, capture.row, text, LinePosition(line));
  };
  take(capture.result(arena), capture.line);
  for (const auto& [text, line] : capture.nested) take(text ? arena.copy(*text) : Cell(), line);
}

}  // namespace xmlmap::flattening
