#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/xml/input.hpp"
#include "io/xml/piece.hpp"
#include "io/xml/scanner/tag_tree.hpp"

namespace xmlmap {

/// All of `Scanner` that does not depend on its handler: the state, and the reading and checking of single tokens.
/// Functions that take `at` by reference move it past what they read.
class Lexer : public XmlPosition {
 public:
  explicit Lexer(const Limits& limits) : limits_(limits) {}
  Lexer(const Lexer&) = delete;
  Lexer& operator=(const Lexer&) = delete;

  /// What reading between the children of an element depends on.
  struct Context {
    std::size_t depth = 0;
    std::vector<NamespaceDeclaration> bindings;

    [[nodiscard]] static Context inside(const KnownTag& element) { return {element.depth, bindings_in(element)}; }
    friend bool operator==(const Context&, const Context&) = default;
  };

  /// `prolog` must last while its document is read.
  void start_document(const Prolog& prolog) { start_inside(prolog, {}); }
  /// Starts between the children of an element instead. Scanning then stops before that element's end tag.
  /// The tags, and so their memos, are kept from the time before unless `forget_tags` was called.
  void start_inside(const Prolog& prolog, const Context& context);
  /// After `start_document`: goes on as if this start tag, known to be right, had been read.
  const Tag& reopen(std::string_view name, std::span<const NamespaceDeclaration> declarations) {
    return *(open_ = tags_.child(*open_, name, declarations));
  }
  void forget_tags() { tags_are_stale_ = true; }

  /// Throws what is wrong with the end of the piece just scanned: its flaw, or a document that is cut off.
  void finish_piece() const;
  /// The repairs that it has made since the last call, before the offset `end` in the piece. Later ones are forgotten.
  [[nodiscard]] Repairs take_repairs(std::size_t end = SIZE_MAX);

  /// The innermost open element; null outside the root, or inside a comment, CDATA section or instruction.
  [[nodiscard]] const KnownTag* element_in_content() const {
    return section_ == Section::none && open_->depth > 0 ? open_ : nullptr;
  }
  /// The child of `element_in_content()` that ended last, if any.
  [[nodiscard]] const KnownTag* last_child() const { return last_child_; }

  /// What entities and defaults have added since the start.
  [[nodiscard]] std::uint64_t expansion() const { return expansion_.added(); }
  /// For what they added in a stretch that another scanner read from here on: whether it is surely within the limit,
  /// and counting it if so.
  [[nodiscard]] bool can_expand_by(std::uint64_t bytes) const;
  void count_expansion(std::uint64_t bytes) {
    if (bytes > 0) charge(bytes, end_);
  }

  /// In the piece: the start of the last tag that was read, or of the scan.
  [[nodiscard]] std::size_t last_tag_offset() const { return tag_begin_ - begin_; }

  [[nodiscard]] std::uint64_t line() const final { return piece_->line_at(tag_begin_ - begin_); }
  [[nodiscard]] std::uint64_t last_line() const final { return piece_->line_at(tag_end_ - begin_); }
  void count_repairs(const Repairs& repairs) const final { handlers_repairs_.emplace_back(last_tag_offset(), repairs); }
  [[nodiscard]] Extent extent() const final { return {offset_of(tag_begin_), offset_of(tag_end_)}; }

 protected:
  ~Lexer() = default;

  /// Markup that may hold a `<`, and so may span pieces.
  enum class Section { none, comment, cdata, instruction };

  /// Ends the piece at `until` for as long as it lives.
  class Window {
   public:
    Window(Lexer& lexer, Piece& piece, std::size_t until);
    ~Window() { *end_ = hidden_; }
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

   private:
    char* end_;
    char hidden_;
  };

  /// Reads up to the next `<`.
  [[gnu::always_inline]] std::string_view read_text(const char*& at) {
    const char* from = at;
    at = begin_ + text_stops_.next(at - begin_);
    if (*at == '<') [[likely]] {
      return {from, at};
    }
    const std::string_view text = decode_text(from);
    at = decoded_end_;
    return text;
  }

  /// The text of the CDATA section at `at`; empty if there is none, or it needs more than a view.
  [[nodiscard]] std::string_view plain_cdata_at(const char* at) const;

