#pragma once

#include <cstdint>
#include <utility>

// The structures of Arrow's C data and stream interfaces. The two macros are those that Arrow's own headers test.

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE
struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE
struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};
#endif

namespace xmlmap {

/// Releases one of those structures, unless someone has taken its content.
template <class Structure>
class ArrowOwner {
 public:
  ArrowOwner() = default;
  /// Takes the content of `other`.
  explicit ArrowOwner(Structure& other) : structure_(other) { other.release = nullptr; }
  ArrowOwner(ArrowOwner&& other) noexcept : ArrowOwner(other.structure_) {}
  ArrowOwner& operator=(ArrowOwner&& other) noexcept {
    std::swap(structure_, other.structure_);
    return *this;
  }
  ~ArrowOwner() {
    if (structure_.release != nullptr) structure_.release(&structure_);
  }

  [[nodiscard]] Structure* get() { return &structure_; }
  Structure* operator->() { return &structure_; }
  const Structure* operator->() const { return &structure_; }

 private:
  Structure structure_{};
};

}  // namespace xmlmap
