// The linker's handling of rows as a whole. What each step does is in linker_steps.cpp.
#include "mapper/building/link/linker.hpp"

#include <algorithm>

namespace xmlmap::building {

namespace {

bool is_in_consecutive_group(const Level& level) {
  const Level* outer = level.parent;
  while (outer != nullptr && outer->kind != Level::Kind::loop && !outer->scope->consecutive) outer = outer->parent;
  return outer != nullptr && outer->scope->consecutive;
}

std::uint64_t hash_of_key(const Level& level, std::string_view identity, std::string_view scope) {
  return hash_of(std::string(identity).append(scope)) + level.id;
}

}  // namespace

Linker::Linker(const Plan& plan, const Routes& routes, Workspace& workspace, BadRows& bad_rows, RecordStore& records)
    : plan_(plan),
      routes_(routes),
      bad_rows_(bad_rows),
      records_(records),
      directory_(workspace),
      waiting_(workspace),
      outermost_rows_(plan.levels.size()) {}

void Linker::add_existing(const Level& level, std::string_view identity, std::string_view scope, const Target& target) {
  if (level.rooted) existing_roots_[level.id].emplace().read(target.bytes());
  if (level.rooted && (level.kind != Level::Kind::loop || identity.empty())) return;

  if (level.kind == Level::Kind::loop && is_in_consecutive_group(level))
    keys_in_runs_.insert(hash_of_key(level, identity, scope));
  const bool latest_counts = level.kind == Level::Kind::group && level.scope->consecutive;
  const auto answer = directory_.look_up(space_of(level, KeyUse::key), latest_counts ? "" : identity, scope,
                                         KeyDirectory::Intent::write);
  scratch_.clear();
  scratch_.append(target.bytes());
  if (latest_counts) scratch_.append(identity);
  // Of two equal groups the first takes new rows, but two rows with one key cannot be told apart.
  std::string_view if_taken = latest_counts ? scratch_.view() : "";
  if (level.kind == Level::Kind::loop && (!answer.known || answer.value)) {
    ambiguous_.read(target.bytes());
    ambiguous_.mark_ambiguous();
    if_taken = ambiguous_.bytes();
  }
  if (!answer.known) {
    directory_.set_unknown(scratch_.view(), if_taken);
  } else if (!answer.value || !if_taken.empty()) {
    directory_.set(answer.value ? if_taken : scratch_.view());
  }
}

bool Linker::is_in_consecutive_group_already() const {
  if (keys_in_runs_.empty()) return false;
  const Route& route = routes_[row_.route];
  const LinkStep& own = route.steps[route.lead];
  return keys_in_runs_.contains(hash_of_key(*own.level, values_[route.lead].key, targets_[own.scope].path()));
}

void Linker::begin_input(std::span<const Feed> feeds) {
  feeds_ = feeds;
  input_is_cut_ = false;
  by_lines_ = false;
  std::size_t most_loops_around = 0;
  for (const Feed& feed : feeds) {
    for (const Route* route : {feed.route, feed.nested_route}) {
      if (route == nullptr) continue;
      values_.resize(std::max(values_.size(), route->steps.size()));
      by_lines_ |= std::ranges::count(route->steps, LinkStep::Kind::line, &LinkStep::kind) > 0;
      most_loops_around = std::max(most_loops_around, route->loops_around);
    }
  }
  targets_.resize(values_.size() + 1);
  lines_ = std::vector<Line>(by_lines_ ? plan_.levels.size() : 0);
  outer_lines_.assign(most_loops_around + 1, 0);
  unreadable_ordinal_ = 0;
}

bool Linker::link(std::string_view packed_rows) {
  hints_.clear();
  for (std::size_t at = 0; at < packed_rows.size();) {
    const auto head = RawReader(packed_rows.data() + at).raw<PackedRowHead>();
    if (head.hint != 0) hints_.push_back(head.hint);
    at += head.size;
  }
  directory_.prefetch(hints_);
  while (!packed_rows.empty() && !input_is_cut_) {
    RawReader reader(packed_rows.data());
    const auto head = reader.raw<PackedRowHead>();
    if (head.state == RowState::no_row) {
      bad_rows_.add(head.origin, read_bad_row(reader.at()));
      note_unreadable_line(head.origin);
    } else {
      link_row(head, reader);
    }
    packed_rows.remove_prefix(head.size);
  }
  return !input_is_cut_;
}

void Linker::link_row(const PackedRowHead& head, RawReader reader) {
  const Route& route = routes_[head.route];
  const char* const end = reader.at() - sizeof head + head.size;
  for (std::size_t step = head.has_lead ? 0 : route.lead; step < route.steps.size(); ++step) {
    if (route.steps[step].has_values()) values_[step] = StepValues::read(reader);
  }
  fault_ = {reader.at(), end};
  has_doubtful_records_ |= head.may_join_previous;
  row_ = {.origin = head.origin, .ordinal = ordinals_++, .route = head.route, .state = head.state};
  if (plan_.options.limit && route.loops_around == 0 && !route.level->is_recursion()) apply_limit(route);
  if (input_is_cut_) return;
  if (by_lines_) note_line(route);

  const bool shares_lead = !head.has_lead && lead_is_taken_;
  row_.step = shares_lead ? route.lead : 0;
  const bool is_done = walk(route);
  if (!shares_lead) {
    const auto is_record = [&](const LinkStep& step) {
      const Target& target = targets_[&step - route.steps.data() + 1];
      return step.kind == LinkStep::Kind::own_part || (target.is_record() && !target.is_ambiguous());
    };
    lead_is_taken_ = !std::exchange(has_stray_value_, false) && (is_done || row_.step >= route.lead) &&
                     std::all_of(route.steps.begin(), route.steps.begin() + route.lead, is_record);
  }
}

void Linker::apply_limit(const Route& route) {
  if (row_.state == RowState::filtered || route.purpose == Route::Purpose::none) return;
  const std::uint64_t limit = *plan_.options.limit;
  if (outermost_rows_[route.level->id]++ < limit) return;
  row_.state = RowState::filtered;
  input_is_cut_ = std::ranges::all_of(feeds_, [&](const Feed& feed) {
    const Route& other = *feed.route;
    if (other.loops_around > 0 || other.purpose == Route::Purpose::none) return true;
    return feed.nested_route == nullptr && outermost_rows_[other.level->id] >= limit;
  });
  any_input_is_cut_ |= input_is_cut_;
}

void Linker::note_line(const Route& route) {
  for (std::size_t depth = route.loops_around + 1; depth < outer_lines_.size(); ++depth)
    outer_lines_[depth] = row_.ordinal;
  Line& line = lines_[route.level->owner->id];
  line.ordinal = row_.ordinal;
  line.route = &route;
  line.is_linked = false;
}

/// The line may have been a row of any table. So it may have been part of a `$whole` that is open, which goes with it.
void Linker::note_unreadable_line(Origin origin) {
  unreadable_ordinal_ = ordinals_++;
  unreadable_origin_ = origin;
  lead_is_taken_ = false;
  for (const Line& line : lines_) {
    if (!is_open(line) || !line.is_linked || !line.target.is_record()) continue;
    for (const Level* level = line.route->level; level != nullptr; level = level->parent) {
      if (level->kind == Level::Kind::part || !level->scope->whole) continue;
      const Record::Head head{.origin = origin, .level = line.route->level->id, .flags = Record::bad};
      amend(records_, plan_.levels.size(), head, line.target.path(), unreadable_ordinal_, {});
      has_doubtful_records_ = true;
      return;
    }
  }
}

/// True if no line of a table further out has come since.
bool Linker::is_open(const Line& line) const {
  return line.route != nullptr && line.ordinal > outer_lines_[line.route->loops_around];
}

/// True if an unreadable line has come since, and may have been a later row of this table or of one around it.
bool Linker::is_in_doubt(const Line& line) const {
  if (line.ordinal > unreadable_ordinal_) return false;
  for (const Level* level = line.route->level; level != nullptr; level = level->parent) {
    if (level->kind == Level::Kind::loop && plan_.mapping.tables[*level->scope->table].rules.most != 1) return true;
  }
  return false;
}

/// False if the row has to wait.
bool Linker::walk(const Route& route) {
  for (; row_.step < route.steps.size(); ++row_.step) {
    if (take(route.steps[row_.step], values_[row_.step], targets_[row_.step + 1]) == Flow::deferred) return false;
  }
  return true;
}

std::string_view Linker::saved_row() {
  const Route& route = routes_[row_.route];
  scratch_.clear();
  append_raw(scratch_, row_);
  for (std::size_t step = 0; step < route.steps.size(); ++step) {
    if (step < row_.step) append_padded(scratch_, targets_[step + 1].bytes());
    if (route.steps[step].has_values()) append_padded(scratch_, values_[step].bytes);
  }
  append_padded(scratch_, fault_);
  return scratch_.view();
}

Linker::Flow Linker::defer() {
  directory_.defer(row_.ordinal, saved_row());
  return Flow::deferred;
}

/// The row is tried again at the end of its input, for as long as other rows find their places.
Linker::Flow Linker::wait() {
  const Route& route = routes_[row_.route];
  WaitingRows::Numbers numbers;
  for (std::size_t index = row_.step; index < route.steps.size(); ++index) {
    const LinkStep& step = route.steps[index];
    if (step.kind != LinkStep::Kind::enclosing && step.kind != LinkStep::Kind::number) continue;
    const std::string_view scope = step.scope <= row_.step ? targets_[step.scope].path() : "";
    (step.kind == LinkStep::Kind::number ? numbers.own : numbers.enclosing) =
        KeyDirectory::hash(space_of(*step.level, KeyUse::number), values_[index].key, scope);
  }
  waiting_.add(row_.ordinal, numbers, saved_row());
  return Flow::deferred;
}

void Linker::resume(std::string_view saved) {
  plan_.stop_if_cancelled();
  RawReader reader(saved.data());
  row_ = reader.raw<Progress>();
  row_.has_waited = true;
  const Route& route = routes_[row_.route];
  for (std::size_t step = 0; step < route.steps.size(); ++step) {
    if (step < row_.step) reader = RawReader(targets_[step + 1].read({reader.at(), saved.end()}).data());
    if (route.steps[step].has_values()) values_[step] = StepValues::read(reader);
  }
  fault_ = {reader.at(), saved.end()};
  walk(route);
}

void Linker::end_input() {
  const auto resume_row = [this](std::string_view saved) { resume(saved); };
  directory_.resolve(resume_row);
  waiting_is_over_ = false;
  while (!waiting_.empty()) {
    const std::uint64_t numbered_before = numbered_;
    waiting_.retry(resume_row);
    directory_.resolve(resume_row);
    waiting_is_over_ = numbered_ == numbered_before;
  }
  waiting_is_over_ = false;
}

}  // namespace xmlmap::building
