#include "mapper/building/append/splicer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mapper/building/store/existing_payload.hpp"

namespace xmlmap::building {
namespace {

std::string_view blanks_of(std::string_view margin) {
  return margin.substr(std::min(margin.size(), margin.find_first_not_of("\r\n")));
}

}  // namespace

Splicer::Splicer(const Plan& plan, const OutlinePlan& outline, const Styles& styles, bool traces)
    : plan_(plan),
      outline_(outline),
      styles_(styles),
      writer_(plan, {.traces = traces}),
      mapping_unit_(plan.mapping.xml.indent, ' '),
      changed_(plan.constants.size()) {}

void Splicer::splice(const Chunk& chunk, XmlChunk& written) {
  out_ = writer_.begin(chunk, written);
  while (writer_.next_level() != nullptr) splice_record(mapping_unit_);
  writer_.finish(out_);
}

void Splicer::splice_record(std::string_view unit) {
  const Level& level = *writer_.next_level();
  const Record record = writer_.next();
  const std::string_view outer_spots = spots_;
  const Writer::Current outer = writer_.enter(out_);
  if (level.kind == Level::Kind::part) {
    splice_element(*level.item, spot_of(*level.item), unit);
  } else {
    note_changes(level, record);
    const Item& root = plan_.root();
    if (level.kind != Level::Kind::document) {
      splice_element(*level.item, RawReader(spots_.data()).raw<Spot>(), unit);
    } else if (root.level == nullptr) {
      splice_element(root, spot_of(root), unit);
    } else if (writer_.next_level() != nullptr) {
      splice_record(unit);
    }
  }
  writer_.leave(level, outer);
  spots_ = outer_spots;
}

void Splicer::note_changes(const Level& level, Record record) {
  const ExistingPayload payload(level, record.payload());
  spots_ = payload.outline;
  const char* found = payload.found.data();
  for (const Slot slot : level.stored)
    changed_[slot] = static_cast<char>(unpack_cell(found).cell != writer_.value(slot));
  // The document may state another total than that of its rows.
  for (const Level::Total& total : level.totals) changed_[total.slot] = 1;
}

Spot Splicer::spot_of(const Item& item) const {
  return RawReader(spots_.data() + *outline_[item].spot * sizeof(Spot)).raw<Spot>();
}

bool Splicer::is_changed(const Item& item) const {
  const OutlinePlan::ItemRole& role = outline_[item];
  return (role.column || is_total(item)) && changed_[*item.value] != 0;
}

bool Splicer::has_change_inside(const Item& item) const {
  const auto has_changed = [this](Slot slot) { return changed_[slot] != 0; };
  return std::ranges::any_of(item.cues, has_changed) || std::ranges::any_of(item.flags, has_changed) ||
         (item.next_numbered != nullptr &&
          (has_change_inside(*item.next_numbered) || writer_.has_next_inside(*item.next_numbered)));
}

Splicer::Site Splicer::site_of(const Item& item, const Spot& spot, std::string_view unit) const {
  Site site{item, spot, styles_.text(spot.margin), styles_.text(spot.child_margin), unit};
  // The root begins a line even when it begins the file.
  if (item.id == 1 && (site.margin.empty() || unit.empty())) {
    site.margin = unit.empty() ? std::string_view() : plan_.mapping.xml.newline;
  }
  if (spot.has_children && item.kind == Step::Kind::child) {
    const std::string_view own = blanks_of(site.margin);
    const std::string_view inner = blanks_of(site.child_margin);
    if (inner.starts_with(own)) site.unit = inner.substr(own.size());
  }
  return site;
}

void Splicer::splice_element(const Item& item, const Spot& spot, std::string_view unit) {
  Site site = site_of(item, spot, unit);
  const bool is_element = item.kind == Step::Kind::child;
  if (is_element && is_changed(item) && item.level == nullptr && item.id != 1 && !writer_.is_wanted(item)) {
    return edit(spot.begin - site.margin.size(), spot.end - spot.begin + site.margin.size());
  }
  if (is_element && writer_.traces_current()) {
    edit(spot.begin);
    writer_.trace(out_, item);
  }
  if (is_changed(item) && item.content == Item::Content::whole_markup) {
    edit(spot.begin, spot.end - spot.begin);
    use_style(item, spot.sibling_context, "", "");
    out_ = writer_.write_child(out_, item, {});
    return;
  }
  splice_attributes(site);
  splice_value(site);
  splice_children(site);
  if (site.is_opened) close(site);
}

void Splicer::splice_attributes(const Site& site) {
  for (const Item* attribute : site.item.attributes) {
    if (!is_changed(*attribute)) continue;
    const Spot spot = spot_of(*attribute);
    const bool is_written = spot.end != 0;
    if (!writer_.is_wanted(*attribute)) {
      if (is_written) edit(spot.begin, spot.end - spot.begin);
      continue;
    }
    use_style(*attribute, site.spot.context, "", "");
    if (is_written) {
      edit(spot.content_begin, spot.end - spot.content_begin);
      out_ = writer_.write_text(writer_.write_value(writer_.write_text(out_, "\""), *attribute, TextPlace::attribute),
                                "\"");
    } else {
      edit(site.spot.attributes_end());
      out_ = writer_.write_attribute(out_, *attribute);
    }
  }
}

void Splicer::splice_value(Site& site) {
  const Item& item = site.item;
  const Item& holder = item.text != nullptr ? *item.text : item;
  if (!is_changed(holder)) return;
  const Spot& spot = site.spot;
  if (spot.has_children && (&holder != &item || is_total(item))) {
    throw Error(ErrorCode::data, holder.node->place, "append cannot replace a text that stands among child elements",
                "use --on-conflict keep, or build the document anew");
  }
  const Cell value = writer_.value(*holder.value);
  use_style(item, spot.context, "", "");
  if (spot.nil_end != 0 && (item.nil || !value.is_null()))
    edit(spot.begin + spot.nil_begin, spot.nil_end - spot.nil_begin);
  if (item.nil && value.is_null()) {
    edit(spot.attributes_end());
    out_ = writer_.write_text(out_, nil_attribute_for(styles_.context(spot.context)));
  }
  if (spot.is_empty_tag() && value.size() == 0) return;
  site.margin = "";
  if (spot.is_empty_tag()) open(site);
  edit(spot.content_begin, spot.content_end - spot.content_begin);
  out_ = writer_.write_value(out_, holder, TextPlace::content);
}

void Splicer::splice_children(Site& site) {
  for (const Item* child : site.item.children) {
    if (child->level != nullptr) {
      splice_rows(site, *child);
    } else if (!outline_[*child].spot || child->kind == Step::Kind::any) {
      continue;
    } else if (const Spot spot = spot_of(*child); spot.is_present) {
      splice_element(*child, spot, site.unit);
    } else if (writer_.has_next_inside(*child) || (has_change_inside(*child) && writer_.is_wanted(*child))) {
      const Writer::Indent indent = begin_child(site, *child, spot);
      out_ = writer_.write_child(out_, *child, indent);
    }
  }
}

void Splicer::splice_rows(Site& site, const Item& slot) {
  for (const Level* level = writer_.next_level(); level != nullptr && level->place == slot.id;
       level = writer_.next_level()) {
    if (writer_.next().is(Record::existing)) {
      splice_record(site.unit);
      continue;
    }
    // Siblings that are ordered by position go after the last of them all.
    Spot last = spot_of(slot);
    for (const Item* sibling : level->position ? site.item.children : std::vector<const Item*>()) {
      if (sibling->level != nullptr && sibling->level->place == slot.id && spot_of(*sibling).end > last.end)
        last = spot_of(*sibling);
    }
    const Writer::Indent indent = begin_child(site, *level->item, last);
    out_ = writer_.write_record(out_, indent);
  }
}

Writer::Indent Splicer::begin_child(Site& site, const Item& child, const Spot& namesake) {
  const Spot& parent = site.spot;
  const bool holds_text = site.item.value || site.item.text != nullptr;
  if (holds_text) site.margin = site.child_margin = "";
  if (parent.nil_end != 0 && !parent.has_children && !site.is_opened) {
    edit(parent.begin + parent.nil_begin, parent.nil_end - parent.nil_begin);
  }
  if (!parent.has_children) open(site);
  edit(namesake.is_present                              ? namesake.end
       : namesake.insertion != 0 && parent.has_children ? namesake.insertion
                                                        : parent.insertion);

  const std::uint32_t context = namesake.is_present ? namesake.sibling_context : parent.context;
  std::string_view margin = namesake.is_present && !holds_text ? styles_.text(namesake.margin) : site.child_margin;
  if (!parent.has_children) margin = site.margin;
  const Writer::Indent indent = use_style(child, context, margin, margin.empty() ? "" : site.unit);
  return parent.has_children ? indent : indent.inner();
}

void Splicer::open(Site& site) {
  if (std::exchange(site.is_opened, true) || !site.spot.is_empty_tag()) return;
  edit(site.spot.content_begin, 2);
  out_ = writer_.write_text(out_, ">");
}

void Splicer::close(const Site& site) {
  edit(site.spot.insertion);
  if (!site.spot.end_has_margin) out_ = writer_.write_text(out_, site.margin);
  if (site.spot.is_empty_tag())
    out_ = writer_.write_text(writer_.write_text(writer_.write_text(out_, "</"), styles_.text(site.spot.name)), ">");
}

Writer::Indent Splicer::use_style(const Item& top, std::uint32_t context, std::string_view margin,
                                  std::string_view unit) {
  const Tags& tags = tags_.try_emplace({top.id, context}, plan_, top, styles_.context(context)).first->second;
  const Margin& white_space = margins_.try_emplace({margin, unit}, plan_, margin, unit).first->second;
  writer_.use(tags, white_space);
  return white_space.first();
}

}  // namespace xmlmap::building
