#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace xmlmap::flattening {

/// A vector of plain values for the loops that run once for each element of a document. Its `push` is inlined and
/// writes in place, where that of `std::vector` is a call that copies from the stack, and cost a third of the time.
template <class Value>
class Stack {
  static_assert(std::is_trivially_copyable_v<Value>);

 public:
  Stack() = default;
  Stack(const Stack& other) { append(other); }
  Stack& operator=(const Stack&) = delete;

  /// The new value is whatever was there; the caller sets it.
  [[gnu::always_inline]] Value& push() { return *extend(1); }
  /// Likewise for `count` values. `spare` more may be written too.
  [[gnu::always_inline]] Value* extend(std::uint32_t count, std::uint32_t spare = 0) {
    if (capacity_ - size_ < count + spare) [[unlikely]] {
      grow(std::size_t{size_} + count + spare);
    }
    return values_.get() + std::exchange(size_, size_ + count);
  }
  void append(std::span<const Value> values) { std::ranges::copy(values, extend(values.size())); }
  void pop() { --size_; }
  void truncate(std::uint32_t size) { size_ = size; }
  void clear() { size_ = 0; }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::size_t memory() const { return capacity_ * sizeof(Value); }

  Value* begin() { return values_.get(); }
  Value* end() { return begin() + size_; }
  [[nodiscard]] const Value* begin() const { return values_.get(); }
  [[nodiscard]] const Value* end() const { return begin() + size_; }
  Value& operator[](std::uint32_t index) { return values_[index]; }
  const Value& operator[](std::uint32_t index) const { return values_[index]; }
  Value& back() { return values_[size_ - 1]; }
  [[nodiscard]] const Value& back() const { return values_[size_ - 1]; }

 private:
  [[gnu::noinline]] void grow(std::size_t needed) {
    const std::size_t capacity = std::max<std::size_t>(needed + needed / 2, 16);
    if (capacity > UINT32_MAX) throw std::length_error("too many rows are held in memory at once");
    auto larger = std::make_unique<Value[]>(capacity);
    std::ranges::copy(*this, larger.get());
    values_ = std::move(larger);
    capacity_ = capacity;
  }

  std::unique_ptr<Value[]> values_;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

}  // namespace xmlmap::flattening
