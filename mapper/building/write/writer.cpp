#include "mapper/building/write/writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/xml_writer/markup.hpp"
#include "mapper/building/plan/value_rules.hpp"

namespace xmlmap::building {

namespace {

std::optional<std::string_view> within_cdata_marks(std::string_view text) {
  constexpr std::string_view opener = "<![CDATA[";
  constexpr std::string_view closer = "]]>";
  if (!text.starts_with(opener) || !text.ends_with(closer)) return std::nullopt;
  return text.substr(opener.size(), text.size() - opener.size() - closer.size());
}

}  // namespace

Margin::Margin(const Plan& plan, std::string_view start, std::string_view unit)
    : first_{static_cast<std::uint32_t>(start.size()), static_cast<std::uint32_t>(unit.size())} {
  const bool recurs = std::ranges::any_of(plan.levels, &Level::is_recursion);
  const std::size_t deepest =
      plan.items.size() + (recurs ? std::min<std::size_t>(plan.options.limits.depth, UINT16_MAX) : 0);
  static_cast<void>(text_.reserve(start.size() + deepest * unit.size()));
  text_.append(start);
  for (std::size_t depth = 0; depth < deepest; ++depth) text_.append(unit);
}

Writer::Writer(const Plan& plan, Wishes wishes) : plan_(plan), wishes_(wishes), values_(plan.constants) {
  for (const Level& level : plan.levels) levels_.push_back(&level);
}

void Writer::write_documents(const Chunk& chunk, const std::deque<Tags>& tags, const Margin& margin,
                             XmlChunk& written) {
  use(tags.front(), margin);
  char* out = begin(chunk, written);
  while (next_level() != nullptr) {
    const Current top = enter(out);
    if (plan_.root().level == nullptr) out = write_root(out, tags, margin.first());
    while (const Level* const root = next_level()) {
      const Current document = enter(out);
      out = write_root(out, tags, margin.first());
      leave(*root, document);
    }
    leave(*levels_.front(), top);
  }
  finish(out);
}

void Writer::use(const Tags& tags, const Margin& margin) {
  tags_ = &tags;
  margin_ = margin.data();
}

char* Writer::begin(const Chunk& chunk, XmlChunk& written) {
  chunk_ = &chunk;
  written_ = &written;
  next_ = chunk.records.view().data();
  next_head_ = next().head();
  current_ = {};
  mark_ = next_ + chunk.first;
  begin_ = escaped_depth_ = 0;
  end_.reset();
  arena_.clear();
  written.edits.clear();
  written.storage.clear();
  return grow(written.storage.reserve(0), 0);
}

void Writer::pass_mark(const char* out) {
  const char* const records = chunk_->records.view().data();
  if (mark_ != records + chunk_->first) {
    end_ = {offset_of(out), written_->starts.size(), written_->traces.size(), written_->edits.size()};
    return;
  }
  begin_ = offset_of(out);
  written_->starts.clear();
  written_->traces.clear();
  // An edit that the chunk before began goes on here.
  if (!written_->edits.empty())
    written_->edits = {{.at = written_->edits.back().at, .escaped_from = written_->edits.back().escaped_from}};
  mark_ = chunk_->next ? records + *chunk_->next : nullptr;
}

void Writer::finish(char* out) {
  if (end_) {
    written_->starts.resize(end_->starts);
    written_->traces.truncate(end_->traces);
    written_->edits.resize(end_->edits);
  }
  written_->xml = {written_->storage.data() + begin_, (end_ ? end_->bytes : offset_of(out)) - begin_};
}

char* Writer::grow(char* out, std::size_t size) {
  ByteBuffer& storage = written_->storage;
  storage.truncate(offset_of(out));
  out = storage.reserve(size);
  limit_ = storage.data() + storage.capacity() - padding;
  return out;
}

Writer::Current Writer::enter(char* out) {
  if (next_ == mark_) pass_mark(out);
  const Current outer = current_;
  const Record record = next();
  if (levels_[next_head_.level]->kind != Level::Kind::part) current_.owner = record;
  current_.path_size = next_head_.key_size;
  unpack(record);
  next_ += next_head_.size;
  next_head_ = next().head();
  return outer;
}

void Writer::leave(const Level& level, const Current& outer) {
  current_ = outer;
  if (level.is_recursion()) unpack(outer.owner);
}

[[gnu::always_inline]] inline void Writer::unpack(Record record) {
  const char* at = record.payload().data();
  ScannedCell* const values = values_.data();
  for (const Slot slot : levels_[record.head().level]->stored) values[slot] = unpack_cell(at);
}

void Writer::begin_edit(const char* out, std::uint64_t at, std::uint64_t erased, std::uint64_t escaped_from) {
  std::vector<Edit>& edits = written_->edits;
  if (erased == 0 && !edits.empty() && edits.back().at == at && edits.back().escaped_from == escaped_from) return;
  edits.push_back({offset_of(out) - begin_, at, erased, written_->traces.size(), escaped_from});
}

void Writer::trace(const char* out, const Item& item, bool ends_markup) {
  if (escaped_depth_ > 0) return;
  const Record::Head head = current_.owner.head();
  append_raw(written_->traces, Trace{.offset = offset_of(out) - begin_,
                                     .origin = head.origin,
                                     .item = item.id,
                                     .level = static_cast<std::uint16_t>(head.level),
                                     .path_size = head.key_size,
                                     .has_lost_rows = current_.owner.is(Record::lost_rows),
                                     .ends_markup = ends_markup});
  append_padded(written_->traces, current_.owner.key());
}

bool Writer::has_content(const Item& item) const {
  if (is_cued(item, [this](Slot slot) { return value(slot); }) || (item.holds_levels && has_next_inside(item)))
    return true;
  const Item* const later = item.next_numbered;
  return later != nullptr && (later->level == nullptr ? is_wanted(*later) : next_level() == later->level);
}

const ScannedCell& Writer::value_of(const Item& item) const {
  static constexpr ScannedCell none;
  if (!item.value) return none;
  return values_[item.fallback && value(*item.value).is_null() ? *item.fallback : *item.value];
}

bool Writer::is_nil(const Item& item) const {
  const auto has_own_content = [this](const Item* child) { return child->level == nullptr && has_content(*child); };
  return value_of(item).cell.is_null() && (item.text == nullptr || value_of(*item.text).cell.is_null()) &&
         !has_next_inside(item.level != nullptr && item.level->is_recursion() ? *item.level->owner->item : item) &&
         std::ranges::none_of(item.children, has_own_content);
}

char* Writer::write_root(char* out, const std::deque<Tags>& tags, Indent indent) {
  const Cell uri = plan_.root_namespace ? value(*plan_.root_namespace) : Cell();
  tags_ = &tags[uri.is_null() ? 0 : plan_.version_named(uri.text()).value_or(0)];
  DocumentStart& start =
      written_->starts.emplace_back(DocumentStart{offset_of(out) - begin_, current_.owner.head().origin});
  for (const Slot slot : wishes_.document_values) {
    start.values.push_back(value(slot).is_null() ? std::nullopt : std::optional<std::string>(value(slot).text()));
  }
  return write_text(write_element(write_text(out, plan_.prolog), plan_.root(), indent), plan_.mapping.xml.newline);
}

char* Writer::write_record(char* out, Indent indent) {
  const Level& level = *levels_[next_head_.level];
  const Item& item = *level.item;
  const Current outer = enter(out);
  if (item.is_plain_leaf && value(*item.value).size() > 0) {
    out = write_leaf(out, item, indent);
  } else if (item.kind == Step::Kind::child) {
    out = write_element(write_margin(out, indent), item, indent);
  } else {
    if (wishes_.traces) trace(out, item);
    out = write_children(out, item, indent);
  }
  leave(level, outer);
  return out;
}

char* Writer::write_children(char* out, const Item& item, Indent indent) {
  for (const Item* child : item.children) {
    if (child->level != nullptr) {
      for (const Level* level = next_level(); level != nullptr && level->place == child->id; level = next_level()) {
        out = write_record(out, indent);
      }
    } else if (child->is_plain_leaf && value(*child->value).size() > 0) {
      out = write_leaf(out, *child, indent);
    } else if (is_wanted(*child)) {
      out = write_child(out, *child, indent);
    }
  }
  return out;
}

char* Writer::write_child(char* out, const Item& item, Indent indent) {
  if (!item.lists.empty()) return write_list(out, item, indent);
  if (item.kind != Step::Kind::any) return write_element(write_margin(out, indent), item, indent);
  if (value(*item.value).size() == 0) return out;
  if (wishes_.traces) trace(out, item);
  return write_value(write_margin(out, indent), item, TextPlace::content);
}

/// What `write_element` does, for the most common element.
[[gnu::always_inline]] inline char* Writer::write_leaf(char* out, const Item& item, Indent indent) {
  const ScannedCell& text = values_[*item.value];
  if (!text.plain || wishes_.traces) return write_element(write_margin(out, indent), item, indent);
  const Fragments& fragments = (*tags_)[item.id];
  const std::string_view open = fragments.leaf_open.text();
  const std::string_view close = fragments.first.close.text();
  const std::string_view margin(margin_, indent.size);
  out = room(out, margin.size() + open.size() + text.cell.size() + close.size());
  return copy_padded(copy_padded(copy_padded(copy_padded(out, margin), open), text.cell.text()), close);
}

char* Writer::write_list(char* out, const Item& item, Indent indent) {
  std::vector<ListPieces> lists;
  std::vector<ScannedCell> wholes;
  for (const Slot slot : item.lists) {
    wholes.push_back(values_[slot]);
    lists.emplace_back(value(slot), plan_.mapping.fields[slot]);
  }
  for (bool is_first = true;; is_first = false) {
    bool has_piece = false;
    for (std::size_t i = 0; i < lists.size(); ++i) {
      values_[item.lists[i]].cell = lists[i].next();
      has_piece |= !value(item.lists[i]).is_null();
    }
    if (!has_piece && !is_first) break;
    out = write_element(write_margin(out, indent), item, indent);
  }
  for (std::size_t i = 0; i < lists.size(); ++i) values_[item.lists[i]] = wholes[i];
  return out;
}

char* Writer::write_element(char* out, const Item& item, Indent indent) {
  if (wishes_.traces) trace(out, item);
  if (item.content == Item::Content::whole_markup && !value_of(item).cell.is_null()) {
    return write_value(out, item, TextPlace::content);
  }
  const Fragments::Name name = item.has_open_name ? picked_name(item) : (*tags_)[item.id].first;
  out = write_padded(out, name.open.text());
  for (const Item* attribute : item.attributes) {
    if (is_wanted(*attribute)) out = write_attribute(out, *attribute);
  }
  if (item.nil && is_nil(item))
    return end_empty(write_text(write_padded(out, (*tags_)[item.id].nil.text()), ">"), name);

  out = room(out, 2);
  *out++ = '>';
  const std::size_t content_start = offset_of(out);
  const char* const next_before = next_;
  if (item.value) out = write_value(out, item, TextPlace::content);
  if (item.text != nullptr) out = write_value(out, *item.text, TextPlace::content);
  // White space beside text would become part of it, as it would under xml:space.
  const bool holds_text = item.value || item.text != nullptr || item.may_keep_space || item.is_escaped;
  if (item.is_escaped) [[unlikely]] {
    out = write_escaped_children(out, item);
  } else if (!item.children.empty()) {
    out = write_children(out, item, holds_text ? Indent() : indent.inner());
  }
  if (offset_of(out) == content_start && next_ == next_before) return end_empty(out, name);
  return write_padded(holds_text ? out : write_margin(out, indent), name.close.text());
}

/// Ends an element whose start tag has just been written.
char* Writer::end_empty(char* out, const Fragments::Name& name) {
  return plan_.mapping.xml.two_tags ? write_padded(out, name.close.text()) : write_text(out - 1, "/>");
}

Fragments::Name Writer::picked_name(const Item& item) {
  const Step& step = item.node->step;
  const std::optional<PickedName> picked = item.name ? pick_name(step, value(*item.name).text()) : std::nullopt;
  const bool is_wild = picked && step.names[picked->index].local == "*";
  if (!picked || (is_wild && !is_local_name(picked->local))) {
    throw Error(ErrorCode::data, item.node->place,
                fmt::format("a row has content for {}, but no name that fits", step.text()),
                "fill in its $name column");
  }
  const Fragments::Name& name = (*tags_)[item.id].all[picked->index];
  if (!is_wild) return name;
  return {arena_.copy(fmt::format("{}{}{}", name.open.text(), picked->local, name.declarations.text())),
          arena_.copy(fmt::format("{}{}>", name.close.text(), picked->local))};
}

char* Writer::write_attribute(char* out, const Item& item) {
  out = room(write_value(write_padded(out, (*tags_)[item.id].first.open.text()), item, TextPlace::attribute), 1);
  *out++ = '"';
  return out;
}

char* Writer::write_value(char* out, const Item& item, TextPlace place) {
  const ScannedCell& text = value_of(item);
  if (text.cell.size() == 0) return out;
  if (text.plain && item.content == Item::Content::text && item.spelling.is_plain())
    return write_padded(out, text.cell.text());
  return write_special(out, item, item.spelling.write(text.cell, arena_), place);
}

char* Writer::write_special(char* out, const Item& item, Cell value, TextPlace place) {
  ByteBuffer& storage = written_->storage;
  storage.truncate(offset_of(out));
  const std::optional<std::string_view> marked =
      plan_.mapping.xml.cdata_marks ? within_cdata_marks(value.text()) : std::nullopt;
  if (marked && place == TextPlace::content &&
      (item.content == Item::Content::text || item.content == Item::Content::cdata)) {
    append_cdata(storage, *marked);
  } else if (item.content == Item::Content::text || place == TextPlace::attribute) {
    append_escaped(storage, value, place);
  } else if (item.content == Item::Content::cdata) {
    append_cdata(storage, value.text());
  } else if ((*tags_)[item.id].foreign_context) {
    storage.append(self_contained(value.text(), tags_->root_bindings(), plan_.options.limits));
  } else {
    storage.append(value.text());
  }
  const bool is_markup = item.content == Item::Content::inner_markup || item.content == Item::Content::whole_markup;
  if (wishes_.traces && is_markup) trace(storage.data() + storage.size(), item, true);
  return grow(storage.data() + storage.size(), 0);
}

char* Writer::write_text(char* out, std::string_view text) {
  return std::copy(text.begin(), text.end(), room(out, text.size()));
}

}  // namespace xmlmap::building
