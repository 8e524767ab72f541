#include "mapper/flattening/finish/pending_blocks.hpp"

#include <algorithm>
#include <utility>

#include "mapper/matching/bookmark.hpp"

namespace xmlmap::flattening {
namespace {

/// Moves what `RowBlock::pack` leaves out, so that the memory of the rows can stay in use while they are on disk.
std::unique_ptr<RowBlock> moved_notes(RowBlock& from, std::unique_ptr<RowBlock> to) {
  to->inherited = from.inherited;
  to->has_marks = from.has_marks;
  to->links = std::move(from.links);
  to->matched = std::move(from.matched);
  to->bookmark = std::move(from.bookmark);
  to->joined_rows = std::move(from.joined_rows);
  return to;
}

/// Rows are totalled in the order of their start tags, so an open row must meet the later ones of its loop and parent.
void find_overtaken_rows(const RowBlock& block) {
  for (const RowBlock::Link& link : block.links) {
    const Row& open = block.rows[link.row];
    const auto is_sibling = [&](const Row& row) { return row.level == open.level && row.parent == open.parent; };
    if (!link.goes_on || !open.level->may_nest) continue;
    link.shared->is_overtaken |= std::any_of(&open + 1, block.rows.end(), is_sibling);
  }
}

}  // namespace

PendingBlocks::PendingBlocks(const Outputs& outputs, const RunOptions& options, std::vector<std::uint64_t> last_numbers)
    : outputs_(outputs),
      most_memory_(options.memory / 8),
      spill_(options.temp_dir),
      must_number_(std::ranges::any_of(outputs.levels,
                                       [](const LevelUse& use) { return use.number_slot || use.enclosing_slot; })),
      last_numbers_(std::move(last_numbers)) {}

PendingBlocks::PendingBlocks(const Outputs& outputs, const RunOptions& options, AfterPass after)
    : outputs_(outputs), most_memory_(options.memory / 8), spill_(options.temp_dir), after_(std::move(after)) {}

void PendingBlocks::add(std::unique_ptr<RowBlock> block) {
  if (outputs_.groups && !after_) find_overtaken_rows(*block);
  entries_.push_back({std::move(block)});
}

bool PendingBlocks::is_known(const SharedRow& row) const {
  if (after_) return !after_->waits[row.level->index] || row.passes >= after_->passes || row.outcome;
  if (row.has_ended || row.outcome) return true;
  return !outputs_.output_at_start[row.level->index] && has_carried_values(row);
}

bool PendingBlocks::has_carried_values(const SharedRow& row) const {
  return row.has_ended || std::ranges::all_of(outputs_.levels[row.level->index].carried, [&](std::uint32_t slot) {
           const Field::Many many = row.level->slots[slot].many;
           return row.level->slots[slot].is_settled_by(row.cells[slot]) &&
                  (many == Field::Many::refuse || many == Field::Many::first);
         });
}

bool PendingBlocks::has_ready() const {
  const auto is_ready = [&](const RowBlock::Link& link) { return is_known(*link.shared); };
  if (entries_.empty()) return false;
  for (const Entry& entry : entries_) {
    if (!std::ranges::all_of(entry.block->links, is_ready)) return false;
    if (!ends_inside_undivided(*entry.block)) break;
  }
  return true;
}

bool PendingBlocks::ends_inside_undivided(const RowBlock& block) const {
  return std::ranges::any_of(block.links, [&](const RowBlock::Link& link) {
    return link.goes_on && !after_ &&
           (link.shared->is_overtaken || outputs_.levels[link.shared->level->index].is_undivided);
  });
}

std::unique_ptr<RowBlock> PendingBlocks::take_ready(RowBlockPool& pool) {
  if (!has_ready()) return nullptr;
  std::unique_ptr<RowBlock> block = take_first(pool);
  while (ends_inside_undivided(*block)) block->absorb(*take_first(pool));
  bring_up_to_date(*block, last_numbers_);
  if (block->bookmark && !after_) block->bookmark->last_numbers = last_numbers_;
  return block;
}

std::unique_ptr<RowBlock> PendingBlocks::take_first(RowBlockPool& pool) {
  Entry entry = std::move(entries_.front());
  entries_.pop_front();
  memory_ -= entry.memory;
  if (entry.spilled) {
    entry.block = moved_notes(*entry.block, pool.take());
    load(entry, *entry.block);
  }
  if (entries_.empty()) spill_.clear();
  return std::move(entry.block);
}

void PendingBlocks::load(const Entry& entry, RowBlock& block) const {
  const auto [offset, size] = *entry.spilled;
  spill_.read(offset, {block.arena.reserve(size), size});
  block.unpack(block.arena.keep(size).text());
}

void PendingBlocks::put_away(RowBlockPool& pool) {
  auto first = entries_.end();
  while (first != entries_.begin() && !std::prev(first)->is_put_away) --first;
  for (auto entry = first; entry != entries_.end(); ++entry) {
    RowBlock& block = *entry->block;
    entry->is_put_away = true;
    if (memory_ + block.memory() <= most_memory_) {
      block.own_cells();
      memory_ += entry->memory = block.memory();
      continue;
    }
    packed_.clear();
    block.pack(packed_);
    entry->spilled = spill_.append(packed_.view());
    pool.give(std::exchange(entry->block, moved_notes(block, std::make_unique<RowBlock>())));
  }
}

void PendingBlocks::discard(const SharedRow* document, RowBlock& instead) {
  for (; !entries_.empty(); entries_.pop_back()) {
    const RowBlock& block = *entries_.back().block;
    if (block.links.empty() || block.links[0].shared.get() != document) break;
    instead.add_matched(block);
    memory_ -= entries_.back().memory;
  }
}

void PendingBlocks::rehearse(const std::function<bool(const RowBlock&)>& wanted,
                             const std::function<bool(RowBlock&)>& visit) {
  for (const Entry& entry : entries_) {
    const RowBlock& block = *entry.block;
    if (!wanted(block)) continue;
    RowBlock copy{block.rows, block.cells, block.inherited, block.has_marks, block.links, block.faults};
    if (entry.spilled) load(entry, copy);
    std::vector<std::uint64_t> numbers = last_numbers_;
    bring_up_to_date(copy, numbers);
    if (!visit(copy)) return;
  }
}

void PendingBlocks::bring_up_to_date(RowBlock& block, std::vector<std::uint64_t>& last_numbers) const {
  for (const auto& [row, shared, goes_on] : block.links) {
    const std::vector<Cell>& cells = shared->outcome ? shared->outcome->cells : shared->cells;
    std::ranges::copy(cells, block.cells_of(row));
    block.has_marks |= std::ranges::any_of(cells, marks::is_mark);
    block.rows[row].number = shared->number;
    if (shared->fate == Fate::absent) block.rows[row].fate = Fate::absent;
    if (shared->fault && std::ranges::count(block.faults, row, &RowBlock::Fault::row) == 0) {
      block.faults.push_back({row, *shared->fault});
    }
  }
  if (!must_number_) return;
  for (std::size_t index = 0; index < block.rows.size(); ++index) {
    Row& row = block.rows[index];
    if (row.parent != Row::none && block.rows[row.parent].fate == Fate::absent) row.fate = Fate::absent;
    if (index >= block.inherited && row.fate != Fate::absent) row.number = ++last_numbers[row.level->index];
  }
  for (const RowBlock::Link& link : block.links) link.shared->number = block.rows[link.row].number;
}

}  // namespace xmlmap::flattening
