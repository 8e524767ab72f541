#include <algorithm>

#include "io/xml_writer/markup.hpp"
#include "mapper/building/append/surveyor.hpp"

namespace xmlmap::building {

void Surveyor::take_start_tag(const Match& match, const StartTag& start) {
  const Item& item = *match.item;
  const OutlinePlan::ItemRole& role = outline_[item];
  Occurrence& occurrence = *match.inner;
  if (role.name) own_sighting(match).name = name_value(item, start.tag);
  const bool is_nil = take_attributes(match, start);
  if (!match.is_followed() || is_nil || (!role.is_read && role.decides.empty() && item.text == nullptr)) return;

  if (role.column && item.content == Item::Content::whole_markup) {
    capture(item, occurrence, own_index(match), Capture::Kind::whole_markup);
    digest_start(captures_.back().text, start.tag, start.attributes);
  } else if (role.column || !role.decides.empty()) {
    const bool is_markup = item.content == Item::Content::inner_markup;
    capture(item, occurrence, own_index(match), is_markup ? Capture::Kind::inner_markup : Capture::Kind::all_text);
  }
  if (item.text != nullptr) capture(*item.text, occurrence, outline_[*item.text].index, Capture::Kind::own_text);
}

/// Returns whether the element is nil.
bool Surveyor::take_attributes(const Match& match, const StartTag& start) {
  Occurrence& occurrence = *match.inner;
  bool is_nil = false;
  for (const Attribute& attribute : start.attributes) {
    for (const Item* item : match.item->attributes) {
      if (!kinships_.fits(item->node->step.names.front(), *attribute.name, true)) continue;
      const OutlinePlan::ItemRole& role = outline_[*item];
      occurrence[role.index].spot.is_present = true;
      const auto extent =
          role.spot ? source_text.find_attribute(start.extent, attribute.name->qualified) : std::nullopt;
      if (extent)
        occurrence[role.index].spot = {
            .begin = extent->begin, .content_begin = extent->quote, .end = extent->end, .is_present = true};
      take_value(*item, occurrence, role.index, attribute.value);
    }
    if (attribute.name->local != "nil" || attribute.name->uri != xsi_namespace) continue;
    const std::string_view value = trimmed(Cell::padded(attribute.value)).text();
    is_nil = value == "true" || value == "1";
    if (const auto extent = source_text.find_attribute(start.extent, attribute.name->qualified)) {
      open_.back().spot.nil_begin = extent->begin - start.extent.begin;
      open_.back().spot.nil_end = extent->end - start.extent.begin;
    }
  }
  return is_nil;
}

/// The name as the step spells it.
std::string Surveyor::name_value(const Item& item, const Tag& tag) const {
  const auto fits = [&](const NameTest& test) { return kinships_.fits(test, tag, false); };
  return NameTest{std::ranges::find_if(item.node->step.names, fits)->prefix, tag.local}.text();
}

void Surveyor::capture(const Item& item, Occurrence& occurrence, std::size_t index, Capture::Kind kind) {
  captures_.push_back({kind, open_.size(), &item, &occurrence, index});
}

void Surveyor::capture_text(std::string_view piece) {
  for (Capture& capture : captures_) {
    if (capture.kind == Capture::Kind::own_text && capture.depth != open_.size()) continue;
    capture.text += piece;
    if (capture.text.size() > plan_.options.limits.value_bytes) {
      throw too_long(plan_.options.limits, {document_, occurrences_.position->line()});
    }
  }
}

void Surveyor::end_captures() {
  for (Capture& capture : captures_) {
    const bool is_inside = capture.depth < open_.size();
    if (capture.kind == Capture::Kind::whole_markup || (capture.kind == Capture::Kind::inner_markup && is_inside)) {
      digest_end(capture.text);
    }
  }
  for (; !captures_.empty() && captures_.back().depth == open_.size(); captures_.pop_back()) {
    const Capture& capture = captures_.back();
    take_value(*capture.item, *capture.occurrence, capture.index, capture.text);
  }
}

void Surveyor::take_value(const Item& item, Occurrence& occurrence, std::size_t index, std::string_view text) {
  const OutlinePlan::ItemRole& role = outline_[item];
  for (const auto& [tested, predicate] : role.decides) {
    if (text != tested->node->step.values[predicate].value) continue;
    const bool is_own = opens_scope(*tested);
    occurrence[is_own ? OutlinePlan::own : outline_[*tested].index].fulfilled |= std::uint64_t{1} << predicate % 64;
  }
  if (!role.is_read) return;
  const Field& field = plan_.mapping.fields[*role.column];
  std::optional<std::string>& value = occurrence[index].value;
  if (field.trim) text = trimmed(Cell::padded(text)).text();
  if (!value) {
    value = text;
    if (field.many != Field::Many::last && field.many != Field::Many::join)
      occurrences_.note_value(occurrence, *role.column);
  } else if (field.many == Field::Many::last) {
    value = text;
  } else if (item.kind == Step::Kind::any || field.many == Field::Many::join) {
    value->append(item.kind == Step::Kind::any ? "" : field.separator).append(text);
  }
}

}  // namespace xmlmap::building
