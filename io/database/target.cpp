#include "io/database/target.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/cancel.hpp"
#include "io/database/catalog.hpp"
#include "io/database/stored_form.hpp"

namespace xmlmap {

std::vector<std::string> LoadTarget::stored_names() const {
  std::vector<std::string> all = names;
  all.insert(all.end(), written.begin(), written.end());
  std::erase(all, "");
  return all;
}

std::vector<std::string> LoadTarget::names_of(std::span<const std::size_t> columns) const {
  std::vector<std::string> some;
  for (const std::size_t column : columns) some.push_back(names[column]);
  return some;
}

void LoadTarget::describe(Connection& connection) {
  const std::vector<std::string> all = stored_names();
  stored =
      connection.query(fmt::format("SELECT {} FROM {} LIMIT 0", quoted_names(connection.dialect(), all), table), {})
          ->columns();
}

TargetFeed::TargetFeed(const LoadTarget& target, const SqlDialect& dialect, const std::atomic<bool>* cancel)
    : cancel_(cancel), reader_(target.rows.spool()) {
  rows_.width = target.stored.size();
  std::size_t next_written = target.names.size() - std::ranges::count(target.names, "");
  for (std::size_t from = 0; from < target.names.size(); ++from) {
    if (target.names[from].empty()) continue;
    const Type& type = target.layout.columns[from].type;
    const StoredColumn& stored = target.stored[columns_.size()];
    columns_.push_back({.from = from,
                        .stored = &stored,
                        .as_digit = type.kind == TypeKind::boolean && !stored.type.is_verbatim(),
                        .respelt = type.kind == stored.type.kind && may_respell(dialect, stored.type)});
    if (!target.written[from].empty()) columns_.back().written = next_written++;
  }
}

const TableRows* TargetFeed::next() {
  stop_if_cancelled(cancel_);
  originals_ = reader_.next();
  if (originals_ == nullptr) return nullptr;
  arena_.clear();
  const Cell one = arena_.copy("1");
  const Cell zero = arena_.copy("0");
  rows_.lines = originals_->lines;
  rows_.cells.assign(rows_.size() * rows_.width, Cell());
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    Cell* const out = &rows_.cells[row * rows_.width];
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      const Column& column = columns_[index];
      const Cell cell = out[index] = originals_->row(row)[column.from];
      if (cell.is_null()) continue;
      if (column.as_digit) out[index] = cell.text() == "true" ? one : zero;
      if (!column.respelt) continue;
      const Cell form = stored_form(cell, *column.stored, arena_);
      if (column.written && form != cell) out[*column.written] = cell;
      out[index] = Cell::padded(form.text().substr(0, form.size() - (column.stored->zoned ? 1 : 0)));
    }
  }
  return &rows_;
}

}  // namespace xmlmap
