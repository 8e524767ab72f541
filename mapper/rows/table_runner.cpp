#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "mapper/rows/table_program.hpp"

namespace xmlmap {
namespace {

std::vector<OperationId> row_results(const Program& program) {
  std::vector<OperationId> results = program.computed;
  if (program.where) results.push_back(*program.where);
  return results;
}

}  // namespace

TableRunner::TableRunner(const TableProgram& table)
    : table_(table), evaluator_(table.program, row_results(table.program)) {
  least_missed_.resize(table.lookups.size());
  key_evaluators_.reserve(table.program.joins.size());
  for (const Program::Join& join : table.program.joins) key_evaluators_.emplace_back(table.program, join.keys);
  const std::vector<FieldId>& inputs = table.work.reads;
  for (const Operation& operation : table.program.operations) {
    input_columns_.push_back(std::ranges::find(inputs, operation.index) - inputs.begin());
  }
}

void TableRunner::run(std::span<const Cell> cells, std::size_t count, Arena& arena, RowPrograms::Result& result,
                      Needs known, const JoinedRows* joined_rows) {
  cells_ = cells;
  arena_ = &arena;
  result_ = &result;
  known_ = known;
  joined_rows_ = joined_rows;
  result.rows.clear();
  result.computed.clear();
  result.flaws.clear();
  // A few rows at a time go all the way, so that their matches are still in the cache when they are used.
  for (std::size_t start = 0; start < count; start += Evaluator::most_rows) {
    rows_.origins.resize(std::min(Evaluator::most_rows, count - start));
    std::iota(rows_.origins.begin(), rows_.origins.end(), start);
    for (std::size_t index = 0; index < table_.lookups.size(); ++index) join(index);
    for (std::size_t first = 0; first < rows_.origins.size(); first += Evaluator::most_rows) {
      compute(first, std::min(Evaluator::most_rows, rows_.origins.size() - first));
    }
  }
  if (!result.flaws.empty()) settle_flaws();
}

void TableRunner::fill_sources(Evaluator& evaluator, std::size_t first, std::size_t count, std::size_t joins) {
  const std::size_t width = table_.work.reads.size();
  for (const OperationId id : evaluator.sources()) {
    const Operation& source = table_.program.operations[id];
    Value* const values = evaluator.values(id);
    if (source.kind == Operation::Kind::field) {
      const Cell* const column = cells_.data() + input_columns_[id];
      for (std::size_t i = 0; i < count; ++i) std::construct_at(values + i, column[rows_.origins[first + i] * width]);
      continue;
    }
    for (std::size_t i = 0; i < count; ++i) {
      const LookupIndex::Row* const match = rows_.matches[(first + i) * joins + source.join];
      // Now the row is in the cache. By the time that a sink reads the cell, it would have to be fetched again.
      std::construct_at(values + i, match ? arena_->copy(match->cell(source.index)) : Cell());
    }
  }
}

void TableRunner::join(std::size_t index) {
  Evaluator& evaluator = key_evaluators_[index];
  const std::vector<OperationId>& parts = table_.program.joins[index].keys;
  const LoadedLookup& lookup = table_.lookups[index];
  const bool is_known = are_met(table_.join_needs[index], known_);
  const bool is_of_document = is_known && table_.work.joins[index].rows;
  const LookupIndex& rows = is_of_document ? (*joined_rows_)[table_.table_joins[index]] : lookup.index;
  joined_.origins.clear();
  joined_.matches.clear();
  key_cells_.resize(Evaluator::most_rows * parts.size());
  const auto cells_of = [&](std::size_t i) { return std::span(key_cells_).subspan(i * parts.size(), parts.size()); };

  for (std::size_t first = 0; first < rows_.origins.size(); first += Evaluator::most_rows) {
    const std::size_t count = std::min(Evaluator::most_rows, rows_.origins.size() - first);
    fill_sources(evaluator, first, count, index);
    evaluator.run(count, *arena_);
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const Value* const values = evaluator.values(parts[part]);
      for (std::size_t i = 0; i < count; ++i) {
        cells_of(i)[part] = values[i].is_set() && is_known ? values[i].cell : Cell();
        if (values[i].is_fault() && is_known) {
          add_flaw(first + i, index, {}, values[i], table_.work.joins[index].by[part].second.place);
        }
      }
    }
    std::array<Cell, Evaluator::most_rows> keys;
    std::array<const LookupIndex::Row*, Evaluator::most_rows> found;
    for (std::size_t i = 0; i < count; ++i) {
      // A text that is no number equals none of a lookup's numbers.
      std::optional<std::size_t> misfit;
      keys[i] = is_known ? lookup.our_keys.make(cells_of(i), *arena_, misfit) : Cell();
    }
    rows.find(std::span(keys).first(count), found);
    for (std::size_t i = 0; i < count; ++i) add_matches(index, rows, first + i, found[i], cells_of(i));
  }
  std::swap(rows_, joined_);
}

