#include "mapper/flattening/finish/row_evaluator.hpp"

#include <algorithm>
#include <utility>

namespace xmlmap::flattening {

RowEvaluator::RowEvaluator(const Outputs& outputs, RowLimit* limit)
    : outputs_(outputs), limit_(limit), rows_by_level_(outputs.levels.size()), selections_(outputs.tables.size()) {
  if (outputs.programs) runner_.emplace(*outputs.programs);
}

void RowEvaluator::evaluate(RowBlock& block, Needs known) {
  known_ = known;
  if (runner_) runner_->join_with(block.joined_rows.get());
  all_live_ = true;
  must_spread_ = false;
  for (const RowBlock::Link& link : block.links) {
    // The block in which a row starts decides about it.
    const Fate fate = link.shared->fate == Fate::rejected ? Fate::taken : link.shared->fate;
    if (link.row < block.inherited && !is_available(fate)) set_fate(block, link.row, fate);
  }
  for (const RowBlock::Fault& fault : block.faults) set_fate(block, fault.row, Fate::rejected);
  complete(block);
  for (std::size_t table = 0; table < selections_.size(); ++table) select(block, table);
  for (const RowBlock::Link& link : block.links) {
    if (link.shared->is_spoilt) set_fate(block, link.row, Fate::taken);
  }
  settle(block);
}

void RowEvaluator::reject(RowBlock& block, std::uint32_t row, BadRow bad) {
  if (!is_available(block.rows[row].fate)) return;
  set_fate(block, row, Fate::rejected);
  block.faults.push_back({row, std::move(bad)});
}

void RowEvaluator::settle(RowBlock& block) {
  spread(block);
  if (outputs_.has_rejects) spoil_wholes(block);
  const auto is_written = [&](std::uint32_t row) {
    return block.rows[row].is_output && is_available(block.rows[row].fate);
  };
  const auto is_loop = [](const RowBlock::Link& link) { return link.shared->level->is_loop(); };
  if (all_live_ && std::ranges::none_of(block.links, is_loop)) return;
  for (Selection& selection : selections_) selection.keep_if(is_written);
}

void RowEvaluator::set_fate(RowBlock& block, std::uint32_t index, Fate fate) {
  Row& row = block.rows[index];
  if (fate == Fate::rejected && !outputs_.levels[row.level->index].matters) fate = Fate::left_out;
  if (is_available(row.fate) || fate == Fate::absent) row.fate = fate;
  all_live_ = false;
  must_spread_ = true;
}

/// Resolves marks, and fills in generated keys and defaults.
void RowEvaluator::complete(RowBlock& block) {
  for (auto& rows : rows_by_level_) rows.clear();
  for (std::uint32_t index = 0; index < block.rows.size(); ++index) {
    const Row& row = block.rows[index];
    const RowLevel& level = *row.level;
    const LevelUse& use = outputs_.levels[level.index];
    Cell* cells = block.cells_of(index);
    rows_by_level_[level.index].push_back(index);
    if (row.fate == Fate::absent) set_fate(block, index, Fate::absent);
    if (block.has_marks) {
      for (const auto& [slot, source] : level.aliases) {
        if (cells[slot].data() == marks::alias.data()) cells[slot] = block.cell_at(index, source);
      }
      std::replace_if(cells, cells + level.width, marks::is_mark, Cell());
    }
    if (use.number_slot) cells[*use.number_slot] = number_cell(row.number, block.arena);
    if (const std::uint32_t outer = use.enclosing_slot ? block.row_around(row.parent, &level) : Row::none;
        outer != Row::none) {
      cells[*use.enclosing_slot] = number_cell(block.rows[outer].number, block.arena);
    }
    if (!level.with_rules.empty() && !row.is_blank) apply_rules(block, index);
  }
}

void RowEvaluator::apply_rules(RowBlock& block, std::uint32_t index) {
  const Row& row = block.rows[index];
  for (const Slot* slot : row.level->with_rules) {
    Cell& cell = block.cells_of(index)[slot->index];
    if (cell.is_null()) cell = slot->default_value;
    if (!cell.is_null() || !row.is_output) continue;
    reject(block, index,
           {{"", row.line},
            row.level->table,
            slot->field->name,
            "a value is required, and there is none",
            "give it a $default at " + slot->field->place.text()});
  }
}

/// Passes fates on to the rows inside.
void RowEvaluator::spread(RowBlock& block) {
  if (!std::exchange(must_spread_, false)) return;
  for (Row& row : block.rows) {
    const Fate outer = row.parent == Row::none ? Fate::live : block.rows[row.parent].fate;
    if (outer == Fate::live || row.fate == Fate::absent) continue;
    if (outer == Fate::absent) {
      row.fate = Fate::absent;
    } else if (outer == Fate::filtered || outer == Fate::left_out) {
      row.fate = Fate::left_out;
    } else if (is_available(row.fate)) {
      row.fate = Fate::taken;
    }
  }
}

void RowEvaluator::spoil_wholes(RowBlock& block) {
  for (const RowBlock::Fault& fault : block.faults) {
    if (block.rows[fault.row].fate != Fate::rejected) continue;
    for (std::uint32_t row = block.rows[fault.row].parent; row != Row::none; row = block.rows[row].parent) {
      const Scope* scope = block.rows[row].level->scope;
      if (scope != nullptr && scope->whole) set_fate(block, row, Fate::taken);
    }
  }
  spread(block);
}

void RowEvaluator::select(RowBlock& block, std::size_t index) {
  const TablePlan& table = outputs_.tables[index];
  Selection& selection = selections_[index];
  spread(block);
  selection.arity = table.loops.size();
  selection.computed_width = 0;
  selection.computed.clear();
  if (selection.arity == 1) {
    selection.rows = rows_by_level_[table.loops[0]->index];
  } else {
    std::vector<std::vector<std::uint32_t>> rows;
    for (const RowLevel* loop : table.loops) rows.push_back(rows_by_level_[loop->index]);
    selection.rows = combinations(block, table, rows);
  }

  // A copy of an open row is complete only as far as its loop's own table needs.
  if (!all_live_ || !table.is_own) {
    selection.keep_if([&](std::uint32_t row) {
      const Fate fate = block.rows[row].fate;
      return (selection.arity == 1 ? is_available(fate) : fate == Fate::live) &&
             (table.is_own || block.rows[row].is_output);
    });
  }
  if (table.table->otherwise) leave_to_others(block, table, selection);
  if (!table.table->flatten.empty()) run_program(block, table, selection);

  const RowLevel& loop = *table.loops[0];
  if (limit_ != nullptr && table.is_own && outputs_.levels[loop.index].counts_toward_limit) {
    limit_->apply(block, loop, rows_by_level_[loop.index]);
    all_live_ = false;
    must_spread_ = true;
  }
}

void RowEvaluator::leave_to_others(const RowBlock& block, const TablePlan& table, Selection& selection) const {
  std::vector<bool> is_taken(block.rows.size());
  for (const TablePlan* other = outputs_.tables.data(); other != &table; ++other) {
    if (other->loops != table.loops || !other->table->output) continue;
    for (const std::uint32_t row : selections_[other - outputs_.tables.data()].rows) is_taken[row] = true;
  }
  selection.keep_if([&](std::uint32_t row) { return !is_taken[row]; });
}

void RowEvaluator::run_program(RowBlock& block, const TablePlan& table, Selection& selection) {
  selection.gather(block, table.inputs, inputs_);
  runner_->run(table.id, inputs_, selection.size(), block.arena, result_, known_);
  for (RowPrograms::Result::Flaw& flaw : result_.flaws) {
    const std::uint32_t row = selection.entry(flaw.row).back();
    flaw.bad.place.line = block.rows[row].line;
    reject(block, row, std::move(flaw.bad));
  }
  given_.swap(selection.rows);
  selection.rows.clear();
  for (const std::size_t entry : result_.rows) {
    for (std::size_t i = 0; i < selection.arity; ++i) selection.rows.push_back(given_[entry * selection.arity + i]);
  }
  selection.computed.swap(result_.computed);
  selection.computed_width = table.table->flatten.compute.size();
  if (table.has_dependants) record_own_results(block, table, selection);
}

/// Marks the rows that the program left out, and puts the computed cells of the others where inner rows find them.
void RowEvaluator::record_own_results(RowBlock& block, const TablePlan& table, const Selection& kept) {
  std::size_t entry = 0;
  for (const std::uint32_t row : given_) {
    if (entry == kept.rows.size() || kept.rows[entry] != row) {
      set_fate(block, row, Fate::filtered);
      continue;
    }
    for (std::size_t i = 0; i < table.computed_slots.size(); ++i) {
      block.cells_of(row)[table.computed_slots[i]] = kept.computed[entry * kept.computed_width + i];
    }
    while (entry < kept.rows.size() && kept.rows[entry] == row) ++entry;
  }
}

}  // namespace xmlmap::flattening
