#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "mapper/building/link/linker.hpp"
#include "mapper/building/link/row_packer.hpp"

namespace xmlmap::building {

using Intent = KeyDirectory::Intent;

Linker::Flow Linker::take(const LinkStep& step, const StepValues& values, Target& target) {
  switch (step.kind) {
    case LinkStep::Kind::row:
      return is_left_out() ? take_left_out_row(step, values, target) : take_row(step, values, target);
    case LinkStep::Kind::parent_line:
      return take_parent_line(step, target);
    case LinkStep::Kind::find:
    case LinkStep::Kind::enclosing:
      return take_find(step, values, target);
    case LinkStep::Kind::group:
    case LinkStep::Kind::own_part:
      return take_group(step, values, target);
    case LinkStep::Kind::number:
      if (!targets_[step.scope].is_record()) return Flow::on;
      return enrol(space_of(*step.level, KeyUse::number), values.key, targets_[step.scope].path(),
                   targets_[step.parent]);
    case LinkStep::Kind::line:
      break;
  }
  return take_line(step);
}

Linker::Flow Linker::take_parent_line(const LinkStep& step, Target& target) {
  if (!row_.has_waited) {
    const Line& line = lines_[step.level->id];
    if (!is_open(line) || is_in_doubt(line)) {
      lose_parent(step, {});
      target.set(left_out_state());
      return Flow::on;
    }
    if (line.is_linked) {
      target.read(line.target.bytes());
      follow(target, step, {});
      return Flow::on;
    }
    row_.parent_ordinal = line.ordinal;
  }
  scratch_.clear();
  append_ordered(scratch_, row_.parent_ordinal);
  const auto answer = directory_.look_up(space_of(*step.level, KeyUse::line), scratch_.view(), "", Intent::write);
  if (!answer.value && (!answer.known || !row_.has_waited)) return defer();
  // The parent's line may itself be waiting for the row around it.
  if (!answer.value && !waiting_is_over_ && std::ranges::any_of(plan_.levels, &Level::is_recursion)) return wait();
  answer.value ? static_cast<void>(target.read(*answer.value)) : target.set(Target::State::missing);
  follow(target, step, {});
  return Flow::on;
}

Linker::Flow Linker::take_line(const LinkStep& step) {
  const Target& own = targets_[step.parent];
  if (row_.has_waited) {
    ByteBuffer ordinal;
    append_ordered(ordinal, row_.ordinal);
    return enrol(space_of(*step.level, KeyUse::line), ordinal.view(), "", own);
  }
  Line& line = lines_[step.level->owner->id];
  line.target.read(own.bytes());
  line.is_linked = true;
  return Flow::on;
}

Linker::Flow Linker::enrol(KeyDirectory::Space space, std::string_view own, std::string_view scope,
                           const Target& target) {
  const auto answer = directory_.look_up(space, own, scope, Intent::write);
  if (!answer.known) return defer();
  if (!answer.value) directory_.set(target.bytes());
  ++numbered_;
  return Flow::on;
}

Linker::Flow Linker::take_find(const LinkStep& step, const StepValues& values, Target& target) {
  const bool is_own_row = step.level == routes_[row_.route].level && step.kind == LinkStep::Kind::find;
  if (is_own_row && row_.state == RowState::bad) {
    reject(read_bad_row(fault_.data()));
    row_.state = RowState::dropped;
  }
  const Target& scope = targets_[step.scope];
  if (!scope.is_record() || (is_own_row && is_left_out())) {
    target.set(is_left_out() ? left_out_state() : Target::State::missing);
    return Flow::on;
  }
  const KeyUse use = step.kind == LinkStep::Kind::enclosing ? KeyUse::number : KeyUse::key;
  const auto answer = directory_.look_up(space_of(*step.level, use), values.key, scope.path(), Intent::read);
  if (!answer.known) return defer();
  if (!answer.value && step.kind == LinkStep::Kind::enclosing && !waiting_is_over_) return wait();
  answer.value ? static_cast<void>(target.read(*answer.value)) : target.set(Target::State::missing);
  follow(target, step, values);
  return Flow::on;
}

Linker::Flow Linker::take_group(const LinkStep& step, const StepValues& values, Target& target) {
  const Level& level = *step.level;
  const Target& parent = targets_[step.parent];
  const bool is_own_part = step.kind == LinkStep::Kind::own_part;
  const bool is_kept_as_it_is =
      parent.state() == Target::State::existing && plan_.options.on_conflict != OnConflict::update;
  if (is_left_out() || !parent.is_record() || (is_own_part && (values.is_void || is_kept_as_it_is))) {
    target.set(Target::State::missing);
    return Flow::on;
  }
  const bool only_latest = level.kind == Level::Kind::group && level.scope->consecutive;
  if (only_latest && is_in_consecutive_group_already()) {
    target.set(Target::State::missing);
    return Flow::on;
  }
  const std::string_view identity = step.identity_in(values.key);
  const auto answer =
      directory_.look_up(space_of(level, KeyUse::key), only_latest ? "" : identity, parent.path(), Intent::write);
  if (!answer.known) return defer();
  const std::string_view known_key = answer.value ? target.read(*answer.value) : "";
  const bool is_found = answer.value && (!only_latest || known_key.starts_with(identity));
  if (is_found && (step.agreeing.empty() || known_key == values.key)) return Flow::on;
  if (is_found && known_key.size() > identity.size()) {
    reject_stray_value(step, values, known_key);
    return Flow::on;
  }

  // The first row that meets an element of the document is compared with it.
  if (is_found || (level.rooted && existing_roots_[level.id])) {
    if (!is_found) target.read(existing_roots_[level.id]->bytes());
    // The values of a bad row say nothing about the document.
    if (row_.state == RowState::bad) return Flow::on;
    add_amendment(step, values, target, 0);
  } else {
    add_record(step, values, target, is_own_part ? 0 : Record::implied);
    has_doubtful_records_ |= level.kind == Level::Kind::part && !is_own_part;
  }
  scratch_.clear();
  append_padded(scratch_, target.bytes());
  if (only_latest || !step.agreeing.empty()) append_padded(scratch_, values.key);
  directory_.set(scratch_.view());
  return Flow::on;
}

Linker::Flow Linker::take_row(const LinkStep& step, const StepValues& values, Target& target) {
  const Level& level = *step.level;
  if (row_.state == RowState::blank) {
    add_record(step, values, target, Record::blank);
    target.set(Target::State::missing);
    return Flow::on;
  }
  bool has_key = !step.key.empty();
  target.set(Target::State::missing);
  if (has_key) {
    const auto answer =
        directory_.look_up(space_of(level, KeyUse::key), values.key, targets_[step.scope].path(), Intent::write);
    if (!answer.known) return defer();
    if (answer.value) target.read(*answer.value);
  }
  if (row_.state == RowState::bad) {
    reject(read_bad_row(fault_.data()));
    doubt_groups(step);
  }
  if (target.state() == Target::State::added) {
    has_key = false;
    target.mark_ambiguous();
    directory_.set(target.bytes());
    reject_own(step, values, "an earlier row has the same key", "remove one of the rows, or add a column to $key");
  } else if (level.rooted && existing_roots_[level.id]) {
    target.read(existing_roots_[level.id]->bytes());
  }
  if (target.state() != Target::State::existing) {
    add_record(step, values, target, row_.state == RowState::bad ? Record::bad : 0);
    if (has_key) directory_.set(target.bytes());
    return Flow::on;
  }
  if (target.is_ambiguous()) {
    reject_own(step, values, "the document has this key more than once", "remove one there, or add a column to $key");
  } else if (level.is_recursion() && plan_.options.on_conflict != OnConflict::keep) {
    reject_own(step, values, "the document has this key at another depth",
               "correct the row, or use --on-conflict keep");
  }
  add_amendment(step, values, target, row_.state == RowState::bad ? Record::bad : 0);
  target.mark(Target::State::added);
  if (has_key) directory_.set(target.bytes());
  target.mark(Target::State::existing);
  return Flow::on;
}

/// Its key is kept, so that its children are left out with it and are not taken for orphans.
Linker::Flow Linker::take_left_out_row(const LinkStep& step, const StepValues& values, Target& target) {
  target.set(left_out_state());
  const Target& scope = targets_[step.scope];
  if (!step.key.empty() && scope.is_record() &&
      enrol(space_of(*step.level, KeyUse::key), values.key, scope.path(), target) == Flow::deferred) {
    return Flow::deferred;
  }
  if (row_.state == RowState::filtered) ++bad_rows_.filtered;
  return Flow::on;
}

Target::State Linker::left_out_state() const {
  return row_.state == RowState::filtered ? Target::State::filtered : Target::State::dropped;
}

void Linker::add_record(const LinkStep& step, const StepValues& values, Target& target, unsigned flags) {
  const Level& level = *step.level;
  const Target& parent = targets_[step.parent];
  const std::size_t most_depth = plan_.options.limits.depth;
  if (!target.enter(parent, level, values.position, row_.ordinal, most_depth)) {
    throw Error(ErrorCode::limit, bad_rows_.place_of(row_.origin),
                fmt::format("the row would lie more than {} elements deep", most_depth),
                "check the parent keys, or raise --max-depth");
  }
  has_doubtful_records_ |= (flags & Record::bad) != 0;
  const auto parent_size = static_cast<std::uint16_t>(parent.path().size());
  records_.add(level.id, {.parent_size = parent_size, .origin = row_.origin, .level = level.id, .flags = flags},
               target.path(), values.cells);
}

void Linker::add_amendment(const LinkStep& step, const StepValues& values, const Target& target, unsigned flags) {
  const Record::Head head{.origin = row_.origin, .level = step.level->id, .flags = flags};
  amend(records_, plan_.levels.size(), head, target.path(), row_.ordinal, values.cells);
}

}  // namespace xmlmap::building
