#include "mapper/rows/groups/distinct_values.hpp"

#include "mapper/building/store/record_store.hpp"

namespace xmlmap {

struct DistinctValues::Spill {
  explicit Spill(const TypedAggregate& aggregate)
      : workspace({.memory = aggregate.memory, .temp_dir = aggregate.temp_dir}) {}

  building::Workspace workspace;
  building::RecordStore values{workspace};  ///< by the value's key, and then in the order in which they came
  std::uint64_t count = 0;
  ByteBuffer sort_key;
};

DistinctValues::DistinctValues() = default;
DistinctValues::~DistinctValues() = default;

void DistinctValues::add(const TypedAggregate& aggregate, Cell value) {
  constexpr std::size_t overhead = 96;
  constexpr std::size_t longest_sort_key = 60'000;
  thread_local std::string key;
  key.clear();
  append_key(key, aggregate.operand_type, value);
  if (memory_ <= aggregate.memory || key.size() > longest_sort_key ||
      aggregate.function == Aggregate::Function::string_agg) {
    if (held_.add(key, {&value, 1}).second) memory_ += key.size() + value.size() + overhead;
    return;
  }
  if (held_.contains(key)) return;
  if (!spill_) spill_ = std::make_unique<Spill>(aggregate);
  spill_->sort_key.clear();
  spill_->sort_key.append(key);
  building::append_ordered(spill_->sort_key, spill_->count++);
  spill_->values.add(0, {.parent_size = static_cast<std::uint16_t>(key.size())}, spill_->sort_key.view(), value.text());
}

void DistinctValues::for_each(const std::function<void(Cell)>& visit) {
  for (std::size_t index = 0; index < held_.size(); ++index) visit(held_.cells(index).front());
  if (!spill_) return;
  building::RecordCursor cursor(spill_->values);
  std::string last;
  while (const building::Record record = cursor.next()) {
    if (record.parent_key() == last) continue;
    last = record.parent_key();
    visit(Cell::padded(record.payload()));
  }
}

void DistinctValues::clear() {
  held_.clear();
  memory_ = 0;
  spill_.reset();
}

}  // namespace xmlmap
