#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "io/cancel.hpp"
#include "io/database/database.hpp"
#include "io/database/definition.hpp"
#include "io/database/loader.hpp"
#include "io/database/stored_form.hpp"
#include "io/tables/rules.hpp"
#include "model/nearest.hpp"

namespace xmlmap {
namespace {

/// Why MySQL cannot hold a value in a column that we make, if it cannot.
std::optional<std::string> mysql_misfit(const Type& type, std::string_view text) {
  if (type.kind == TypeKind::floating && (text.ends_with('F') || text.ends_with('N'))) {
    return fmt::format("MySQL has no {}", text);
  }
  if (type.kind != TypeKind::decimal || text.size() <= mysql_most_places) return std::nullopt;
  const std::size_t places = std::min(type.places.value_or(mysql_most_places), mysql_most_places);
  const std::size_t whole = std::min(text.find('.'), text.size()) - (text.starts_with('-') ? 1 : 0);
  if (places_of(text) <= places && whole <= mysql_most_digits - places) return std::nullopt;
  return fmt::format("MySQL holds {} digits before the point and {} after it", mysql_most_digits - places, places);
}

class DatabaseSink final : public TableSink {
 public:
  DatabaseSink(Destination destination, std::vector<TableLayout> layouts)
      : destination_(std::move(destination)),
        layouts_(std::move(layouts)),
        spool_file_(destination_.temp_dir),
        connection_(connect(destination_.location, {Connection::Access::write, appends()})),
        dialect_(connection_->dialect()) {
    lock_tables();
    const Catalog catalog(*connection_, Connection::Access::write);
    const std::size_t block_bytes = std::clamp<std::size_t>((8 << 20) / (layouts_.size() + 1), 8 << 10, 256 << 10);
    for (const TableLayout& layout : layouts_) plan(targets_.emplace_back(layout, spool_file_, block_bytes), catalog);
    for (LoadTarget& target : targets_) {
      const std::optional<std::size_t> parent = target.layout.parent;
      if (parent && !target.layout.parent_key.empty()) target.parent = &targets_[*parent];
    }
    if (destination_.mapping) {
      const std::optional<StoredMapping> stored = catalog.mapping();
      refuse_other_mapping(*destination_.mapping, stored);
      saves_mapping_ = !stored;
      if (!stored) new_tables_.push_back({mapping_table, catalog.find(mapping_table) != nullptr});
    }
    refuse_stranded_children();
  }

  void encode(RowBatch& batch) const override {
    if (dialect_.product != Product::mysql) return;
    for (std::size_t table = 0; table < layouts_.size(); ++table) {
      for (std::size_t row = 0; row < batch.tables[table].size(); ++row) flag_mysql_misfit(batch, table, row);
    }
  }

  void write(RowBatch& batch) override {
    for (std::size_t table = 0; table < targets_.size(); ++table) {
      if (batch.tables[table].size() > 0) targets_[table].rows.add(batch.source, batch.tables[table], scratch_);
      scratch_.clear();
    }
  }

  void prepare_commit() override {
    if (std::exchange(is_prepared_, true)) return;
    for (const LoadTarget& target : targets_) target.rows.check_keys();
    const std::vector<LoadTarget*> order = parents_first();
    const std::vector<std::string> names = connection_->make_way(new_tables_);
    auto name = names.begin();
    for (LoadTarget& target : targets_) {
      if (target.is_new) target.table = dialect_.quote(*name++);
    }
    for (LoadTarget* target : order)
      target->is_new ? create_table(*connection_, *target) : prepare_append(*connection_, *target);
    if (saves_mapping_) create_mapping_table(dialect_.quote(*name));

    Loader loader(*connection_, order, destination_);
    for (const LoadTarget* target : order) loader.load(*target);
    for (const LoadTarget* target : order) {
      if (target->is_new) finish_table(*connection_, *target);
    }
    if (saves_mapping_) insert_mapping(dialect_.quote(*name));
    notes_ = loader.notes();
  }

  void commit() override {
    prepare_commit();
    stop_if_cancelled(destination_.cancel);
    connection_->commit();
  }

  [[nodiscard]] std::uint64_t last_row_number(std::size_t table) const override {
    return targets_[table].last_row_number;
  }
  [[nodiscard]] std::vector<std::string> notes() const override { return notes_; }

 private:
  [[nodiscard]] bool appends() const { return destination_.existing == Destination::Existing::append; }

  void lock_tables() {
    std::set<std::string> names;
    for (const TableLayout& layout : layouts_) names.insert(dialect_.stored_name(layout.name));
    if (destination_.mapping) names.insert(mapping_table);
    connection_->lock(std::vector(names.begin(), names.end()));
  }

