#include "io/database/loading/load.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "io/database/evolving/additions.hpp"
#include "io/database/evolving/widening.hpp"
#include "io/database/ledger.hpp"
#include "io/database/loading/loader.hpp"
#include "io/database/planning/definition.hpp"
#include "io/database/planning/fit.hpp"
#include "io/database/planning/number_index.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

/// The error for the first waiting row that `check` refuses.
std::optional<Error> first_misfit(Connection& connection, const LoadTarget& target, const FitCheck& check) {
  WaitingRows::Reader reader(target.rows, {0, target.rows.spool().size()});
  while (const TableRows* rows = reader.next()) {
    const auto failures = check.failures(*rows, [&](const auto& work) { work(connection); });
    if (failures.empty()) continue;
    const auto& [row, column, misfit] = failures.front();
    return Error(ErrorCode::data, target.rows.place_of(reader.number_of(row)),
                 fmt::format("{}.{}: {}", target.layout.name, target.layout.columns[column].name, misfit.reason),
                 misfit.hint);
  }
  return std::nullopt;
}

}  // namespace

Load::Load(Connection& connection, const Destination& destination, Incoming& incoming, const LoadPlan& first_plan)
    : connection_(connection),
      destination_(destination),
      incoming_(incoming),
      first_plan_(first_plan),
      notes_(destination.rules->notes) {}

std::vector<std::string> Load::run(const RepeatedKeys& keys, const RunTally& tally) && {
  lock_tables();
  replan();
  choose_inputs(tally.inputs);
  if (would_guess_types()) {
    correct_counts(tally);
    for (const LoadTarget* target : plan_->parents_first()) tally.changes.push_back({target->layout.name});
    return {};
  }
  if (destination_.evolve) evolve();
  check_plan();
  make_tables();
  fill_tables(keys.steps(is_loaded_), tally);
  correct_counts(tally);
  write_ledger(tally.inputs);
  connection_.restore_rights();
  return std::move(notes_);
}

void Load::lock_tables() {
  std::set<std::string> names;
  for (const LoadTarget& target : first_plan_.targets) {
    if (!target.rules.deletes) names.insert(lower_case(connection_.dialect().stored_name(target.layout.name)));
  }
  if (destination_.mapping) names.insert(mapping_table);
  if (destination_.once || destination_.existing == Destination::Existing::replace) names.insert(ledger_table);
  connection_.lock(std::vector(names.begin(), names.end()));
}

void Load::replan() {
  plan_ = std::make_unique<LoadPlan>(connection_, destination_, incoming_);
  if (destination_.existing == Destination::Existing::append) plan_widening(connection_, *plan_);
}

void Load::choose_inputs(std::vector<InputTally>& inputs) {
  using enum InputTally::Status;
  is_loaded_.assign(incoming_.all_inputs().size(), true);
  std::vector<std::string> hashes;
  for (InputTally& input : inputs) {
    if (input.status == skipped) continue;
    read_.push_back(&input);
    if (destination_.once) hashes.push_back(input.sha256);
  }
  if (!destination_.once) return;
  std::unordered_set<std::string> known =
      known_documents(connection_, std::move(hashes), destination_.rules->mapping_tables);
  for (std::size_t index = 0; index < read_.size(); ++index) {
    InputTally& input = *read_[index];
    // Once such a file is mended, all of its documents come again.
    if (input.has_bad_document) input.status = rejected;
    if (input.status == loaded && !known.insert(input.sha256).second) input.status = skipped;
    is_loaded_.at(index) = input.status == loaded;
  }
}

/// PostgreSQL's type for a column of datetimes depends on its first values, so a night with no rows does not make one.
bool Load::would_guess_types() const {
  if (!destination_.once || connection_.dialect().product != Product::postgresql) return false;
  bool adds_datetimes = false;
  for (const LoadTarget& target : plan_->targets) {
    if (target.rows.spool().size() > 0) return false;
    for (std::size_t index = 0; index < target.columns.size(); ++index) {
      adds_datetimes |= (target.is_new || target.columns[index].is_missing) &&
                        target.layout.columns[index].type.kind == TypeKind::datetime;
    }
  }
  return adds_datetimes;
}

