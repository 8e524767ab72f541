#include "mapper/building/append/new_rows.hpp"

namespace xmlmap::building {

NewRows::NewRows(Job& job) : job_(job), batches_(job.workspace), mentioned_(std::size_t{1} << 18) {
  std::uint64_t number = 0;
  ByteBuffer key;
  for (std::size_t input = 0; input < job.inputs.size(); ++input) {
    job.pack(input, [&](std::string_view rows) {
      note_keys(rows);
      key.clear();
      append_ordered(key, number++);
      batches_.add(0, {.level = input}, key.view(), rows);
      return true;
    });
  }
  // Folded to about 16 bits for each key, it stays in the cache while the document streams by.
  for (std::size_t half = mentioned_.size() / 2; half > keys_ / 8; half /= 2) {
    for (std::size_t word = 0; word < half; ++word) mentioned_[word] |= mentioned_[half + word];
    mentioned_.resize(half);
  }
}

std::size_t NewRows::bit_of(const Level& level, std::string_view identity) const {
  return (KeyIndex::hash(identity) + space_of(level, KeyUse::key)) & (64 * mentioned_.size() - 1);
}

void NewRows::note_keys(std::string_view packed_rows) {
  while (!packed_rows.empty()) {
    RawReader reader(packed_rows.data());
    const auto head = reader.raw<PackedRowHead>();
    packed_rows.remove_prefix(head.size);
    if (head.state == RowState::no_row) continue;
    const Route& route = job_.routes[head.route];
    for (const LinkStep& step : std::span(route.steps).subspan(head.has_lead ? 0 : route.lead)) {
      if (!step.has_values()) continue;
      const std::size_t bit = bit_of(*step.level, step.identity_in(StepValues::read(reader).key));
      mentioned_[bit / 64] |= std::uint64_t{1} << bit % 64;
      keys_ += step.key.empty() ? 0 : 1;
    }
  }
}

void NewRows::link(Linker& linker) {
  RecordCursor cursor(batches_);
  Record batch = cursor.next();
  for (std::size_t input = 0; input < job_.inputs.size(); ++input) {
    linker.begin_input(job_.routes.feeds(input));
    for (; batch && batch.head().level == input; batch = cursor.next()) {
      job_.plan.stop_if_cancelled();
      linker.link(batch.payload());
    }
    linker.end_input();
  }
}

}  // namespace xmlmap::building
