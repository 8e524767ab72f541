#include "io/arrow/batch_stream.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "model/error.hpp"

namespace xmlmap {

std::vector<std::string> arrow_field_names(const ArrowSchema& structure) {
  std::vector<std::string> names;
  for (const ArrowSchema* child : std::span(structure.children, structure.n_children)) {
    names.emplace_back(child->name == nullptr ? "" : child->name);
  }
  return names;
}

BatchStream::BatchStream(ArrowOwner<ArrowArrayStream> stream, std::string name)
    : stream_(std::move(stream)), name_(std::move(name)) {
  check(stream_->get_schema(stream_.get(), schema_.get()));
  if (std::string_view(schema_->format) != "+s") {
    throw Error(ErrorCode::usage, {name_}, "is one column, not a table", "pass a table or a data frame");
  }
}

std::optional<BatchStream::Slice> BatchStream::next() {
  constexpr std::int64_t most_rows = 2048;
  while (rest_.rows == 0) {
    ArrowOwner<ArrowArray> batch;
    if (!has_ended_) check(stream_->get_next(stream_.get(), batch.get()));
    has_ended_ = batch->release == nullptr;
    if (has_ended_) return std::nullopt;
    rest_.first = 0;
    rest_.rows = batch->length;
    rest_.batch = std::make_shared<ArrowOwner<ArrowArray>>(std::move(batch));
  }
  Slice slice = rest_;
  slice.rows = std::min(rest_.rows, most_rows);
  rest_.first += slice.rows;
  rest_.rows -= slice.rows;
  rest_.first_row += slice.rows;
  const std::scoped_lock lock(mutex_);
  return slices_[slice.first_row] = slice;
}

BatchStream::Slice BatchStream::take(std::uint64_t first_row) const {
  const std::scoped_lock lock(mutex_);
  return std::move(slices_.extract(first_row).mapped());
}

void BatchStream::check(int status) {
  if (status == 0) return;
  const char* const words = stream_->get_last_error(stream_.get());
  throw Error(ErrorCode::io, {name_}, fmt::format("cannot read: {}", words ? words : std::strerror(status)));
}

}  // namespace xmlmap
