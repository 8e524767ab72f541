#include "mapper/matching/row_builder.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace xmlmap::flattening {
namespace {

/// True if a joined value would pass for two. A separator with white space makes running text, and no list.
bool would_split(std::string_view value, std::string_view separator) {
  return !separator.empty() && value.find(separator) != std::string_view::npos &&
         separator.find_first_of(" \t\r\n") == std::string_view::npos;
}

std::string shown(Cell value) { return marks::is_mark(value) ? "null" : in_quotes(value.text()); }

}  // namespace

void RowBuilder::start(RowBlock& block) {
  block_ = &block;
  open_.clear();
  extras_.clear();
  foreign_ = 0;
}

void RowBuilder::start_inside(RowBlock& block, std::span<const Shape> around) {
  start(block);
  for (const Shape& shape : around) {
    const Handle handle = push();
    if (shape.level == nullptr) continue;
    open(handle, *shape.level, shape.parent, 0);
    block.rows.back().is_output = false;
    // These rows belong to another builder. With their cells marked as taken, a value for one of them reaches
    // `store_again`, which throws `NeedsContext`, and the usual path needs no check of its own.
    for (const Slot& slot : shape.level->slots) cell_of(handle, slot) = slot.is_flag ? Cell() : marks::null;
  }
  block.inherited = block.rows.size();
  foreign_ = open_.size();
}

std::vector<RowBuilder::Shape> RowBuilder::shapes() const {
  std::vector<Shape> shapes;
  shapes.reserve(open_.size());
  for (const Open& entry : open_) shapes.push_back(entry.level != nullptr ? Shape{entry.level, entry.parent} : Shape{});
  return shapes;
}

void RowBuilder::suspend(const std::vector<bool>& output_at_start) {
  for (Handle handle = 0; handle < open_.size(); ++handle) {
    if (!has_row(handle)) continue;
    const Open& entry = open_[handle];
    Extras& extras = extras_of(handle);
    if (!extras.shared) {
      Row& row = block_->rows[entry.row];
      extras.shared = std::make_shared<SharedRow>();
      extras.shared->level = entry.level;
      extras.shared->cells.resize(entry.level->width);
      extras.line = row.line;
      row.is_output = output_at_start[entry.level->index];
      extras.is_output_at_end = !row.is_output;
      block_->links.push_back({entry.row, extras.shared});
    }
    save(handle);
  }
}

void RowBuilder::resume(RowBlock& block) {
  block_ = &block;
  for (Handle handle = 0; handle < open_.size(); ++handle) {
    if (!has_row(handle)) continue;
    const Extras& extras = extras_[handle];
    open(handle, *open_[handle].level, open_[handle].parent, extras.line);
    open_[handle].has_extras = true;
    block.rows.back().is_output = false;
    std::ranges::copy(extras.shared->cells, block.cells_of(open_[handle].row));
    block.links.push_back({open_[handle].row, extras.shared});
  }
  block.inherited = block.rows.size();
}

void RowBuilder::adopt(RowBlock& block) {
  std::uint32_t row = 0;
  for (Handle handle = 0; handle < open_.size(); ++handle) {
    if (!has_row(handle)) continue;
    const Extras& extras = extras_[handle];
    for (const Slot& slot : open_[handle].level->slots) {
      if (slot.is_flag && !block.cells_of(row)[slot.index].is_null()) extras.shared->cells[slot.index] = Cell::empty();
    }
    block.rows[row].line = extras.line;
    block.links.push_back({row++, extras.shared});
  }
}

void RowBuilder::save(Handle handle) {
  const Extras& extras = extras_[handle];
  SharedRow& shared = *extras.shared;
  const Cell* cells = block_->cells_of(open_[handle].row);
  for (std::size_t slot = 0; slot < shared.cells.size(); ++slot) {
    if (cells[slot].data() == shared.cells[slot].data()) continue;
    shared.cells[slot] = owned(cells[slot], shared.arena);
  }
  if (shared.level->scope != nullptr) shared.fault = extras.fault;
}

RowBuilder::Handle RowBuilder::innermost() const {
  Handle handle = open_.size() - 1;
  while (!has_row(handle)) --handle;
  return handle;
}

RowBuilder::Extras& RowBuilder::extras_of(Handle handle) {
  if (handle < foreign_) throw NeedsContext();
  if (handle >= extras_.size()) extras_.resize(handle + 1);
  open_[handle].has_extras = true;
  return extras_[handle];
}

void RowBuilder::convert(Handle handle, const Slot& slot, Cell text, const XmlPosition& position) {
  Cell& cell = cell_of(handle, slot);
  if (cell.is_null() && slot.many != Field::Many::join) [[likely]] {
    // In place, since copying a value that was only just read would stall the processor.
    cell = slot.field->trim ? trimmed(text) : text;
    if (slot.reader.read(cell, block_->arena) && !cell.is_null()) return;
    cell = {};
  }
  convert_slowly(handle, slot, text, position);
}

[[gnu::noinline]] void RowBuilder::convert_slowly(Handle handle, const Slot& slot, Cell text,
                                                  const XmlPosition& position) {
  const Cell cell = cell_of(handle, slot);
  if (slot.many == Field::Many::first && slot.is_settled_by(cell) && handle >= foreign_) return;
  Cell value = slot.field->trim ? trimmed(text) : text;
  if (!slot.reader.read(value, block_->arena)) [[unlikely]] {
    Misfit misfit = slot.reader.misfit(value.text());
    misfit.hint = misfit.hint.empty() ? "change the type at " + slot.field->place.text()
                                      : fmt::format("{} at {}", misfit.hint, slot.field->place.text());
    fault(handle, slot.field->name, std::move(misfit), position.line());
  }
  if (slot.many == Field::Many::join && would_split(value.text(), slot.separator)) [[unlikely]] {
    fault(handle, slot.field->name,
          {fmt::format("{} holds the separator {}", in_quotes(value.text()), in_quotes(slot.separator)),
           "state another $separator at " + slot.field->place.text()},
          position.line());
  }
  store(handle, slot, value.is_null() ? marks::null : value, position.line());
}