/// Each stage leaves tables that the stored mapping can build from, since MySQL may commit after it.
void Load::evolve() {
  const bool extends_mapping = plan_->extends_mapping;
  if (needs_additions(*plan_)) {
    for (const LoadTarget* target : plan_->parents_first()) {
      std::vector<std::string> added;
      for (const TargetColumn& column : target->columns) {
        if (column.is_missing) added.push_back(column.name);
      }
      if (!added.empty()) notes_.push_back(fmt::format("{}: added {}", target->name, some_of(added)));
      if (target->is_new) notes_.push_back(fmt::format("{}: this table is new", target->name));
    }
    for (const std::string& statement : additions(connection_, *plan_, *destination_.rules))
      connection_.execute(statement);
    if (extends_mapping) {
      connection_.execute(fmt::format("DELETE FROM {}", mapping_table));
      save_mapping(mapping_table, Insertion::Into::old_table);
    }
    replan();
  }
  bool has_widened = false;
  for (const LoadTarget* target : plan_->parents_first()) {
    for (std::size_t index = 0; index < target->columns.size(); ++index) {
      const TargetColumn& column = target->columns[index];
      if (column.widening.empty()) continue;
      // A whole number's column would take 5.00, but not give it back. Any other is left as it is while the values fit.
      const Type& type = target->layout.columns[index].type;
      const bool is_due = type.kind != column.stored.type.kind && (extends_mapping || type.kind == TypeKind::decimal);
      const FitCheck check(*target, connection_.dialect().product, [&](std::size_t other) { return other != index; });
      if (!is_due && !first_misfit(connection_, *target, check)) continue;
      widen(connection_, *target, index);
      notes_.push_back(fmt::format("{}: widened {} from {} to take any {}", target->name, column.name,
                                   column.declared.type, type.name()));
      has_widened = true;
    }
  }
  if (has_widened) replan();
}

void Load::check_plan() {
  if (needs_additions(*plan_)) throw missing_additions(connection_, *plan_, *destination_.rules);
  // For a table that was made or changed while the input was read. It is too late to reject a row.
  for (const LoadTarget& target : plan_->targets) {
    if (takes_same_values(target, first_plan_.targets[target.index])) continue;
    if (auto error = first_misfit(connection_, target, FitCheck(target, connection_.dialect().product))) throw *error;
  }
  if (plan_->renumber_after(first_plan_) && !destination_.may_renumber && std::ranges::count(is_loaded_, true) > 0) {
    throw Error(ErrorCode::data, {connection_.name()},
                "another load took the next row numbers meanwhile, and the mapping computes values from them",
                "run this load again");
  }
}

void Load::make_tables() {
  const bool is_mysql = connection_.dialect().product == Product::mysql;
  const std::vector<LoadTarget*> order = plan_->parents_first();
  std::vector<NewTable> tables = plan_->new_tables;
  // MySQL replaces tables after its commit, so the ledger loses their entries by being replaced with them.
  const bool replaces_ledger = is_mysql && plan_->has_ledger && std::ranges::any_of(tables, &NewTable::replaces);
  const bool makes_ledger = replaces_ledger || (destination_.once && !plan_->has_ledger);
  if (makes_ledger) tables.push_back({.name = ledger_table, .replaces = replaces_ledger});
  if (plan_->saves_mapping) tables.push_back({.name = mapping_table, .replaces = plan_->has_mapping_table});
  const bool has_old_tables = plan_->has_ledger || !std::ranges::all_of(order, &LoadTarget::is_new);
  if ((destination_.once || destination_.evolve) && has_old_tables) connection_.create_in_place();

  const std::vector<std::string> names = connection_.make_way(tables);
  auto name = names.begin();
  for (LoadTarget& target : plan_->targets) {
    if (target.is_new && !target.rules.deletes) target.table = *name++;
  }
  for (LoadTarget* target : order) {
    target->is_new ? create_table(connection_, *target) : prepare_append(connection_, *target);
  }
  plan_->aim_deletions();
  if (makes_ledger) create_ledger(connection_, new_ledger_ = *name++);
  if (plan_->saves_mapping) create_mapping_table(connection_, *name);
  if (is_mysql) index_numbers();
  if (plan_->saves_mapping) save_mapping(*name, Insertion::Into::new_table);
}

