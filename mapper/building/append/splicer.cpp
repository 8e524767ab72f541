#include "mapper/building/append/splicer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mapper/building/append/conflicts.hpp"
#include "mapper/building/store/existing_payload.hpp"
#include "model/qname.hpp"

namespace xmlmap::building {
namespace {

std::string_view blanks_of(std::string_view margin) {
  return margin.substr(std::min(margin.size(), margin.find_first_not_of("\r\n")));
}

/// The element's `xsi:nil`, if the mapping gives it a value.
const Item* mapped_nil(const Item& element) {
  const auto found = std::ranges::find_if(element.attributes, [](const Item* attribute) {
    return attribute->value && is_xsi_attribute(*attribute, "nil");
  });
  return found == element.attributes.end() ? nullptr : *found;
}

/// The item as it would be, were it the path at which build writes its column.
Item as_written(Item item) {
  item.value = item.held_value();
  return item;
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
  escaped_from_ = 0;
  while (writer_.next_level() != nullptr) splice_record(mapping_unit_);
  writer_.finish(out_);
}

void Splicer::splice_record(std::string_view unit) {
  const Level& level = *writer_.next_level();
  const Record record = writer_.next();
  const std::string_view outer_ranges = ranges_;
  const Writer::Current outer = writer_.enter(out_);
  if (level.kind == Level::Kind::part) {
    splice_element(*level.item, range_of(*level.item), unit);
  } else {
    note_changes(level, record);
    const Item& root = plan_.root();
    if (level.kind != Level::Kind::document) {
      splice_element(*level.item, range_at(ranges_, OutlinePlan::own), unit);
    } else if (root.level == nullptr) {
      splice_element(root, range_of(root), unit);
    } else if (writer_.next_level() != nullptr) {
      splice_record(unit);
    }
  }
  writer_.leave(level, outer);
  if (level.is_recursion()) note_changes(*level.owner, outer.owner);
  ranges_ = outer_ranges;
}

void Splicer::note_changes(const Level& level, Record record) {
  const ExistingPayload payload(level, record.payload());
  ranges_ = payload.outline;
  const char* found = payload.found.data();
  for (const Slot slot : level.stored)
    changed_[slot] = static_cast<char>(unpack_cell(found).cell != writer_.value(slot));
}

SourceRange Splicer::range_of(const Item& item) const { return range_at(ranges_, *outline_[item].index); }

bool Splicer::is_changed(const Item& item) const {
  const std::optional<Slot> slot = text_holder(item).held_value();
  return slot && changed_[*slot] != 0 && outline_.takes_updates(item, ranges_);
}

bool Splicer::stays(const Item& item) const {
  return writer_.is_wanted(item) ||
         std::ranges::any_of(item.read_only_cues, [this](Slot slot) { return !writer_.value(slot).is_null(); });
}

void Splicer::write_value(const Item& holder, const std::optional<std::string>& qname, TextPlace place) {
  out_ = qname          ? writer_.write_text(out_, *qname)
         : holder.value ? writer_.write_value(out_, holder, place)
                        : writer_.write_value(out_, as_written(holder), place);
}

bool Splicer::has_change_inside(const Item& item, bool present) const {
  const auto has_changed = [&](Slot slot) {
    return changed_[slot] != 0 && (present || !outline_.stands_elsewhere(slot, ranges_));
  };
  return std::ranges::any_of(item.cues, has_changed) || std::ranges::any_of(item.flags, has_changed) ||
         (present && std::ranges::any_of(item.read_only_cues, has_changed)) ||
         (item.next_numbered != nullptr &&
          (has_change_inside(*item.next_numbered, present) || writer_.has_next_inside(*item.next_numbered)));
}

Splicer::Site Splicer::site_of(const Item& item, const SourceRange& range, std::string_view unit) const {
  Site site{item, range, styles_.margin(range.margin), styles_.margin(range.child_margin), unit, escaped_from_};
  // The root begins a line even when it begins the file.
  if (item.id == 1 && (site.margin.empty() || unit.empty())) {
    site.margin = unit.empty() ? std::string_view() : plan_.mapping.xml.newline;
  }
  if (range.preserves_space) site.margin = "";
  if (range.has_children && item.kind == Step::Kind::child) {
    const std::string_view own = blanks_of(site.margin);
    const std::string_view inner = blanks_of(site.child_margin);
    if (inner.starts_with(own)) site.unit = inner.substr(own.size());
  }
  return site;
}

void Splicer::splice_element(const Item& item, const SourceRange& range, std::string_view unit) {
  Site site = site_of(item, range, unit);
  const bool is_element = item.kind == Step::Kind::child;
  if (is_element && can_be_removed(item, range) && has_change_inside(item, true) && !stays(item)) {
    const std::size_t margin = styles_.margin(range.margin).size();
    return edit(range.begin - margin, range.end - range.begin + margin);
  }
  if (is_element && writer_.traces_current()) {
    edit(range.begin);
    writer_.trace(out_, item);
  }
  if (is_changed(item) && item.content == Item::Content::whole_markup) {
    edit(range.begin, range.end - range.begin);
    use_style(item, range.sibling_context, "", "");
    out_ = writer_.write_child(out_, as_written(item), {});
    return;
  }
  splice_attributes(site);
  splice_value(site);
  if (item.is_escaped) escaped_from_ = range.content_begin;
  splice_children(site);
  escaped_from_ = site.escaped_from;
  if (site.is_opened) close(site);
}

void Splicer::splice_attributes(Site& site) {
  for (const Item* attribute : site.item.attributes) {
    if (!is_changed(*attribute)) continue;
    const SourceRange range = range_of(*attribute);
    const bool is_written = range.end != 0;
    if (!stays(*attribute)) {
      if (is_written) edit(range.begin, range.end - range.begin);
      continue;
    }
    use_style(*attribute, site.range.context, "", "");
    const std::optional<std::string> qname = respelt_qname(site, *attribute);
    if (is_written) {
      edit(range.content_begin, range.end - range.content_begin);
    } else {
      const NameTest& name = attribute->node->step.names.front();
      const bool is_as_written = plan_.mapping.namespaces.by_prefix && !name.uri;
      const std::string spelt = is_as_written ? name.text() : spell_at(site, name, true);
      edit(site.range.attributes_end());
      out_ = writer_.write_text(out_, ' ' + spelt + '=');
    }
    out_ = writer_.write_text(out_, "\"");
    write_value(*attribute, qname, TextPlace::attribute);
    out_ = writer_.write_text(out_, "\"");
  }
}

/// The name with the prefix that its namespace has on the element. If it has none, an edit declares one, once.
std::string Splicer::spell_at(Site& site, const NameTest& name, bool is_attribute) {
  if (!site.namespaces) site.namespaces = styles_.context(site.range.context);
  std::string declaration;
  const std::string prefix = qualifier(name, is_attribute, *site.namespaces, declaration);
  if (!declaration.empty()) {
    edit(site.range.attributes_end());
    out_ = writer_.write_text(out_, declaration);
  }
  return prefix + name.local;
}

/// A value that is a name in one of the mapping's namespaces, as the element must spell it. Nothing for any other.
std::optional<std::string> Splicer::respelt_qname(Site& site, const Item& holder) {
  const Cell value = writer_.value(*holder.held_value());
  if (value.is_null() || !writes_qnames(plan_, holder)) return std::nullopt;
  const std::optional<QName> name = parse_qname(value.text());
  if (!name || name->local.find_first_of("&<>\"") != std::string_view::npos) return std::nullopt;
  const auto binding = std::ranges::find(plan_.root_bindings, name->prefix, &NamespaceDeclaration::prefix);
  if (binding == plan_.root_bindings.end() || binding->uri.empty()) return std::nullopt;
  return spell_at(site, {.prefix = binding->prefix, .local = std::string(name->local), .uri = binding->uri}, false);
}

/// A column on `xsi:nil` has made its own edit if it changed, and keeps the attribute if it says false.
void Splicer::remove_nil(const Site& site) {
  if (site.range.nil_end == 0) return;
  if (const Item* const mapped = mapped_nil(site.item)) {
    const std::string_view value = writer_.value(*mapped->value).text();
    if (is_changed(*mapped) || value == "false" || value == "0") return;
  }
  edit_tag(site, site.range.begin + site.range.nil_begin, site.range.nil_end - site.range.nil_begin);
}

void Splicer::splice_value(Site& site) {
  const Item& item = site.item;
  const Item& holder = text_holder(item);
  if (!is_changed(item)) return;
  const SourceRange& range = site.range;
  if (range.has_children && item.content != Item::Content::inner_markup) {
    throw Error(ErrorCode::data, holder.node->place, "append cannot replace a text that stands among child elements",
                "use --on-conflict keep, or build the document anew");
  }
  const Cell value = writer_.value(*holder.held_value());
  use_style(item, range.context, "", "");
  if (item.nil || !value.is_null()) remove_nil(site);
  const Item* const nil_column = mapped_nil(item);
  if (item.nil && value.is_null() && (nil_column == nullptr || !writer_.is_wanted(*nil_column))) {
    const std::string name = spell_at(site, nil_attribute(), true);
    edit(range.attributes_end());
    out_ = writer_.write_text(out_, ' ' + name + "=\"true\"");
  }
  const std::optional<std::string> qname = respelt_qname(site, holder);
  if (range.is_empty_tag() && value.size() == 0) return;
  site.margin = "";
  if (range.is_empty_tag()) open(site);
  edit(range.content_begin, range.content_end - range.content_begin);
  write_value(holder, qname, TextPlace::content);
}

void Splicer::splice_children(Site& site) {
  for (const Item* child : site.item.children) {
    if (child->level != nullptr) {
      splice_rows(site, *child);
    } else if (!outline_[*child].index || child->kind == Step::Kind::any) {
      continue;
    } else if (const SourceRange range = range_of(*child); range.is_present) {
      splice_element(*child, range, site.unit);
    } else if (writer_.has_next_inside(*child) || (has_change_inside(*child, false) && writer_.is_wanted(*child))) {
      const Writer::Indent indent = begin_child(site, *child, place_for(site, *child));
      out_ = writer_.write_child(out_, *child, indent);
    }
  }
}

/// An absent `name[N]` goes after the one before it, wherever that stands, or it would not be the Nth.
SourceRange Splicer::place_for(const Site& site, const Item& child) const {
  const SourceRange own = range_of(child);
  if (own.is_present || !child.node->step.position) return own;
  const auto before = std::ranges::find(site.item.children, &child, &Item::next_numbered);
  return before == site.item.children.end() || !outline_[**before].index ? own : place_for(site, **before);
}

void Splicer::splice_rows(Site& site, const Item& slot) {
  for (const Level* level = writer_.next_level(); level != nullptr && level->place == slot.id;
       level = writer_.next_level()) {
    if (writer_.next().is(Record::existing)) {
      splice_record(site.unit);
      continue;
    }
    // Siblings that are ordered by position go after the last of them all.
    SourceRange last = range_of(slot);
    for (const Item* sibling : level->position ? site.item.children : std::vector<const Item*>()) {
      if (sibling->level != nullptr && sibling->level->place == slot.id && range_of(*sibling).end > last.end)
        last = range_of(*sibling);
    }
    const Writer::Indent indent = begin_child(site, *level->item, last);
    out_ = writer_.write_record(out_, indent);
  }
}

Writer::Indent Splicer::begin_child(Site& site, const Item& child, const SourceRange& namesake) {
  const SourceRange& parent = site.range;
  const bool holds_text = site.item.value || site.item.text != nullptr || site.item.is_escaped;
  if (holds_text) site.margin = site.child_margin = "";
  if (!parent.has_children && !site.is_opened) remove_nil(site);
  if (!parent.has_children) open(site);
  edit(namesake.is_present                              ? namesake.end
       : namesake.insertion != 0 && parent.has_children ? namesake.insertion
                                                        : parent.insertion);

  const std::uint32_t context = namesake.is_present ? namesake.sibling_context : parent.context;
  std::string_view margin = namesake.is_present && !holds_text ? styles_.margin(namesake.margin) : site.child_margin;
  if (!parent.has_children) margin = site.margin;
  const Writer::Indent indent = use_style(child, context, margin, margin.empty() ? "" : site.unit);
  return parent.has_children ? indent : indent.inner();
}

void Splicer::open(Site& site) {
  if (std::exchange(site.is_opened, true) || !site.range.is_empty_tag()) return;
  edit_tag(site, site.range.content_begin, 2);
  out_ = writer_.write_text(out_, ">");
}

void Splicer::close(const Site& site) {
  edit(site.range.insertion);
  if (!site.range.end_has_margin) out_ = writer_.write_text(out_, site.margin);
  if (site.range.is_empty_tag())
    out_ = writer_.write_text(writer_.write_text(writer_.write_text(out_, "</"), styles_.name(site.range.name)), ">");
}

Writer::Indent Splicer::use_style(const Item& top, std::uint32_t context, std::string_view margin,
                                  std::string_view unit) {
  const Tags& tags = tags_.try_emplace({top.id, context}, plan_, top, styles_.context(context)).first->second;
  const Margin& white_space = margins_.try_emplace({margin, unit}, plan_, margin, unit).first->second;
  writer_.use(tags, white_space);
  return white_space.first();
}

}  // namespace xmlmap::building
