#include "io/database/waiting/repeated_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "model/value/convert.hpp"

namespace xmlmap {

RepeatedKeys::RepeatedKeys(Incoming& incoming, SpillFile& file, bool appends) : incoming_(incoming), appends_(appends) {
  for (std::size_t table = 0; table < incoming.layouts().size(); ++table) {
    const TableLayout& layout = incoming.layouts()[table];
    const bool is_unique = layout.primary_key.empty() || std::ranges::count(layout.primary_key, layout.row_number) > 0;
    if (!is_unique && !incoming.rules(table).deletes) logs_.try_emplace(table, file);
  }
}

void RepeatedKeys::key_of(std::size_t table, std::span<const Cell> row, std::string& key) const {
  const TableLayout& layout = incoming_.layouts()[table];
  const auto& deletes = incoming_.rules(table).deletes;
  key.clear();
  for (const std::size_t column : deletes ? deletes->key : layout.primary_key) {
    append_key(key, layout.columns[column].type, row[column]);
  }
}

void RepeatedKeys::add(const RowBatch& batch) {
  for (auto& [table, log] : logs_) {
    const TableRows& rows = batch.tables[table];
    const std::uint64_t before = incoming_.tables()[table].spool().size();
    for (std::size_t row = 0; row < rows.size(); ++row) {
      key_of(table, rows.row(row), key_);
      log.add_row(key_, table, before + row);
    }
  }
  if (!batch.order.empty()) add_deletions(batch);
}

void RepeatedKeys::add_deletions(const RowBatch& batch) {
  std::vector<std::size_t> seen(batch.tables.size());
  const auto number_of_next = [&](std::size_t table) { return incoming_.tables()[table].spool().size() + seen[table]; };
  for (const std::uint32_t table : batch.order) {
    if (const auto& deletes = incoming_.rules(table).deletes) {
      key_of(table, batch.tables[table].row(seen[table]), key_);
      logs_.at(deletes->table).add_deletion(key_, table, number_of_next(table), number_of_next(deletes->table));
    }
    ++seen[table];
  }
}

std::uint64_t RepeatedKeys::input_of(const Use& use) const {
  return appends_ ? incoming_.tables()[use.table].input_of(use.row) : 0;
}

void RepeatedKeys::settle() {
  waits_for_.resize(incoming_.all_inputs().size());
  // Parents come first, so the children of a row that is left out are not reported too.
  for (const auto& entry : logs_) settle_table(entry.first);
}

void RepeatedKeys::settle_table(std::size_t table) {
  constexpr std::size_t enough_to_compare = 100'000;
  std::vector<Use> within_inputs;
  logs_.at(table).for_each_repeat([&](std::span<const Use> uses) {
    std::uint64_t inputs_with_rows = 0;
    for (auto first = uses.begin(); first != uses.end();) {
      const std::uint64_t input = input_of(*first);
      const auto last = std::find_if(first, uses.end(), [&](const Use& use) { return input_of(use) != input; });
      if (inputs_with_rows <= input) waits_for_[input] = std::max(waits_for_[input], inputs_with_rows);
      if (std::any_of(first, last, [&](const Use& use) { return use.table == table; })) {
        inputs_with_rows = input + 1;
        if (last - first > 1) within_inputs.insert(within_inputs.end(), first, last);
      }
      first = last;
    }
    if (within_inputs.size() >= enough_to_compare) compare_keys(table, within_inputs);
  });
  compare_keys(table, within_inputs);
  incoming_.spread(incoming_.all_inputs());
}

/// Empties `uses`.
void RepeatedKeys::compare_keys(std::size_t table, std::vector<Use>& uses) {
  struct Holder {
    std::uint64_t row = 0;
    std::string place;
  };
  std::ranges::stable_sort(uses, {}, &Use::order);
  std::map<std::size_t, WaitingRows::Finder> finders;
  std::unordered_map<std::string, Holder> holders;
  std::vector<std::uint64_t> deleted;
  for (const Use& use : uses) {
    const WaitingRows& rows = incoming_.tables()[use.table];
    if (rows.fate(use.row) != RowFate::kept) continue;
    WaitingRows::Finder& finder = finders.try_emplace(use.table, rows).first->second;
    key_of(use.table, finder.cells(use.row), key_);
    key_ += std::to_string(input_of(use));
    const auto holder = holders.find(key_);
    if (use.table != table) {
      if (holder == holders.end()) continue;
      deleted.push_back(holder->second.row);
      holders.erase(holder);
    } else if (holder == holders.end()) {
      holders.emplace(key_, Holder{.row = use.row, .place = finder.place(use.row).text()});
    } else {
      incoming_.reject({.table = table,
                        .row = use.row,
                        .key = incoming_.layouts()[table].primary_key,
                        .cause = fmt::format("stands at {} too", holder->second.place),
                        .hint = rows.input_of(holder->second.row) == rows.input_of(use.row)
                                    ? "add a column to the $key, or take it out to have rows numbered"
                                    : "if a later file corrects an earlier one, add --append --on-conflict update"});
    }
  }
  std::ranges::sort(deleted);
  for (const std::uint64_t row : deleted) incoming_.leave_out(table, row, RowFate::deleted);
  uses.clear();
}

std::vector<Stretch> RepeatedKeys::steps(const std::vector<bool>& is_loaded) const {
  std::vector<Stretch> steps;
  for (std::uint64_t input = 0; input < is_loaded.size(); ++input) {
    if (!is_loaded[input]) continue;
    const bool joins = !steps.empty() && steps.back().end == input && waits_for_[input] <= steps.back().begin;
    if (!joins) steps.push_back({.begin = input});
    steps.back().end = input + 1;
  }
  return steps;
}

}  // namespace xmlmap
