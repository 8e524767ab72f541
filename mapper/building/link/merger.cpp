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
  return std::ranges::none_of(plan.levels, [&](const Level& level) {
    return level.position || level.is_recursion() || plan.items.size() > options.limits.depth;
  });
}

Merger::Merger(const Plan& plan, const Routes& routes, std::span<const Input> inputs, ChunkChain& chunks)
    : routes_(routes), chunks_(chunks) {
  if (!plan.groups->empty()) settler_.emplace(plan, routes, chunks);
  const std::size_t memory = plan.options.memory / plan.levels.size();
  branches_.reserve(plan.levels.size() + 1);
  for (const Level& level : plan.levels) branches_.push_back({.level = &level, .keys = UniqueKeys(memory)});
  Branch& top = branches_.emplace_back(Branch{.keys = UniqueKeys(0)});
  for (const Level& level : plan.levels) {
    Branch& branch = branches_[level.id];
    Branch& parent = level.parent == nullptr ? top : branches_[level.parent->id];
    parent.children.push_back(&branch);
    branch.depth = parent.depth + 1;
    branch.steps.assign(routes.size(), no_step);
    if (const Level* scope = key_scope_of(level)) branches_[scope->id].scoped.push_back(&branch.keys);
  }
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    Queue& queue = queues_.emplace_back();
    queue.by_lines = inputs[input].medium == Medium::records;
    for (const Feed& feed : routes.feeds(input)) add_route(*feed.route, queue);
  }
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
    RawReader reader(queue.batches.front().data() + queue.at);
    queue.head = reader.raw<PackedRowHead>();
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
    if (current.child == current.branch->children.size()) {
      open_.pop_back();
      continue;
    }
    Branch& child = *current.branch->children[current.child];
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

void Merger::open(Branch& branch, Queue& queue) {
  const std::size_t step = branch.steps[queue.head.route];
  const bool is_row = branch.level->kind == Level::Kind::loop;
  const bool has_key = !is_row || !queue.route->steps[step].key.empty();
  do {
    if (has_key)
      check_key(branch, queue.values[step].key, queue.route->steps[step].identity_in(queue.values[step].key));
    add_record(branch, queue, step);
    if (is_row) queue.route = nullptr;
  } while (branch.children.empty() && is_row && parse_next(queue) && !queue.head.has_lead);
  if (branch.children.empty()) return;
  for (UniqueKeys* keys : branch.scoped) keys->clear();
  open_.push_back({&branch});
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
  const auto parent_size = static_cast<std::uint16_t>(branch.depth - 1);
  const Record::Head head{.parent_size = parent_size, .origin = queue.head.origin, .level = branch.level->id};
  if (!settler_) return chunks_.add_at_depth(head, queue.values[step].cells);
  if (!settler_->add(head, queue.values[step].cells)) throw NotInOrder();
}

}  // namespace xmlmap::building
