#include "io/bytes.hpp"

#include <algorithm>
#include <utility>

namespace xmlmap {
namespace {

class PrependedSource final : public ByteSource {
 public:
  PrependedSource(std::string head, std::unique_ptr<ByteSource> rest)
      : head_(std::move(head)), unread_(head_), rest_(std::move(rest)) {}

  std::size_t read(std::span<char> room) override {
    const std::size_t count = unread_.read(room);
    return count > 0 ? count : rest_->read(room);
  }

 private:
  std::string head_;
  MemorySource unread_;
  std::unique_ptr<ByteSource> rest_;
};

}  // namespace

ByteBuffer& ByteBuffer::operator=(ByteBuffer&& other) noexcept {
  std::swap(bytes_, other.bytes_);
  std::swap(size_, other.size_);
  std::swap(capacity_, other.capacity_);
  return *this;
}

void ByteBuffer::grow(std::size_t capacity) {
  capacity_ = std::max(capacity, capacity_ + capacity_ / 2);
  auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
  std::copy_n(bytes_.get(), size_, larger.get());
  bytes_ = std::move(larger);
}

bool ByteSource::read_more(ByteBuffer& buffer, std::size_t count) {
  while (count > 0) {
    const std::size_t got = read({buffer.reserve(count), count});
    if (got == 0) return false;
    buffer.extend(got);
    count -= got;
  }
  return true;
}

std::size_t MemorySource::read(std::span<char> room) {
  const std::size_t count = bytes_.copy(room.data(), room.size());
  bytes_.remove_prefix(count);
  return count;
}

std::unique_ptr<ByteSource> prepend(std::string head, std::unique_ptr<ByteSource> rest) {
  return std::make_unique<PrependedSource>(std::move(head), std::move(rest));
}

}  // namespace xmlmap
