#pragma once

#include <cstdint>

namespace xmlmap::building {

/// Where an element or attribute stands in the existing document, as offsets into it as UTF-8, and what an edit there
/// has to know.
struct SourceRange {
  /// Of an element: its start tag, its content and its end tag; `<a/>` has its content at the slash.
  /// Of an attribute: the space before it, and its value with the quotes. All 0 for one that only the DTD supplies.
  std::uint64_t begin = 0;
  std::uint64_t content_begin = 0;
  std::uint64_t content_end = 0;
  std::uint64_t end = 0;
  /// Where a new last child goes. For an item that is absent: where that item goes, or 0 for last.
  std::uint64_t insertion = 0;
  std::uint32_t nil_begin = 0;  ///< an `xsi:nil` attribute, counted from `begin`
  std::uint32_t nil_end = 0;

  // Indexes into `Styles`.
  std::uint32_t margin = 0;
  std::uint32_t child_margin = 0;
  std::uint32_t name = 0;     ///< of `<a/>`
  std::uint32_t context = 0;  ///< for what is written inside it
  std::uint32_t sibling_context = 0;

  /// Of a `$sequence`: which of its keys the last element of its last row has.
  std::uint16_t last_order = 0;

  bool is_present : 1 = false;
  bool has_children : 1 = false;
  bool has_text : 1 = false;  ///< other than white space
  bool has_comment : 1 = false;
  bool end_has_margin : 1 = false;
  bool preserves_space : 1 = false;  ///< by `xml:space`, its own or inherited

  bool is_repeated : 1 = false;         ///< its item has a second match in the same row
  bool is_shared : 1 = false;           ///< the element matches a second item
  bool has_later_namesake : 1 = false;  ///< of `name[N]`: a sibling would take its number if it were removed
  bool holds_other_data : 1 = false;    ///< something in it is no value of its row, and would be lost with it
  /// Of a row of a `$sequence`: only its last element keeps the next row from joining it.
  bool borders_on_next_row : 1 = false;

  [[nodiscard]] bool is_empty_tag() const { return end == content_begin + 2; }
  /// Where attributes can be added.
  [[nodiscard]] std::uint64_t attributes_end() const { return is_empty_tag() ? content_begin : content_begin - 1; }
};

}  // namespace xmlmap::building