  void plan(LoadTarget& target, const Catalog& catalog) {
    const CatalogEntry* const existing = catalog.find(target.layout.name);
    if (existing != nullptr && destination_.existing == Destination::Existing::refuse) {
      throw Error(ErrorCode::data, {connection_->name()}, fmt::format("the table {} exists already", existing->name),
                  "add to it with --append, or start it afresh with --replace");
    }
    if (existing != nullptr && appends()) {
      refuse_restarting_numbers(target.layout);
      return plan_append(*connection_, *existing, target);
    }
    if (existing != nullptr && !existing->is_table) {
      throw Error(ErrorCode::data, {connection_->name()}, fmt::format("{} is a view", existing->name),
                  "give the table another name in the mapping");
    }
    plan_new_table(*connection_, target);
    new_tables_.push_back({dialect_.stored_name(target.layout.name), existing != nullptr});
  }

  /// The numbers of a table that is not loaded would start at 1 again, and mix new rows with old ones.
  void refuse_restarting_numbers(const TableLayout& layout) const {
    for (const std::size_t column : layout.parent_key) {
      if (!layout.columns[column].generated || layout.parent) continue;
      throw Error(ErrorCode::usage, {connection_->name()},
                  fmt::format("cannot append to {} without the table that numbers {}", layout.name,
                              layout.columns[column].name),
                  "load that table too, or give its loop a $key");
    }
  }

  /// A table that is left out of a --replace would point at other rows than before.
  void refuse_stranded_children() {
    const auto is_replaced = [&](const std::string& name) {
      const std::string wanted = dialect_.table_names_fold_case ? lower_case(name) : name;
      return std::ranges::any_of(new_tables_, [&](const NewTable& table) {
        return table.replaces && (dialect_.table_names_fold_case ? lower_case(table.name) : table.name) == wanted;
      });
    };
    if (std::ranges::none_of(new_tables_, &NewTable::replaces)) return;
    for (const auto& reference : connection_->fetch(std::string(dialect_.references_query))) {
      if (!is_replaced(reference[1]) || is_replaced(reference[0])) continue;
      throw Error(ErrorCode::data, {connection_->name()},
                  fmt::format("cannot replace {}, because the table {} refers to it", reference[1], reference[0]),
                  "load that table too, or drop it or its foreign key");
    }
  }

  [[nodiscard]] std::vector<LoadTarget*> parents_first() {
    std::vector<LoadTarget*> order;
    for (LoadTarget& target : targets_) order.push_back(&target);
    std::ranges::stable_sort(order, {}, [](const LoadTarget* target) {
      std::size_t depth = 0;
      while ((target = target->parent) != nullptr) ++depth;
      return depth;
    });
    return order;
  }

  void flag_mysql_misfit(RowBatch& batch, std::size_t table, std::size_t row) const {
    const TableLayout& layout = layouts_[table];
    for (std::size_t column = 0; column < layout.columns.size(); ++column) {
      const std::string_view text = batch.tables[table].row(row)[column].text();
      if (auto reason = mysql_misfit(layout.columns[column].type, text)) {
        batch.flaws.push_back({table, row,
                               BadRow{{batch.source, batch.tables[table].lines[row]},
                                      layout.name,
                                      layout.columns[column].name,
                                      std::move(*reason),
                                      "make the column text",
                                      std::string(text)}});
        return;
      }
    }
  }

  void create_mapping_table(const std::string& table) {
    connection_->execute(
        fmt::format("CREATE TABLE {} (yaml {}){}", table, dialect_.column_type({}), dialect_.table_options));
  }

  void insert_mapping(const std::string& table) {
    const TableRows row{.width = 1, .cells = {scratch_.copy(destination_.mapping.value_or(""))}, .lines = {1}};
    const TableRows* unsent = &row;
    connection_->insert({table, {{"yaml"}}}, [&] { return std::exchange(unsent, nullptr); });
  }

  Destination destination_;
  std::vector<TableLayout> layouts_;
  SpillFile spool_file_;
  std::unique_ptr<Connection> connection_;
  const SqlDialect& dialect_;
  std::deque<LoadTarget> targets_;
  std::vector<NewTable> new_tables_;  ///< in the order of `targets_`, and then the mapping's
  bool saves_mapping_ = false;
  bool is_prepared_ = false;
  Arena scratch_;
  std::vector<std::string> notes_;
};

}  // namespace

std::unique_ptr<TableSink> database_sink(const Destination& destination, std::vector<TableLayout> layouts) {
  return std::make_unique<DatabaseSink>(destination, std::move(layouts));
}

}  // namespace xmlmap
