// How the surveyor matches elements and notes where they stand. How it reads values is in surveyor_values.cpp.
#include "mapper/building/append/surveyor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/xml_writer/markup.hpp"

namespace xmlmap::building {

Surveyor::Surveyor(const Plan& plan, const OutlinePlan& outline, Occurrences& occurrences, Styles& styles,
                   std::string document)
    : plan_(plan),
      outline_(outline),
      occurrences_(occurrences),
      styles_(styles),
      document_(std::move(document)),
      kinships_(plan, outline) {}

void Surveyor::start_document(const Tag& root) {
  kinships_.root_uri = root.uri;
  open_.push_back({.spot = {.context = styles_.context_id({})}});
  Occurrence& document = occurrences_.open(plan_.levels.front(), nullptr);
  matches_.push_back({&plan_.items.front(), &document, &document});
}

void Surveyor::take_leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
                         const XmlPosition& position) {
  const auto [begin, end] = position.extent();
  const std::uint64_t start_tag_end = source_text.end_of_tag(begin);
  start_element({tag, attributes, {begin, start_tag_end}}, position);
  if (!content.empty()) text(content);
  end_element(tag, {start_tag_end == end ? end : end - tag.qualified.size() - std::string_view("</>").size(), end});
}

void Surveyor::start_element(const StartTag& start, const XmlPosition& position) {
  const Tag& tag = start.tag;
  if (open_.empty()) start_document(tag);
  const std::size_t first = open_.back().first_match;
  const std::size_t end = matches_.size();
  occurrences_.position = &position;
  for (Capture& capture : captures_) {
    if (capture.kind >= Capture::Kind::inner_markup) digest_start(capture.text, tag, start.attributes);
  }
  note_start_tag(start);
  for (std::size_t parent = first; parent < end; ++parent) {
    if (matches_[parent].is_followed()) offer(parent, start);
  }
  if (tag.parent == nullptr && matches_.size() == end) {
    throw Error(ErrorCode::malformed, {document_, position.line()},
                fmt::format("the root is {}{}, and the mapping's is {}", tag.qualified,
                            tag.uri.empty() ? "" : " in " + tag.uri, plan_.root().node->step.text()),
                "append to a document of the mapping's kind, or check its `namespaces`");
  }
  decide_on_content();
}

void Surveyor::decide_on_content() {
  const auto own_matches = matches_.begin() + open_.back().first_match;
  content_is_passed_over_ =
      captures_.empty() && std::none_of(own_matches, matches_.end(), std::mem_fn(&Match::is_followed));
}

void Surveyor::note_start_tag(const StartTag& start) {
  const std::uint32_t outer_context = open_.back().spot.context;
  open_.push_back({matches_.size()});
  Spot& spot = open_.back().spot;
  spot.begin = start.extent.begin;
  spot.content_begin = source_text.is_empty_tag(start.extent) ? start.extent.end - 2 : start.extent.end;
  spot.insertion = spot.content_begin;
  spot.margin = margin_before(spot.begin);
  spot.context = spot.sibling_context = outer_context;
  spot.is_present = true;
  if (start.tag.declarations.empty()) return;
  NamespaceContext context = styles_.context(outer_context);
  for (const NamespaceDeclaration& declaration : start.tag.declarations) context.bind(declaration);
  spot.context = styles_.context_id(context);
}

std::uint32_t Surveyor::margin_before(std::uint64_t offset) {
  if (margins_by_depth_.size() <= open_.size()) margins_by_depth_.resize(open_.size() + 1);
  std::uint32_t& likely = margins_by_depth_[open_.size()];
  const std::string_view margin = source_text.margin_before(offset);
  if (margin != styles_.text(likely)) likely = styles_.text_id(margin);
  return likely;
}

std::uint32_t Surveyor::context_with(std::uint32_t context, const std::string& unbound_uri) {
  if (styles_.context(context).unbound_uri == unbound_uri) return context;
  return styles_.context_id({styles_.context(context).bindings, unbound_uri});
}

