#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "model/value/cell.hpp"

namespace xmlmap {

/// Growable bytes that are never zeroed, with `padding` bytes of room after them.
class ByteBuffer {
 public:
  /// Room for `more` bytes and `padding` after the end, all writable. `extend` says how many were used.
  [[nodiscard]] char* reserve(std::size_t more) {
    if (size_ + more + padding > capacity_) grow(size_ + more + padding);
    return bytes_.get() + size_;
  }
  void extend(std::size_t used) { size_ += used; }
  void append(std::string_view text) {
    if (text.empty()) return;
    std::memcpy(reserve(text.size()), text.data(), text.size());
    size_ += text.size();
  }
  void append(char byte) {
    *reserve(1) = byte;
    ++size_;
  }
  void truncate(std::size_t size) { size_ = size; }
  void clear() { size_ = 0; }

  [[nodiscard]] char* data() { return bytes_.get(); }
  [[nodiscard]] std::string_view view() const { return {bytes_.get(), size_}; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  ByteBuffer() = default;
  ByteBuffer(ByteBuffer&& other) noexcept { *this = std::move(other); }
  /// Swaps, so that the memory of both stays in use.
  ByteBuffer& operator=(ByteBuffer&& other) noexcept;

 private:
  void grow(std::size_t capacity);

  std::unique_ptr<char[]> bytes_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// A stream of bytes to read. Failures throw `Error`.
class ByteSource {
 public:
  virtual ~ByteSource() = default;
  /// Reads at least one byte into `room`, which is not empty; 0 at the end.
  [[nodiscard]] virtual std::size_t read(std::span<char> room) = 0;

  /// Appends `count` bytes to `buffer`; false if the end came first.
  bool read_more(ByteBuffer& buffer, std::size_t count);
};

/// A stream of bytes to write. Nothing is buffered, so write in large pieces. Failures throw `Error`.
class ByteSink {
 public:
  virtual ~ByteSink() = default;
  virtual void write(std::string_view bytes) = 0;
  /// Ends the stream, after the last write.
  virtual void finish() {}
};

/// Reads bytes that outlive it.
class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string_view bytes) : bytes_(bytes) {}
  std::size_t read(std::span<char> room) override;

 private:
  std::string_view bytes_;
};

/// Reads a source that outlives it.
class BorrowedSource final : public ByteSource {
 public:
  explicit BorrowedSource(ByteSource& source) : source_(source) {}
  std::size_t read(std::span<char> room) override { return source_.read(room); }

 private:
  ByteSource& source_;
};

/// Puts bytes that were read ahead back in front of their source.
[[nodiscard]] std::unique_ptr<ByteSource> prepend(std::string head, std::unique_ptr<ByteSource> rest);

/// Appends to a string that outlives it.
class StringSink final : public ByteSink {
 public:
  explicit StringSink(std::string& bytes) : bytes_(bytes) {}
  void write(std::string_view bytes) override { bytes_ += bytes; }

 private:
  std::string& bytes_;
};

}  // namespace xmlmap
