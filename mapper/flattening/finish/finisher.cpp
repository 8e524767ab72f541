#include "mapper/flattening/finish/finisher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/text/text.hpp"
#include "mapper/flattening/finish/input_parts.hpp"

namespace xmlmap::flattening {
namespace {

/// The row's own values, as a line of CSV.
std::string data_of(RowBlock& block, std::uint32_t row) {
  std::vector<std::string_view> values;
  for (const Slot& slot : block.rows[row].level->slots) {
    const bool is_taken = !slot.field->name.empty() && slot.field->is_on_node();
    if (is_taken || slot.field->role == Field::Role::kept) values.push_back(block.cells_of(row)[slot.index].text());
  }
  std::string line;
  append_csv_row(line, values);
  line.pop_back();
  return line;
}

/// A column that comes from totals is computed and encoded only after totals have counted its row. If it then fails,
/// neither the row nor a `$whole` around it can be left out any more.
void refuse_if_counted(const RowBlock& block, std::uint32_t row, const BadRow& bad) {
  bool is_counted = block.rows[row].is_counted;
  for (std::uint32_t outer = block.rows[row].parent; outer != Row::none; outer = block.rows[outer].parent) {
    const Scope* const scope = block.rows[outer].level->scope;
    is_counted |= scope != nullptr && scope->whole && block.rows[outer].is_counted;
  }
  if (!is_counted) return;
  throw Error(ErrorCode::data, block.place_of(row), fmt::format("{}.{}: {}", bad.table, bad.column, bad.reason),
              "other totals or numbers rest on this row, so it cannot be rejected; " + bad.hint);
}

std::uint32_t document_of(const RowBlock& block, std::uint32_t row) {
  while (block.rows[row].parent != Row::none) row = block.rows[row].parent;
  return row;
}

/// A block of small documents has rows of several files.
void note_later_sources(const RowBlock& block, const Selection& selection, TableRows& rows) {
  rows.later_sources.clear();
  if (document_of(block, block.rows.size() - 1) == 0) return;
  const auto source_of = [&](std::uint32_t row) {
    return block.cells[block.rows[document_of(block, row)].first_cell + Plan::source_slot].text();
  };
  std::string_view latest = source_of(0);
  for (std::size_t i = 0; i < selection.size(); ++i) {
    const std::string_view source = source_of(selection.entry(i)[0]);
    if (source != latest) rows.later_sources.emplace_back(i, latest = source);
  }
}

}  // namespace

void Finisher::finish(RowBlock& block) {
  evaluator_.evaluate(block, Needs::everything);
  for (const auto& [row, bad] : block.faults) {
    if (block.rows[row].fate == Fate::rejected) refuse_if_counted(block, row, bad);
  }
  encode(block);
  if (!block.faults.empty() || outputs_.has_rejects) list_rejects(block);
  list_input_parts(outputs_, evaluator_.selections(), block);
}

void Finisher::rehearse(RowBlock& block, Needs known) {
  evaluator_.evaluate(block, known);
  if (outputs_.has_rejects) encode(block);
}

/// Rejects the rows that the format cannot hold, until it takes all the others.
void Finisher::encode(RowBlock& block) {
  while (true) {
    fill_batch(block);
    sink_.encode(block.batch);
    if (block.batch.flaws.empty()) break;
    for (RowBatch::Flaw& flaw : block.batch.flaws) {
      const auto table = std::ranges::find(outputs_.tables, flaw.table, &TablePlan::output) - outputs_.tables.begin();
      const std::uint32_t row = evaluator_.selections()[table].entry(flaw.row).back();
      refuse_if_counted(block, row, flaw.bad);
      flaw.bad.place = block.place_of(row);
      flaw.bad.data.clear();
      evaluator_.reject(block, row, std::move(flaw.bad));
    }
    evaluator_.settle(block);
  }
}

void Finisher::fill_batch(RowBlock& block) const {
  RowBatch& batch = block.batch;
  batch.tables.resize(outputs_.layouts.size());
  for (ByteBuffer& bytes : batch.bytes) bytes.clear();
  batch.flaws.clear();
  batch.arena.clear();
  batch.source = block.place_of(0).source;
  for (std::size_t index = 0; index < outputs_.tables.size(); ++index) {
    const TablePlan& table = outputs_.tables[index];
    if (!table.output) continue;
    const Selection& selection = evaluator_.selections()[index];
    TableRows& rows = batch.tables[*table.output];
    rows.width = table.columns.sources.size();
    selection.gather(block, table.columns, rows.cells);
    rows.lines.resize(selection.size());
    for (std::size_t i = 0; i < rows.lines.size(); ++i)
      rows.lines[i] = block.rows[selection.rows[i * selection.arity]].line;
    note_later_sources(block, selection, rows);
  }
  if (outputs_.is_one_file) fill_order(block);
}

void Finisher::fill_order(RowBlock& block) const {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> rows_and_tables;
  for (std::size_t index = 0; index < outputs_.tables.size(); ++index) {
    const std::optional<std::size_t> output = outputs_.tables[index].output;
    const Selection& selection = evaluator_.selections()[index];
    const std::size_t before = rows_and_tables.size();
    for (std::size_t i = 0; output && i < selection.size(); ++i)
      rows_and_tables.emplace_back(selection.entry(i)[0], *output);
    std::inplace_merge(rows_and_tables.begin(), rows_and_tables.begin() + before, rows_and_tables.end());
  }
  block.batch.order.clear();
  for (const auto& [row, table] : rows_and_tables) block.batch.order.push_back(table);
}

void Finisher::list_rejects(RowBlock& block) const {
  // The first bad row stops a run without rejects, even if it is still open.
  const auto order = [&](const RowBlock::Fault& fault) {
    using Order = std::pair<std::uint32_t, std::uint64_t>;
    return outputs_.has_rejects ? Order(fault.row, 0) : Order(document_of(block, fault.row), fault.bad.place.line);
  };
  std::ranges::stable_sort(block.faults, {}, order);
  for (const auto& [row, bad] : block.faults) {
    if (block.rows[row].fate != Fate::rejected || (outputs_.has_rejects && !block.rows[row].is_output)) continue;
    BadRow& listed = block.rejects.emplace_back(bad);
    if (listed.place.source.empty()) listed.place.source = block.place_of(row).source;
    if (listed.data.empty()) listed.data = data_of(block, row);
  }
  block.taken_with_rejects = std::ranges::count_if(
      block.rows, [](const Row& row) { return row.fate == Fate::taken && row.is_output && row.level->is_loop(); });
}

void Finisher::share_fates(const RowBlock& block) {
  for (const RowBlock::Link& link : block.links) {
    const Fate fate = block.rows[link.row].fate;
    if (link.row >= block.inherited) link.shared->fate = fate;
    link.shared->is_spoilt |= fate == Fate::taken && link.shared->fate != Fate::rejected;
  }
}

}  // namespace xmlmap::flattening
