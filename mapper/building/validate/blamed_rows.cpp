#include "mapper/building/validate/blamed_rows.hpp"

#include <algorithm>

namespace xmlmap::building {
namespace {

bool is_within_a_whole(const Level* level) {
  while (level != nullptr && !level->scope->whole) level = level->parent;
  return level != nullptr;
}

}  // namespace

BlamedRows::Row& BlamedRows::row_at(const Trace& trace, const std::string& path) {
  while (!open_.empty() && !path.starts_with(open_.back().path) && !open_.back().path.starts_with(path)) close_last();
  const auto at = std::ranges::find_if(open_, [&](const Row& row) { return row.path.starts_with(path); });
  if (at != open_.end() && at->path == path) return *at;
  const bool has_blamed_rows = !rejections_.empty() && last_closed_.starts_with(path);
  return *open_.insert(at, {.trace = trace, .path = path, .has_blamed_rows = has_blamed_rows});
}

void BlamedRows::blame_for_schema(const Trace& trace, const std::string& path, BadRow fault) {
  Row& row = row_at(trace, path);
  if (!std::exchange(row.breaks_schema, true)) row.reject = std::move(fault);
}

void BlamedRows::take_along(const Trace& trace, const std::string& path) { row_at(trace, path).breaks_schema = true; }

void BlamedRows::blame_for_rule(const Trace& trace, const std::string& path, const std::string& column,
                                const validating::Fault& fault) {
  Row& row = row_at(trace, path);
  if (row.reject.reason.empty() && row.reject.column.empty()) row.reject.column = column;
  row.rules.add(fault);
}

void BlamedRows::offer_origin(Origin origin, std::string_view path) {
  if (awaits_origin() && path.starts_with(open_.front().path)) open_.front().trace.origin = origin;
}

void BlamedRows::close_last() {
  Row row = std::move(open_.back());
  open_.pop_back();
  if (!open_.empty()) open_.back().has_blamed_rows = true;
  last_closed_ = row.path;
  const Level& level = job_.plan.levels[row.trace.level];
  if (!row.breaks_schema && row.has_blamed_rows && !is_within_a_whole(&level)) return;

  amend(rejections_, 0, {.level = level.id, .flags = Record::bad}, row.path, 0, "");
  BadRow& reject = row.reject;
  if (reject.reason.empty() && row.rules.empty()) {
    if (level.kind == Level::Kind::loop) ++job_.bad_rows.taken_along;
    return;
  }
  if (reject.reason.empty()) {
    reject.reason = (row.trace.has_lost_rows ? "without its rejected rows: " : "") + row.rules.text();
    reject.hint = "correct the row";
  } else if (!row.rules.empty()) {
    reject.reason += "; " + row.rules.text();
  }
  if (level.kind == Level::Kind::document) reject.reason = "the document of this row is held back: " + reject.reason;
  reject.table = level.scope->name;
  job_.bad_rows.add(row.trace.origin, reject);
}

bool BlamedRows::reject() {
  while (!open_.empty()) close_last();
  if (rejections_.empty()) return false;
  job_.reject_records(rejections_);
  return true;
}

}  // namespace xmlmap::building
