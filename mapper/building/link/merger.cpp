#include "mapper/building/link/merger.hpp"

#include <algorithm>
#include <set>

namespace xmlmap::building {
namespace {

constexpr std::size_t no_step = SIZE_MAX;

/// The level within each of whose records the keys of `level` are unique; null for the whole run.
const Level* key_scope_of(const Level& level) {
  const Level* outer = level.parent;
  while (level.kind == Level::Kind::loop && outer != nullptr && outer->kind != Level::Kind::loop) outer = outer->parent;
  return outer;
}

/// False if the records of `level` cannot be placed from the next row of each input alone.
bool can_be_merged(const Plan& plan, const Level& level) {
  if (!level.is_recursion()) return !level.position || level.kind == Level::Kind::loop;
  // The rows inside a row must name it as its other children do, and come in one stretch.
  return level.parent == level.owner && !level.position && has_generated_key(*level.scope) && plan.groups->empty();
}

}  // namespace

bool Merger::suits(const Plan& plan, std::span<const Input> inputs) {
  const BuildOptions& options = plan.options;
  if (!StreamSettler::suits(plan) || options.limit || !options.tables.empty()) return false;
  std::set<TableId> tables;
  for (const Input& input : inputs) {
    for (const TableShape& shape : input.shapes) {
      if (!tables.insert(shape.table).second || (input.medium != Medium::records && input.shapes.size() > 1))
        return false;
    }
  }
  const bool has_recursion = std::ranges::any_of(plan.levels, &Level::is_recursion);
  const auto names_parents = [](const Input& input) { return input.medium != Medium::records; };
  return plan.items.size() <= options.limits.depth && (!has_recursion || std::ranges::all_of(inputs, names_parents)) &&
         std::ranges::all_of(plan.levels, [&](const Level& level) { return can_be_merged(plan, level); });
}

Merger::Merger(const Plan& plan, const Routes& routes, std::span<const Input> inputs, ChunkChain& chunks)
    : routes_(routes),
      chunks_(chunks),
      queues_(inputs.size()),
      most_open_(plan.levels.size() + ChunkChain::most_recursions) {
  // Whether deeper rows keep to the limit is for the linker to say.
  const std::size_t deepest = std::ranges::max_element(plan.levels, {}, &Level::depth)->depth;
  most_open_ =
      std::min(most_open_, (plan.options.limits.depth - plan.items.size()) / std::max<std::size_t>(deepest, 1));
  if (!plan.groups->empty()) settler_.emplace(plan, routes, chunks);
  const std::size_t memory = plan.options.memory / plan.levels.size();
  branches_.reserve(plan.levels.size() + 1);
  for (const Level& level : plan.levels) branches_.push_back({.level = &level, .keys = UniqueKeys(memory)});
  Branch& top = branches_.emplace_back(Branch{.keys = UniqueKeys(0)});
  for (const Level& level : plan.levels) {
    Branch& branch = branches_[level.id];
    Branch& parent = level.parent == nullptr ? top : branches_[level.parent->id];
    const auto place_of = [](const Branch* sibling) { return sibling->level->place; };
    parent.children.insert(std::ranges::upper_bound(parent.children, level.place, {}, place_of), &branch);
    branch.owner = level.is_recursion() ? &branches_[level.owner->id] : &branch;
    branch.steps.assign(routes.size(), no_step);
    const Level* const scope = level.is_recursion() ? nullptr : key_scope_of(level);
    if (scope != nullptr) branches_[scope->id].scoped.push_back(&branch.keys);
  }
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    Queue& queue = queues_[input];
    queue.by_lines = inputs[input].medium == Medium::records;
    for (const Feed& feed : routes.feeds(input)) {
      add_route(*feed.route, queue);
      if (feed.nested_route != nullptr) add_route(*feed.nested_route, queue);
    }
  }
  top.owner = &top;
  open_.push_back({&top});
}

