#include "io/text/reading/ordinary_rows.hpp"

#include <algorithm>

#include "io/text/words.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t most_ordinary_types = 16;

bool is_ordinary(const RecordType& type) {
  const auto is_plain = [](const Slot& slot) {
    return !slot.when && slot.kind != Slot::Kind::rest && slot.kind != Slot::Kind::repeat;
  };
  const auto is_short_and_first = [](const auto& code) { return code.position == 1 && code.text.size() < words::size; };
  const Dialect& dialect = type.dialect;
  return !type.fixed && !type.has_signs() && !type.field_counts && !type.layout.text.null_text &&
         type.layout.text.nulls && dialect.delimiter.size() == 1 && dialect.initiator.empty() &&
         dialect.terminator.empty() && !dialect.skips_spaces && !type.slots.empty() &&
         std::ranges::all_of(type.slots, is_plain) && std::ranges::all_of(type.codes, is_short_and_first);
}

/// Takes the fields of one row from mark to mark. The end of the block counts as a mark.
class OrdinaryFields {
 public:
  OrdinaryFields(const Splitter& splitter, std::size_t at, const Dialect& dialect)
      : text_(splitter.text().data()),
        splitter_(splitter),
        start_(at),
        base_(at),
        marks_(splitter.marks_from(at)),
        quote_(dialect.quote ? *dialect.quote : no_quote),
        quotes_all_(dialect.quotes_all) {}

  /// False if the field is not ordinary, or the block ends before a byte that ends the field.
  [[nodiscard]] bool take(Cell& cell) {
    const std::size_t size = splitter_.text().size();
    end_ = next_mark();
    if (end_ >= size) return false;
    if (text_[end_] != quote_) [[likely]] {
      cell = Cell::padded({end_ == start_ ? nullptr : text_ + start_, end_ - start_});
    } else {
      if (end_ != start_) return false;
      do {
        end_ = next_mark();
        if (end_ + 1 >= size || is_line_end(text_[end_])) return false;
      } while (text_[end_] != quote_);
      const std::size_t inside = end_ - start_ - 1;
      cell = Cell::padded({inside == 0 && quotes_all_ ? nullptr : text_ + start_ + 1, inside});
      if (++end_ != next_mark()) return false;
    }
    start_ = end_ + 1;
    return true;
  }

  /// The offset of the byte that ended the last field.
  [[nodiscard]] std::size_t end() const { return end_; }

 private:
  static constexpr int no_quote = 0x100;

  std::size_t next_mark() {
    while (marks_ == 0) marks_ = splitter_.marks_from(base_ += Splitter::marks_at_once);
    const std::size_t mark = base_ + std::countr_zero(marks_);
    marks_ &= marks_ - 1;
    return mark;
  }

  const char* text_;
  const Splitter& splitter_;
  std::size_t start_;
  std::size_t end_ = 0;
  std::size_t base_;
  std::uint64_t marks_;
  int quote_;
  bool quotes_all_;
};

/// Null cells for one more row. They are made many rows at a time; `trim_cells` takes back those not used.
Cell* next_row_of(TableRows& rows) {
  const std::size_t used = rows.size() * rows.width;
  if (used + rows.width > rows.cells.size()) rows.cells.resize(used + 16 * rows.width);
  return rows.cells.data() + used;
}

void trim_cells(RowBatch& batch) {
  for (TableRows& rows : batch.tables) rows.cells.resize(rows.size() * rows.width);
}

}  // namespace

std::optional<OrdinaryRows> OrdinaryRows::of(const FileFormat& format) {
  if (format.families.size() > 1 || format.types.size() > most_ordinary_types || !format.text.continuation.empty() ||
      !std::ranges::all_of(format.types, is_ordinary)) {
    return std::nullopt;
  }
  OrdinaryRows rows(format);
  for (const RecordType& type : format.types) {
    Shape& shape = rows.shapes_.emplace_back(Shape{&type});
    if (!type.codes.empty()) {
      const std::string start = type.codes[0].text + type.dialect.delimiter;
      std::memcpy(&shape.code, start.data(), start.size());
      shape.code_bytes = words::first_bytes(start.size());
    }
    for (const Slot& slot : type.slots) {
      const bool is_column = slot.kind == Slot::Kind::column;
      shape.columns.push_back(is_column ? slot.index : no_column);
      if (is_column && !type.readers[slot.index].type().is_verbatim()) shape.typed.push_back(slot.index);
    }
  }
  return rows;
}

inline const OrdinaryRows::Shape* OrdinaryRows::shape_at(std::string_view text) const {
  if (text.empty() || starts_with_any(text, format_->text.comments)) return nullptr;
  const std::uint64_t start = words::load(text.data());
  for (const Shape& shape : shapes_) {
    if ((start & shape.code_bytes) == shape.code) return &shape;
  }
  return nullptr;
}

void OrdinaryRows::read(RecordScanner& scanner, RowBatch& batch) const {
  const Splitter splitter = scanner.splitter();
  const std::string_view text = splitter.text();
  const Dialect& dialect = format_->families[0].dialect;
  const char delimiter = dialect.delimiter[0];
  std::size_t at = scanner.offset();
  std::uint64_t line = scanner.line();

  const auto add_row = [&](const Shape& shape) {
    TableRows& rows = batch.tables[shape.type->table];
    Cell* const row = next_row_of(rows);
    Cell skipped;
    OrdinaryFields fields(splitter, at, dialect);
    const std::uint32_t* column = shape.columns.data();
    for (const std::uint32_t* const last = &shape.columns.back();; ++column) {
      if (!fields.take(*column == no_column ? skipped : row[*column])) return false;
      if (column == last) break;
      if (text[fields.end()] != delimiter) return false;
    }
    const bool may_be_empty = fields.end() - at < shape.columns.size() * (dialect.quotes_all ? 3 : 1);
    if (!is_line_end(text[fields.end()]) || may_be_empty) return false;
    for (const std::uint32_t typed : shape.typed) {
      if (!shape.type->readers[typed].read(row[typed], batch.arena)) return false;
    }
    rows.lines.emplace_back(line++);
    if (format_->has_codes) batch.order.emplace_back(shape.type->table);
    at = splitter.next_line(fields.end());
    return true;
  };
  for (const Shape* shape = nullptr; (shape = shape_at({text.data() + at, text.size() - at})) && add_row(*shape);) {
  }
  trim_cells(batch);
  scanner.move_to(at, line);
}

}  // namespace xmlmap
