#include "mapper/building/append/survey/occurrences.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mapper/building/link/row_packer.hpp"

namespace xmlmap::building {

namespace {

/// Apart from the lanes of new records, so that both fill in order.
std::size_t existing_lane(const Plan& plan, const Level& level) { return plan.levels.size() + 1 + level.id; }

}  // namespace

Occurrence::Snapshot Occurrence::snapshot(std::size_t first, std::size_t end) {
  Snapshot taken{.first = first, .doubtful_records = doubtful_records.size(), .waiting = waiting.size()};
  for (std::size_t index = first; is_outlined && index < end; ++index) taken.ranges.push_back((*this)[index]);
  return taken;
}

void Occurrence::restore(const Snapshot& snapshot) {
  for (std::size_t i = 0; i < snapshot.ranges.size(); ++i) (*this)[snapshot.first + i] = snapshot.ranges[i];
  doubtful_records.truncate(snapshot.doubtful_records);
  waiting.resize(snapshot.waiting);
}

Occurrences::Occurrences(Job& job, const OutlinePlan& outline, const NewRows& new_rows, Linker& linker,
                         std::string document)
    : job_(job),
      plan_(job.plan),
      outline_(outline),
      new_rows_(new_rows),
      linker_(linker),
      document_(std::move(document)),
      unused_(plan_.levels.size()),
      is_totalled_(plan_.constants.size()),
      values_(plan_.constants.size()) {
  for (FieldId id = 0; id < plan_.mapping.fields.size(); ++id) is_totalled_[id] = outline.is_totalled(id);
}

void Occurrences::read_values_from(const flattening::Plan& matching_plan, const flattening::RowBuilder& rows) {
  rows_ = &rows;
  for (FieldId id = 0; id < plan_.mapping.fields.size(); ++id) {
    plain_readers_.emplace_back(plan_.mapping.fields[id].type, Spelling());
    slots_.emplace_back();
    if (plan_.field_items[id] == nullptr) continue;
    const auto [level, slot] = matching_plan.location_of(id);
    slots_.back() = &level->slots[slot];
  }
}

Occurrence& Occurrences::open(const Level& level, Occurrence* parent, flattening::RowBuilder::Handle row) {
  std::vector<Occurrence*>& unused = unused_[level.id];
  if (unused.empty()) {
    Occurrence& fresh = all_.emplace_back();
    fresh.level = &level;
    fresh.role = &outline_[level];
    fresh.outline.resize(fresh.role->outline.size());
    unused.push_back(&fresh);
  }
  Occurrence& occurrence = *unused.back();
  unused.pop_back();
  occurrence.parent = parent;
  occurrence.row = row;
  occurrence.number = linker_.take_ordinal();
  const OutlinePlan::LevelRole& role = *occurrence.role;
  occurrence.may_match = role.can_be_matched && !level.is_recursion() && (parent == nullptr || parent->may_match);
  occurrence.is_outlined = occurrence.may_match || ((role.renews_copies || role.needs_outline) && parent->is_outlined);
  occurrence.awaits_key = occurrence.may_match && role.needs_own_match;
  occurrence.has_record_inside = false;
  if (!occurrence.is_of_interest()) return occurrence;

  const bool is_in_loop = parent != nullptr && parent->level->kind == Level::Kind::loop;
  occurrence.key_scope = parent == nullptr ? &top_ : is_in_loop ? &parent->target : parent->key_scope;
  const bool is_in_part = parent != nullptr && level.parent->kind == Level::Kind::part;
  if (is_in_part) part_target(*parent, *level.parent, part_);
  const Target& around = is_in_part ? part_ : parent == nullptr ? top_ : parent->target;
  enter(occurrence.target, around, level, occurrence.number);
  occurrence.parent_size = around.path().size();
  return occurrence;
}

void Occurrences::enter(Target& target, const Target& parent, const Level& level, std::uint64_t ordinal) const {
  if (!target.enter(parent, level, "", ordinal, SIZE_MAX))
    throw Error(ErrorCode::limit, {document_}, "is nested too deeply");
  target.mark(Target::State::existing);
}

void Occurrences::part_target(Occurrence& owner, const Level& part, Target& target) {
  Target outer;
  if (part.parent->kind == Level::Kind::part) part_target(owner, *part.parent, outer);
  enter(target, part.parent->kind == Level::Kind::part ? outer : owner.target, part, owner.number);
}

void Occurrences::check_awaited_key(Occurrence& occurrence) {
  const auto is_final = [&](FieldId id) {
    const flattening::Slot* const slot = slots_[id];
    return slot != nullptr && slot->many != Field::Many::last && slot->many != Field::Many::join &&
           rows_->is_matched(occurrence.row, *slot);
  };
  if (!std::ranges::all_of(occurrence.role->identity, is_final)) return;
  occurrence.awaits_key = false;
  occurrence.may_match = new_rows_.may_match(*occurrence.level, identity_of(occurrence));
  occurrence.is_outlined = occurrence.may_match || occurrence.role->renews_copies || occurrence.role->needs_outline;
}

Place Occurrences::place_of(const Occurrence& occurrence) const { return {document_, rows_->line_of(occurrence.row)}; }

/// Null for a field of another level.
Cell Occurrences::value_of(const Occurrence& occurrence, FieldId id, bool must_fit) {
  if (id >= slots_.size() || slots_[id] == nullptr) return {};
  const Field& field = plan_.mapping.fields[id];
  if (&plan_.mapping.scopes[field.scope] != occurrence.level->scope) return {};
  Cell value = rows_->value_of(occurrence.row, *slots_[id]);
  if (must_fit && rows_->has_had_fault() && !plain_readers_[id].read(value, arena_)) {
    throw Error(ErrorCode::data, place_of(occurrence),
                field.name + ": " + slots_[id]->reader.misfit(value.text()).reason,
                "correct the document, or the type at " + field.place.text());
  }
  return value;
}

const std::string& Occurrences::identity_of(Occurrence& occurrence) {
  arena_.clear();
  for (const FieldId field : occurrence.role->identity) values_[field] = value_of(occurrence, field, true);
  identity_.clear();
  append_identity(identity_, plan_.mapping, occurrence.role->identity, values_.data());
  return identity_;
}

void Occurrences::close(Occurrence& occurrence) {
  const Level& level = *occurrence.level;
  const OutlinePlan::LevelRole& role = *occurrence.role;
  if (occurrence.is_outlined) {
    const bool is_needed =
        level.rooted || level.scope->consecutive || role.has_carried_key || occurrence.has_record_inside;
    const bool is_matched = occurrence.may_match && (new_rows_.may_match(level, identity_of(occurrence)) || is_needed);
    if (is_matched) enrol(occurrence);
    if (is_matched || role.renews_copies || role.is_counted) {
      ++outlines_kept;
      add_record(occurrence);
      add_parts(occurrence);
      if (occurrence.parent != nullptr) occurrence.parent->has_record_inside = true;
    }
    if (!occurrence.waiting.empty()) pass_on_waiting(occurrence);
  } else if (role.is_counted) {
    add_record(occurrence);
  }
  if (!occurrence.doubtful_records.empty()) pass_on_records(occurrence);
  occurrence.waiting.clear();
  unused_[level.id].push_back(&occurrence);
}

void Occurrences::store(Occurrence& occurrence, Record::Head head, std::string_view key, std::string_view payload) {
  if (undecided == 0) return job_.records->add(existing_lane(plan_, plan_.levels[head.level]), head, key, payload);
  const std::size_t size = sizeof head + key.size() + payload.size();
  write_record(occurrence.doubtful_records.reserve(size), head, key, payload);
  occurrence.doubtful_records.extend(size);
}

void Occurrences::pass_on_records(Occurrence& occurrence) {
  for (std::string_view rest = occurrence.doubtful_records.view(); !rest.empty();) {
    const Record record(rest.data());
    if (undecided > 0 && occurrence.parent != nullptr) {
      occurrence.parent->doubtful_records.append(record.bytes());
    } else {
      job_.records->add(existing_lane(plan_, plan_.levels[record.head().level]), record);
    }
    rest.remove_prefix(record.head().size);
  }
  occurrence.doubtful_records.clear();
}

void Occurrences::enrol(Occurrence& occurrence) {
  const Level& level = *occurrence.level;
  const std::string_view scope = level.kind == Level::Kind::loop
                                     ? occurrence.key_scope->path()
                                     : occurrence.target.path().substr(0, occurrence.parent_size);
  if (!level.rooted && (occurrence.role->has_carried_key || undecided > 0)) {
    Occurrence::WaitingKey key{&level, {}, std::string(scope), std::string(occurrence.target.bytes())};
    for (const FieldId field : occurrence.role->identity) {
      key.values.push_back(values_[field].is_null() ? std::nullopt : std::optional<std::string>(values_[field].text()));
    }
    occurrence.parent->waiting.push_back(std::move(key));
  } else {
    linker_.add_existing(level, arena_.copy(identity_).text(), scope, occurrence.target);
  }
}

void Occurrences::pass_on_waiting(Occurrence& occurrence) {
  const bool carries_more = occurrence.level->kind == Level::Kind::group || occurrence.role->has_carried_key;
  const bool is_last_stop = occurrence.parent == nullptr || (undecided == 0 && !carries_more);
  for (Occurrence::WaitingKey& key : occurrence.waiting) {
    arena_.clear();
    const std::vector<FieldId>& identity = outline_[*key.level].identity;
    for (std::size_t i = 0; i < identity.size(); ++i) {
      const Cell carried = value_of(occurrence, identity[i], true);
      if (!carried.is_null()) key.values[i] = carried.text();
      values_[identity[i]] = key.values[i] ? arena_.copy(*key.values[i]) : Cell();
    }
    if (!is_last_stop) {
      occurrence.parent->waiting.push_back(std::move(key));
      continue;
    }
    identity_.clear();
    append_identity(identity_, plan_.mapping, identity, values_.data());
    Target target;
    target.read(arena_.copy(key.target).text());
    linker_.add_existing(*key.level, arena_.copy(identity_).text(), arena_.copy(key.scope).text(), target);
  }
}

void Occurrences::add_record(Occurrence& occurrence) {
  const Level& level = *occurrence.level;
  arena_.clear();
  for (const Slot slot : level.stored) values_[slot] = value_of(occurrence, slot, is_totalled_[slot]);
  payload_.clear();
  pack_cells(payload_, values_.data(), level.stored);
  pack_cells(payload_, values_.data(), level.stored);
  for (std::size_t index = 0; occurrence.is_outlined && index < occurrence.outline.size(); ++index) {
    append_raw(payload_, occurrence[index]);
  }
  const unsigned flags =
      Record::existing | (occurrence.is_outlined && occurrence.role->renews_copies ? Record::has_copies : 0);
  store(occurrence, {.parent_size = occurrence.parent_size, .level = level.id, .flags = flags},
        occurrence.target.path(), payload_.view());
}

void Occurrences::add_parts(Occurrence& occurrence) {
  for (const Level* part : occurrence.level->owner->parts) {
    if (!occurrence[*outline_[*part->item].index].is_present) continue;
    Target outer;
    if (part->parent->kind == Level::Kind::part) part_target(occurrence, *part->parent, outer);
    const std::string_view outer_path = (part->parent->kind == Level::Kind::part ? outer : occurrence.target).path();
    Target target;
    part_target(occurrence, *part, target);
    linker_.add_existing(*part, "", outer_path, target);
    const auto parent_size = static_cast<std::uint16_t>(outer_path.size());
    store(occurrence, {.parent_size = parent_size, .level = part->id, .flags = Record::existing}, target.path(), "");
  }
}

}  // namespace xmlmap::building
