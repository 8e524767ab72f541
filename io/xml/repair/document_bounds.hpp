#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace xmlmap {

/// Finds where a document's root starts, and where the next document in the same file does, in any encoding that
/// includes ASCII. It checks nothing. Inside the root it heeds only tags that have the root's name, and the sections
/// that may quote one, so it is exact for a well-formed document at nearly the cost of counting lines.
///
/// A document ends where, after its root, a byte-order mark, a declaration, a DOCTYPE or an element starts. A
/// declaration inside the root ends it too, so that one that is cut off does not take the others along.
class DocumentBounds {
 public:
  /// Starts on a document. With `blanks_text`, text after the root is overwritten with spaces.
  void start(std::uint64_t line, bool blanks_text);

  /// Returns how much of `bytes` belongs to the document. Unless that `has_ended`, the rest could not be judged yet,
  /// and must come again with more. `is_last`: there is no more.
  [[nodiscard]] std::size_t scan(std::span<char> bytes, bool is_last);
  /// The same, but it ends before the root's start tag.
  [[nodiscard]] std::size_t scan_prolog(std::span<char> bytes, bool is_last);

  [[nodiscard]] bool has_ended() const { return stage_ == Stage::ended; }
  /// A declaration inside the root ended it.
  [[nodiscard]] bool was_interrupted() const { return has_ended() && was_interrupted_; }
  /// Of the first byte that is not scanned yet.
  [[nodiscard]] std::uint64_t line() const { return line_; }
  /// Of the first text after the root; else 0.
  [[nodiscard]] std::uint64_t text_line() const { return text_line_; }

 private:
  enum class Stage { prolog, declaration, start_tag, content, epilog, unknown, ended };

  // These move on, and return false if they need more bytes.
  bool step();
  bool find_closing();
  bool step_in_prolog();
  bool step_in_declaration();
  bool step_in_start_tag();
  bool step_in_content();
  bool step_in_epilog();

  /// `at_` is at a landmark outside any section. False if it means nothing.
  bool take_landmark();
  bool open_aside();
  void count_lines();
  [[nodiscard]] bool can_see(std::size_t count) const { return is_last_ || at_ + count <= text_.size(); }
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }

  Stage stage_ = Stage::ended;
  std::string_view closing_;  ///< if set, all up to it is passed over first
  std::string root_;
  std::array<std::size_t, 2> probes_{};  ///< where that name has last differed from those that were taken for it
  std::uint64_t depth_ = 0;              ///< open elements with the root's name
  std::uint64_t line_ = 1;
  std::uint64_t text_line_ = 0;
  bool blanks_text_ = false;
  bool ends_at_root_ = false;
  bool was_interrupted_ = false;
  bool is_in_message_ = false;  ///< in HTML after the root, where only a tag like the root's starts a document

  // Of the present call.
  char* bytes_ = nullptr;
  std::string_view text_;
  bool is_last_ = false;
  std::size_t at_ = 0;
  std::size_t counted_ = 0;  ///< the offset that `line_` is of
};

/// True for `<` and what may be the first byte of a name.
[[nodiscard]] bool starts_with_element(std::string_view text);
/// True if `text` starts with a `<` that can begin markup, and so is no part of text outside the root.
[[nodiscard]] bool starts_with_markup(std::string_view text);

/// PHP writes its warnings as HTML, which starts with a line break and would pass for a document.
[[nodiscard]] bool starts_with_html_message(std::string_view text);

/// Overwrites all but line ends with spaces.
void blank_out(std::span<char> bytes);

}  // namespace xmlmap
