#pragma once

#include <cstring>
#include <string_view>
#include <type_traits>

#include "io/bytes.hpp"

// Values as bytes, for the same build of xmlmap to read back: from a spill file, or in another process.

namespace xmlmap::flattening {

class Packer {
 public:
  explicit Packer(ByteBuffer& bytes) : bytes_(bytes) {}

  template <class Plain>
  void put(const Plain& value) {
    static_assert(std::is_trivially_copyable_v<Plain>);
    bytes_.append({reinterpret_cast<const char*>(&value), sizeof value});
  }
  void put_text(std::string_view text) { put_cell(Cell::padded(text.data() == nullptr ? "" : text)); }
  /// Null and `marks` too.
  void put_cell(Cell cell);

 private:
  ByteBuffer& bytes_;
};

class Unpacker {
 public:
  /// Cells view `bytes`, which must be padded.
  explicit Unpacker(std::string_view bytes) : bytes_(bytes) {}

  template <class Plain>
  Plain take() {
    Plain value;
    std::memcpy(&value, bytes_.data(), sizeof value);
    bytes_.remove_prefix(sizeof value);
    return value;
  }
  std::string take_text() { return std::string(take_cell().text()); }
  Cell take_cell();

 private:
  std::string_view bytes_;
};

}  // namespace xmlmap::flattening
