#include "mapper/building/link/waiting_rows.hpp"

#include <algorithm>
#include <utility>

namespace xmlmap::building {
namespace {

/// What `depths_of` takes for each row, with its argument.
constexpr std::size_t ordering_bytes = 24;

/// For each row, how many of the rows lie around it. A cycle is cut at some point.
std::vector<std::uint32_t> depths_of(const std::vector<WaitingRows::Numbers>& rows) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> by_number(rows.size());
  for (std::uint32_t row = 0; row < rows.size(); ++row) by_number[row] = {rows[row].own, row};
  std::ranges::sort(by_number);

  constexpr std::uint32_t unknown = UINT32_MAX;
  std::vector<std::uint32_t> depths(rows.size(), unknown);
  std::vector<std::uint32_t> chain;
  for (std::uint32_t start = 0; start < rows.size(); ++start) {
    std::uint32_t row = start;
    while (depths[row] == unknown) {
      depths[row] = 0;
      const auto outer = std::ranges::lower_bound(by_number, std::pair(rows[row].enclosing, std::uint32_t{0}));
      if (outer == by_number.end() || outer->first != rows[row].enclosing) break;
      chain.push_back(std::exchange(row, outer->second));
    }
    for (std::uint32_t depth = depths[row]; !chain.empty(); chain.pop_back()) depths[chain.back()] = ++depth;
  }
  return depths;
}

}  // namespace

void WaitingRows::add(std::uint64_t ordinal, Numbers numbers, std::string_view saved) {
  if (!rows_) rows_ = std::make_unique<RecordStore>(workspace_);
  key_.clear();
  append_ordered(key_, ordinal);
  payload_.clear();
  append_raw(payload_, numbers);
  append_padded(payload_, saved);
  rows_->add(0, {}, key_.view(), payload_.view());
  ++count_;
}

void WaitingRows::retry(const std::function<void(std::string_view)>& resume) {
  std::unique_ptr<RecordStore> rows = std::move(rows_);
  // Without the order, each round links at least one more level.
  if (std::exchange(count_, 0) * ordering_bytes <= workspace_.limit() / 2) rows = outer_first(*rows);
  RecordCursor cursor(*rows);
  while (const Record row = cursor.next()) resume(row.payload().substr(sizeof(Numbers)));
}

std::unique_ptr<RecordStore> WaitingRows::outer_first(RecordStore& rows) const {
  std::vector<Numbers> numbers;
  for (RecordCursor cursor(rows); const Record row = cursor.next();)
    numbers.push_back(RawReader(row.payload().data()).raw<Numbers>());

  auto ordered = std::make_unique<RecordStore>(workspace_);
  RecordCursor cursor(rows);
  ByteBuffer key;
  for (const std::uint32_t depth : depths_of(numbers)) {
    const Record row = cursor.next();
    key.clear();
    append_ordered(key, depth);
    append_padded(key, row.key());
    ordered->add(0, {}, key.view(), row.payload());
  }
  return ordered;
}

}  // namespace xmlmap::building
