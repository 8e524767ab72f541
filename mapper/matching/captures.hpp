#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/xml/markup_writer.hpp"
#include "mapper/matching/row_builder.hpp"

namespace xmlmap::flattening {

/// The text or markup of one open element, on its way to a cell.
struct Capture {
  Take take;  ///< has no slot if the text is only compared with a constant
  RowBuilder::Handle row = 0;
  std::uint64_t line = 0;
  std::uint32_t any_of = Row::none;  ///< for `$any`, the parent's match
  bool is_nil = false;
  bool is_unread = false;    ///< the text of an `$escaped` element
  const Tag* tag = nullptr;  ///< of its element

  std::size_t depth = 0;  ///< of the open elements inside it
  bool had_child = false;
  Cell only_piece;  ///< most texts come in one piece, which is not copied
  ByteBuffer pieces;
  MarkupWriter markup;

  struct Nested {
    std::optional<std::string> text;
    std::uint64_t line = 0;
  };
  /// Under `//name`: the values that elements inside this one have for the same cell, in document order.
  std::vector<Nested> nested;

  explicit Capture(bool amid_default_namespace) : markup(amid_default_namespace) {}

  /// Null for a nil element, and for the own text of an element that holds only children and their indentation.
  [[nodiscard]] Cell result(Arena& arena) const;
};

/// The captures of the open elements, the innermost last. They hear the events inside their elements.
class Captures {
 public:
  explicit Captures(const Plan& plan) : amid_default_namespace_(plan.default_namespace().has_value()) {}

  [[nodiscard]] std::uint32_t size() const { return size_; }
  Capture& push(const Take& take, RowBuilder::Handle row, std::uint64_t line);
  [[nodiscard]] const Capture& operator[](std::size_t index) const { return *all_[index]; }
  void truncate(std::size_t size) { size_ = size; }

  /// Only the captures from `first` on hear events from now on. Returns what that was.
  std::uint32_t hear_from(std::uint32_t first) { return std::exchange(first_hearing_, first); }
  [[nodiscard]] bool are_hearing() const { return size_ > first_hearing_; }
  /// True if all that hear take only their element's own text, so that what is inside its children is nothing to them.
  [[nodiscard]] bool hear_only_own_text() const {
    return std::ranges::all_of(open(), [](const auto& capture) { return capture->take.what == Take::What::own_text; });
  }
  /// While that is so: whether the innermost element's text is wanted.
  [[nodiscard]] bool want_own_text() const { return all_[size_ - 1]->depth == 0; }
  /// And in place of the events of a child that holds only text. False, with nothing done, if one of them waits for
  /// `slot` too.
  [[nodiscard]] bool pass_leaf(const Slot* slot) {
    if (std::ranges::any_of(open(), [&](const auto& capture) { return slot != nullptr && capture->take.slot == slot; }))
      return false;
    for (const auto& capture : open()) capture->had_child = true;
    return true;
  }
  [[nodiscard]] bool has_escaped(std::size_t first_own) const {
    while (first_own < size_ && !all_[first_own]->is_unread) ++first_own;
    return first_own < size_;
  }
  /// The text of the innermost element if that is `$escaped`, once.
  [[nodiscard]] const Capture* take_escaped(std::size_t first_own);

  /// Those from `first_own` on are the element's own.
  void start(std::size_t first_own, const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position);
  void text(std::string_view piece);
  void end(const Tag& tag, const XmlPosition& position);
  void aside(std::string_view markup);
  /// Values count in the order of their start tags. So if an element around the one that has just ended fills the same
  /// cell, this hands the capture's value over to that element's, and returns true.
  [[nodiscard]] bool wait_for_outer(std::size_t index, std::size_t first_own, Arena& arena);
  /// Copies what still lies in the input, which is about to go.
  void own_text();

  /// True if that capture takes the innermost element with its attributes. The element's own start at `first_own`.
  [[nodiscard]] bool takes_whole_element(std::size_t index, std::size_t first_own) const;

 private:
  [[nodiscard]] std::span<const std::unique_ptr<Capture>> open() const {
    return {all_.data() + first_hearing_, size_ - first_hearing_};
  }

  bool amid_default_namespace_;
  std::vector<std::unique_ptr<Capture>> all_;
  std::uint32_t size_ = 0;
  std::uint32_t first_hearing_ = 0;
};

}  // namespace xmlmap::flattening
