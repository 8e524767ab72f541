#include "io/database/waiting/incoming.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "io/text/text.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {
namespace {

std::uint64_t number_in(Cell cell) { return whole_number<std::uint64_t>(cell.text()).value_or(0); }

/// The row's own values, as a line of CSV.
std::string own_values(const TableLayout& layout, std::span<const Cell> row) {
  std::vector<std::string_view> values;
  for (std::size_t index = 0; index < row.size(); ++index) {
    const ColumnLayout& column = layout.columns[index];
    if (!column.generated && column.name != "_" && std::ranges::count(layout.parent_key, index) == 0) {
      values.push_back(row[index].text());
    }
  }
  std::string line;
  append_csv_row(line, values);
  line.pop_back();
  return line;
}

}  // namespace

Incoming::Incoming(std::span<const TableLayout> layouts, const LoadRules& rules, SpillFile& file)
    : layouts_(layouts), rules_(rules) {
  const std::size_t block_bytes = std::clamp<std::size_t>((8 << 20) / (layouts.size() + 1), 8 << 10, 256 << 10);
  for (const TableLayout& layout : layouts) finders_.emplace_back(tables_.emplace_back(layout, file, block_bytes));
}

void Incoming::add(const RowBatch& batch) {
  for (std::size_t table = 0; table < tables_.size(); ++table) {
    if (batch.tables[table].size() == 0) continue;
    WaitingRows& rows = tables_[table];
    std::uint64_t inputs = inputs_;
    std::uint64_t row = rows.spool().size();
    if (batch.inputs.empty()) rows.note_input(0, row);
    for (const RowBatch::InputPart& part : batch.inputs) {
      inputs += part.starts_input ? 1 : 0;
      if (part.rows[table] > 0) rows.note_input(inputs - 1, row);
      row += part.rows[table];
    }
    rows.add(batch.source, batch.tables[table], scratch_);
    scratch_.clear();
  }
  inputs_ += std::ranges::count_if(batch.inputs, &RowBatch::InputPart::starts_input);
}

std::uint64_t Incoming::rejects_in(std::uint64_t input) const {
  const auto found = rejects_.find(input);
  return found == rejects_.end() ? 0 : found->second;
}

void Incoming::reject(const Conflict& conflict) {
  const TableLayout& layout = layouts_[conflict.table];
  const TableRules& rejected = rules(conflict.parent.value_or(conflict.table));
  BadRow bad{.place = finders_[conflict.table].place(conflict.row), .table = layout.name, .hint = conflict.hint};
  const std::span<const Cell> row = finders_[conflict.table].cells(conflict.row);
  std::vector<std::string> parts;
  for (const std::size_t column : conflict.key) {
    parts.push_back(layout.columns[column].name + " = " +
                    (row[column].is_null() ? "null" : in_quotes(row[column].text())));
  }
  bad.reason = fmt::format("the key {} {}", fmt::join(parts, ", "), conflict.cause);
  bad.data = own_values(layout, row);
  if (!reject_ || !rejected.why_not_rejected.empty()) {
    throw Error(ErrorCode::data, bad.place, bad.table + ": " + bad.reason,
                rejected.why_not_rejected.empty() ? bad.hint : rejected.why_not_rejected + "; " + bad.hint);
  }
  reject_(bad);
  ++rejects_[tables_[conflict.table].input_of(conflict.row)];
  mark(conflict.table, row, rejected.rejected_loop, RowFate::rejected);
}

void Incoming::leave_out(std::size_t table, std::uint64_t row, RowFate fate) {
  mark(table, finders_[table].cells(row), rules(table).loop, fate);
}

void Incoming::mark(std::size_t table, std::span<const Cell> row, std::size_t loop, RowFate fate) {
  const std::vector<TableRules::Owner>& owners = rules(table).owners;
  const auto owner = std::ranges::find(owners, loop, &TableRules::Owner::loop);
  if (owner == owners.end()) throw std::logic_error("a row is left out of a table that has no numbers for it");
  marks_[fate][loop].insert(number_in(row[owner->column]));
}

bool Incoming::spread(Stretch inputs) {
  for (auto& [fate, marks] : marks_) {
    for (std::size_t table = 0; table < tables_.size(); ++table) spread_in(table, inputs, marks, fate);
  }
  return !std::exchange(marks_, {}).empty();
}

/// A recursive loop's own table comes before those inside it, and a row before those that are nested in it.
void Incoming::spread_in(std::size_t table, Stretch inputs, Marks& marks, RowFate fate) {
  const std::vector<TableRules::Owner>& all = rules(table).owners;
  std::vector<std::pair<std::size_t, const NumberSet*>> owners;
  for (const auto& [loop, column] : all) {
    if (marks.contains(loop)) owners.emplace_back(column, &marks.at(loop));
  }
  if (owners.empty()) return;
  WaitingRows::Reader reader(tables_[table], tables_[table].rows_of(inputs));
  while (const TableRows* rows = reader.next()) {
    for (std::size_t index = 0; index < rows->size(); ++index) {
      const std::span<const Cell> row = rows->row(index);
      const auto is_marked = [&](const auto& owner) { return owner.second->contains(number_in(row[owner.first])); };
      if (std::ranges::none_of(owners, is_marked)) continue;
      tables_[table].set_fate(reader.number_of(index), fate);
      if (layouts_[table].enclosing_row && marks.contains(all.front().loop)) {
        marks.at(all.front().loop).insert(number_in(row[all.front().column]));
      }
    }
  }
}

bool Incoming::NumberSet::contains(std::uint64_t number) const {
  const auto page = pages_.find(number / page_size);
  return page != pages_.end() && page->second.test(number % page_size);
}

}  // namespace xmlmap
