#include "io/workbook/sheet_reader.hpp"

#include <fmt/core.h>

#include "io/workbook/conventions.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {
namespace {

/// From "AB12".
std::optional<SheetPosition> position_in(std::string_view reference) {
  std::size_t column = 0;
  for (; !reference.empty() && reference[0] >= 'A' && reference[0] <= 'Z'; reference.remove_prefix(1)) {
    column = column * 26 + (reference[0] - 'A' + 1);
    if (column > most_sheet_columns) return std::nullopt;
  }
  const std::optional<std::size_t> row = whole_number<std::size_t>(reference);
  return row && column > 0 ? std::optional(SheetPosition{*row, column - 1}) : std::nullopt;
}

/// From "A1:B2".
std::optional<MergedCells> range_in(std::string_view reference) {
  const auto first = position_in(reference.substr(0, reference.find(':')));
  const auto last = position_in(reference.substr(reference.find(':') + 1));
  return first && last ? std::optional(MergedCells{.first = *first, .last = *last}) : std::nullopt;
}

class SheetHandler final : public PartHandler {
 public:
  SheetHandler(WorkbookPackage& package, const std::string& name, const Limits& limits, const SheetRowHandler& take_row)
      : package_(package), name_(name), limits_(limits), take_row_(take_row), text_(name, limits) {}

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& /*position*/) override {
    is_text_ = (tag.local == "v" && is_in(tag, "c")) || is_string_text(tag);
    if (is_text_ || tag.local == "is") {
      has_value_ = true;
    } else if (tag.local == "c" && is_in(tag, "row")) {
      start_cell(attributes);
    } else if (tag.local == "f") {
      start_formula(attributes);
    } else if (tag.local == "sheetCalcPr") {
      if (has_any_formula_ && !package_.awaits_calculation() && is_true(attribute(attributes, "fullCalcOnLoad"))) {
        throw Error(ErrorCode::data, {name_}, "the sheet's formulas have not been calculated", calculation_hint);
      }
    } else if (tag.local == "row" && is_in(tag, "sheetData")) {
      row_ = whole_number<std::size_t>(attribute(attributes, "r")).value_or(row_ + 1);
      if (row_ > most_sheet_rows || row_ <= last_row_) refuse("its rows are out of order, or too many");
      last_row_ = row_;
      next_column_ = row_bytes_ = 0;
    } else if (tag.local == "mergeCell") {
      if (const auto range = range_in(attribute(attributes, "ref"))) merged.push_back(*range);
    }
  }

  void text(std::string_view piece) override {
    if (is_text_) text_.append(piece);
  }

  void end(const Tag& tag, const XmlPosition& /*position*/) override {
    is_text_ = false;
    if (tag.local == "c" && is_in(tag, "row")) end_cell();
    if (tag.local != "row" || cells_.empty()) return;
    take_row_(row_, cells_);
    cells_.clear();
    arena_.clear();
  }

  std::vector<MergedCells> merged;

 private:
  void start_cell(std::span<const Attribute> attributes) {
    const std::string_view reference = attribute(attributes, "r");
    const auto position = reference.empty() ? SheetPosition{row_, next_column_} : position_in(reference);
    if (!position || position->column >= most_sheet_columns) refuse("there is no cell " + in_quotes(reference));
    column_ = position->column;
    next_column_ = column_ + 1;
    type_ = attribute(attributes, "t");
    style_ = whole_number<std::size_t>(attribute(attributes, "s")).value_or(0);
    has_value_ = false;
    has_formula_ = column_ < array_ends_.size() && row_ <= array_ends_[column_];
    text_.value.clear();
  }

  /// Of the cells that an array formula fills, only the first says so.
  void start_formula(std::span<const Attribute> attributes) {
    has_formula_ = has_any_formula_ = true;
    const auto range = attribute(attributes, "t") == "array" ? range_in(attribute(attributes, "ref")) : std::nullopt;
    if (!range || !package_.awaits_calculation()) return;
    array_ends_.resize(std::max(array_ends_.size(), range->last.column + 1));
    for (std::size_t column = range->first.column; column <= range->last.column; ++column) {
      array_ends_[column] = range->last.row;
    }
  }

  void end_cell() {
    using Kind = SheetCell::Kind;
    std::string& text = text_.value;
    SheetCell::Head head;
    if (has_formula_ && package_.awaits_calculation()) {
      head.kind = Kind::uncalculated;
    } else if (type_ == "inlineStr" || type_ == "str") {
      // A formula gives "" where it means to show nothing.
      if (!has_formula_ ? !has_value_ : has_value_ && text.empty()) return;
      head.kind = has_value_ ? Kind::text : Kind::uncalculated;
      unescape_sheet_text(text);
    } else if (text.empty()) {
      if (!has_formula_) return;
      head.kind = Kind::uncalculated;
    } else if (type_ == "s") {
      if (!package_.strings().get(whole_number<std::size_t>(text).value_or(SIZE_MAX), text))
        refuse("a cell's text is missing");
    } else {
      head.kind = type_ == "b"   ? Kind::boolean
                  : type_ == "e" ? Kind::error
                  : type_ == "d" ? Kind::iso_moment
                                 : Kind::number;
      if (style_ < package_.styles().size()) head.style = package_.styles()[style_];
    }
    if ((row_bytes_ += text.size()) > limits_.value_bytes) {
      throw Error(ErrorCode::limit, {name_, row_},
                  fmt::format("the row is longer than the limit of {} bytes", limits_.value_bytes),
                  "raise it with --max-value");
    }
    if (column_ >= cells_.size()) cells_.resize(column_ + 1);
    cells_[column_] = SheetCell{head, text}.packed(arena_);
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw Error(ErrorCode::malformed, {name_, row_}, "the sheet is damaged: " + cause,
                "open the workbook in a spreadsheet, and save it");
  }

  WorkbookPackage& package_;
  const std::string& name_;
  const Limits& limits_;
  const SheetRowHandler& take_row_;

  std::size_t row_ = 0;
  std::size_t last_row_ = 0;
  std::size_t row_bytes_ = 0;
  std::vector<Cell> cells_;
  Arena arena_;

  std::size_t column_ = 0;
  std::size_t next_column_ = 0;
  std::string type_;
  std::size_t style_ = 0;
  bool has_value_ = false;
  bool has_formula_ = false;
  bool has_any_formula_ = false;
  std::vector<std::size_t> array_ends_;  ///< by column: the last row of the latest array formula
  bool is_text_ = false;
  CellText text_;
};

}  // namespace

std::vector<MergedCells> read_sheet(WorkbookPackage& package, const WorkbookPackage::Sheet& sheet, const Limits& limits,
                                    const SheetRowHandler& take_row) {
  const std::string name = package.name_of(sheet);
  SheetHandler handler(package, name, limits, take_row);
  package.read_part(sheet.part, handler);
  return std::move(handler.merged);
}

std::string column_letters(std::size_t column) {
  const char last = static_cast<char>('A' + column % 26);
  return column < 26 ? std::string(1, last) : column_letters(column / 26 - 1) + last;
}

}  // namespace xmlmap
