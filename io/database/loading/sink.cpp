#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <mutex>
#include <set>
#include <utility>

#include "io/cancel.hpp"
#include "io/database/database.hpp"
#include "io/database/loading/loader.hpp"
#include "io/database/planning/definition.hpp"
#include "io/database/planning/fit.hpp"
#include "io/database/planning/load_plan.hpp"
#include "model/nearest.hpp"

namespace xmlmap {
namespace {

/// The transactions of one load. Between them it holds no lock, and it does not mind if a server hangs up meanwhile.
class Transactions {
 public:
  explicit Transactions(const Destination& destination) : destination_(destination) {}

  /// Runs `work` in a transaction that is rolled back. Any thread; they take turns.
  void inspect(const std::function<void(Connection&)>& work) {
    const std::scoped_lock lock(turn_);
    std::unique_ptr<Connection> connection = begin(Connection::Access::inspect);
    work(*connection);
    if (connection->dialect().product == Product::sqlite) return;
    connection->roll_back();
    idle_ = std::move(connection);
    idle_since_ = std::chrono::steady_clock::now();
  }

  [[nodiscard]] std::unique_ptr<Connection> begin(Connection::Access access) {
    // A firewall may drop a connection that rests for long without telling either end.
    constexpr std::chrono::seconds longest_rest(30);
    std::unique_ptr<Connection> connection = std::move(idle_);
    if (connection && std::chrono::steady_clock::now() - idle_since_ < longest_rest && resumes(*connection)) {
      return connection;
    }
    connection.reset();
    return connect(destination_.location,
                   {.access = access, .appends = destination_.existing == Destination::Existing::append});
  }

 private:
  static bool resumes(Connection& connection) {
    try {
      connection.begin();
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  const Destination& destination_;
  std::mutex turn_;
  std::unique_ptr<Connection> idle_;
  std::chrono::steady_clock::time_point idle_since_;
};

class DatabaseSink final : public TableSink {
 public:
  DatabaseSink(Destination destination, std::vector<TableLayout> layouts)
      : destination_(std::move(destination)),
        layouts_(std::move(layouts)),
        spool_file_(destination_.temp_dir),
        transactions_(destination_) {
    const std::size_t block_bytes = std::clamp<std::size_t>((8 << 20) / (layouts_.size() + 1), 8 << 10, 256 << 10);
    for (const TableLayout& layout : layouts_) rows_.emplace_back(layout, spool_file_, block_bytes);
    transactions_.inspect([&](Connection& connection) {
      first_plan_ = std::make_unique<LoadPlan>(connection, destination_, layouts_, rows_);
      for (const LoadTarget& target : first_plan_->targets) checks_.emplace_back(target, connection.dialect().product);
    });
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
    for (std::size_t table = 0; table < rows_.size(); ++table) {
      if (batch.tables[table].size() > 0) rows_[table].add(batch.source, batch.tables[table], scratch_);
      scratch_.clear();
    }
  }

  void prepare_commit() override {
    if (connection_) return;
    for (const WaitingRows& rows : rows_) rows.check_keys();
    connection_ = transactions_.begin(Connection::Access::write);
    lock_tables();
    LoadPlan plan(*connection_, destination_, layouts_, rows_);
    for (std::size_t table = 0; table < layouts_.size(); ++table) {
      if (!takes_same_values(plan.targets[table], first_plan_->targets[table])) check_again(plan.targets[table]);
    }
    if (plan.renumber_after(*first_plan_) && !destination_.may_renumber) {
      throw Error(ErrorCode::data, {connection_->name()},
                  "another load took the next row numbers meanwhile, and the mapping computes values from them",
                  "run this load again");
    }
    load(plan);
  }

  void commit() override {
    prepare_commit();
    stop_if_cancelled(destination_.cancel);
    connection_->commit();
  }

  [[nodiscard]] std::uint64_t last_row_number(std::size_t table) const override {
    return first_plan_->targets[table].last_row_number;
  }
  [[nodiscard]] std::vector<std::string> notes() const override { return notes_; }

 private:
  void lock_tables() {
    std::set<std::string> names;
    for (const TableLayout& layout : layouts_)
      names.insert(lower_case(connection_->dialect().stored_name(layout.name)));
    if (destination_.mapping) names.insert(mapping_table);
    connection_->lock(std::vector(names.begin(), names.end()));
  }

  /// For a table that someone made or changed while the input was read. It is too late to reject a row.
  void check_again(const LoadTarget& target) {
    const FitCheck check(target, connection_->dialect().product);
    RowSpool::Reader reader(target.rows.spool());
    std::uint64_t first_row = 0;
    while (const TableRows* rows = reader.next()) {
      const auto failures = check.failures(*rows, [&](const auto& work) { work(*connection_); });
      if (!failures.empty()) {
        const auto& [row, column, misfit] = failures.front();
        throw Error(ErrorCode::data, target.rows.place_of(first_row + row),
                    fmt::format("{}.{}: {}", target.layout.name, target.layout.columns[column].name, misfit.reason),
                    misfit.hint);
      }
      first_row += rows->size();
    }
  }

  void load(LoadPlan& plan) {
    const std::vector<LoadTarget*> order = plan.parents_first();
    const std::vector<std::string> names = connection_->make_way(plan.new_tables);
    auto name = names.begin();
    for (LoadTarget& target : plan.targets) {
      if (target.is_new) target.table = *name++;
    }
    for (LoadTarget* target : order) {
      target->is_new ? create_table(*connection_, *target) : prepare_append(*connection_, *target);
    }
    if (plan.saves_mapping) create_mapping_table(*connection_, *name);

    Loader loader(*connection_, order, destination_);
    for (const LoadTarget* target : order) loader.load(*target);
    for (const LoadTarget* target : order) {
      if (target->is_new) finish_table(*connection_, *target);
    }
    if (plan.saves_mapping) insert_mapping(*name);
    connection_->restore_rights();
    notes_ = plan.notes;
    std::ranges::copy(loader.notes(), std::back_inserter(notes_));
  }

  void insert_mapping(const std::string& table) {
    const TableRows row{.width = 1, .cells = {scratch_.copy(destination_.mapping.value_or(""))}, .lines = {1}};
    const TableRows* unsent = &row;
    connection_->insert({.table = table, .columns = {{.name = "yaml"}}, .into = Insertion::Into::new_table},
                        [&] { return std::exchange(unsent, nullptr); });
  }

  Destination destination_;
  std::vector<TableLayout> layouts_;
  SpillFile spool_file_;
  std::deque<WaitingRows> rows_;
  mutable Transactions transactions_;
  std::unique_ptr<LoadPlan> first_plan_;    ///< made before the input is read
  std::deque<FitCheck> checks_;             ///< by the first plan
  std::unique_ptr<Connection> connection_;  ///< of the load itself
  Arena scratch_;
  std::vector<std::string> notes_;
};

}  // namespace

std::unique_ptr<TableSink> database_sink(const Destination& destination, std::vector<TableLayout> layouts) {
  return std::make_unique<DatabaseSink>(destination, std::move(layouts));
}

}  // namespace xmlmap
