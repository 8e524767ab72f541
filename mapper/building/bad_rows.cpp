#include "mapper/building/bad_rows.hpp"

#include <algorithm>

namespace xmlmap::building {
namespace {

constexpr std::string BadRow::*bad_row_texts[] = {&BadRow::table, &BadRow::column, &BadRow::reason, &BadRow::hint,
                                                  &BadRow::data};

}  // namespace

void Origins::extend(Origin base, const std::string& name, Origin last, const TableSource& source) {
  if (inputs_.empty() || inputs_.back().base != base) {
    inputs_.push_back({.base = base, .name = name, .source = source.place_of(0) ? &source : nullptr});
  }
  end_ = std::max({end_, base + 1, last + 1});
}

Place Origins::place_of(Origin origin) const {
  const auto after = std::ranges::upper_bound(inputs_, origin, {}, &Entry::base);
  if (after == inputs_.begin()) return {};
  const Entry& input = *std::prev(after);
  const Place counted{input.name, origin - input.base};
  return input.source == nullptr ? counted : input.source->place_of(counted.line).value_or(counted);
}

void append_bad_row(ByteBuffer& out, const BadRow& row) {
  for (const auto text : bad_row_texts) append_sized(out, row.*text);
}

BadRow read_bad_row(const char* bytes) {
  RawReader reader(bytes);
  BadRow row;
  for (const auto text : bad_row_texts) row.*text = reader.sized();
  return row;
}

BadRows::BadRows(const RunOptions& options, Workspace& workspace, const Origins& origins, InputRows* input_rows,
                 RejectedRows* rejected_rows)
    : origins_(origins),
      input_rows_(input_rows),
      rejected_rows_(rejected_rows),
      rejects_(options),
      most_(rejects_.allowed() ? options.max_rejects.value_or(UINT64_MAX) : 0),
      store_(workspace) {}

void BadRows::add(Origin origin, const BadRow& row) {
  ByteBuffer key;
  append_ordered(key, origin);
  append_ordered(key, ++count_);
  ByteBuffer payload;
  append_bad_row(payload, row);
  store_.add(0, {.origin = origin}, key.view(), payload.view());
  if (rejected_rows_ != nullptr) rejected_rows_->add(origin);
  if (count_ > most_) pass_on();
}

Rejects& BadRows::complete() {
  pass_on();
  return rejects_;
}

void BadRows::pass_on() {
  RecordCursor cursor(store_);
  while (const Record record = cursor.next()) {
    BadRow row = read_bad_row(record.payload().data());
    row.place = origins_.place_of(record.head().origin);
    if (input_rows_ != nullptr) row.data = input_rows_->data_of(record.head().origin).value_or(row.data);
    rejects_.add(row);
  }
}

}  // namespace xmlmap::building