void RowBuilder::store(Handle handle, const Slot& slot, Cell value, std::uint64_t line) {
  block_->has_marks |= marks::is_mark(value);
  Cell& cell = cell_of(handle, slot);
  if (cell.is_null()) {
    cell = value;
  } else if (!slot.is_flag) {
    store_again(handle, slot, value, line);
  }
}

void RowBuilder::store_again(Handle handle, const Slot& slot, Cell value, std::uint64_t line) {
  if (handle < foreign_) throw NeedsContext();
  Cell& cell = cell_of(handle, slot);
  if (slot.field->has_several_paths && (cell.size() == 0 || value.size() == 0)) {
    if (value.size() > 0 || (marks::is_mark(cell) && !marks::is_mark(value))) cell = value;
  } else if (slot.many == Field::Many::last || (slot.many == Field::Many::join && marks::is_mark(cell))) {
    cell = value;
  } else if (slot.many == Field::Many::join && !marks::is_mark(value)) {
    extras_of(handle)
        .joined.try_emplace(slot.index, cell.text())
        .first->second.append(slot.separator)
        .append(value.text());
  } else if (slot.many == Field::Many::same || (slot.many == Field::Many::refuse && slot.field->has_several_paths)) {
    check_agreement(handle, slot, value, line);
  } else if (slot.many == Field::Many::refuse) {
    fault(handle, slot.field->name,
          {fmt::format("found a second value, {} after {}", shown(value), shown(cell)),
           fmt::format("make it a $loop, or add $many: first, last or join at {}", slot.field->place.text())},
          line);
  }
}

void RowBuilder::check_agreement(Handle handle, const Slot& slot, Cell value, std::uint64_t line) {
  const Cell earlier = cell_of(handle, slot);
  const auto key_of = [&, reader = ValueReader(slot.field->type)](Cell cell) {
    // A value that does not fit its type is still as it was written.
    std::string key;
    append_key(key, reader.read(cell, block_->arena) ? slot.field->type : Type(), cell);
    return key;
  };
  if (value == earlier || key_of(value) == key_of(earlier)) return;
  fault(
      handle, slot.field->name,
      {.reason = fmt::format("its values disagree: found {} after {}", shown(value), shown(earlier)),
       .hint = fmt::format("give each a column, or state $many: first, last or join at {}", slot.field->place.text())},
      line);
}

void RowBuilder::fault(Handle handle, std::string column, Misfit misfit, std::uint64_t line) {
  std::optional<BadRow>& fault = extras_of(handle).fault;
  has_had_fault_ = true;
  if (fault) return;
  fault = {{"", line}, open_[handle].level->table, std::move(column), std::move(misfit.reason), std::move(misfit.hint)};
}

bool RowBuilder::passes_tests(Handle condition) const {
  return std::ranges::all_of(open_[condition].level->requirements, [&](const RowLevel::Requirement& requirement) {
    return block_->cells[index_of(condition, *requirement.flag)].is_null() != requirement.is_set;
  });
}

void RowBuilder::close_slowly(Handle handle, bool holds) {
  const RowLevel& level = *open_[handle].level;
  const std::uint32_t row = open_[handle].row;
  if (open_[handle].has_extras) {
    for (const auto& [slot, text] : extras_[handle].joined)
      cell_of(handle, level.slots[slot]) = block_->arena.copy(text);
  }
  add_blank_rows(handle);
  if (holds) {
    pass_on(handle);
  } else {
    block_->rows[row].fate = Fate::absent;
  }
  if (!open_[handle].has_extras) return;

  if (const std::optional<BadRow> bad = extras_[handle].fault; bad && level.scope == nullptr) {
    if (holds) fault(open_[handle].parent, bad->column, {bad->reason, bad->hint}, bad->place.line);
  } else if (bad && !extras_[handle].shared) {
    block_->faults.push_back({row, *bad});
  }
  Extras& extras = extras_[handle];
  if (extras.shared) {
    save(handle);
    extras.shared->has_ended = true;
    if (!holds) extras.shared->fate = Fate::absent;
    block_->rows[row].is_output = extras.is_output_at_end;
    std::ranges::find(block_->links, row, &RowBlock::Link::row)->goes_on = false;
  }
  extras = {};
}

void RowBuilder::add_blank_rows(Handle handle) {
  for (const auto& [loop, flag] : open_[handle].level->kept) {
    if (!cell_of(handle, *flag).is_null()) continue;
    cell_of(handle, *flag) = Cell::empty();
    const Handle blank = push();
    open(blank, *loop, handle, block_->rows[open_[handle].row].line);
    block_->rows.back().is_blank = true;
    close(blank);
    pop();
  }
}

void RowBuilder::pass_on(Handle handle) {
  const Open entry = open_[handle];
  for (const Slot& slot : entry.level->slots) {
    const Cell value = cell_of(handle, slot);
    if (slot.passes_to != nullptr && !value.is_null())
      store(entry.parent, *slot.passes_to, value, block_->rows[entry.row].line);
  }
}

}  // namespace xmlmap::flattening