  /// Reads attributes up to the `>` or `/>`, into `attributes()`. False if they show that `tag` was a wrong guess.
  bool read_attributes(KnownTag& tag, const char*& at) { return read_attributes(tag, at, false); }
  [[nodiscard]] std::span<const Attribute> attributes() const { return {attributes_.data(), attribute_count_}; }

  // The careful way, for what was not guessed. `indent` is where the white space before `at` starts.
  KnownTag& read_start_tag(const char* indent, const char*& at);
  void read_end_tag(const char* indent, const char*& at);
  /// Passes over white space, the declaration and the DOCTYPE.
  void skip_outside_root(const char*& at);
  void open_section(const char*& at);
  /// Reads to the end of the section or of the piece. Returns the text of CDATA, else the markup from `from` on.
  std::string_view read_section(const char* from, const char*& at);

  const char* begin_ = nullptr;
  const char* end_ = nullptr;
  const char* tag_begin_ = nullptr;
  const char* tag_end_ = nullptr;
  KnownTag* open_ = nullptr;
  KnownTag* last_child_ = nullptr;
  Section section_ = Section::none;
  TagTree tags_;

 private:
  KnownTag& read_unguessed(std::string_view name, const char*& at);
  bool read_attributes(KnownTag& tag, const char*& at, bool is_certain);
  KnownAttribute* learn_attribute(KnownTag& tag, const char*& at, std::uint32_t declared, bool is_certain);
  /// False if that shows `tag` to be a wrong guess. `at` is where its attributes start.
  bool apply_additions(KnownTag& tag, const char* at);
  void make_room_for_attribute(const char* at);
  void read_declarations(const char* at);
  std::string_view read_attribute_opening(const char*& at) const;
  void declare(std::string_view prefix, std::string_view uri, const char* at);

  std::string_view decode_text(const char* from);
  /// `from` follows the opening quote. `decoded_end_` is then at the closing one.
  std::string_view decode_attribute(const char* from);
  std::string_view decode(const char* from, const char* to, ByteMarks stops, bool is_attribute);
  /// Appends to `expanded_` what the reference at the start of `text` stands for, and returns its size.
  /// `origin` is the reference in the document that it is, or is `depth` entities inside of.
  std::size_t expand(std::string_view text, bool is_attribute, const char* origin, int depth);
  /// For a reference that XML refuses.
  std::size_t expand_faulty(std::string_view text, const char* origin);
  void note_repair(RepairKind kind, const char* at) {
    repairs_.emplace_back(static_cast<std::size_t>(at - begin_), kind);
  }
  void charge(std::size_t bytes, const char* at);

  [[nodiscard]] std::string_view rest(const char* at) const { return {at, end_}; }
  [[nodiscard]] std::uint64_t offset_of(const char* at) const { return piece_->offset + (at - begin_); }
  [[nodiscard]] Place place_of(const char* at) const { return {prolog_->source, piece_->line_at(at - begin_)}; }
  [[noreturn]] void fail(const char* at, const std::string& cause, const std::string& hint = {}) const;
  [[noreturn]] void expected(const char* at, std::string_view what, const std::string& hint = {}) const;
  [[noreturn]] void fail_on_name(const char* at, std::string_view name) const;

  Limits limits_;
  const Prolog* prolog_ = nullptr;
  Piece* piece_ = nullptr;
  ByteMarks text_stops_;
  ByteMarks value_stops_;
  const char* decoded_end_ = nullptr;
  std::string expanded_;

  std::vector<Attribute> attributes_;
  std::size_t attribute_count_ = 0;
  std::uint64_t elements_with_attributes_ = 0;
  std::vector<NamespaceDeclaration> declarations_;
  std::vector<std::string_view> names_;  ///< of the tag that `declarations_` are of, and of its attributes
  Expansion expansion_;
  /// By offset in the piece. After a wrong guess some are there twice.
  std::vector<std::pair<std::size_t, RepairKind>> repairs_;
  mutable std::vector<std::pair<std::size_t, Repairs>> handlers_repairs_;
  bool tags_are_stale_ = true;
};

}  // namespace xmlmap
