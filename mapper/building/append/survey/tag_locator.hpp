#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/xml/events.hpp"
#include "mapper/building/append/styles.hpp"
#include "mapper/building/append/survey/source_range.hpp"

namespace xmlmap::building {

/// A start tag as the document spells it.
struct StartTag {
  std::uint64_t begin = 0;
  std::string_view text;

  [[nodiscard]] std::uint64_t content_begin() const { return begin + text.size() - (text.ends_with("/>") ? 2 : 0); }
  /// Where the attribute with this qualified name stands.
  [[nodiscard]] SourceRange attribute(std::string_view name) const;
};

/// Works out from the bytes of a document what its events do not say: where each element and its content stand, and how
/// they are indented. It knows nothing of the mapping. One thread at a time.
class TagLocator {
 public:
  explicit TagLocator(Styles& styles) : styles_(styles), open_(1) {}

  /// Before and after the events of each piece, which must last in between.
  void begin_piece(std::string_view piece, std::uint64_t offset);
  void end_piece();

  /// The result lasts as long as the piece.
  [[nodiscard]] StartTag start(XmlPosition::Extent tag, std::span<const Attribute> attributes);
  void text(std::string_view piece);
  void comment() { open_.back().has_comment = true; }
  /// The range of the element that ends. Its content may have been `skipped`, with no calls for it.
  [[nodiscard]] SourceRange end(const Tag& tag, XmlPosition::Extent end_tag, bool skipped);

  /// Of the innermost open element.
  [[nodiscard]] std::uint64_t content_begin() const { return open_.back().content_begin; }
  /// Calls `read`, whose events are those of `text`, the text of that element.
  template <class Read>
  void inside_text(std::string_view text, const Read& read) {
    const std::string_view piece = std::exchange(piece_, text);
    const std::uint64_t offset = std::exchange(offset_, content_begin());
    std::string margin = std::exchange(margin_before_piece_, {});
    read();
    begin_piece(piece, offset);
    margin_before_piece_ = std::move(margin);
  }

  [[nodiscard]] std::uint64_t end_of_tag(std::uint64_t begin) const;

 private:
  /// The line break and indentation just before `offset`; empty if there is no such thing.
  [[nodiscard]] std::string_view margin_before(std::uint64_t offset) const;

  Styles& styles_;
  std::string_view piece_;
  std::uint64_t offset_ = 0;
  std::string margin_before_piece_;
  std::vector<SourceRange> open_;  ///< the document, and then its open elements
};

}  // namespace xmlmap::building
