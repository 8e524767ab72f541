#include "mapper/flattening/finish/resent_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/value/convert.hpp"

namespace xmlmap::flattening {

ResentInputs::ResentInputs(std::span<const TableLayout> layouts) {
  for (std::size_t table = 0; table < layouts.size(); ++table) {
    const auto carries_key = [&](const TableLayout& child) {
      return child.parent == table && !child.parent_key.empty();
    };
    if (!layouts[table].parent && layouts[table].has_natural_key() && std::ranges::any_of(layouts, carries_key)) {
      parents_.push_back({.layout = &layouts[table], .table = table});
    }
  }
}

void ResentInputs::add(const RowBatch& batch) {
  for (Parent& parent : parents_) {
    std::size_t row = 0;
    for (const RowBatch::InputPart& part : batch.inputs) {
      parent.awaits_first_row |= part.starts_input;
      if (part.rows[parent.table] > 0 && std::exchange(parent.awaits_first_row, false)) {
        add_first_row(parent, batch.tables[parent.table].row(row), part.tally.source);
      }
      row += part.rows[parent.table];
    }
  }
}

void ResentInputs::add_first_row(Parent& parent, std::span<const Cell> row, const std::string& source) {
  std::string key;
  for (const std::size_t column : parent.layout->primary_key) {
    append_key(key, parent.layout->columns[column].type, row[column]);
  }
  const auto [earlier, is_new] = parent.sources.try_emplace(key, source);
  if (!is_new && parent.repeats++ == 0) {
    parent.first_repeat = fmt::format("{} starts with the same key as {}", source, earlier->second);
  }
}

std::vector<std::string> ResentInputs::notes() const {
  std::vector<std::string> notes;
  for (const Parent& parent : parents_) {
    if (parent.repeats == 0) continue;
    notes.push_back(fmt::format(
        "{}: {}{}, so their child rows cannot be told apart; leave one out, or add a $file column to the $key",
        parent.layout->name, parent.first_repeat,
        parent.repeats > 1 ? fmt::format(" ({} inputs repeat a key)", parent.repeats) : ""));
  }
  return notes;
}

}  // namespace xmlmap::flattening