void Surveyor::offer(std::size_t parent, const StartTag& start) {
  const Kinship& kinship = kinships_.of(start.tag, *matches_[parent].item);
  Occurrence& around = *matches_[parent].inner;
  if (std::exchange(matches_[parent].last_child, &kinship) != &kinship) note_sibling(around, kinship);
  const std::size_t matches_before = matches_.size();
  for (const Kinship::Candidate& candidate : kinship.candidates) {
    Occurrence* outer = &around;
    for (std::size_t step = 0; step + 1 < candidate.path.size(); ++step) {
      const Item& unnamed = *candidate.path[step];
      Occurrence& row = row_for(unnamed, *candidate.path[step + 1], *outer);
      note_sibling(row, kinships_.of(start.tag, unnamed));
      matches_.push_back({&unnamed, outer, nullptr, nullptr, &row});
      outer = &row;
    }
    if (passes_at_start(*candidate.path.back(), *outer, start)) begin_match(*candidate.path.back(), *outer, start);
  }
  if (kinship.any != nullptr && matches_.size() == matches_before && around.is_noted) {
    capture(*kinship.any, around, outline_[*kinship.any].index, Capture::Kind::whole_markup);
    digest_start(captures_.back().text, start.tag, start.attributes);
  }
}

/// A child that is absent goes after whatever came before the first sibling that it belongs in front of.
void Surveyor::note_sibling(Occurrence& around, const Kinship& kinship) {
  if (!around.is_noted) return;
  for (const Item* child : kinship.followed) {
    Spot& spot = around[outline_[*child].index].spot;
    if (!spot.is_present && spot.insertion == 0) spot.insertion = open_[open_.size() - 2].spot.insertion;
  }
}

Occurrence& Surveyor::row_for(const Item& unnamed, const Item& child, Occurrence& outer) {
  Occurrence*& row = outer[outline_[unnamed].index].row;
  if (row != nullptr) {
    const bool repeats_inside = row->last_child == &child && opens_scope(child);
    if (!repeats_inside && (unnamed.kind == Step::Kind::choice || child.id <= row->last_child->id))
      close_row(unnamed, outer);
  }
  if (row == nullptr) row = &occurrences_.open(*unnamed.level, &outer);
  row->last_child = &child;
  return *row;
}

void Surveyor::close_row(const Item& unnamed, Occurrence& outer) {
  Occurrence* const row = std::exchange(outer[outline_[unnamed].index].row, nullptr);
  if (row == nullptr) return;
  for (const Item* inner : outline_[unnamed].unnamed_children) close_row(*inner, *row);
  occurrences_.close(*row, true);
}

bool Surveyor::passes_at_start(const Item& item, Occurrence& outer, const StartTag& start) {
  const Step& step = item.node->step;
  for (const ValuePredicate& predicate : step.values) {
    const auto meets_it = [&](const Attribute& attribute) {
      return kinships_.fits(*predicate.attribute, *attribute.name, true) && attribute.value == predicate.value;
    };
    if (predicate.elements.empty() && predicate.attribute && std::ranges::none_of(start.attributes, meets_it))
      return false;
  }
  return !step.position || outline_[item].tests_descendants || ++outer[outline_[item].index].matches == *step.position;
}

void Surveyor::begin_match(const Item& item, Occurrence& outer, const StartTag& start) {
  const OutlinePlan::ItemRole& role = outline_[item];
  if (!item.node->step.names.front().uri) {
    Spot& spot = open_.back().spot;
    spot.context = context_with(spot.context, start.tag.uri);
    spot.sibling_context = context_with(spot.sibling_context, start.tag.uri);
  }
  if (role.tests_descendants) {
    Undo& undo = undos_.emplace_back(Undo{{}, outer.totals, outer.waiting.size()});
    for (std::size_t index = role.index; index < role.index_end; ++index) undo.sightings.push_back(outer[index]);
    ++occurrences_.undecided;
  }
  Occurrence* inner = &outer;
  if (opens_scope(item)) {
    const OutlinePlan::LevelRole& level = outline_[*item.level];
    const bool is_followed = (level.can_be_matched && outer.is_noted) || level.is_counted || role.tests_descendants;
    inner = is_followed ? &occurrences_.open(*item.level, &outer) : nullptr;
  }
  matches_.push_back({&item, &outer, inner});
  if (inner == nullptr) return;
  if (role.tests_descendants) own_sighting(matches_.back()).fulfilled = 0;
  if (!opens_scope(item)) {
    for (const Item* child : item.children) {
      Sighting& sighting = outer[outline_[*child].index];
      sighting.matches = 0;
      if (!sighting.spot.is_present) sighting.spot.insertion = 0;
    }
  }
  take_start_tag(matches_.back(), start);
}