void TableRunner::add_matches(std::size_t index, const LookupIndex& rows, std::size_t row,
                              const LookupIndex::Row* found, std::span<const Cell> key) {
  const Join& join = table_.work.joins[index];
  key = key.first(join.by.size());
  const auto add = [&](const LookupIndex::Row* match) {
    joined_.origins.push_back(rows_.origins[row]);
    for (std::size_t i = 0; i < index; ++i) joined_.matches.push_back(rows_.matches[row * index + i]);
    joined_.matches.push_back(match);
  };
  const auto reject = [&](std::string reason, std::string_view cure) {
    result_->flaws.push_back({rows_.origins[row],
                              {{},
                               table_.name,
                               {},
                               std::move(reason),
                               fmt::format("{} at {}", cure, join.place.text()),
                               std::string(key[0].text())}});
  };
  const LoadedLookup& lookup = table_.lookups[index];
  if (found == nullptr) {
    if (join.missing != Join::Missing::reject) table_.missed[index].add(join, key, least_missed_[index]);
    if (join.missing == Join::Missing::keep || !are_met(table_.join_needs[index], known_)) return add(nullptr);
    if (join.missing == Join::Missing::drop) return;
    return reject(fmt::format("{} has no row with {}", lookup.source, key_text(join, key)),
                  "write missing: keep or drop");
  }
  const std::span<const LookupIndex::Row* const> repeats = rows.repeats_of(*found);
  if (!repeats.empty() && join.match == Join::Match::one) {
    return reject(fmt::format("{} has several rows with {}, on lines {} and {}", lookup.source, key_text(join, key),
                              found->line(), repeats[0]->line()),
                  "write match: first, last or all");
  }
  add(found);
  std::ranges::for_each(repeats, add);
}

void TableRunner::compute(std::size_t first, std::size_t count) {
  const Program& program = table_.program;
  fill_sources(evaluator_, first, count, table_.lookups.size());
  evaluator_.run(count, *arena_);

  std::array<std::size_t, Evaluator::most_rows> kept;
  std::size_t kept_count = 0;
  const Value* const conditions =
      program.where && are_met(table_.where_needs, known_) ? evaluator_.values(*program.where) : nullptr;
  for (std::size_t i = 0; i < count; ++i) {
    kept[kept_count] = i;
    kept_count += conditions == nullptr || conditions[i].is(true) || conditions[i].is_fault() ? 1 : 0;
  }
  for (std::size_t k = 0; k < kept_count; ++k) result_->rows.push_back(rows_.origins[first + kept[k]]);

  const std::size_t width = program.computed.size();
  result_->computed.resize(result_->rows.size() * width);
  Cell* const out = result_->computed.data() + (result_->rows.size() - kept_count) * width;
  for (std::size_t column = 0; column < width; ++column) {
    if (!are_met(table_.computed_needs[column], known_)) continue;
    const Value* const values = evaluator_.values(program.computed[column]);
    for (std::size_t k = 0; k < kept_count; ++k) {
      const Value& value = values[kept[k]];
      if (value.is_set()) out[k * width + column] = value.cell;
      if (value.is_fault()) {
        add_flaw(first + kept[k], table_.lookups.size(), table_.computed_names[column], value,
                 table_.work.compute[column].expression.place);
      }
    }
  }
  for (std::size_t i = 0; i < count && conditions != nullptr && table_.work.where; ++i) {
    if (conditions[i].is_fault()) {
      add_flaw(first + i, table_.lookups.size(), {}, conditions[i], table_.work.where->place);
    }
  }
}

void TableRunner::add_flaw(std::size_t row, std::size_t joins, const std::string& column, const Value& fault,
                           const Place& expression) {
  Misfit misfit = table_.program.explain(fault);
  if (const Operation* source = table_.program.misread_lookup(fault)) {
    const Place place{table_.lookups[source->join].source, rows_.matches[row * joins + source->join]->line()};
    misfit.reason = fmt::format("{}: {}: {}", place.text(), table_.program.joins[source->join].columns[source->index],
                                misfit.reason);
    misfit.hint = misfit.hint.empty()
                      ? "correct the lookup"
                      : "under the lookup " + table_.work.joins[source->join].lookup + ", " + misfit.hint;
  }
  if (misfit.hint.empty()) {
    misfit.hint = "correct the data, or the expression at " + Place{expression.source, expression.line}.text();
  }
  result_->flaws.push_back({rows_.origins[row],
                            {{},
                             table_.name,
                             column,
                             std::move(misfit.reason),
                             std::move(misfit.hint),
                             std::string(fault.fault.found.text())}});
}

/// Leaves each bad row its first flaw, and none of its results.
void TableRunner::settle_flaws() {
  using Flaw = RowPrograms::Result::Flaw;
  std::vector<Flaw>& flaws = result_->flaws;
  std::ranges::stable_sort(flaws, {}, &Flaw::row);
  const auto is_same_row = [](const Flaw& a, const Flaw& b) { return a.row == b.row; };
  flaws.erase(std::unique(flaws.begin(), flaws.end(), is_same_row), flaws.end());
  const std::size_t width = table_.program.computed.size();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < result_->rows.size(); ++i) {
    if (std::ranges::binary_search(flaws, result_->rows[i], {}, &Flaw::row)) continue;
    for (std::size_t column = 0; column < width; ++column) {
      result_->computed[kept * width + column] = result_->computed[i * width + column];
    }
    result_->rows[kept++] = result_->rows[i];
  }
  result_->rows.resize(kept);
  result_->computed.resize(kept * width);
}

}  // namespace xmlmap
