#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "io/cancel.hpp"
#include "io/database/database.hpp"
#include "io/database/evolving/additions.hpp"
#include "io/database/evolving/widening.hpp"
#include "io/database/loading/load.hpp"
#include "io/database/loading/transactions.hpp"
#include "io/database/matching/matcher.hpp"
#include "io/database/planning/fit.hpp"
#include "io/files/output.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

/// A sink that is opened with no mapping has no rules.
Destination with_rules(Destination destination, std::size_t tables) {
  if (destination.rules) return destination;
  LoadRules rules;
  for (std::size_t table = 0; table < tables; ++table) rules.tables.push_back({.loop = table, .rejected_loop = table});
  destination.rules = std::make_shared<LoadRules>(std::move(rules));
  return destination;
}

void refuse_idle_conflict_option(const Destination& destination, std::span<const TableLayout> layouts) {
  if (destination.on_conflict == OnConflict::refuse) return;
  std::vector<std::string> versions;
  bool has_key = false;
  for (std::size_t table = 0; table < layouts.size(); ++table) {
    const TableLayout& layout = layouts[table];
    if (destination.rules->tables[table].deletes || !layout.has_natural_key()) continue;
    has_key = true;
    for (const ColumnLayout& column : layout.columns) {
      if (column.name != "_" && version_column(layout, column.name)) versions.push_back(column.name);
    }
  }
  if (!has_key) {
    throw Error(
        ErrorCode::usage, {}, "--on-conflict would do nothing, because no table has a key to match rows by",
        "give a $key to the outermost loop of the mapping, or use --once to skip files that were loaded before");
  }
  if (destination.newer.empty() || std::ranges::count(versions, destination.newer) > 0) return;
  throw Error(ErrorCode::usage, {},
              fmt::format("no table with a $key has a column {} beside that key", in_quotes(destination.newer)),
              suggestion(destination.newer, versions));
}

class DatabaseSink final : public TableSink {
 public:
  DatabaseSink(Destination destination, std::vector<TableLayout> layouts)
      : destination_(with_rules(std::move(destination), layouts.size())),
        layouts_(std::move(layouts)),
        spool_file_(destination_.temp_dir),
        incoming_(layouts_, *destination_.rules, spool_file_),
        keys_(incoming_, spool_file_, destination_.existing == Destination::Existing::append),
        transactions_(destination_) {
    refuse_idle_conflict_option(destination_, layouts_);
    transactions_.inspect([&](Connection& connection) { plan(connection); });
  }

  void encode(RowBatch& batch) const override {
    const FitCheck::WithConnection inspect = [&](const auto& work) { transactions_.inspect(work); };
    for (std::size_t table = 0; table < layouts_.size(); ++table) {
      for (auto& [row, column, misfit] : checks_[table].failures(batch.tables[table], inspect)) {
        batch.flaws.push_back({.table = table,
                               .row = row,
                               .bad = {.place = batch.place_of(table, row),
                                       .table = layouts_[table].name,
                                       .column = layouts_[table].columns[column].name,
                                       .reason = std::move(misfit.reason),
                                       .hint = std::move(misfit.hint)}});
      }
    }
  }

  void write(RowBatch& batch) override {
    keys_.add(batch);
    incoming_.add(batch);
  }

  void settle(const RunTally& tally) override {
    incoming_.reject_with(tally.reject);
    keys_.settle();
    connection_ = transactions_.begin(Connection::Access::write);
    notes_ = Load(*connection_, destination_, incoming_, *first_plan_).run(keys_, tally);
  }

  void prepare_commit() override {
    if (connection_) return;
    std::vector<InputTally> inputs;
    std::vector<TableTally> tables(layouts_.size());
    std::vector<RowChanges> changes;
    settle({inputs, tables, changes});
  }

  void commit() override {
    prepare_commit();
    stop_if_cancelled(destination_.cancel);
    try {
      connection_->commit();
    } catch (const OutputInDoubt& error) {
      if (!destination_.once) throw;
      throw OutputInDoubt(error.code(), error.place(), error.cause(),
                          "run it again; the ledger knows whether it counts");
    }
  }

  [[nodiscard]] std::uint64_t last_row_number(std::size_t table) const override {
    return first_plan_->targets[table].last_row_number;
  }
  [[nodiscard]] std::vector<std::string> notes() const override { return notes_; }

 private:
  void plan(Connection& connection) {
    first_plan_ = std::make_unique<LoadPlan>(connection, destination_, incoming_);
    plan_widening(connection, *first_plan_);
    if (!destination_.evolve && needs_additions(*first_plan_)) {
      throw missing_additions(connection, *first_plan_, *destination_.rules);
    }
    for (const LoadTarget& target : first_plan_->targets) {
      checks_.emplace_back(target, connection.dialect().product, [&](std::size_t column) {
        return destination_.evolve && !target.columns[column].widening.empty();
      });
    }
  }

  Destination destination_;
  std::vector<TableLayout> layouts_;
  SpillFile spool_file_;
  Incoming incoming_;
  RepeatedKeys keys_;
  mutable Transactions transactions_;
  std::unique_ptr<LoadPlan> first_plan_;    ///< made before the input is read
  std::deque<FitCheck> checks_;             ///< by the first plan
  std::unique_ptr<Connection> connection_;  ///< of the load itself
  std::vector<std::string> notes_;
};

}  // namespace

std::unique_ptr<TableSink> database_sink(const Destination& destination, std::vector<TableLayout> layouts) {
  return std::make_unique<DatabaseSink>(destination, std::move(layouts));
}

}  // namespace xmlmap