void Surveyor::end_element(const Tag& tag, XmlPosition::Extent extent) {
  Spot& spot = open_.back().spot;
  spot.end = extent.end;
  spot.content_end = extent.begin == extent.end ? spot.content_begin : extent.begin;
  if (extent.begin == extent.end && matches_.size() > open_.back().first_match)
    spot.name = styles_.text_id(tag.qualified);
  if (!spot.has_children && !content_is_passed_over_ && spot.content_end > spot.content_begin) {
    const std::size_t margin = source_text.margin_before(spot.content_end).size();
    spot.end_has_margin = margin > 0;
    spot.insertion = spot.content_end - margin;
  }
  if (!captures_.empty()) end_captures();
  for (; matches_.size() > open_.back().first_match; matches_.pop_back()) end_match(matches_.back());

  Spot& parent = open_[open_.size() - 2].spot;
  parent.insertion = spot.end;
  parent.child_margin = spot.margin;
  parent.has_children = true;
  open_.pop_back();
  if (open_.size() == 1) occurrences_.close(*matches_.front().inner, true);
  decide_on_content();
}

void Surveyor::end_match(const Match& match) {
  const Item& item = *match.item;
  const OutlinePlan::ItemRole& role = outline_[item];
  const Spot& spot = open_.back().spot;
  if (match.row != nullptr) {
    // A row with no element is the stretch that its children fill.
    (*match.row)[OutlinePlan::own].spot = {.insertion = spot.end,
                                           .child_margin = spot.margin,
                                           .context = spot.sibling_context,
                                           .is_present = true,
                                           .has_children = true};
  }
  if (match.inner != nullptr) {
    for (const Item* unnamed : role.unnamed_children) close_row(*unnamed, *match.inner);
  }
  const bool passes = !role.tests_descendants || passes_at_end(match);
  if (passes) {
    if (match.inner != nullptr && match.inner != match.outer) own_sighting(match).spot = spot;
    Spot& in_outer = (*match.outer)[role.index].spot;
    const bool is_later_match = !opens_scope(item) && role.column && in_outer.is_present &&
                                plan_.mapping.fields[*role.column].many != Field::Many::last;
    if (!is_later_match) in_outer = spot;
  }
  if (match.inner != nullptr && opens_scope(item)) occurrences_.close(*match.inner, passes);
}

bool Surveyor::passes_at_end(const Match& match) {
  const Step& step = match.item->node->step;
  const OutlinePlan::ItemRole& role = outline_[*match.item];
  bool passes = true;
  for (std::size_t index = 0; index < step.values.size(); ++index) {
    const bool is_known = step.values[index].elements.empty() && step.values[index].attribute;
    passes &= is_known || (own_sighting(match).fulfilled >> index % 64 & 1) != 0;
  }
  Undo undo = std::move(undos_.back());
  undos_.pop_back();
  --occurrences_.undecided;
  Occurrence& outer = *match.outer;
  if (passes && step.position)
    passes = (outer[role.index].matches = ++undo.sightings.front().matches) == *step.position;
  if (passes) return true;
  std::ranges::move(undo.sightings, outer.sightings.begin() + role.index);
  outer.totals = std::move(undo.totals);
  outer.waiting.resize(undo.waiting);
  return false;
}

}  // namespace xmlmap::building
