#pragma once

#include <cstdint>
#include <string_view>

#include "mapper/building/plan/plan.hpp"
#include "mapper/building/store/record.hpp"

namespace xmlmap::building {

/// A record that others can be put in, or the reason why there is none. Its bytes are what a key is mapped to.
class Target {
 public:
  enum class State : std::uint8_t {
    added,
    existing,  ///< in the document that is appended to, and not yet matched by a row
    filtered,
    dropped,
    missing,  ///< a part with nothing in it, or a row that the document lacks
  };

  /// The top, above the document.
  Target() { set(State::added); }

  void set(State state) {
    bytes_.clear();
    append_raw(bytes_, Head());
    mark(state);
  }
  /// From `bytes()`, which must be padded; what follows them is passed over and returned.
  std::string_view read(std::string_view bytes) {
    const std::size_t size = sizeof(Head) + RawReader(bytes.data()).raw<Head>().path_size;
    bytes_.clear();
    append_padded(bytes_, bytes.substr(0, size));
    return bytes.substr(size);
  }
  /// Becomes a new record of `level` in `parent`. False if it would lie more than `most_depth` elements deep.
  [[nodiscard]] bool enter(const Target& parent, const Level& level, std::string_view position, std::uint64_t ordinal,
                           std::size_t most_depth) {
    bytes_.clear();
    append_padded(bytes_, parent.bytes());
    if (level.parent != nullptr) append_ordered(bytes_, level.place);
    append_padded(bytes_, position);
    append_ordered(bytes_, ordinal);
    if (level.position) append_ordered(bytes_, level.id);
    const std::size_t depth = parent.head().depth + level.depth;
    write_at<std::uint16_t>(bytes_.data(), offsetof(Head, path_size), bytes_.size() - sizeof(Head));
    write_at<std::uint16_t>(bytes_.data(), offsetof(Head, depth), depth);
    mark(State::added);
    write_at(bytes_.data(), offsetof(Head, is_ambiguous), false);
    return depth <= most_depth && bytes_.size() < longest_path;
  }
  void mark(State state) { bytes_.data()[offsetof(Head, state)] = static_cast<char>(state); }
  /// Another row or element has the same key, so a row that names the key cannot say which it means.
  void mark_ambiguous() { write_at(bytes_.data(), offsetof(Head, is_ambiguous), true); }

  [[nodiscard]] bool is_ambiguous() const { return bytes_.view()[offsetof(Head, is_ambiguous)] != 0; }
  [[nodiscard]] State state() const { return static_cast<State>(bytes_.view()[offsetof(Head, state)]); }
  [[nodiscard]] bool is_record() const { return state() == State::added || state() == State::existing; }
  [[nodiscard]] std::string_view path() const { return bytes_.view().substr(sizeof(Head)); }
  [[nodiscard]] std::string_view bytes() const { return bytes_.view(); }

 private:
  /// Leaves room in 16 bits for what is added to a path later.
  static constexpr std::size_t longest_path = 65'000;
  struct Head {
    std::uint16_t path_size = 0;
    std::uint16_t depth = 0;
    State state = State::added;
    bool is_ambiguous = false;
  };
  [[nodiscard]] Head head() const { return RawReader(bytes_.view().data()).raw<Head>(); }

  ByteBuffer bytes_;
};

}  // namespace xmlmap::building
