#include "mapper/flattening/read/work_item.hpp"

namespace xmlmap::flattening {

void WorkItem::clear() {
  load.clear();
  for (Segment& segment : segments) pool.give(std::move(segment.block));
  for (std::unique_ptr<RowBlock>& block : ready) pool.give(std::move(block));
  pool.give(std::move(documents));
  segments.clear();
  ready.clear();
  document_count = 0;
  repairs.clear();
}

bool reject_document(const std::exception_ptr& failure, const Plan& plan, const std::string& source, RowBlock& block) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::malformed && error.code() != ErrorCode::limit) return false;
    add_bad_document(block, plan, {{source, error.place().line}, "", "", error.cause(), error.hint()});
    return true;
  }
}

void add_bad_document(RowBlock& block, const Plan& plan, BadRow bad) {
  RowBuilder rows;
  rows.start(block);
  rows.open(rows.push(), plan.levels().front(), RowBuilder::no_handle, bad.place.line);
  const auto row = block.rows.size() - 1;
  block.cells_of(row)[Plan::source_slot] = block.arena.copy(bad.place.source);
  block.faults.push_back({row, std::move(bad)});
}

}  // namespace xmlmap::flattening
