#include "mapper/building/bad_rows.hpp"

#include <algorithm>

namespace xmlmap::building {
namespace {

constexpr std::string BadRow::*bad_row_texts[] = {&BadRow::table, &BadRow::column, &BadRow::reason, &BadRow::hint,
                                                  &BadRow::data};

}  // namespace

void Origins::extend(Origin base, const std::string& name, Origin last) {
  if (inputs_.empty() || inputs_.back().first != base) inputs_.emplace_back(base, name);
  end_ = std::max({end_, base + 1, last + 1});
}

Place Origins::place_of(Origin origin) const {
  const auto after = std::ranges::upper_bound(inputs_, origin, {}, &std::pair<Origin, std::string>::first);
  if (after == inputs_.begin()) return {};
  return {std::prev(after)->second, origin - std::prev(after)->first};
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

BadRows::BadRows(const RunOptions& options, Workspace& workspace, const Origins& origins)
    : origins_(origins),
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
    rejects_.add(row);
  }
}

}  // namespace xmlmap::building
