#pragma once

#include <string>
#include <string_view>

#include "io/packing.hpp"

// Flatten's state in the form of io/packing.hpp. Its cells may be `marks`, and it may come back from another process.

namespace xmlmap::flattening {

class Packer {
 public:
  explicit Packer(ByteBuffer& bytes) : bytes_(bytes) {}

  template <class Plain>
  void put(const Plain& value) {
    append_raw(bytes_, value);
  }
  void put_text(std::string_view text) { append_sized(bytes_, text); }
  void put_cell(Cell cell);

 private:
  ByteBuffer& bytes_;
};

/// Throws a usage error rather than read past the end.
class Unpacker {
 public:
  /// Texts and cells view `bytes`, which must be padded.
  explicit Unpacker(std::string_view bytes) : reader_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  template <class Plain>
  Plain take() {
    static_assert(sizeof(Plain) <= padding);
    return checked(reader_.raw<Plain>());
  }
  /// A number that must be below `end`.
  template <class Number>
  Number take_below(std::size_t end) {
    const auto number = take<Number>();
    if (number >= end) refuse();
    return number;
  }
  /// The number of some items that follow.
  template <class Number>
  Number take_count() {
    return take_below<Number>(end_ - reader_.at());
  }
  std::string_view take_text() { return checked(reader_.sized()); }
  Cell take_cell();

  [[noreturn]] static void refuse();

 private:
  /// The padding makes it safe to read first and check afterwards.
  template <class Value>
  [[nodiscard]] Value checked(Value value) const {
    if (reader_.at() > end_) refuse();
    return value;
  }

  RawReader reader_;
  const char* end_;
};

}  // namespace xmlmap::flattening