/// Tables with no key that are loaded in one go are seldom appended to.
void Load::index_numbers() {
  const bool has_keys = std::ranges::any_of(incoming_.layouts(), &TableLayout::has_natural_key);
  if (!has_keys && destination_.existing != Destination::Existing::append) return;
  for (const LoadTarget* target : plan_->parents_first()) index_row_numbers(connection_, *target);
}

void Load::fill_tables(const std::vector<Stretch>& steps, const RunTally& tally) {
  Loader loader(connection_, *plan_, incoming_, destination_);
  if (!steps.empty()) loader.load(steps.front());
  // Later steps look rows up by their keys.
  for (const LoadTarget* target : plan_->parents_first()) {
    if (target->is_new) finish_table(connection_, *target);
  }
  for (std::size_t step = 1; step < steps.size(); ++step) loader.load(steps[step]);
  if (connection_.dialect().product != Product::mysql) index_numbers();
  for (const LoadTarget& target : plan_->targets) {
    if (!target.rules.deletes) tally.changes.emplace_back(loader.changes()[target.index]).table = target.layout.name;
  }
  std::ranges::copy(plan_->notes, std::back_inserter(notes_));
  std::ranges::move(loader.notes(), std::back_inserter(notes_));
}

void Load::correct_counts(const RunTally& tally) const {
  for (std::size_t index = 0; index < read_.size(); ++index) {
    InputTally& input = *read_[index];
    const std::uint64_t rejects = incoming_.rejects_in(index);
    if (is_loaded_[index] && rejects == 0) continue;
    for (const LoadTarget& target : plan_->targets) {
      const Stretch rows = target.rows.rows_of({index, index + 1});
      const std::uint64_t left_out = is_loaded_[index] ? target.rows.count(rows, RowFate::rejected) : rows.size();
      input.rows -= left_out;
      tally.tables[target.index].rows -= left_out;
    }
    input.rejects += rejects;
    if (is_loaded_[index] && input.rows == 0) input.status = InputTally::Status::rejected;
  }
}

void Load::write_ledger(const std::vector<InputTally>& inputs) {
  using enum Insertion::Into;
  if (destination_.once) {
    return record_documents(connection_, new_ledger_.empty() ? ledger_table : new_ledger_,
                            new_ledger_.empty() ? old_table : new_table, inputs,
                            plan_->parents_first().front()->layout.name);
  }
  if (!plan_->has_ledger || std::ranges::none_of(plan_->new_tables, &NewTable::replaces)) return;
  std::vector<std::string> replaced;
  for (const TableLayout& layout : incoming_.layouts()) replaced.push_back(layout.name);
  const std::string is_gone = is_loaded_into(connection_.dialect(), replaced);
  connection_.execute(new_ledger_.empty() ? fmt::format("DELETE FROM {} WHERE {}", ledger_table, is_gone)
                                          : fmt::format("INSERT INTO {} SELECT * FROM {} WHERE NOT {}", new_ledger_,
                                                        ledger_table, is_gone));
}

void Load::save_mapping(const std::string& table, Insertion::Into into) {
  Arena arena;
  const TableRows row{.width = 1, .cells = {arena.copy(destination_.mapping.value_or(""))}, .lines = {1}};
  const TableRows* unsent = &row;
  connection_.insert({.table = table, .columns = {{.name = "yaml"}}, .into = into},
                     [&] { return std::exchange(unsent, nullptr); });
}

}  // namespace xmlmap
