#include "mapper/building/append/occurrences.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mapper/building/link/row_packer.hpp"

namespace xmlmap::building {

namespace {

/// Apart from the lanes of new records, so that both fill in order.
std::size_t existing_lane(const Plan& plan, const Level& level) { return plan.levels.size() + 1 + level.id; }

}  // namespace

Occurrences::Occurrences(Job& job, const OutlinePlan& outline, const NewRows& new_rows, Linker& linker,
                         std::string document)
    : job_(job),
      plan_(job.plan),
      outline_(outline),
      new_rows_(new_rows),
      linker_(linker),
      document_(std::move(document)),
      unused_(plan_.levels.size()),
      values_(plan_.constants.size()) {
  for (const Field& field : plan_.mapping.fields) readers_.emplace_back(field.type, Spelling{.pattern = field.format});
}

Occurrence& Occurrences::open(const Level& level, Occurrence* parent) {
  std::vector<Occurrence*>& unused = unused_[level.id];
  if (unused.empty()) {
    Occurrence& fresh = all_.emplace_back();
    fresh.level = &level;
    fresh.role = &outline_[level];
    fresh.sightings.resize(fresh.role->items.size());
    unused.push_back(&fresh);
  }
  Occurrence& occurrence = *unused.back();
  unused.pop_back();
  occurrence.parent = parent;
  occurrence.number = linker_.take_ordinal();
  occurrence.is_noted =
      occurrence.role->can_be_matched && !level.is_recursion() && (parent == nullptr || parent->is_noted);
  occurrence.has_noted_inside = false;
  occurrence.identity_missing = occurrence.role->identity.size();
  occurrence.last_child = nullptr;
  occurrence.totals.assign(plan_.measures.size(), Decimal());
  if (!occurrence.is_noted) return occurrence;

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

void Occurrences::note_value(Occurrence& occurrence, FieldId field) {
  const OutlinePlan::LevelRole& role = *occurrence.role;
  if (!occurrence.is_noted || !role.needs_own_match || undecided > 0 || std::ranges::count(role.identity, field) == 0)
    return;
  if (--occurrence.identity_missing == 0)
    occurrence.is_noted = new_rows_.may_match(*occurrence.level, identity_of(occurrence));
}

Cell Occurrences::value_of(Occurrence& occurrence, FieldId id, bool must_fit) {
  const Item* const item = id < plan_.field_items.size() ? plan_.field_items[id] : nullptr;
  if (item == nullptr || plan_.scope_levels[plan_.mapping.fields[id].scope] != occurrence.level->owner) return {};
  const Field& field = plan_.mapping.fields[id];
  const Sighting& sighting =
      occurrence[item == occurrence.level->owner->item ? OutlinePlan::own : outline_[*item].index];
  if (field.role == Field::Role::present) return arena_.copy(sighting.spot.is_present ? "true" : "false");
  if (field.role == Field::Role::position) return {};
  if (field.role == Field::Role::name) return sighting.spot.is_present ? arena_.copy(sighting.name) : Cell();

  Cell value = sighting.value ? arena_.copy(*sighting.value) : Cell();
  if (field.trim) value = trimmed(value);
  if (!readers_[id].read(value, arena_) && must_fit) {
    throw Error(ErrorCode::data, {document_, position->line()},
                field.name + ": " + readers_[id].misfit(value.text()).reason,
                "correct the document, or the type at " + field.place.text());
  }
  return value.is_null() && field.default_value ? arena_.copy(*field.default_value) : value;
}

const std::string& Occurrences::identity_of(Occurrence& occurrence) {
  arena_.clear();
  for (const FieldId field : occurrence.role->identity) values_[field] = value_of(occurrence, field, true);
  identity_.clear();
  append_identity(identity_, plan_.mapping, occurrence.role->identity, values_.data());
  return identity_;
}

void Occurrences::close(Occurrence& occurrence, bool matched) {
  const Level& level = *occurrence.level;
  if (matched && occurrence.is_noted) {
    const bool is_needed =
        level.rooted || level.scope->consecutive || occurrence.role->has_carried_key || occurrence.has_noted_inside;
    if (new_rows_.may_match(level, identity_of(occurrence)) || is_needed) {
      enrol(occurrence);
      add_record(occurrence);
      add_parts(occurrence);
      if (occurrence.parent != nullptr) occurrence.parent->has_noted_inside = true;
    }
    if (!occurrence.waiting.empty()) pass_on_waiting(occurrence);
  }
  if (matched && occurrence.role->is_counted && occurrence.parent != nullptr) add_up(occurrence);
  occurrence.waiting.clear();
  unused_[level.id].push_back(&occurrence);
}

void Occurrences::add_up(Occurrence& occurrence) {
  for (std::size_t index = 0; index < plan_.measures.size(); ++index) {
    const Measure& measure = plan_.measures[index];
    std::optional<Decimal> own = Decimal();
    if (plan_.scope_levels[measure.loop] == occurrence.level->owner) {
      arena_.clear();
      const Cell value = measure.field ? value_of(occurrence, *measure.field, true) : Cell();
      if (!measure.field || !value.is_null()) own = measure.field ? Decimal::parse(value.text()) : Decimal(1);
    }
    if (own) own = own->plus(occurrence.totals[index]);
    if (own) own = own->plus(occurrence.parent->totals[index]);
    if (!own)
      throw Error(ErrorCode::data, {document_, position->line()}, "a sum has more than 38 digits", "check the values");
    occurrence.parent->totals[index] = *own;
  }
}

void Occurrences::enrol(Occurrence& occurrence) {
  const Level& level = *occurrence.level;
  const std::string_view scope = level.kind == Level::Kind::loop
                                     ? occurrence.key_scope->path()
                                     : occurrence.target.path().substr(0, occurrence.parent_size);
  if (!level.rooted && (occurrence.role->has_carried_key || (level.kind == Level::Kind::loop && undecided > 0))) {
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
  const Level::Kind kind = occurrence.level->kind;
  const bool is_last_stop = kind == Level::Kind::document ||
                            (kind == Level::Kind::loop && undecided == 0 && !occurrence.role->has_carried_key);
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
  for (const Slot slot : level.stored) {
    const auto is_summed = [&](const Measure& measure) { return measure.field == slot; };
    values_[slot] = value_of(occurrence, slot, std::ranges::any_of(plan_.measures, is_summed));
  }
  for (const Level::Total& total : level.totals) values_[total.slot] = occurrence.totals[total.measure].write(arena_);
  payload_.clear();
  pack_cells(payload_, values_.data(), level.stored);
  pack_cells(payload_, values_.data(), level.stored);
  for (const Item* item : occurrence.role->outline) {
    append_raw(payload_,
               occurrence[item == occurrence.role->items.front() ? OutlinePlan::own : outline_[*item].index].spot);
  }
  job_.records->add(existing_lane(plan_, level),
                    {.parent_size = occurrence.parent_size, .level = level.id, .flags = Record::existing},
                    occurrence.target.path(), payload_.view());
}

void Occurrences::add_parts(Occurrence& occurrence) {
  for (const Level* part : occurrence.level->owner->parts) {
    if (!occurrence[outline_[*part->item].index].spot.is_present) continue;
    Target outer;
    if (part->parent->kind == Level::Kind::part) part_target(occurrence, *part->parent, outer);
    const std::string_view outer_path = (part->parent->kind == Level::Kind::part ? outer : occurrence.target).path();
    Target target;
    part_target(occurrence, *part, target);
    linker_.add_existing(*part, "", outer_path, target);
    const auto parent_size = static_cast<std::uint16_t>(outer_path.size());
    job_.records->add(existing_lane(plan_, *part),
                      {.parent_size = parent_size, .level = part->id, .flags = Record::existing}, target.path(), "");
  }
}

}  // namespace xmlmap::building
