#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "io/text/file_format.hpp"
#include "io/text/reading/record_scanner.hpp"

// The two ways to take a record's values from left to right. Sizes are those of `Slot`. Past the end, all is null.

namespace xmlmap {

class DelimitedFields {
 public:
  DelimitedFields(const TextRecord& record, Arena& arena)
      : record_(record), arena_(arena), fields_(record.fields.data()), count_(record.fields.size()) {}

  void skip(const Slot& /*slot*/) { ++at_; }

  /// False if the text is no value of the column.
  [[nodiscard]] bool take(const RecordType& type, const Slot& /*slot*/, Cell& cell) {
    if (!type.layout.text.nulls && next_text().empty()) cell = Cell::empty();
    if (at_++ >= count_) return true;
    const TextField& field = fields_[at_ - 1];
    const std::optional<std::string>& null_text = type.layout.text.null_text;
    // With no quotes for it, the empty string can be told from null only by a null-text.
    const bool is_null =
        null_text ? field.text == *null_text || (field.text.empty() && type.dialect.quote) : field.text.empty();
    if (field.quoted || !is_null) cell = Cell::padded(field.text);
    return true;
  }

  /// Continuation lines within it become line breaks.
  [[nodiscard]] Cell take_rest(const RecordType& type) {
    const std::size_t first = at_++;
    if (first >= count_) return {};
    std::string_view rest(fields_[first].text.begin(), fields_[count_ - 1].text.end());
    auto next_break = std::ranges::upper_bound(record_.breaks, first);
    if (next_break != record_.breaks.end()) {
      std::string joined(fields_[first].text);
      for (std::size_t at = first + 1; at < count_; ++at) {
        const bool is_break = next_break != record_.breaks.end() && *next_break == at;
        joined.append(is_break ? "\n" : type.dialect.delimiter).append(fields_[at].text);
        next_break += is_break ? 1 : 0;
      }
      rest = arena_.copy(joined).text();
    }
    count_ = at_;
    return rest.empty() ? Cell() : Cell::padded(rest);
  }

  [[nodiscard]] std::size_t taken() const { return at_; }
  /// The rest of the line is one field, once it is taken.
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t left() const { return count_ - std::min(at_, count_); }
  [[nodiscard]] std::string_view next_text() const { return at_ < count_ ? fields_[at_].text : ""; }
  [[nodiscard]] bool next_starts_with(const std::vector<std::string>& prefixes) const {
    return at_ < count_ && !fields_[at_].quoted && starts_with_any(fields_[at_].text, prefixes);
  }
  [[nodiscard]] bool is_blank_to_end() {
    filled_ = std::max(filled_, at_);
    while (filled_ < count_ && fields_[filled_].is_nothing()) ++filled_;
    return filled_ >= count_;
  }

 private:
  const TextRecord& record_;
  Arena& arena_;
  const TextField* fields_;
  std::size_t count_;
  std::size_t at_ = 0;
  std::size_t filled_ = 0;  ///< where the last search for a value ended
};

class FixedFields {
 public:
  FixedFields(std::string_view line, const Ruler& ruler, Arena& arena)
      : rest_(line),
        ruler_(ruler),
        arena_(arena),
        is_plain_(is_plain_ascii(line)),
        left_(is_plain_ ? line.size() : ruler.width(line)),
        blanks_at_end_(line.size() - words::without_trailing(line, ' ').size()) {}

  void skip(const Slot& slot) { cut(slot.size); }

  /// False if the text is no value of the column.
  [[nodiscard]] bool take(const RecordType& type, const Slot& slot, Cell& cell) {
    const ColumnLayout& column = type.layout.columns[slot.index];
    const FixedWidth& fixed = *column.fixed;
    const bool ends_inside = left_ < slot.size;
    const std::string_view field = cut(slot.size);
    if (ends_inside && is_cut_short(field, fixed)) [[unlikely]]
      cut_column_ = &column;
    cell = fixed.strips || field.empty() || !column.type.is_verbatim()
               ? without_padding(field, fixed, column.type, arena_)
               : Cell::padded(field);
    if (cell.is_null() && !type.layout.text.nulls) cell = Cell::empty();
    if (type.layout.text.null_text == cell.text()) cell = {};
    if (fixed.implied_decimals == 0 || cell.size() == 0) return true;
    const std::optional<Cell> number = with_decimal_point(cell.text(), fixed.implied_decimals, arena_);
    cell = number.value_or(cell);
    return number.has_value();
  }

  [[nodiscard]] Cell take_rest(const RecordType& /*type*/) {
    return without_padding(cut(left_), FixedWidth(), Type(), arena_);
  }

  [[nodiscard]] std::size_t taken() const { return taken_; }
  [[nodiscard]] std::size_t left() const { return left_; }
  [[nodiscard]] std::string_view next_text() const { return rest_; }
  [[nodiscard]] bool next_starts_with(const std::vector<std::string>& prefixes) const {
    return starts_with_any(rest_, prefixes);
  }
  [[nodiscard]] bool is_blank_to_end() const { return rest_.size() <= blanks_at_end_; }
  /// True if a field ended in the middle of a character.
  [[nodiscard]] bool split_a_character() const { return split_a_character_; }
  /// The column whose value the line's end has cut, if any.
  [[nodiscard]] const ColumnLayout* cut_column() const { return cut_column_; }

 private:
  /// A line may lack its last blanks. But a value that is padded on its left reaches the end of its field.
  static bool is_cut_short(std::string_view field, const FixedWidth& fixed) {
    if (words::without_trailing(field, ' ').empty()) return false;
    return fixed.align == FixedWidth::Align::right && (fixed.pad != ' ' || field.front() == ' ');
  }

  std::string_view cut(std::size_t width) {
    std::size_t size = std::min(width, rest_.size());
    if (!is_plain_ && !is_plain_ascii({rest_.data(), size})) [[unlikely]] {
      const Ruler::Reach reach = ruler_.reach(rest_, width);
      split_a_character_ = split_a_character_ || reach.width > width;
      size = reach.bytes;
    }
    const std::string_view field(rest_.data(), size);
    rest_.remove_prefix(size);
    left_ -= std::min(left_, width);
    taken_ += width;
    return field;
  }

  std::string_view rest_;
  const Ruler& ruler_;
  Arena& arena_;
  bool is_plain_;
  std::size_t left_;
  std::size_t blanks_at_end_;
  std::size_t taken_ = 0;
  bool split_a_character_ = false;
  const ColumnLayout* cut_column_ = nullptr;
};

}  // namespace xmlmap