void Merger::add_route(const Route& route, Queue& queue) {
  queue.values.resize(std::max(queue.values.size(), route.steps.size()));
  for (std::size_t step = 0; step <= route.lead; ++step) {
    if (route.steps[step].kind != LinkStep::Kind::group && route.steps[step].kind != LinkStep::Kind::row) continue;
    Branch& branch = branches_[route.steps[step].level->id];
    branch.steps[route.id] = step;
    if (branch.queues.empty() || branch.queues.back() != &queue) branch.queues.push_back(&queue);
  }
}

void Merger::add(std::size_t input, ByteBuffer& packed_rows) {
  queues_[input].batches.push_back(std::move(packed_rows));
  if (spare_.empty()) return;
  packed_rows = std::move(spare_.back());
  spare_.pop_back();
}

/// False if the queue is empty.
inline bool Merger::has_row(Queue& queue) { return queue.route != nullptr || parse_next(queue); }

bool Merger::parse_next(Queue& queue) {
  while (queue.route == nullptr && !queue.batches.empty()) {
    if (queue.at == queue.batches.front().size()) {
      spare_.push_back(std::move(queue.batches.front()));
      queue.batches.pop_front();
      queue.at = 0;
      ++queue.batches_done;
      continue;
    }
    const char* const row = queue.batches.front().data() + queue.at;
    std::memcpy(&queue.head, row, sizeof queue.head);
    RawReader reader(row + sizeof queue.head);
    queue.at += queue.head.size;
    const Route& route = routes_[queue.head.route];
    if (queue.head.may_join_previous) throw NotInOrder();
    if (queue.head.state != RowState::live) {
      if (queue.head.state != RowState::filtered || queue.by_lines || route.level->item->holds_levels)
        throw NotInOrder();
      ++filtered_;
      continue;
    }
    for (std::size_t step = queue.head.has_lead ? 0 : route.lead; step <= route.lead; ++step) {
      if (route.steps[step].has_values()) queue.values[step] = StepValues::read(reader);
    }
    queue.route = &route;
  }
  return queue.route != nullptr;
}

inline bool Merger::belongs(const Queue& queue, const Branch& branch) const {
  const std::size_t own = branch.steps[queue.head.route];
  if (own == no_step) return false;
  for (std::size_t index = 0; index < own; ++index) {
    const LinkStep& step = queue.route->steps[index];
    if (!step.key.empty() && !same_padded(queue.values[index].key, branches_[step.level->id].key.view())) return false;
  }
  return true;
}

[[gnu::flatten]] bool Merger::merge() {
  while (!open_.empty()) {
    Open& current = open_.back();
    const std::vector<Branch*>& children = current.branch->owner->children;
    if (current.child == children.size()) {
      close();
      continue;
    }
    Branch& child = *children[current.child];
    if (child.level->position) [[unlikely]] {
      if (!open_first_by_position(current)) return false;
      continue;
    }
    Queue* chosen = nullptr;
    for (Queue* queue : child.queues) {
      if (!has_row(*queue) && !queue->has_ended) return false;
      if (queue->route == nullptr || !belongs(*queue, child)) continue;
      chosen = queue;
      break;
    }
    if (chosen == nullptr) {
      ++current.child;
    } else {
      open(child, *chosen);
    }
  }
  for (Queue& queue : queues_) {
    if (has_row(queue)) throw NotInOrder();
  }
  const bool is_through = std::ranges::all_of(queues_, &Queue::has_ended);
  if (is_through && settler_ && !settler_->finish()) throw NotInOrder();
  return is_through;
}

/// Takes the first of the next rows of all children that have a `$position`, or moves on. False if rows must come
/// first.
[[gnu::noinline]] bool Merger::open_first_by_position(Open& parent) {
  const std::vector<Branch*>& children = parent.branch->owner->children;
  Branch* first = nullptr;
  // Rows of one position stand in the order of their inputs.
  std::pair<std::string_view, Queue*> least;
  std::size_t end = parent.child;
  for (; end < children.size() && children[end]->level->place == children[parent.child]->level->place; ++end) {
    for (Queue* queue : children[end]->queues) {
      if (!has_row(*queue) && !queue->has_ended) return false;
      if (queue->route == nullptr || !belongs(*queue, *children[end])) continue;
      const std::pair own(queue->values[children[end]->steps[queue->head.route]].position, queue);
      if (first != nullptr && least <= own) continue;
      first = children[end];
      least = own;
    }
  }
  if (first == nullptr) {
    parent.child = end;
    parent.position.clear();
    return true;
  }
  if (least.first < parent.position || (least.first == parent.position && least.second < parent.queue))
    throw NotInOrder();
  parent.position = least.first;
  parent.queue = least.second;
  open(*first, *least.second);
  return true;
}

