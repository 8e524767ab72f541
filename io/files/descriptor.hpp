#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace xmlmap {

/// Owns a file descriptor; a negative one is none.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  /// A second descriptor of the same file; none if that fails.
  [[nodiscard]] static Descriptor copy_of(int number);

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] int release() { return std::exchange(number_, -1); }
  /// False if the file or folder was removed from `path`, as may happen between opening and locking it.
  [[nodiscard]] bool is_still_at(const std::string& path) const;
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

/// Writes all of `bytes`, or throws an I/O error at `name`. `hint_if_full` is the cure for a full disk.
void write_all(int descriptor, std::string_view bytes, const std::string& name,
               std::string_view hint_if_full = "free some space, or write to another disk");

/// Asks for a pipe's buffer to be as large as the system allows, so that its two ends take turns less often.
void widen_pipe(int descriptor);

/// Raises the limit on open files, as far as the system allows, if `count` more might pass it.
void make_room_for_descriptors(std::size_t count);

}  // namespace xmlmap