void Merger::open(Branch& branch, Queue& queue) {
  Branch& owner = *branch.owner;
  std::string outer_key;
  if (&owner != &branch) [[unlikely]] {
    if (open_.size() >= most_open_) throw NotInOrder();
    outer_key = owner.key.view();
  }
  const std::size_t step = branch.steps[queue.head.route];
  const bool is_row = branch.level->kind == Level::Kind::loop;
  const bool has_key = !is_row || !queue.route->steps[step].key.empty();
  do {
    if (has_key) check_key(owner, queue.values[step].key, queue.route->steps[step].identity_in(queue.values[step].key));
    add_record(branch, queue, step);
    if (is_row) queue.route = nullptr;
  } while (owner.children.empty() && is_row && !branch.level->position && parse_next(queue) && !queue.head.has_lead);
  if (owner.children.empty()) return;
  for (UniqueKeys* keys : owner.scoped) keys->clear();
  open_.push_back({.branch = &branch, .outer_key = std::move(outer_key)});
}

void Merger::close() {
  if (Branch& owner = *open_.back().branch->owner; &owner != open_.back().branch) [[unlikely]] {
    owner.key.clear();
    owner.key.append(open_.back().outer_key);
    for (UniqueKeys* keys : owner.scoped) keys->clear();
  }
  open_.pop_back();
}

void Merger::check_key(Branch& branch, std::string_view key, std::string_view identity) {
  constexpr std::size_t enough_to_tell = 256;
  if (branch.level->kind == Level::Kind::group && branch.level->scope->consecutive) {
    if (branch.keys.count() > 0 && branch.key.view().starts_with(identity)) throw NotInOrder();
    if (branch.keys.count() == 0) static_cast<void>(branch.keys.add(key));
  } else if (!branch.keys.add(identity)) {
    throw NotInOrder();
  }
  branch.key.clear();
  append_padded(branch.key, key);
  if (branch.keys.count() == enough_to_tell && branch.keys.are_rising()) check_children_rise(branch);
}

/// Shuffled children would otherwise show only once all of their parents are written.
[[gnu::noinline]] void Merger::check_children_rise(const Branch& branch) const {
  // The children of a row may come after those of the rows inside it.
  if (branch.level->recursion != nullptr) return;
  for (const Queue& queue : queues_) {
    const LinkStep* const first = queue.route == nullptr ? nullptr : &queue.route->steps.front();
    if (first == nullptr || first->kind != LinkStep::Kind::find || first->level != branch.level) continue;
    std::size_t falls = 0;
    std::size_t changes = 0;
    std::string_view last;
    for (std::string_view rows = queue.batches.front().view(); !rows.empty();) {
      RawReader reader(rows.data());
      const auto head = reader.raw<PackedRowHead>();
      rows.remove_prefix(head.size);
      if (!head.has_lead || head.state != RowState::live) continue;
      const std::string_view key = StepValues::read(reader).key;
      falls += key < last ? 1 : 0;
      last = key;
      ++changes;
    }
    if (4 * falls > changes) throw NotInOrder();
  }
}

void Merger::add_record(const Branch& branch, const Queue& queue, std::size_t step) {
  const auto parent_size = static_cast<std::uint16_t>(open_.size() - 1);
  const Record::Head head{.parent_size = parent_size, .origin = queue.head.origin, .level = branch.level->id};
  if (!settler_) return chunks_.add_at_depth(head, queue.values[step].cells);
  if (!settler_->add(head, queue.values[step].cells)) throw NotInOrder();
}

}  // namespace xmlmap::building
